package checks

import (
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/report"
)

// Cause describes a kind of fault, for no node in particular.
type Cause struct {
	ID          report.CauseID `json:"id"`
	Title       string         `json:"title"`
	Explanation string         `json:"explanation"`
	Fix         []string       `json:"fix"`
	// Explains lists what follows from it directly; "group.*" stands for a whole group.
	Explains []string `json:"explains"`
	// Example is a line that shows it, if any line does.
	Example string `json:"example,omitempty"`
}

// Causes lists the causes in boot order.
func (c *Catalog) Causes() []Cause { return c.describeAll(c.catalog.Causes) }

func (c *Catalog) describeAll(causes []*catalog.Cause) []Cause {
	described := make([]Cause, len(causes))
	for i, cause := range causes {
		described[i] = describe(cause)
		described[i].Explanation, described[i].Fix = c.catalog.Advise(cause, catalog.Situation{})
	}
	return described
}

func describe(cause *catalog.Cause) Cause {
	described := Cause{ID: cause.ID, Title: cause.Title, Explains: append([]string{}, cause.Explains...)}
	if i := slices.IndexFunc(cause.Rules, func(r *catalog.Rule) bool { return len(r.Samples) > 0 }); i >= 0 {
		described.Example = cause.Rules[i].Samples[0]
	}
	return described
}

// Search returns the causes that fit some words or a pasted error, the best first.
// It reports whether a rule recognised the text as the first one's error.
func (c *Catalog) Search(text string) (causes []Cause, recognised bool) {
	found := c.catalog.Recognise(text)
	recognised = len(found) > 0
	for _, cause := range c.catalog.Mentioning(text) {
		if !slices.Contains(found, cause) {
			found = append(found, cause)
		}
	}
	return c.describeAll(found), recognised
}

// SharedSteps are steps that several fixes have.
type SharedSteps struct {
	Name  string
	Steps []string
}

// Manual is Causes for a reference page. In a step, a line with "@name" stands for shared steps, which are given once.
func (c *Catalog) Manual() (causes []Cause, shared []SharedSteps) {
	for _, cause := range c.catalog.Causes {
		described := describe(cause)
		described.Explanation, described.Fix = c.catalog.Outline(cause)
		causes = append(causes, described)
	}
	for name, steps := range c.catalog.SharedOutlines() {
		shared = append(shared, SharedSteps{name, steps})
	}
	slices.SortFunc(shared, func(a, b SharedSteps) int { return strings.Compare(a.Name, b.Name) })
	return causes, shared
}

// Finding words a cause that was found by other means than a log, with its fix written for the node.
// It returns false for an id that the catalogue lacks.
func (c *Catalog) Finding(id report.CauseID, node *report.Node, evidence ...report.Evidence) (report.Finding, bool) {
	finding := report.Finding{ID: id, Role: report.Cause, Count: 1, Evidence: evidence}
	cause := c.catalog.Cause(id)
	if cause == nil {
		return finding, false
	}
	situation := catalog.Situation{
		Facts: node.Facts, Name: node.Name, Registered: node.Joined != nil && *node.Joined, Pseudonymous: node.Pseudonyms != "",
	}
	for _, e := range evidence {
		situation.Evidence = append(situation.Evidence, e.Text)
	}
	finding.Title = cause.Title
	finding.Explanation, finding.Fix = c.catalog.Advise(cause, situation)
	return finding, true
}
