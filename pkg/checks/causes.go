package checks

import (
	"slices"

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
func (c *Catalog) Causes() []Cause {
	causes := make([]Cause, len(c.catalog.Causes))
	for i, cause := range c.catalog.Causes {
		causes[i] = Cause{
			ID: cause.ID, Title: cause.Title, Explains: append([]string{}, cause.Explains...),
		}
		causes[i].Explanation, causes[i].Fix = c.catalog.Advise(cause, catalog.Situation{})
		if i := slices.IndexFunc(cause.Rules, func(r *catalog.Rule) bool { return len(r.Samples) > 0 }); i >= 0 {
			causes[cause.Order].Example = cause.Rules[i].Samples[0]
		}
	}
	return causes
}

// Finding words a cause that was found by other means than a log, with its fix written for the node.
// It returns false for an id that the catalogue lacks.
func (c *Catalog) Finding(id report.CauseID, node *report.Node, evidence ...report.Evidence) (report.Finding, bool) {
	finding := report.Finding{ID: id, Role: report.Cause, Count: 1, Evidence: evidence}
	cause := c.catalog.Cause(id)
	if cause == nil {
		return finding, false
	}
	situation := catalog.Situation{Facts: node.Facts, Name: node.Name, Pseudonymous: node.Pseudonyms != ""}
	for _, e := range evidence {
		situation.Evidence = append(situation.Evidence, e.Text)
	}
	finding.Title = cause.Title
	finding.Explanation, finding.Fix = c.catalog.Advise(cause, situation)
	return finding, true
}
