package redact

import (
	"iter"
	"strconv"
	"strings"
)

// A URL in a query, in JSON, in a quoted error is three deep.
const maxLayers = 4

// layer is a text with some levels of its escaping undone.
type layer struct {
	text string
	// origins has the place in the first layer of each byte, and of the end. It is nil for the first layer.
	origins []int
}

func (l layer) original(at int) int {
	if l.origins == nil {
		return at
	}
	return l.origins[at]
}

// layers yields text, and then what it reads as with one level after another of backslashes, %XX and &entities; undone.
// So nothing that searches them needs to know about escaping.
func layers(text string) iter.Seq[layer] {
	return func(yield func(layer) bool) {
		l, more := layer{text: text}, true
		for depth := 0; more && yield(l) && depth < maxLayers; depth++ {
			l, more = l.peel()
		}
	}
}

func innermost(text string) (l layer) {
	for l = range layers(text) {
		continue
	}
	return l
}

func (l layer) peel() (layer, bool) {
	if !strings.ContainsAny(l.text, `\%&`) && !strings.Contains(l.text, "\xe2\x80") {
		return l, false
	}
	plain, origins := make([]byte, 0, len(l.text)), make([]int, 0, len(l.text)+1)
	for at := 0; at < len(l.text); {
		c, length := unescape(l.text[at:])
		plain, origins = append(plain, c), append(origins, l.original(at))
		at += length
	}
	return layer{string(plain), append(origins, l.original(len(l.text)))}, len(plain) < len(l.text)
}

var escapes = [][2]string{
	{`\\`, `\`}, {`\"`, `"`}, {`\'`, `'`}, {`\/`, "/"}, {`\.`, "."}, {`\n`, "\n"}, {`\r`, " "}, {`\t`, " "},
	{"&quot;", `"`}, {"&#34;", `"`}, {"&apos;", "'"}, {"&#39;", "'"}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"},
	{"“", `"`}, {"”", `"`}, {"‘", "'"}, {"’", "'"}, {"%09", " "},
}

// unescape returns the first character of text, and how many bytes spell it.
func unescape(text string) (byte, int) {
	if c := text[0]; c != '\\' && c != '%' && c != '&' && c != "“"[0] {
		return c, 1
	}
	for _, escape := range escapes {
		if strings.HasPrefix(text, escape[0]) {
			return escape[1][0], len(escape[0])
		}
	}
	for _, prefix := range []string{"%", `\x`, `\u00`} {
		if digits, escaped := strings.CutPrefix(text, prefix); escaped && len(digits) >= 2 {
			// "100%acme" is no escape.
			if c, err := strconv.ParseUint(digits[:2], 16, 8); err == nil && (c >= ' ' || c == '\n') && (c < 0x80 || !has(digits[:2], isLower)) {
				return byte(c), len(prefix) + 2
			}
		}
	}
	return text[0], 1
}
