package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nodediag/internal/lazyre"
)

var colourCode = lazyre.New(`\x1b\[[0-?]*[ -/]*[@-~]`)

// WithoutEscapes drops a terminal's colour and cursor sequences, and leaves other control characters.
func WithoutEscapes(text string) string {
	if strings.IndexByte(text, 0x1b) < 0 {
		return text
	}
	return colourCode().ReplaceAllString(text, "")
}

// Printable drops whatever could move a terminal's cursor or reorder the text. Line feeds stay; tabs become spaces.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Cf, r)):
			return -1
		}
		return r
	}, WithoutEscapes(text))
}

// Shorten cuts the middle out of a text over limit bytes: an error's start says what failed, and its end why.
// Remove secrets first.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := limit*2/5, len(text)-limit*3/5
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	// Half a name or address would escape its pseudonym.
	if space := strings.LastIndexAny(text[:head], " \n"); space >= 0 {
		head = space
	}
	if space := strings.IndexAny(text[tail:], " \n"); space >= 0 {
		tail += space + 1
	}
	return text[:head] + " [...] " + text[tail:]
}
