package render

import (
	"fmt"
	"strings"

	"nodediag/internal/redact"
)

const (
	codeBytes  = 400
	proseBytes = 2000
)

// Code makes any text inert inside a line or a table cell: GitHub finds no HTML, link or mention in a code span.
func Code(text string) string {
	text = strings.TrimSpace(redact.Shorten(OneLine(text), codeBytes))
	if text == "" {
		return ""
	}
	return "`" + codeEscapes.Replace(text) + "`"
}

// Fenced makes any text inert as a block. With no run of three backticks left, nothing can close the fence.
func Fenced(language Language, text string) string {
	if language == Sentences {
		language = "text"
	}
	return "```" + string(language) + "\n" + strings.ReplaceAll(redact.Printable(text), "```", "'''") + "\n```"
}

var (
	codeEscapes  = strings.NewReplacer("`", "'", "|", "¦")
	proseEscapes = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "[", `\[`, "]", `\]`, "`", "'", `\`, `\\`, "*", `\*`, "_", `\_`, "|", `\|`, "~", `\~`,
	)
)

// Prose is for sentences, which may hold a value from a log or come from someone else's report.
func Prose(text string) string {
	words := strings.Fields(redact.Shorten(OneLine(text), proseBytes))
	for i, word := range words {
		if !strings.ContainsAny(word, "@#$") && !strings.Contains(word, "://") && !strings.Contains(word, "www.") {
			words[i] = proseEscapes.Replace(word)
			continue
		}
		bare := strings.TrimRight(word, ".,;:")
		words[i] = Code(bare) + word[len(bare):]
	}
	return strings.Join(words, " ")
}

// Table joins cells that are Markdown already. The header's are separated by " | ".
func Table(header string, rows [][]string) string {
	lines := []string{"| " + header + " |", "|" + strings.Repeat(" --- |", strings.Count(header, "|")+1)}
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

// Passage is prose that may hold commands, as Blocks describes. Each gets a fence of its own.
func Passage(text string) string {
	var parts []string
	for _, block := range Blocks(text) {
		if block.Language == Sentences {
			parts = append(parts, Prose(block.Text))
		} else {
			parts = append(parts, Fenced(block.Language, block.Text))
		}
	}
	return strings.Join(parts, "\n")
}

// Numbered is a numbered list of items that are Markdown already.
func Numbered(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		number := fmt.Sprintf("%d. ", i+1)
		lines[i] = number + strings.ReplaceAll(item, "\n", "\n"+strings.Repeat(" ", len(number)))
	}
	return strings.Join(lines, "\n")
}

// StepList is the steps of a fix as a numbered list.
func StepList(steps []string) string {
	items := make([]string, len(steps))
	for i, step := range steps {
		items[i] = Passage(step)
	}
	return Numbered(items)
}
