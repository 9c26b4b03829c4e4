package verdict

import (
	"cmp"
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// maxQuotedLoops keeps a node on which every package fails from quoting each.
const maxQuotedLoops = 2

// finding words a fault for this node.
func (j *judge) finding(f *fault) report.Finding {
	out := report.Finding{ID: f.cause.ID, Title: f.cause.Title, Role: f.role, Count: max(f.restarts, 1), Subject: f.subject}
	out.First, _, out.Last = f.span()
	// One round prints several lines, and fails several tasks: the largest tally is the number of rounds.
	for _, tally := range f.allTallies() {
		out.Count = max(out.Count, tally.Count)
	}
	if f.explainedBy != nil {
		out.ExplainedBy = f.explainedBy.cause.ID
	}
	loops := slices.Clone(f.loops)
	slices.SortStableFunc(loops, func(a, b *timeline.Loop) int { return cmp.Or(j.weight(b)-j.weight(a), b.Count-a.Count) })
	unit := f.subject
	var quotes []timeline.Line
	for i, loop := range loops {
		repeatsEarlier := slices.ContainsFunc(loops[:i], func(l *timeline.Loop) bool { return l.Rule == loop.Rule && l.Task == loop.Task })
		if len(quotes) < maxQuotedLoops && !repeatsEarlier {
			quotes = append(quotes, loop.Last)
		}
		unit = cmp.Or(unit, loop.Unit, loop.Last.Unit)
		out.Subject = cmp.Or(out.Subject, loop.Unit, loop.Task)
	}
	if len(loops) > 0 && loops[0].Component != nil {
		out.Subject = cmp.Or(out.Subject, loops[0].Component.Name)
		if unit == "" && len(loops[0].Component.Units) > 0 {
			unit = loops[0].Component.UnitFor(loops[0].Last.Identifier)
		}
	}
	for _, line := range slices.Concat(quotes, f.quotes, j.regionLookupFirstCall(f)) {
		evidence := report.Evidence{Source: cmp.Or(line.Unit, line.Identifier, line.Source), Text: line.Message()}
		if !slices.Contains(out.Evidence, evidence) {
			out.Evidence = append(out.Evidence, evidence)
		}
	}
	out.Evidence = append(out.Evidence, f.observed...)
	situation := catalog.Situation{Facts: j.Facts, Name: j.Name, Unit: unit, Registered: j.joined || j.Timeline.Mark("node-registered") != nil, NodeupDone: j.nodeupDone}
	for _, e := range out.Evidence {
		// A secret that was cut out of its context could no longer be told from any other word.
		situation.Evidence = append(situation.Evidence, j.Secrets.Remove(e.Text))
	}
	out.Explanation, out.Fix = j.Catalog.Advise(f.cause, situation)
	return out
}

// weight puts the loop that says most first.
func (j *judge) weight(l *timeline.Loop) int {
	switch {
	case l.Rule == nil:
		return 1
	case l.Rule.Hint:
		return 0
	}
	return l.Rule.Priority
}

// regionLookupFirstCall quotes the first of the two denied calls, which nodeup logs as mere information.
func (j *judge) regionLookupFirstCall(f *fault) []timeline.Line {
	if line := j.Timeline.Mark("bucket-lookup-fell-back"); line != nil && f.cause.ID == "statestore.region-lookup-denied" {
		return []timeline.Line{*line}
	}
	return nil
}
