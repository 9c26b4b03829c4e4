package verdict

import (
	"slices"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// Grounds are a verdict with the parts of the record that it rests on.
type Grounds struct {
	Node report.Node
	// Histories has one for each of the Node's findings.
	Histories []History
	// Repeating has the errors that no rule knows and that still come.
	Repeating map[*timeline.Loop]bool
	// NodeupEnd is the line that shows nodeup to have finished, whatever its words, or the zero Line.
	NodeupEnd timeline.Line
}

// History is where the log shows a finding.
type History struct {
	// Counted is what the finding counts, the most telling first. Ended are its cause's other loops.
	Counted, Ended []timeline.Occurrences
	// OnlyProbed is set if neither the log, nor systemd, nor a console shows it.
	OnlyProbed bool
}

// Review is Decide, with the grounds.
func Review(input Input) Grounds {
	j, node := decide(input)
	grounds := Grounds{Node: node, Repeating: map[*timeline.Loop]bool{}, NodeupEnd: j.finished}
	for _, f := range j.faults {
		grounds.Histories = append(grounds.Histories, j.history(f))
	}
	for _, l := range j.Log.Errors {
		grounds.Repeating[l] = l.Count > 1 && !j.errorIsOver(l) && j.showsAtTheEnd(l)
	}
	return grounds
}

func (j *judge) history(f *fault) History {
	h := History{OnlyProbed: !f.inLog() && !f.fromConsole}
	for _, l := range slices.SortedStableFunc(slices.Values(f.loops), tellsMore) {
		h.Counted = append(h.Counted, l.Occurrences)
	}
	h.Counted = append(h.Counted, f.others...)
	for _, l := range j.loops {
		if l.Cause == f.cause && !slices.Contains(j.turning, l) && !slices.Contains(f.loops, l) && !j.lacksSupport(l) && !j.isInstaller(l) {
			h.Ended = append(h.Ended, l.Occurrences)
		}
	}
	return h
}
