package verdict

import (
	"slices"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
)

const (
	// minUptime is how long a program that was restarted must run before it counts as up.
	minUptime = time.Minute
	// kubelet doubles its wait before each restart of a container.
	firstBackOff, longestBackOff = 10 * time.Second, 5 * time.Minute
)

// programCameBack ends a death, or kubelet's back-off, once the program has shown itself up or has run for a while.
func programCameBack(j *judge, l *timeline.Loop) string {
	component, program := failing(l)
	if component == nil || !l.Fatal() && l.About == nil || l.Cause.LoggedOnce {
		return ""
	}
	diedSince := slices.ContainsFunc(j.loops, func(other *timeline.Loop) bool {
		return sameProgramFails(l, other) && other.Death.After(l.Last.Position)
	})
	shownUp := slices.ContainsFunc(component.UpAt, func(ref *catalog.MarkRef) bool { return j.showsRecovery(ref.Mark, l) })
	u := j.Log.Unit(component.UnitFor(l.Last.Identifier))
	unitUp := l.Rule == nil && u != nil && u.Failures.Count > 0 && !j.isDown(u)
	latest := j.Log.LastFrom(component, program)
	ranOn := between(&l.Last, &latest) > minUptime+waitBeforeRestart(l)
	return when(!diedSince && (shownUp || unitUp || ranOn), "The program has started again since, and stayed up.")
}

// showsRecovery reports whether a mark shows a program up after its last death. One that it has reached and died after,
// again and again, takes time to be believed.
func (j *judge) showsRecovery(mark *catalog.Mark, l *timeline.Loop) bool {
	last := j.Log.MarkBy(mark, speaksFor(mark, l))
	diedPastIt := l.Count > 1 && l.Last.After(j.Log.FirstMarkBy(mark, speaksFor(mark, l)).Position)
	return last.After(l.Last.Position) && (!diedPastIt || j.quietFor(&last) > minUptime)
}

// waitBeforeRestart is the longest that a program may have lain dead after a loop's last line.
func waitBeforeRestart(l *timeline.Loop) time.Duration {
	const doublings = 5
	if l.About != nil || !l.Component.InContainer {
		return l.Period()
	}
	return min(firstBackOff<<min(l.Count-1, doublings), longestBackOff)
}

// diedOtherwise ends the reason for earlier deaths once a program has taken to dying of something else.
func diedOtherwise(j *judge, l *timeline.Loop) string {
	for _, later := range j.turning {
		telling := later.Level() >= catalog.Reason || later.Count > 1 && l.Level() < catalog.Reason
		if l.Fatal() && later.Fatal() && telling && later.Cause != l.Cause && !l.Cause.CanExplain(later.Cause) && sameProgramFails(l, later) &&
			!l.Last.Guessed && between(&l.Last, &later.CurrentRunStart) > time.Second {
			return "The program now exits with another error, " + string(later.Cause.ID) + "."
		}
	}
	return ""
}

// lastComplaintOf returns the latest unexplained error of the pod that kubelet tells of, or the zero Line.
func (j *judge) lastComplaintOf(told *timeline.Loop) timeline.Line {
	own := slices.DeleteFunc(slices.Clone(j.Log.Errors), func(l *timeline.Loop) bool {
		return told.About == nil || !sameProgramFails(l, told) || l.Severity < logline.Error || j.Log.FromEarlierBoot(l.Last.Position)
	})
	if len(own) == 0 {
		return timeline.Line{}
	}
	return slices.MaxFunc(own, func(a, b *timeline.Loop) int { return a.Last.Compare(b.Last.Position) }).Last
}
