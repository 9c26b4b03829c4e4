package redact

import (
	"iter"
	"slices"
	"strings"
)

// identifier is a place in a text that needs a pseudonym.
type identifier struct {
	start, end int
	kind       Kind
	// value is what stands there, without escapes.
	value string
	// name is the known name that value spells, or "" if its shape gave it away.
	name string
}

// rewrite replaces each identifier in text with what standIn returns for it and the text before it.
func (p *Pseudonyms) rewrite(text string, standIn func(id identifier, before string) string) string {
	plain := innermost(text)
	found := p.find(plain.text)
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b identifier) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, id := range found {
		if replacement := standIn(id, text[:plain.original(id.start)]); replacement != id.value {
			out.WriteString(text[done:plain.original(id.start)])
			out.WriteString(replacement)
			done = plain.original(id.end)
		}
	}
	return out.String() + text[done:]
}

// claims are the identifiers of one text. The first to claim a place has it.
type claims struct {
	text  string
	taken []bool
	found []identifier
}

func (c *claims) isFree(start, end int) bool { return !slices.Contains(c.taken[start:end], true) }

func (c *claims) claim(id identifier) {
	if c.isFree(id.start, id.end) {
		id.value = c.text[id.start:id.end]
		c.found = append(c.found, id)
		for i := id.start; i < id.end; i++ {
			c.taken[i] = true
		}
	}
}

func (p *Pseudonyms) find(text string) []identifier {
	c := claims{text: text, taken: make([]bool, len(text))}
	p.named.find(text, isWordEdge, c.claim)
	for start := range runs(text, isAlphanumeric) {
		if kind, length := shapeAt(text, start); length > 0 && isWordEdge(text, start+length) {
			c.claim(identifier{start: start, end: start + length, kind: kind})
		}
	}
	for start, end := range dottedNames(text) {
		c.claimDomain(start, end)
	}
	p.owners.find(text, isPartEdge, c.claim)
	return c.found
}

// dottedNames yields the start and end of each run of two or more labels.
func dottedNames(text string) iter.Seq2[int, int] {
	isLabelByte := func(c byte) bool { return isAlphanumeric(c) || c == '-' }
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			if !isAlphanumeric(text[start]) {
				continue
			}
			first := skip(text, start, isLabelByte)
			end := first
			for byteAt(text, end) == '.' && isAlphanumeric(byteAt(text, end+1)) {
				end = skip(text, end+1, isLabelByte)
			}
			if end > first && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

func (c *claims) claimDomain(start, end int) {
	name := c.text[start:end]
	isDomain := isDomainName(name) || !has(name, isLower) && isDomainName(strings.ToLower(name))
	switch {
	case c.isFree(start, end):
		if isDomain && !isCommonName(strings.ToLower(name)) {
			c.claim(identifier{start: start, end: end, kind: Host})
		}
	case c.taken[end-1] || isDomain:
		// The labels around a known name belong to it, as in "vault.<cluster>" or "ip-10-0-0-1.corp.example".
		for _, label := range privateLabels(name) {
			c.claim(identifier{start: start + label[0], end: start + label[1], kind: Host})
		}
	}
}
