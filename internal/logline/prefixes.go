package logline

// Prefixes is HasAnyPrefix for a long list that every line is held against.
type Prefixes struct{ byFirst [256][]string }

// NewPrefixes takes prefixes that are not empty.
func NewPrefixes[S ~string](prefixes ...S) *Prefixes {
	p := &Prefixes{}
	for _, prefix := range prefixes {
		p.byFirst[prefix[0]] = append(p.byFirst[prefix[0]], string(prefix))
	}
	return p
}

// Of returns the first of them that starts s, or "".
func (p *Prefixes) Of(s string) string {
	if s == "" {
		return ""
	}
	for _, prefix := range p.byFirst[s[0]] {
		if last := len(prefix) - 1; last < len(s) && s[last] == prefix[last] && s[:last] == prefix[:last] {
			return prefix
		}
	}
	return ""
}

// Start reports whether one of them starts s.
func (p *Prefixes) Start(s string) bool { return p.Of(s) != "" }
