package redact

import "strings"

// link is how a name is tied to the value after it, from the surest to the loosest.
type link int

const (
	// assigned is NAME=value, a quoted key and its value, an XML element, or a row of a table.
	assigned link = iota
	// labelled is "name: value", which is also how errors are chained.
	labelled
	// flagged is "--name value".
	flagged
	// adjacent is "name value", which is mostly prose.
	adjacent
)

// pair is a name and the value that follows it, in whatever syntax.
type pair struct {
	link       link
	start, end int
	quoted     bool
	// opensLine is set if only indentation comes before the name, as in YAML or a file of variables.
	opensLine bool
}

// pairAt returns what follows the name at text[nameStart:nameEnd].
func pairAt(text string, nameStart, nameEnd int) pair {
	before := strings.TrimRight(text[max(0, nameStart-80):nameStart], " -")
	p := pair{opensLine: before == "" || strings.HasSuffix(before, "\n")}
	if start, end := elementAt(text, nameStart, nameEnd); end > start {
		return pair{start: start, end: end, quoted: true}
	}
	var at int
	p.link, at = linkAt(text, nameStart, nameEnd)
	if at < 0 {
		return pair{link: adjacent}
	}
	p.start, p.end, p.quoted = valueAt(text, at)
	if p.quoted || p.link != assigned || text[at-1] != '=' {
		return p
	}
	switch opener := byteAt(text, nameStart-1); {
	case opener == '?' || opener == '&':
		p.end = min(p.end, skip(text, p.start, func(c byte) bool { return c != '&' }))
	case isQuote(opener) && !isQuote(byteAt(text, nameEnd)):
		// The whole assignment is in quotes, unless more of them follow inside.
		if end, closed := closingQuote(text, at, opener); closed && (!has(text[nameStart:nameEnd], isLower) || !strings.Contains(text[min(p.end, end):end], "=")) {
			p.start, p.end = at, end
		}
	}
	return p
}

// elementAt returns the extent of an XML element's text, if the name is that of its opening tag.
func elementAt(text string, nameStart, nameEnd int) (start, end int) {
	before := strings.TrimSuffix(text[max(0, nameStart-20):nameStart], ":")
	if len(before) < min(nameStart, 20) {
		before = strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz0123456789") // its namespace
	}
	tag, _, closed := strings.Cut(text[nameEnd:min(len(text), nameEnd+maxWord)], ">")
	if !strings.HasSuffix(before, "<") || !closed || tag != "" && (tag[0] != ' ' || !isQuote(tag[len(tag)-1])) {
		return 0, 0
	}
	start = skip(text, nameEnd+len(tag)+1, isSpace)
	end = skip(text, start, func(c byte) bool { return c != '<' && c != '\n' })
	// With no closing tag, it is either cut short or a placeholder in a usage line.
	if !strings.HasPrefix(text[skip(text, end, isSpace):], "</") && !isAlphanumeric(byteAt(text, nameEnd+len(tag)+1)) {
		return 0, 0
	}
	return start, end
}

// linkAt returns how the name is tied to a value and where that starts, or -1 if none follows.
func linkAt(text string, nameStart, nameEnd int) (link, int) {
	at, quotedName := nameEnd, isQuote(byteAt(text, nameEnd))
	if quotedName {
		at = skip(text, at+1, func(c byte) bool { return c == ']' })
	}
	next := skipBlanks(text, at)
	rest := text[next:]
	if length := valueFieldLength(text[at:]); length > 0 {
		return assigned, at + length
	}
	switch {
	case hasAnyPrefix(rest, "=>", ":=", "=="):
		return assigned, skipBlanks(text, next+2)
	case hasAnyPrefix(rest, "=") && next == at && !quotedName:
		return assigned, next + 1
	case hasAnyPrefix(rest, "="):
		return assigned, skipBlanks(text, next+1)
	case cellBorder(text[:nameStart], rest) != "":
		return assigned, skipBlanks(text, next+len(cellBorder(text[:nameStart], rest)))
	case hasAnyPrefix(rest, ": |\n", ": |-\n", ": >\n", ": >-\n"):
		return assigned, skip(text, next+strings.IndexByte(rest, '\n'), isSpace)
	case hasAnyPrefix(rest, ":"):
		// `secret "name": not found` chains errors.
		if at = skipBlanks(text, next+1); quotedName && isQuote(byteAt(text, skip(text, at, func(c byte) bool { return c == '[' }))) {
			return assigned, at
		}
		return labelled, at
	case quotedName && isQuote(byteAt(text, nameStart-1)) && hasAnyPrefix(rest, ","):
		next = skipBlanks(text, next+1) // a list of arguments
	case next == at:
		return adjacent, -1
	}
	if text[nameStart] == '-' {
		return flagged, next
	}
	return adjacent, next + fillerLength(text[next:min(len(text), next+60)])
}

