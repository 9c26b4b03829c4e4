// Package render lays text out for a terminal and as Markdown. Whatever it is given stays text in both.
package render

import (
	"strings"

	"nodediag/internal/redact"
)

// Language says what a block holds. It is the name on a Markdown fence.
type Language string

// The languages of blocks. Sentences is prose.
const (
	Sentences Language = ""
	Shell     Language = "sh"
	YAML      Language = "yaml"
	JSON      Language = "json"
)

// Block is a part of a step of a fix: a paragraph, one command, or a document to merge.
type Block struct {
	Language Language
	Text     string
}

const blockIndent = "  "

// Blocks splits a step. After its first line, an indented line is a command. An indented run that opens with a
// key, such as "spec:", is YAML, and one that opens with a bracket is JSON.
func Blocks(step string) []Block {
	var blocks []Block
	for i, line := range strings.Split(strings.TrimSpace(redact.Printable(step)), "\n") {
		text, indented := strings.CutPrefix(line, blockIndent)
		switch {
		case strings.TrimSpace(line) == "":
		case i == 0 || !indented:
			blocks = append(blocks, Block{Sentences, line})
		case blocks[len(blocks)-1].goesOn():
			blocks[len(blocks)-1].Text += "\n" + text
		default:
			blocks = append(blocks, Block{languageOf(text), text})
		}
	}
	return blocks
}

func (b Block) goesOn() bool {
	return b.Language == YAML || b.Language == JSON || b.Language == Shell && strings.HasSuffix(b.Text, `\`)
}

func languageOf(line string) Language {
	switch word, _, _ := strings.Cut(strings.TrimLeft(line, " -"), " "); {
	case strings.HasPrefix(word, `{"`) || strings.HasPrefix(word, "[{"):
		return JSON
	case strings.HasSuffix(word, ":"):
		return YAML
	}
	return Shell
}

// OneLine returns text as one printable line.
func OneLine(text string) string { return strings.ReplaceAll(redact.Printable(text), "\n", " ") }
