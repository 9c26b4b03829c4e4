package classify

import (
	"strings"

	"nodediag/internal/logline"
)

// ShapeOf hashes a text's first line without the words that hold a digit: times, ids, addresses and counts. It is FNV-1a, by hand
// since it skips as it goes.
func ShapeOf(text string) uint64 {
	const (
		basis, prime = 14695981039346656037, 1099511628211
		// Long texts differ by then, or only in a dump of some object.
		maxWords = 50
	)
	hash, word, numbered := uint64(basis), uint64(basis), false
	text, _, _ = strings.Cut(text, "\n")
	for i, words := 0, 0; i <= len(text) && words < maxWords; i++ {
		switch {
		case i < len(text) && logline.IsDigit(text[i]):
			numbered = true
		case i < len(text) && isInWord(text[i]):
			word = (word ^ uint64(text[i])) * prime
		default:
			if !numbered && word != basis {
				hash, words = (hash^word)*prime, words+1
			}
			word, numbered = basis, false
		}
	}
	return hash
}

func isInWord(c byte) bool { return (c|0x20)-'a' < 26 || c == '-' || c == '.' }
