package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nodediag/internal/lazyre"
)

const (
	labelColumns = 9
	// Under narrowWidth a label stands above its section.
	narrowWidth = 60
	// A row whose lead leaves its text less than leastColumns goes on below it.
	leastColumns = 24
)

// Page is text for a terminal. Prose is wrapped to its width; commands and documents never are.
type Page struct {
	terminal Terminal
	out      strings.Builder
}

// NewPage returns an empty page.
func NewPage(t Terminal) *Page {
	t.Width = cmp.Or(max(t.Width, 0), DefaultWidth)
	return &Page{terminal: t}
}

func (p *Page) String() string { return p.out.String() }

// Paragraph is a part of a page. An empty one is left out.
type Paragraph struct {
	// lead stands before the first line, and hang before the others.
	lead, hang string
	leadStyle  Style
	blocks     []Block
	quoted     bool
}

// Text is a paragraph of prose. It may hold commands, as Blocks describes.
func Text(text string) Paragraph { return Paragraph{blocks: Blocks(text)} }

// Texts is a paragraph for each text.
func Texts(texts ...string) []Paragraph {
	paragraphs := make([]Paragraph, len(texts))
	for i, text := range texts {
		paragraphs[i] = Text(text)
	}
	return paragraphs
}

// Row is one line of prose that hangs beside a lead, such as a table's first columns with their padding.
func Row(style Style, lead, text string) Paragraph {
	lead = OneLine(lead)
	return Paragraph{lead: lead, hang: strings.Repeat(" ", Columns(lead)), leadStyle: style, blocks: []Block{{Text: OneLine(text)}}}
}

// Quote is a line from a log, with its telling words in colour.
func Quote(text string) Paragraph {
	return Paragraph{lead: "| ", hang: "|   ", blocks: []Block{{Text: OneLine(text)}}, quoted: true}
}

// Steps is the steps of a fix, numbered if there are several.
func Steps(steps []string) []Paragraph {
	paragraphs := Texts(steps...)
	if len(steps) > 1 {
		for i := range paragraphs {
			paragraphs[i].lead = fmt.Sprintf("%d. ", i+1)
			paragraphs[i].hang = strings.Repeat(" ", len(paragraphs[i].lead))
		}
	}
	return paragraphs
}

// Heading writes a verdict in a style, and what it is about.
func (p *Page) Heading(style Style, verdict, subject string) {
	p.Add(Row(style, verdict+"   ", subject))
}

// Line is Heading on one line, however long, for a program to read back.
func (p *Page) Line(style Style, verdict, subject string) {
	p.out.WriteString(strings.TrimRight(p.terminal.Paint(style, OneLine(verdict))+"   "+OneLine(subject), " ") + "\n")
}

// Rule writes a line across the page.
func (p *Page) Rule() {
	p.out.WriteString("\n" + strings.Repeat("-", min(p.terminal.Width, DefaultWidth)) + "\n")
}

// Add writes paragraphs at the left edge.
func (p *Page) Add(paragraphs ...Paragraph) {
	for _, line := range p.lines(paragraphs, p.terminal.Width) {
		p.out.WriteString(line + "\n")
	}
}

// Section writes a blank line and paragraphs beside a label, unless they are all empty.
func (p *Page) Section(label string, paragraphs ...Paragraph) {
	label = OneLine(label)
	margin := labelColumns
	if p.terminal.Width < narrowWidth {
		margin = len(blockIndent)
	}
	lines := p.lines(paragraphs, p.terminal.Width-margin)
	if len(lines) == 0 {
		return
	}
	indent := strings.Repeat(" ", margin)
	gap := "\n" + indent
	if Columns(label) < margin {
		gap = indent[Columns(label):]
	}
	p.out.WriteString("\n" + p.terminal.Paint(Bold, label) + gap + strings.Join(lines, "\n"+indent) + "\n")
}

func (p *Page) lines(paragraphs []Paragraph, columns int) []string {
	var lines []string
	for _, paragraph := range paragraphs {
		lines = append(lines, paragraph.layOut(p.terminal, columns)...)
	}
	return lines
}

func (p Paragraph) layOut(t Terminal, columns int) []string {
	var above []string
	if len(p.hang) > 2*len(blockIndent) && columns-len(p.hang) < leastColumns {
		for _, line := range Wrap(strings.TrimRight(p.lead, " "), columns) {
			above = append(above, t.Paint(p.leadStyle, line))
		}
		p.lead, p.hang = blockIndent, blockIndent
	}
	var lines []string
	for _, block := range p.blocks {
		lines = append(lines, block.layOut(t, columns-len(p.hang), p.quoted)...)
	}
	word := strings.TrimRight(p.lead, " ")
	margin := t.Paint(p.leadStyle, word) + p.lead[len(word):]
	for i, line := range lines {
		lines[i], margin = strings.TrimRight(margin+line, " "), p.hang
	}
	return slices.DeleteFunc(append(above, lines...), func(line string) bool { return line == "" })
}

func (b Block) layOut(t Terminal, columns int, quoted bool) []string {
	if b.Language != Sentences {
		lines := strings.Split(b.Text, "\n")
		for i, line := range lines {
			lines[i] = blockIndent + t.Paint(Cyan, line)
		}
		return lines
	}
	lines := Wrap(b.Text, columns)
	if quoted && t.Color {
		for i, line := range lines {
			lines[i] = tellingWords().ReplaceAllStringFunc(line, func(words string) string { return t.Paint(Red, words) })
		}
	}
	return lines
}

// tellingWords are those that say why something failed, as opposed to what did.
var tellingWords = lazyre.New(`(?i)\w*(?:denied|unauthorized|forbidden|throttl|timeout|mismatch)\w*|not authorized|connection (?:refused|reset)` +
	`|timed out|deadline exceeded|no such \w+|no route to host|\w+ is unreachable|server misbehaving|no private IP address|no space left|read-only` +
	`|out of memory|not (?:found|supported|initialized|healthy|yet valid)|does not exist|(?:could not|cannot|can't|unable to) \w+|has expired` +
	`|(?:unknown|unrecognized|unsupported|invalid|unexpected) \w+|(?:status ?code:?|HTTP) [45]\d\d|status=\d+/\w+|\bpanic\b`)
