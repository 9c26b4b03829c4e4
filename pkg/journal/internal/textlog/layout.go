package textlog

import (
	"slices"
	"strings"

	"nodediag/internal/logline"
)

// layout is what only several lines together reveal.
type layout struct {
	// quoted is set when lines are in Markdown's quote marks or backticks.
	quoted bool
	// indent is what a code block put before every line.
	indent string
	label  *label
	table  *table
	wrap   wrapping
	// column is where a terminal may have broken the lines of a JSON document, or 0.
	column int
}

const surveyLines = 1000

// surveyLayout also sets the clock's year, if a line of the sample has one.
func surveyLayout(s *scanner, reading *clock) layout {
	lines := strings.SplitN(s.rest, string(s.lineEnd), surveyLines+1)
	lines = lines[:min(len(lines), surveyLines)]
	var l layout
	for i, line := range lines {
		lines[i] = clean(strings.TrimSuffix(line, "\n"))
		if bare := unquote(lines[i]); bare != lines[i] && bare != "" {
			l.quoted, lines[i] = true, bare
		}
	}
	if l.table = surveyTable(lines); l.table != nil {
		return l
	}
	l.indent = surveyIndent(withoutBlanks(lines))
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, l.indent)
	}
	reading.anchorTo(lines)
	switch l.label = surveyLabel(withoutBlanks(lines)); {
	case l.label != nil:
	case slices.ContainsFunc(lines[:min(len(lines), 5)], opensDocument):
		l.column = wrapWidth(lines)
	default:
		l.wrap = surveyWrapping(lines)
	}
	return l
}

func withoutBlanks(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func count(lines []string, test func(string) bool) (n int) {
	for _, line := range lines {
		if test(line) {
			n++
		}
	}
	return n
}

// surveyIndent returns the indentation of the lines that start a message, if it is that of the text as a whole.
// The output of `kubectl describe` has a few such lines too, deeper than the rest.
func surveyIndent(lines []string) string {
	// An old minikube stars its headings, and may star every line.
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "* ==> ") }) {
		return "* "
	}
	indent, starts := "", 0
	for _, line := range lines {
		text := strings.TrimLeft(line, " \t")
		if !startsLine(text) && !logline.StartsRecord(text) && !opensDocument(text) {
			continue
		}
		if own := line[:len(line)-len(text)]; starts == 0 || len(own) < len(indent) {
			indent = own
		}
		if starts++; indent == "" {
			return ""
		}
	}
	indented := count(lines, func(line string) bool { return strings.HasPrefix(line, indent) })
	if indented < len(lines) && (indented*2 < len(lines) || starts*3 < indented) {
		return ""
	}
	return indent
}

// bare takes off what the paste as a whole put around a line.
func (l *layout) bare(line string) string {
	if !l.quoted && l.indent == "" {
		return line
	}
	return l.strip(line)
}

func (l *layout) strip(line string) string {
	if l.quoted {
		line = unquote(line)
	}
	return strings.TrimPrefix(line, l.indent)
}

func (l *layout) traits() (traits []string) {
	if l.label != nil {
		traits = append(traits, "with "+l.label.name+" in front")
	}
	if l.quoted || l.indent != "" {
		traits = append(traits, "quoted or indented")
	}
	if l.wrap.width > 0 {
		traits = append(traits, "wrapped")
	}
	return traits
}

// anchorTo takes the year from the first line that has one, since it is that of the lines before it too.
func (c *clock) anchorTo(lines []string) {
	scratch := *c
	for _, line := range lines {
		var p prefix
		if scratch.ofMessage(p.parse(line, &scratch)); scratch.dated.Year() >= earliestYear {
			*c = clock{reference: scratch.dated, anchored: true}
			return
		}
	}
}
