package verdict

import (
	"cmp"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/report"
)

// addConsole takes over the cause that nodediag watch last named on the console. It saw the journal and the probes.
func (j *judge) addConsole() {
	c := j.Log.Console
	if c == nil || c.Cause == "" || j.joined {
		return
	}
	// The node may run a later release, with ids that this one lacks.
	newer := &catalog.Cause{
		ID: report.CauseID(c.Cause), Title: c.Title, About: "The nodediag on the node knows this cause, and this one doesn't.",
		Fix: []catalog.Step{{Do: "Follow the fix that the console shows below the verdict."}},
	}
	f := j.activate(cmp.Or(j.Catalog.Cause(newer.ID), newer))
	f.fromConsole, f.warningOnly, f.subject, f.restarts = true, false, c.Subject, c.Count
	for _, text := range c.Evidence {
		f.observed = append(f.observed, report.Evidence{Source: "nodediag watch", Text: text})
	}
	if len(c.Evidence) == 0 {
		f.observed = append(f.observed, report.Evidence{Source: "nodediag watch", Text: c.Title})
	}
}
