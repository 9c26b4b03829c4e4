package redact

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type identifier struct {
	start, end int
	kind       Kind
}

// identifierShapes are tried after the named identifiers; an earlier one wins an overlap.
var identifierShapes = sync.OnceValue(func() []context {
	shape := func(kind Kind, pattern string) context { return context{kind, regexp.MustCompile(pattern)} }
	return []context{
		shape(address, `(?:ip|ec2)-\d{1,3}-\d{1,3}-\d{1,3}-\d{1,3}`),
		shape(instance, `i-[0-9a-f]{8}(?:[0-9a-f]{9})?`),
		shape(resource, `(?:vol|eni|vpc|subnet|sg|lt|snap|vpce|nat)-[0-9a-f]{8}(?:[0-9a-f]{9})?`),
		shape(address, `\d{1,3}(?:\.\d{1,3}){3}(?:/\d{1,2}\b)?`),
		shape(address, `(?i)[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){2,7}`),
		shape(account, `\d{12}`),
	}
})

var domainName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[a-z0-9][a-z0-9-]*(?:\.[a-z0-9][a-z0-9-]*)+`)
})

// rewrite replaces each identifier in text with what standIn returns for it.
func (p *Pseudonyms) rewrite(text string, standIn func(Kind, string) string) string {
	found := p.find(text)
	slices.SortFunc(found, func(a, b identifier) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, id := range found {
		out.WriteString(text[done:id.start])
		out.WriteString(standIn(id.kind, text[id.start:id.end]))
		done = id.end
	}
	return out.String() + text[done:]
}

// standsAlone reports whether text[start:end] is no part of a longer word. An escaped line break counts as a space.
func standsAlone(text string, start, end int) bool {
	afterEscape := start > 1 && (text[start-2] == '\\' || start > 2 && text[start-3] == '%')
	return (start == 0 || !isAlphanumeric(text[start-1]) || afterEscape) && (end == len(text) || !isAlphanumeric(text[end]))
}

func (p *Pseudonyms) find(text string) []identifier {
	var found []identifier
	taken := make([]bool, len(text))
	claim := func(start, end int, kind Kind) {
		if start < end && standsAlone(text, start, end) && !slices.Contains(taken[start:end], true) {
			found = append(found, identifier{start, end, kind})
			for i := start; i < end; i++ {
				taken[i] = true
			}
		}
	}
	if pattern := p.namedPattern(); pattern != nil {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			name := strings.ToLower(text[at[0]:at[1]])
			if kind := cmp.Or(p.named[name], p.named[p.respelled[name]]); kind != "" {
				claim(at[0], at[1], kind)
			}
		}
	}
	for _, shape := range identifierShapes() {
		for _, at := range shape.pattern.FindAllStringIndex(text, -1) {
			// The last group of a UUID may be twelve digits too.
			inUUID := shape.kind == account && at[0] > 5 && text[at[0]-1] == '-' && text[at[0]-6] == '-'
			if shape.kind == address {
				at[1] = at[0] + addressLength(text[at[0]:at[1]])
			}
			if !inUUID {
				claim(at[0], at[1], shape.kind)
			}
		}
	}
	for _, at := range domainName().FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		if start > 0 && text[start-1] == '\\' {
			start++
		}
		name := text[start:end]
		if !slices.Contains(taken[start:end], true) {
			if isDomainName(name) && !isCommonName(strings.ToLower(name)) {
				claim(start, end, Host)
			}
			continue
		}
		// The labels around a known name belong to it, as in "vault.<cluster>" or "ip-10-0-0-1.corp.example".
		if taken[end-1] || isDomainName(name) {
			for _, label := range privateLabels(name) {
				claim(start+label[0], start+label[1], Host)
			}
		}
	}
	return found
}

func (p *Pseudonyms) namedPattern() *regexp.Regexp {
	if p.pattern == nil && len(p.named) > 0 {
		all := maps.Clone(p.respelled)
		for name := range p.named {
			all[name] = name
		}
		names := longestFirst(all)
		for i, name := range names {
			names[i] = regexp.QuoteMeta(strings.ToValidUTF8(name, "?"))
		}
		p.pattern = regexp.MustCompile("(?i)" + strings.Join(names, "|"))
	}
	return p.pattern
}
