package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/phrase"
)

// Pattern says which lines something applies to.
type Pattern struct {
	// From names components; "boot" stands for all that take part in a boot.
	From []string `yaml:"from"`
	// When has conditions that must all hold. Each is phrases separated by " | ", where "@name" is a shared list.
	When []string `yaml:"when"`
	// Unless is a condition that must not hold.
	Unless string `yaml:"unless"`
	// Regex, if set, must match too. It runs only on lines that meet the conditions.
	Regex string `yaml:"regex"`

	// NamedOnly keeps the pattern away from lines whose component is only guessed, because its words are common.
	NamedOnly bool `yaml:"named_only"`

	from   uint64
	when   []condition
	unless condition
	regex  *regexp.Regexp
	index  int
	// One of these is what the pattern belongs to.
	rule *Rule
	mark *Mark
	fact *Fact
}

// AppliesTo reports whether the pattern names the component.
func (p *Pattern) AppliesTo(component *Component) bool {
	return component != nil && p.from&component.bit != 0
}

// Generic reports whether the pattern's words could come from any program.
func (p *Pattern) Generic() bool { return slices.Contains(p.From, "boot") }

type condition []phrase.Phrase

func (c *Catalog) compile(p *Pattern) error {
	if len(p.From) == 0 || len(p.When) == 0 {
		return errors.New("a rule needs both from and when")
	}
	for _, name := range p.From {
		before := p.from
		for _, component := range c.Components {
			if component.Name == name || name == "boot" && !component.Aside {
				p.from |= component.bit
			}
		}
		if p.from == before && c.Component(name) == nil {
			return fmt.Errorf("unknown component %q", name)
		}
	}
	p.when = make([]condition, len(p.When))
	var err error
	for i, text := range p.When {
		if p.when[i], err = c.condition(text, 0); err != nil {
			return err
		}
	}
	if p.Unless != "" {
		if p.unless, err = c.condition(p.Unless, 0); err != nil {
			return err
		}
	}
	if p.Regex != "" {
		if p.regex, err = regexp.Compile(p.Regex); err != nil {
			return err
		}
	}
	c.patterns++
	p.index = c.patterns
	for _, alternative := range p.when[0] {
		c.triggered[alternative[0]] = append(c.triggered[alternative[0]], p)
	}
	return nil
}

func (c *Catalog) condition(text string, depth int) (condition, error) {
	var result condition
	for alternative := range strings.SplitSeq(text, " | ") {
		name, shared := strings.CutPrefix(strings.TrimSpace(alternative), "@")
		if !shared {
			p, err := c.phrases.Add(alternative)
			if err != nil {
				return nil, err
			}
			result = append(result, p)
			continue
		}
		if c.terms[name] == nil || depth > 8 {
			return nil, fmt.Errorf("unknown or circular term @%s", name)
		}
		more, err := c.condition(strings.Join(c.terms[name], " | "), depth+1)
		if err != nil {
			return nil, err
		}
		result = append(result, more...)
	}
	return result, nil
}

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
