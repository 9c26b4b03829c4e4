package verdict

import (
	"cmp"
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// These keep a node on which every package fails from quoting each.
const (
	maxQuotedLoops = 3
	maxQuotedLines = 5
)

var roleOrder = []report.Role{report.Cause, report.Effect, report.Warning, report.Resolved}

// findings words the faults, the root cause first even where it is only a warning.
func (j *judge) findings() (findings []report.Finding) {
	slices.SortStableFunc(j.faults, func(a, b *fault) int {
		return cmp.Or(boolToInt(b == j.root)-boolToInt(a == j.root), slices.Index(roleOrder, a.role)-slices.Index(roleOrder, b.role))
	})
	for _, f := range j.faults {
		findings = append(findings, j.finding(f))
	}
	return findings
}

func (j *judge) finding(f *fault) report.Finding {
	out := report.Finding{
		ID: f.cause.ID, Title: f.cause.Title, Role: f.role, Count: max(f.restarts, 1), Subject: f.subject, Why: f.why, SymptomOnly: f.cause.SymptomOnly,
	}
	out.First, _, out.Last = f.span()
	// One round prints several lines, and fails several tasks: the largest count is the number of rounds.
	for _, o := range f.occurrences() {
		out.Count = max(out.Count, o.Count)
	}
	if f.explainedBy != nil {
		out.ExplainedBy = f.explainedBy.cause.ID
	}
	loops := slices.SortedStableFunc(slices.Values(f.loops), tellsMore)
	for _, loop := range loops {
		out.Subject = cmp.Or(out.Subject, loop.Unit, loop.Task)
	}
	if len(loops) > 0 {
		out.Subject = cmp.Or(out.Subject, nameOf(failing(loops[0])))
	}
	out.Evidence = j.evidence(f, loops)
	out.Explanation, out.Fix = j.Catalog.Advise(f.cause, j.situation(f, loops, out.Evidence))
	return out
}

func nameOf(component *catalog.Component, program string) string {
	if component == nil {
		return ""
	}
	return cmp.Or(program, component.Name)
}

// tellsMore puts first a program's last words, the earliest in the boot; then the loop that says most.
func tellsMore(a, b *timeline.Loop) int {
	standing := func(l *timeline.Loop) []int {
		order := 0
		if l.Fatal() && l.Component != nil {
			order = l.Component.Order
		}
		return []int{boolToInt(l.Rule != nil && l.Rule.NeedsSupport), boolToInt(!l.Fatal()), order, -int(l.Level()), -int(l.Severity), -l.Count}
	}
	return slices.Compare(standing(a), standing(b))
}

func (j *judge) evidence(f *fault, loops []*timeline.Loop) (evidence []report.Evidence) {
	var quotes, variants []timeline.Line
	for i, loop := range loops {
		repeatsEarlier := slices.ContainsFunc(loops[:i], func(l *timeline.Loop) bool {
			return l.Task == loop.Task && l.Last.SaysTheSame(&loop.Last)
		})
		// When one pod dies, others go down with it.
		bystander := loop.About != nil && loops[0].Fatal() && !sameProgramFails(loop, loops[0])
		if len(quotes) < maxQuotedLoops && !repeatsEarlier && !bystander {
			quotes, variants = append(quotes, cmp.Or(loop.Death, loop.Last)), append(variants, loop.Variants...)
		}
	}
	if len(loops) > 0 && loops[0].About != nil {
		quotes = slices.Insert(quotes, 0, j.lastComplaintOf(loops[0]))
	}
	quotes = append(quotes, f.quotes...)
	for _, ref := range f.cause.AlsoQuotes {
		quotes = append(quotes, j.Log.Mark(ref.Mark))
	}
	for _, line := range variants {
		if len(quotes) < maxQuotedLines && !slices.ContainsFunc(quotes, func(l timeline.Line) bool { return l.SaysTheSame(&line) }) {
			quotes = append(quotes, line)
		}
	}
	for _, line := range quotes {
		if quote := (report.Evidence{Source: line.Origin(), Text: line.Message()}); line.Seen() && !slices.Contains(evidence, quote) {
			evidence = append(evidence, quote)
		}
	}
	if f.fromConsole {
		return slices.Concat(f.observed, evidence)
	}
	return append(evidence, f.observed...)
}

// situation gathers what the fix is written for.
func (j *judge) situation(f *fault, loops []*timeline.Loop, evidence []report.Evidence) catalog.Situation {
	s := catalog.Situation{Facts: j.Facts, Name: j.Name, Unit: f.subject, Registered: j.registered(), NodeupDone: j.nodeupDone}
	for _, loop := range loops {
		if s.Unit = cmp.Or(s.Unit, loop.Unit, loop.Last.Unit); loop == loops[0] || sameProgramFails(loop, loops[0]) {
			s.Pod = cmp.Or(s.Pod, loop.Pod.String())
		}
	}
	if len(loops) > 0 {
		writer := loops[0].Component
		if s.Component = nameOf(writer, ""); writer != nil && !writer.InContainer {
			s.Unit = cmp.Or(s.Unit, writer.UnitFor(loops[0].Last.Identifier))
		}
	} else if len(f.units) > 0 {
		s.Component = f.units[0].Component.Name
	}
	for _, e := range evidence {
		// A secret that was cut out of its context could no longer be told from any other word.
		s.Source, s.Evidence = cmp.Or(s.Source, e.Source), append(s.Evidence, j.Clean(e.Text))
	}
	return s
}
