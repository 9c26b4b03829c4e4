package verdict

import (
	"cmp"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// standing is how good a root cause a fault makes: the less, the better.
type standing int

const (
	seenOnTheNode standing = iota
	exact
	lastWords
	symptom
	passedOver
	onlyProbed
	unattributed
	routine
)

// ranks say how a fault that nothing explains stands.
var ranks = []graded[standing, *fault]{
	{seenOnTheNode, "watch-named-it", watchNamedIt},
	{routine, "within-grace", withinGrace},
	{unattributed, "writer-unknown", writerUnknown},
	{onlyProbed, "only-probed", onlyAProbeShowsIt},
	{passedOver, "passed-over", nodeupPassedItOver},
	{lastWords, "last-words", diesOfTheUnknown},
	{symptom, "symptom-only", symptomOnly},
	{exact, "exact", func(*judge, *fault) string { return "It names a reason, and no other finding explains it." }},
}

func watchNamedIt(_ *judge, f *fault) string {
	return when(f.fromConsole, "It is the last verdict of nodediag watch, which ran on the node.")
}

func withinGrace(j *judge, f *fault) string {
	return when(j.inGrace(f), "A sound boot can still be showing it.")
}

func writerUnknown(j *judge, f *fault) string {
	return when(f.anonymous() && !j.isBacked(f), "Nothing says which program wrote it.")
}

func onlyAProbeShowsIt(j *judge, f *fault) string {
	return when(!f.inLog() && !j.isBacked(f), "Only a probe shows it, and the log shows nothing that follows from it.")
}

func nodeupPassedItOver(_ *judge, f *fault) string {
	return when(f.cause.PassedOver && !f.anyLoop((*timeline.Loop).StopsNodeup), "nodeup logs it and goes on.")
}

func diesOfTheUnknown(_ *judge, f *fault) string {
	return when(f.cause.SymptomOnly && f.anyLoop(func(l *timeline.Loop) bool { return l.Fatal() && l.Cause.LastWordsOf != nil }),
		"A program that the boot needs exits with words that no rule knows.")
}

func symptomOnly(_ *judge, f *fault) string {
	return when(f.cause.SymptomOnly, "It says where the boot stops, but not why.")
}

// isBacked reports whether the log shows something that follows from a fault.
func (j *judge) isBacked(f *fault) bool {
	return slices.ContainsFunc(j.candidates, func(other *fault) bool { return other.inLog() && j.explains(f, other) })
}

// rank gives every fault its role, and finds the root cause.
func (j *judge) rank() {
	slices.SortStableFunc(j.faults, func(a, b *fault) int { return cmp.Or(a.cause.Order-b.cause.Order, cmp.Compare(a.cause.ID, b.cause.ID)) })
	for _, f := range j.faults {
		if f.role = report.Resolved; f.active {
			f.role = report.Warning
		}
		if f.active && !f.warningOnly {
			j.candidates = append(j.candidates, f)
		}
	}
	roots := j.roots()
	if len(roots) == 0 {
		return
	}
	j.root, roots[0].role = roots[0], report.Cause
	// The best root claims its effects first.
	for _, root := range roots {
		j.claimEffects(root, roots)
	}
	for _, f := range j.candidates {
		if f.role == report.Warning {
			f.because(string(j.root.cause.ID) + " ranks before it, and neither explains the other.")
		}
	}
}

// roots returns the faults that nothing explains, the best root cause first. Boot order settles a tie.
func (j *judge) roots() []*fault {
	roots := slices.DeleteFunc(slices.Clone(j.candidates), func(f *fault) bool {
		return !f.fromConsole && slices.ContainsFunc(j.candidates, func(other *fault) bool { return j.explains(other, f) && !j.explains(f, other) })
	})
	if len(roots) == 0 {
		roots = slices.Clone(j.candidates)
	}
	rootCauseRank := map[*fault]standing{}
	for _, f := range roots {
		var why string
		rootCauseRank[f], why = grade(j, ranks, f, f.cause.ID)
		f.because(why)
	}
	slices.SortStableFunc(roots, func(a, b *fault) int { return cmp.Compare(rootCauseRank[a], rootCauseRank[b]) })
	if len(roots) > 1 && rootCauseRank[roots[0]] == rootCauseRank[roots[1]] {
		roots[0].because("It comes earlier in the boot than " + string(roots[1].cause.ID) + ".")
	}
	return roots
}

func (j *judge) claimEffects(root *fault, roots []*fault) {
	for queue := []*fault{root}; len(queue) > 0; queue = queue[1:] {
		var effects []string
		for _, f := range j.candidates {
			if f.explainedBy == nil && !slices.Contains(roots, f) && j.explains(queue[0], f) {
				f.explainedBy, f.role, queue, effects = queue[0], report.Effect, append(queue, f), append(effects, string(f.cause.ID))
				f.because("It follows from " + string(queue[0].cause.ID) + ".")
			}
		}
		queue[0].because(when(effects != nil, "It explains "+strings.Join(effects, ", ")+"."))
	}
}
