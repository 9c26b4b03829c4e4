package catalog

import (
	"slices"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/phrase"
)

// Line is a message to match, with what is known of its writer.
type Line struct {
	Text      string
	Component *Component
	// Guessed says that Component is only a guess, or nil, so that other components' patterns apply too.
	Guessed bool
	// InContainer keeps the host's programs out of that guess.
	InContainer bool
	Fatal       bool
	// OnPods is set for a writer that speaks of applications' pods as well as the boot's.
	OnPods bool
	// Pod is the one that the line is about, where its neighbours say so and it doesn't.
	Pod logline.Pod
}

// Match is everything that one line means.
type Match struct {
	Rule *Rule
	// Shadowed is the built-in rule that would have had the line, where Rule is a site's.
	Shadowed *Rule
	Marks    []*Mark
	Facts    []*Fact
	// TriedRegex is set if the result rests on a regular expression as well as on phrases.
	TriedRegex bool
}

// Has reports whether the line shows a mark.
func (m *Match) Has(mark *Mark) bool { return slices.Contains(m.Marks, mark) }

// Matcher matches lines. It is not safe for concurrent use.
type Matcher struct {
	catalog *Catalog
	hits    phrase.Hits
	// tried holds, for each pattern, the number of the last line that it was tried on.
	tried []int
	line  int
	rules []*Rule
}

// NewMatcher returns a Matcher with its own buffers.
func (c *Catalog) NewMatcher() *Matcher {
	return &Matcher{catalog: c, tried: make([]int, c.patterns+1)}
}

// Match matches a text of which nothing is known but, perhaps, its component.
func (m *Matcher) Match(component *Component, guessed bool, text string) Match {
	k, _ := logline.ParseKlog(text)
	return m.MatchLine(&Line{Text: text, Component: component, Guessed: guessed, Fatal: logline.SeverityOf(&k) == logline.Fatal})
}

// MatchLine matches a line.
func (m *Matcher) MatchLine(line *Line) Match {
	m.catalog.phrases.Scan(line.Text, &m.hits)
	m.line++
	m.rules = m.rules[:0]
	var match Match
	for _, atom := range m.hits.Atoms {
		for _, p := range m.catalog.triggered[atom] {
			if m.tried[p.index] == m.line || !p.admits(line) {
				continue
			}
			switch m.tried[p.index] = m.line; {
			case !p.holds(&m.hits) || p.regex != nil && !match.tryRegex(p, line):
			case p.mark != nil:
				match.Marks = append(match.Marks, p.mark)
			case p.fact != nil:
				match.Facts = append(match.Facts, p.fact)
			default:
				m.rules = append(m.rules, p.rule)
			}
		}
	}
	if len(m.rules) > 0 {
		match.Rule, match.Shadowed = m.choose(line)
	}
	return match
}

func (m *Match) tryRegex(p *Pattern, line *Line) bool {
	m.TriedRegex = true
	return p.regex.MatchString(line.Text)
}

// IgnoresBlanks reports whether no phrase can depend on the numbers and ids that phrase.AppendBlanked took out of a text.
func (m *Matcher) IgnoresBlanks(blanked string) bool { return m.catalog.phrases.IgnoresBlanks(blanked) }

// choose picks among the rules whose words the line holds.
func (m *Matcher) choose(line *Line) (best, shadowed *Rule) {
	pod := line.Subject()
	about, application := m.catalog.ComponentOfPod(pod), line.OnPods && m.catalog.IsApplication(pod)
	m.rules = slices.DeleteFunc(m.rules, func(r *Rule) bool {
		return application && !r.AnyPod || r.about != 0 && (about == nil || r.about&about.bit == 0)
	})
	slices.SortFunc(m.rules, func(a, b *Rule) int { return a.index - b.index })
	better := func(r, other *Rule) bool {
		// A guess is worth something: its component's own rule wins a tie.
		if other != nil && r.Level == other.Level && r.site == other.site && r.AppliesTo(line.Component) != other.AppliesTo(line.Component) {
			return r.AppliesTo(line.Component)
		}
		return r.outranks(other)
	}
	for _, r := range m.rules {
		if better(r, best) {
			best = r
		}
		if !r.site && better(r, shadowed) {
			shadowed = r
		}
	}
	if best == shadowed {
		return best, nil
	}
	return best, shadowed
}

// Subject returns the pod that the line is about, if any.
func (l *Line) Subject() logline.Pod {
	if pod := logline.PodIn(l.Text); pod != (logline.Pod{}) {
		return pod
	}
	return l.Pod
}