// cellBorder returns the bar on both sides of a name that is a table's cell, or "".
func cellBorder(before, after string) string {
	for _, bar := range []string{"|", "│", "┃", "║"} {
		if strings.HasPrefix(after, bar) && strings.HasSuffix(strings.TrimRight(before, " "), bar) {
			return bar
		}
	}
	return ""
}

// fillerLength measures the words between a name and its value in a sentence: "the token for user ci: ...".
func fillerLength(text string) int {
	if line, _, _ := strings.Cut(text, "\n"); hasAnyPrefix(text, "for ", "of ", "does not exist", "not found") {
		for _, link := range []string{": ", " is "} {
			if at := strings.Index(line, link); at >= 0 {
				return at + len(link)
			}
		}
	}
	for _, filler := range []string{"is: ", "is ", "was ", "set to ", "set ", "to "} {
		if strings.HasPrefix(text, filler) {
			return len(filler)
		}
	}
	return 0
}

// valueFieldLength measures what leads from a name to its value where both are fields, as in a container's
// environment: `name: X, value: y`. It returns 0 for any other text.
func valueFieldLength(text string) int {
	at := skip(text, 0, func(c byte) bool { return isSpace(c) || isQuote(c) || c == ',' })
	if at == 0 || !hasPrefixFold(text[at:], "value") {
		return 0
	}
	if at = skip(text, at+len("value"), isQuote); byteAt(text, at) != ':' && byteAt(text, at) != '=' {
		return 0
	}
	return skipBlanks(text, at+1)
}

// valueAt returns the extent of the value at a place: what is in its quotes or brackets, or else one word.
func valueAt(text string, at int) (start, end int, quoted bool) {
	// A list of one, Python's b'' and the shell's $'' are written around the quotes.
	if strings.IndexByte("[(bu$", byteAt(text, at)) >= 0 && at+1 < len(text) && isQuote(text[at+1]) {
		at++
	}
	if quote := byteAt(text, at); isQuote(quote) {
		// The quote may instead close a text that ends in the name.
		if end, closed := closingQuote(text, at+1, quote); closed || !strings.ContainsRune(" \n,:)]}", rune(byteAt(text, at+1))) {
			return at + 1, end, true
		}
		return at, at, false
	}
	if rest := text[at:]; hasAnyPrefix(rest, "[") && !hasAnyPrefix(rest, Mask) {
		if end, closed := closingQuote(text[:min(len(text), at+maxWord)], at+1, ']'); closed && !isAlphanumeric(byteAt(text, end+1)) {
			return at + 1, end, false
		}
	}
	for end = at; end < min(len(text), at+maxWord) && !endsWord(text, end); {
		end++
	}
	return at, at + len(strings.TrimRight(text[at:end], "\"'`,;)]}")), false
}

// maxWord keeps a long line with no spaces from taking quadratic time. A longer secret is found by its looks.
const maxWord = 512

func endsWord(text string, at int) bool {
	switch c := text[at]; {
	case c == '\\':
		return hasAnyPrefix(text[at+1:], `n`, `"`, `\"`, `\\`, `\n`)
	case isQuote(c):
		return byteAt(text, at+1) == ','
	}
	return isSpace(text[at])
}

// closingQuote returns where the quote closes, or else where the line ends.
func closingQuote(text string, at int, quote byte) (end int, closed bool) {
	for ; at < len(text) && text[at] != '\n'; at++ {
		switch {
		case text[at] == '\\':
			at++
		case quote == '\'' && strings.HasPrefix(text[at:], `'\''`):
			at += 3 // the shell's way to write an apostrophe
		case text[at] == quote:
			return at, true
		}
	}
	return min(at, len(text)), false
}

// restOfLine returns where the line's text ends, without a comment.
func restOfLine(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	line, _, _ = strings.Cut(line, `\n`)
	line, _, _ = strings.Cut(line, " #")
	return at + len(strings.TrimRight(line, " "))
}
