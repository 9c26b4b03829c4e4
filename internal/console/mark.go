package console

import "strings"

// Mark turns text into watch's lines. It starts with an empty line, since a prompt may be waiting on the current one.
func Mark(text string) string {
	marked := "\n"
	for line := range strings.Lines(ASCII(text)) {
		if line != "\n" {
			marked += mark + " " + line
		}
	}
	return marked
}

// ASCII replaces whatever a serial line might garble, or a terminal obey.
func ASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (r < ' ' || r > '~') {
			return '?'
		}
		return r
	}, text)
}
