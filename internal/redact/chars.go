package redact

import (
	"iter"
	"strings"
)

func isDigit(c byte) bool        { return c-'0' < 10 }
func isLower(c byte) bool        { return c-'a' < 26 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
func isHex(c byte) bool          { return isDigit(c) || (c|0x20)-'a' < 6 }
func isSpace(c byte) bool        { return c == ' ' || c == '\n' || c == '\t' }
func isQuote(c byte) bool        { return c == '"' || c == '\'' || c == '`' }
func isSeparator(c byte) bool    { return c == '-' || c == '_' || c == '.' }
func isNameByte(c byte) bool     { return isAlphanumeric(c) || isSeparator(c) }

// skip returns the first place from at on whose byte is not of the class.
func skip(text string, at int, class func(byte) bool) int {
	for at < len(text) && class(text[at]) {
		at++
	}
	return at
}

// skipBlanks returns the first place from at on that has no space. A line's end stops it.
func skipBlanks(text string, at int) int {
	return skip(text, at, func(c byte) bool { return c == ' ' || c == '\t' })
}

// byteAt returns text[at], and a line break for a place outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return '\n'
	}
	return text[at]
}

func consistsOf(text string, class func(byte) bool) bool { return skip(text, 0, class) == len(text) }

func has(text string, class func(byte) bool) bool {
	return !consistsOf(text, func(c byte) bool { return !class(c) })
}

// runs yields the start and end of each longest stretch of bytes of the class.
func runs(text string, class func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			if end := skip(text, start, class); end > start {
				if !yield(start, end) {
					return
				}
				start = end
			}
		}
	}
}

// standsAlone reports whether text[start:end] is no part of a longer word. An escaped character counts as a space.
func standsAlone(text string, start, end int) bool {
	afterEscape := byteAt(text, start-2) == '\\' || byteAt(text, start-3) == '%'
	return (!isAlphanumeric(byteAt(text, start-1)) || afterEscape) && !isAlphanumeric(byteAt(text, end))
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
