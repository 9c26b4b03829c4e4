package textlog

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nodediag/internal/logline"
)

// wrapping is how a terminal or an editor broke the lines. A zero width means that nothing did.
type wrapping struct {
	width int
	// atWords is set if lines were broken at spaces, and not at the column itself.
	atWords bool
	// hanging is the indentation that the rest of a broken line was given.
	hanging string
}

const (
	minWrapWidth = 40
	maxWrapWidth = 400
	// Editors and mail programs wrap narrower than wide terminals do.
	maxWordWrapWidth = 200
)

var commonWidths = []int{60, 72, 80, 100, 120, 132, 160, 200}

// wrapWidth returns the width of the widest line, or 0 if no terminal or editor has it.
func wrapWidth(lines []string) (width int) {
	for _, line := range lines {
		// Wrapping at words lets one long word stick out.
		if strings.Contains(strings.TrimSpace(line), " ") {
			width = max(width, utf8.RuneCountInString(line))
		}
	}
	if width < minWrapWidth || width > maxWrapWidth {
		return 0
	}
	return width
}

// hangingIndent returns the few spaces that the lines start with that don't start with a time, or "".
func hangingIndent(lines []string) string {
	const deepest = 8
	rests := slices.DeleteFunc(withoutBlanks(lines), func(line string) bool { return line[0] != ' ' })
	if len(rests) < 2 || count(lines, startsLine)*10 < (len(withoutBlanks(lines))-len(rests))*9 {
		return ""
	}
	indent := rests[0][:len(rests[0])-len(logline.TrimSpaces(rests[0]))]
	if len(indent) > deepest || slices.ContainsFunc(rests, func(line string) bool { return indent+logline.TrimSpaces(line) != line }) {
		return ""
	}
	return indent
}

// surveyWrapping looks for lines that end where the next word had no room, and go on in the next line.
func surveyWrapping(lines []string) wrapping {
	width := wrapWidth(lines)
	if width == 0 {
		return wrapping{}
	}
	byWords := wrapping{width: width, atWords: true, hanging: hangingIndent(lines)}
	// One long line that repeats ends at one column too, so the lines must differ by more than their numbers.
	atColumn, atWord := map[string]bool{}, map[string]bool{}
	for i, line := range lines[:len(lines)-1] {
		if byWords.broke(line, lines[i+1]) {
			atWord[strings.Map(dropDigit, line)] = true
			if utf8.RuneCountInString(line) == width {
				atColumn[strings.Map(dropDigit, line)] = true
			}
		}
	}
	switch {
	case byWords.hanging == "" && len(atColumn)*3 >= len(atWord)*2 && (len(atColumn) >= 2 || len(atColumn) == 1 && slices.Contains(commonWidths, width)):
		return wrapping{width: width}
	case len(atWord) >= 2 && width <= maxWordWrapWidth:
		return byWords
	}
	return wrapping{}
}

func dropDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

// broke reports whether next is the rest of line.
func (w wrapping) broke(line, next string) bool {
	next, isRest := strings.CutPrefix(next, w.hanging)
	if !isRest {
		return false
	}
	// At the column, a line is one short if it ended in a space that was trimmed.
	needed := 2
	if w.atWords {
		word, _, _ := strings.Cut(next, " ")
		needed = 1 + len(word)
	}
	// A hanging indent leaves little doubt, and may not count towards the width.
	if w.hanging != "" {
		needed += w.width / 4
	}
	return line != "" && !isRuled(line) && utf8.RuneCountInString(line)+needed > w.width && continuesLine(next)
}

// isRuled is for a heading such as "==> name <==".
func isRuled(line string) bool { return strings.HasPrefix(line, "==") && strings.HasSuffix(line, "==") }

// isTableRow looks for two gaps between columns, as kubectl prints them. A klog header has one.
func isTableRow(line string) bool {
	_, rest, _ := strings.Cut(strings.TrimSpace(line), "   ")
	return strings.Contains(logline.TrimSpaces(rest), "   ")
}

func continuesLine(next string) bool {
	if next == "" || strings.HasPrefix(next, "\t") || strings.HasPrefix(next, "    ") || strings.HasPrefix(next, "```") || strings.HasPrefix(next, "-- ") || isRuled(next) {
		return false
	}
	if isTableRow(next) || next[0] == ' ' && isStatusField(next) || strings.HasPrefix(next, "nodediag:") {
		return false
	}
	if name, _, isField := strings.Cut(next, "="); isField && isFieldName(name) {
		return false
	}
	var p prefix
	var scratch clock
	if p.parse(next, &scratch); p.kind != noPrefix {
		return false
	}
	_, isKlog := logline.ParseKlog(next)
	return !logline.HasKlogHeader(next) && (isKlog || !logline.StartsRecord(next))
}

// unwrap joins the pieces of a broken line.
func (r *Reader) unwrap(line string) string {
	wrap := r.layout.wrap
	bare := func(line string) string { return r.layout.bare(clean(strings.TrimSuffix(line, "\r"))) }
	line = bare(line)
	for piece := line; len(line) < maxLine/8; line += strings.TrimPrefix(piece, wrap.hanging) {
		next, ok := r.scanner.line()
		if !ok {
			break
		}
		previous := piece
		if piece = bare(next); !wrap.broke(previous, piece) {
			r.scanner.unread(next)
			break
		}
		if !strings.HasSuffix(line, " ") && (wrap.atWords || utf8.RuneCountInString(previous) < wrap.width) {
			line += " "
		}
	}
	return line
}
