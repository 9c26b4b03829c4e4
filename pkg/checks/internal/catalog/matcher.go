package catalog

import (
	"slices"

	"nodediag/pkg/checks/internal/phrase"
)

// Match is everything that one line means.
type Match struct {
	// Rule is the winning rule, and PodRule the winner among those that accept an application's pod.
	Rule, PodRule *Rule
	Marks         []*Mark
	Facts         []*Fact
}

// Matcher matches lines. It is not safe for concurrent use.
type Matcher struct {
	catalog *Catalog
	hits    phrase.Hits
	// tried holds, for each pattern, the number of the last line that it was tried on.
	tried []int
	line  int
}

// NewMatcher returns a Matcher with its own buffers.
func (c *Catalog) NewMatcher() *Matcher {
	return &Matcher{catalog: c, tried: make([]int, c.patterns+1)}
}

// Match matches a line from a component. If that is only a guess (or nil), other components' patterns apply too.
func (m *Matcher) Match(component *Component, guessed bool, text string) Match {
	m.catalog.phrases.Scan(text, &m.hits)
	m.line++
	var match Match
	for _, atom := range m.hits.Atoms {
		for _, p := range m.catalog.triggered[atom] {
			if m.tried[p.index] == m.line || !p.AppliesTo(component) && (!guessed || p.NamedOnly) {
				continue
			}
			if m.tried[p.index] = m.line; !m.holds(p, text) {
				continue
			}
			switch {
			case p.mark != nil:
				match.Marks = append(match.Marks, p.mark)
			case p.fact != nil:
				match.Facts = append(match.Facts, p.fact)
			default:
				match.Rule = better(match.Rule, p.rule)
				if p.rule.AnyPod {
					match.PodRule = better(match.PodRule, p.rule)
				}
			}
		}
	}
	return match
}

func (m *Matcher) holds(p *Pattern, text string) bool {
	for _, c := range p.when {
		if !slices.ContainsFunc(c, m.hits.Has) {
			return false
		}
	}
	return !slices.ContainsFunc(p.unless, m.hits.Has) && (p.regex == nil || p.regex.MatchString(text))
}

// better prefers the higher priority, then a site's rule, then the one declared first.
func better(a, b *Rule) *Rule {
	switch {
	case a == nil || b.Priority > a.Priority:
		return b
	case b.Priority < a.Priority:
		return a
	case b.index < a.index:
		return b
	}
	return a
}
