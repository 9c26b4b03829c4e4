package render

import (
	"strings"

	"golang.org/x/text/width"
)

// Wrap breaks one printable line at spaces, so that no part takes more than the columns given.
// Only a word that is wider than that is cut.
func Wrap(line string, columns int) []string {
	var lines []string
	for {
		end := fitting(line, columns)
		if end == len(line) {
			return append(lines, line)
		}
		if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 {
			end = space
		}
		lines = append(lines, strings.TrimRight(line[:end], " "))
		if line = strings.TrimLeft(line[end:], " "); line == "" {
			return lines
		}
	}
}

// fitting returns how many bytes of text fit the columns, and at least those of its first character.
func fitting(text string, columns int) int {
	for i, r := range text {
		if columns -= runeColumns(r); columns < 0 && i > 0 {
			return i
		}
	}
	return len(text)
}

// Columns returns how wide a printable text is in a terminal.
func Columns(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

func runeColumns(r rune) int {
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
