package timeline

import (
	"slices"

	"nodediag/pkg/checks/internal/classify"
)

// Rounds follows nodeup's "Tasks: D done / T total" lines.
type Rounds struct {
	// Last and Previous began the two latest rounds. Furthest first showed the most tasks done.
	Last, Previous, Furthest Line
}

// Passed reports whether a task that last failed at a position has succeeded since: a whole round went by without its
// error, and nodeup got further than ever before.
func (r *Rounds) Passed(failure Position) bool {
	return r.Previous.After(failure) && r.Furthest.After(failure)
}

// roundsState is Rounds for one stretch.
type roundsState struct {
	last, previous, furthest held
	mostDone                 int
}

func (t *Timeline) addRound(e *classify.Event) {
	if n := len(t.rounds); n == 0 || t.rounds[n-1].last.At.Stretch != e.At.Stretch {
		t.rounds = append(t.rounds[max(0, n+1-maxPieces):], &roundsState{mostDone: -1})
	}
	r := t.rounds[len(t.rounds)-1]
	t.hold(&r.previous, &r.last.Line)
	t.hold(&r.last, &e.Line)
	if e.TasksDone > r.mostDone {
		r.mostDone = e.TasksDone
		t.hold(&r.furthest, &e.Line)
	}
}

func (s *settler) rounds(states []*roundsState) (rounds Rounds) {
	mostDone := -1
	var recent []Line
	for _, r := range states {
		recent = append(recent, s.line(&r.last), s.line(&r.previous))
		if furthest := s.line(&r.furthest); r.mostDone > mostDone || r.mostDone == mostDone && furthest.earlier(rounds.Furthest.Position) {
			rounds.Furthest, mostDone = furthest, r.mostDone
		}
	}
	rounds.Last = latest(recent)
	// Another file may have the last round too.
	rounds.Previous = latest(slices.DeleteFunc(recent, func(l Line) bool {
		return l.Text == rounds.Last.Text && (l.Source != rounds.Last.Source || l == rounds.Last)
	}))
	return rounds
}
