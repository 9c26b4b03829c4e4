package phrase

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"nodediag/internal/logline"
)

const (
	// Shorter numbers are statuses, exit codes and parts of addresses. Longer ones are mostly counts, times and ids.
	longNumber = 4
	// An id is a word of this many hexadecimal digits or more, which are not all letters.
	longID = 6
	// The blanks are in no UTF-8 text.
	numberBlank, idBlank = 0xff, 0xfe
)

func isHex(c byte) bool       { return logline.IsDigit(c) || c-'a' < 6 }
func isLetter(c byte) bool    { return (c|0x20)-'a' < 26 }
func isBlankByte(c byte) bool { return c >= idBlank }

// AppendBlanked appends text with one byte in place of each long number and each id, or nothing if it has none.
func AppendBlanked(out []byte, text string) []byte {
	copied := 0
	for at := nextDigit(text, 0); at < len(text); at = nextDigit(text, at) {
		start := at
		for at < len(text) && logline.IsDigit(text[at]) {
			at++
		}
		if idStart, idEnd := idAround(text, start, at); idEnd-idStart > at-start {
			out, copied, at = append(append(out, text[copied:idStart]...), idBlank), idEnd, idEnd
		} else if at-start >= longNumber {
			out, copied = append(append(out, text[copied:start]...), numberBlank), at
		}
	}
	if copied == 0 {
		return out
	}
	return append(out, text[copied:]...)
}

var longest = strings.NewReplacer(string([]byte{numberBlank}), "73519046281739405861", string([]byte{idBlank}), "9f86d081884c7d659a2feaa0c55ad015")

// Filled returns a blanked text with a long, random-looking value in each blank.
func Filled(blanked string) string { return longest.Replace(blanked) }

// nextDigit returns the index of the first digit from at on, or the text's length. It looks at eight bytes at a time.
func nextDigit(text string, at int) int {
	const ones = 0x0101010101010101
	for ; at+8 <= len(text); at += 8 {
		// A digit becomes its value, and only a byte below 10 keeps its top bit clear when 118 is added.
		values := binary.LittleEndian.Uint64([]byte(text[at:at+8])) ^ '0'*ones
		if digits := ^(values&(0x7f*ones) + 118*ones | values) & (0x80 * ones); digits != 0 {
			return at + bits.TrailingZeros64(digits)/8
		}
	}
	for at < len(text) && !logline.IsDigit(text[at]) {
		at++
	}
	return at
}

// idAround returns the id whose first digits are between start and end, or zeros.
func idAround(text string, start, end int) (int, int) {
	for start > 0 && text[start-1]-'a' < 6 {
		start--
	}
	for end < len(text) && isHex(text[end]) {
		end++
	}
	if end-start < longID || end < len(text) && isLetter(text[end]) {
		return 0, 0
	}
	// The start of a flag or of an escape may announce a secret.
	if before := text[:start]; before != "" && (isLetter(before[start-1]) || isHex(before[start-1]) || before[start-1] == '%' || strings.HasSuffix(before, " -")) {
		return 0, 0
	}
	return start, end
}

// overlaps lists what must stand next to a blank for an atom to reach into it, by the byte that touches the blank.
type overlaps struct {
	before, after [256][][]byte
	// within is set if an atom can lie wholly inside one.
	within bool
}

func overlapsOf(atoms [][]byte, fills func(byte) bool, shortest int) *overlaps {
	o := &overlaps{}
	for _, atom := range atoms {
		// run is how many bytes from at on can fill a blank.
		run := 0
		for at := len(atom) - 1; at > 0; at-- {
			if run++; !fills(atom[at]) {
				run = 0
			} else if run >= shortest || at+run == len(atom) {
				o.before[atom[at-1]] = append(o.before[atom[at-1]], atom[:at])
			}
		}
		for at := 1; at < len(atom) && fills(atom[at-1]); at++ {
			o.after[atom[at]] = append(o.after[atom[at]], atom[at:])
		}
		o.within = o.within || run == len(atom)-1 && fills(atom[0])
	}
	return o
}

// reach reports whether an atom could reach into the blank at an index of a folded text.
func (o *overlaps) reach(text []byte, blank int) bool {
	before, after := text[:blank], text[blank+1:]
	// Another blank could be anything.
	leadsIn := func(part []byte) bool {
		for i := 1; i <= len(part); i++ {
			if i > len(before) || before[len(before)-i] != part[len(part)-i] {
				return i <= len(before) && isBlankByte(before[len(before)-i])
			}
		}
		return true
	}
	leadsOut := func(part []byte) bool {
		for i := range part {
			if i == len(after) || after[i] != part[i] {
				return i < len(after) && isBlankByte(after[i])
			}
		}
		return true
	}
	return o.within || len(before) > 0 && slices.ContainsFunc(o.before[before[len(before)-1]], leadsIn) ||
		len(after) > 0 && (isBlankByte(after[0]) || slices.ContainsFunc(o.after[after[0]], leadsOut))
}

// IgnoresBlanks reports whether a blanked text holds the same phrases whatever fills its blanks. No phrase may be added after.
func (s *Set) IgnoresBlanks(blanked string) bool {
	s.overlapsFound.Do(func() {
		s.withNumbers, s.withIDs = overlapsOf(s.atoms, logline.IsDigit, longNumber), overlapsOf(s.atoms, isHex, longID)
	})
	text := fold(nil, blanked)
	for at, c := range text {
		if c == numberBlank && s.withNumbers.reach(text, at) || c == idBlank && s.withIDs.reach(text, at) {
			return false
		}
	}
	return true
}
