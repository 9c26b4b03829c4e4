package checks

import (
	"slices"
	"strings"

	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/story"
	"nodediag/pkg/report"
)

// Story learns from a node, and tells its boots with real names, and without the secrets that it knows itself. The
// diagnosis is not needed afterwards.
func (r *Redactor) Story(d *Diagnosis) report.Story {
	state := d.state()
	log := d.log.record()
	told, node := story.Tell(d.input(&state, log))
	told.Gaps, told.Pseudonyms = state.Gaps, state.Pseudonyms
	// A value that is named in one place may stand unnamed in an earlier one, so Timeline looks again.
	redact.Strings(&told, d.secrets.Remove)
	r.Learn(d)
	if p := r.Pseudonyms; p != nil && told.Pseudonyms == "" {
		p.add(&node, log.Host)
		redact.Strings(&node, p.learn)
		redact.Strings(&told, p.learn)
	}
	return told
}

// Timeline puts stories together by their names, without the secrets of any node, and with pseudonyms. Gaps are the
// input that belongs to no node and could not be read.
func (r *Redactor) Timeline(stories []report.Story, gaps []string) report.Timeline {
	t := report.Timeline{Schema: report.Schema, Nodes: stories, Gaps: gaps}
	redact.Strings(&t, cleanedBy(&r.secrets))
	slices.SortStableFunc(t.Nodes, func(a, b report.Story) int { return strings.Compare(a.Name, b.Name) })
	if p := r.Pseudonyms; p != nil {
		redact.Strings(&t.Gaps, p.learn)
		redact.Strings(&t.Gaps, p.names.Replace)
		for i := range t.Nodes {
			if node := &t.Nodes[i]; node.Pseudonyms == "" {
				redact.Strings(node, p.names.Replace)
				node.Pseudonyms = p.set
			}
		}
	}
	return t
}
