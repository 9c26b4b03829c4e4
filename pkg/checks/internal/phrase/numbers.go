package phrase

import (
	"bytes"
	"slices"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
)

const (
	// Shorter numbers are statuses, exit codes and parts of addresses. Longer ones are mostly counts, times and ids.
	longNumber = 4
	// blank is in no UTF-8 text.
	blank = 0xff
)

// AppendBlanked appends text with one byte in place of each long number, or nothing if it has none.
func AppendBlanked(out []byte, text string) []byte {
	copied := 0
	// A long number can't lie between two of these steps.
	for at := longNumber - 1; at < len(text); at += longNumber {
		if !logline.IsDigit(text[at]) {
			continue
		}
		start := at
		for start > 0 && logline.IsDigit(text[start-1]) {
			start--
		}
		for at < len(text) && logline.IsDigit(text[at]) {
			at++
		}
		if at-start >= longNumber {
			out, copied = append(append(out, text[copied:start]...), blank), at
		}
	}
	if copied == 0 {
		return out
	}
	return append(out, text[copied:]...)
}

var number = lazyre.New(`\d+`)

// noteNumbers keeps what stands next to each number of an atom that could be a long number, or a part of one.
func (s *Set) noteNumbers(atom []byte) {
	if !slices.ContainsFunc(atom, logline.IsDigit) {
		return
	}
	runs := slices.DeleteFunc(number().FindAllIndex(atom, -1), func(run []int) bool {
		return run[0] > 0 && run[1] < len(atom) && run[1]-run[0] < longNumber
	})
	for i, run := range runs {
		needle := append(slices.Clone(atom[:run[0]]), blank)
		if end := len(atom); run[0] == 0 {
			if i+1 < len(runs) {
				end = runs[i+1][0]
			}
			needle = append(needle, atom[run[1]:end]...)
		}
		s.besideNumbers = append(s.besideNumbers, needle)
	}
}

// IgnoresBlanks reports whether a blanked text holds the same phrases whatever numbers fill its blanks.
func (s *Set) IgnoresBlanks(blanked string) bool {
	text := fold(nil, blanked)
	return !slices.ContainsFunc(s.besideNumbers, func(needle []byte) bool { return bytes.Contains(text, needle) })
}
