package report

import (
	"path"
	"slices"
	"strings"
	"time"

	"nodediag/internal/render"
)

const suspectsIntroduction = "No exact cause is known. These errors are the best leads, the likeliest first."

func (n *Node) lacksExactCause() bool {
	cause := n.RootCause()
	return n.Status == Unknown || cause != nil && cause.SymptomOnly
}

// leads returns the first suspects, where they say more than the verdict does.
func (n *Node) leads(most int) []Suspect {
	if !n.lacksExactCause() {
		return nil
	}
	return n.Suspects[:min(len(n.Suspects), most)]
}

// otherErrors returns the suspects that are an aside to an exact cause, but for those that a finding quotes.
func (n *Node) otherErrors() []Suspect {
	if n.lacksExactCause() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Suspects), func(s Suspect) bool {
		return slices.ContainsFunc(n.Findings, func(f Finding) bool { return slices.ContainsFunc(f.Evidence, s.is) })
	})
}

func (s Suspect) is(e Evidence) bool { return s.Text == e.Text }

// evidenceBesides returns a finding's first quotations, without those that are shown as suspects.
func (f *Finding) evidenceBesides(shown []Suspect, most int) []Evidence {
	return slices.DeleteFunc(slices.Clone(f.Evidence[:min(len(f.Evidence), most)]), func(e Evidence) bool {
		return slices.ContainsFunc(shown, func(s Suspect) bool { return s.is(e) })
	})
}

// origin says who logged a suspect, how often and when.
func (s Suspect) origin(now time.Time) string {
	const longPath = 40
	source := s.Source
	if len(source) > longPath {
		source = path.Base(source)
	}
	return joinKnown(", ", source, times(max(s.Count, 1))+period(s.First, s.Last, now))
}

// nextLook is the command that shows the first suspect among its neighbours, unless the fix has it.
func (n *Node) nextLook() string {
	command := render.OneLine(n.Suspects[0].Next)
	if cause := n.RootCause(); command == "" || cause != nil && strings.Contains(strings.Join(cause.Fix, "\n"), command) {
		return ""
	}
	return "On the node, read what led up to the first:\n  " + command
}
