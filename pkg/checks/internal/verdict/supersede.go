package verdict

import (
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
)

// supersedes reports whether nodeup has moved on from an earlier error to a later one. It does one thing at a time.
func (j *judge) supersedes(later, earlier *timeline.Loop) bool {
	switch {
	case later.Cause == earlier.Cause || !later.StopsNodeup() || j.isInstaller(later) || !later.Last.After(earlier.Last.Position):
		return false
	case sideBySide(later, earlier):
		return false
	case followsFrom(later, earlier):
		return hasTakenOver(later, earlier)
	}
	return true
}

// sideBySide reports whether nodeup can meet both errors in one round.
func sideBySide(later, earlier *timeline.Loop) bool {
	otherTasks := !later.BeforeTasks() && !earlier.BeforeTasks() && later.Task != earlier.Task
	// A hook that fails is why nodeup is still running to meet the later error.
	keptRunning := earlier.Cause.BesideBoot && earlier.Cause.CanExplain(later.Cause)
	// One server is silent and another refuses: the retries at the first belong to the round that reports the second.
	otherServer := later.BacksOff() && earlier.Cause.Refusal && between(&earlier.Last, &later.Last) < max(quietBeforeReady, 2*earlier.Period())
	return otherTasks || keptRunning || otherServer
}

// followsFrom reports whether the later error may be the earlier one's effect, or the same line as a pager cut it.
func followsFrom(later, earlier *timeline.Loop) bool {
	// An answer shows that the way to the server is open.
	if later.Cause.Refusal && !earlier.Cause.Refusal && earlier.Cause.OneExchange {
		return false
	}
	vaguer := later.Rule == nil || later.Level() < catalog.Reason && later.Cause.Group() == earlier.Cause.Group()
	return vaguer || earlier.Cause.CanExplain(later.Cause)
}

// hasTakenOver reports whether such an error has lasted long enough by itself to mean a change.
func hasTakenOver(later, earlier *timeline.Loop) bool {
	const rounds = 3
	return later.Count >= rounds && between(&earlier.Last, &later.Last) > quietBeforeReady && (!earlier.Cause.Lingers || later.Task == earlier.Task)
}
