package verdict

import (
	"slices"
	"time"

	"nodediag/pkg/checks/internal/timeline"
)

const (
	// After the join, a failure is over once it has missed a few rounds. kubelet's longest back-off is five minutes.
	quietAfterJoin = 6 * time.Minute
	// Before the join, the component itself must have gone on this long without it.
	quietBeforeJoin = 10 * time.Minute
	missedRounds    = 4
	// blip is the longest that a failure on a joined node may last and still be only a warning.
	blip = 2 * time.Minute
)

// addLoops makes a fault of each cause that the log shows.
func (j *judge) addLoops() {
	var loops []*timeline.Loop
	for _, loop := range j.Timeline.Loops {
		if !j.isNoise(loop) {
			loops = append(loops, loop)
		}
	}
	over := map[*timeline.Loop]bool{}
	for _, loop := range loops {
		over[loop] = j.isOver(loop)
	}
	turning := slices.DeleteFunc(slices.Clone(loops), func(l *timeline.Loop) bool { return over[l] })
	for _, loop := range turning {
		over[loop] = slices.ContainsFunc(turning, func(later *timeline.Loop) bool { return j.supersedes(later, loop) })
	}
	turning = slices.DeleteFunc(turning, func(l *timeline.Loop) bool { return over[l] })
	for _, loop := range turning {
		if j.stands(loop, turning) {
			f := j.activate(loop.Cause)
			f.loops = append(f.loops, loop)
		}
	}
	for _, loop := range loops {
		if f := j.find(loop.Cause); over[loop] && !j.isHint(loop) && !isInstaller(loop) && (f == nil || !f.active) {
			f = j.faultFor(loop.Cause)
			f.loops = append(f.loops, loop)
		}
	}
	for _, f := range j.faults {
		f.minor = f.active && !slices.ContainsFunc(f.loops, func(l *timeline.Loop) bool { return !j.isMinor(l) })
	}
}

func (j *judge) isNoise(loop *timeline.Loop) bool {
	if loop.Rule == nil || loop.Rule.HarmlessWith == "" {
		return false
	}
	// Where the log of kubelet's start has rotated away, any line of its own will do.
	kubeletRuns := loop.Rule.HarmlessWith == "kubelet-started" && j.kubeletRuns()
	return !loop.Wrapped() && (kubeletRuns || j.Timeline.Mark(loop.Rule.HarmlessWith) != nil)
}

// isInstaller reports whether the loop is the installer's complaint that nodeup failed, which is only an echo.
func isInstaller(loop *timeline.Loop) bool { return loop.Unit == nodeupUnit && loop.Rule == nil }

func (j *judge) isHint(loop *timeline.Loop) bool {
	return loop.Rule != nil && loop.Rule.Hint && (loop.Rule.ConfirmedBy == "" || j.Timeline.Mark(loop.Rule.ConfirmedBy) == nil)
}

// stands reports whether a loop counts, given the others that still turn.
func (j *judge) stands(loop *timeline.Loop, turning []*timeline.Loop) bool {
	switch {
	case isInstaller(loop):
		return !slices.ContainsFunc(turning, func(l *timeline.Loop) bool { return l.Component == j.nodeup && !isInstaller(l) && !j.isHint(l) })
	case j.isHint(loop):
		return slices.ContainsFunc(turning, func(l *timeline.Loop) bool {
			related := l.Cause == loop.Cause || loop.Cause.Causes(l.Cause) && (l.Component == loop.Component || loop.Component != j.nodeup)
			return related && !j.isHint(l)
		})
	}
	return true
}

func (j *judge) markedAfter(name string, at timeline.Position) bool {
	mark := j.Timeline.Mark(name)
	return mark != nil && mark.After(at)
}

// isOver reports whether the log shows that a loop has ended.
func (j *judge) isOver(loop *timeline.Loop) bool {
	t, last := j.Timeline, loop.Last.Position
	if t.FromEarlierBoot(last) || slices.ContainsFunc(loop.ClearedBy(), func(mark string) bool { return j.clears(mark, loop) }) {
		return true
	}
	switch {
	case loop.Component == j.nodeup:
		return j.nodeupGotPast(loop)
	case loop.Component != nil && loop.Component.Name == "userdata":
		return j.scriptGotPast(loop)
	// Add-ons are applied for as long as the node lives, so its joining says nothing about them.
	case j.becameReadySince(loop) && loop.Cause.ID != "protokube.channels-apply-failed":
		return true
	case last.Time.IsZero():
		return false
	case j.joined || j.parked:
		return j.now.Sub(last.Time) > max(quietAfterJoin, missedRounds*loop.Period())
	}
	latest := t.LastFrom(loop.Component)
	return !loop.Cause.Once && latest != nil && latest.Time.Sub(last.Time) > max(quietBeforeJoin, missedRounds*loop.Period()) && !j.explainsLater(loop)
}

func (j *judge) scriptGotPast(loop *timeline.Loop) bool {
	last, nodeupWords := loop.Last.Position, j.Timeline.LastFrom(j.nodeup)
	// The script's lines have no times, but nodeup's own unit runs only if the script got through.
	unitRan := nodeupWords != nil && nodeupWords.Source != loop.Last.Source && !last.After(nodeupWords.Position)
	// A noexec mount lets the download through, and stops the next step.
	fetched := j.markedAfter("nodeup-fetched", last) && loop.Cause.ID != "host.read-only"
	return j.nodeupDone || unitRan || fetched || j.Timeline.Rounds.Last.After(last)
}

// becameReadySince takes lines with no time, from another file than kubelet's, to be from before.
func (j *judge) becameReadySince(loop *timeline.Loop) bool {
	if j.ready == nil {
		return false
	}
	undated := loop.First.Time.IsZero() && loop.Last.Time.IsZero()
	return j.ready.After(loop.Last.Position) || undated && loop.Last.Source != j.ready.Source
}

// explainsLater keeps a fault alive while what follows from it goes on: a full disk is reported once, by one writer.
func (j *judge) explainsLater(loop *timeline.Loop) bool {
	return loop.Cause.Group() == "host" && slices.ContainsFunc(j.Timeline.Loops, func(l *timeline.Loop) bool {
		return loop.Cause.Causes(l.Cause) && l.Last.After(loop.Last.Position)
	})
}

func (j *judge) clears(mark string, loop *timeline.Loop) bool {
	// nodeup finds the bucket anew in each run, before it reads an object that isn't there.
	if mark == "bucket-found" && loop.Wrapped() {
		return false
	}
	return j.markedAfter(mark, loop.Last.Position)
}

func (j *judge) nodeupGotPast(loop *timeline.Loop) bool {
	last, rounds := loop.Last.Position, &j.Timeline.Rounds
	if state := j.unitState(nodeupUnit); j.nodeupDone && state != nil && state.Active == "inactive" && state.Exited.After(last.Time) {
		return true
	}
	switch {
	case j.finished != nil && j.finished.After(last):
		return true
	// A 409 on a node whose kubelet runs ends nodeup as success does.
	case j.nodeupDone && !loop.Cause.Once && slices.ContainsFunc(j.Timeline.Loops, func(l *timeline.Loop) bool {
		return j.isOwn409(l) && !l.Wrapped() && l.Last.After(last)
	}):
		return true
	case isInstaller(loop):
		return false
	// A crash comes again with every start, after the same progress.
	case loop.Cause.ID == "nodeup.panic" || !loop.InPreamble():
		return rounds.Passed(last)
	// A volume that can't be mounted is logged and passed over, so later tasks prove nothing.
	case loop.Cause.ID == "host.volume-mount" && !loop.Wrapped():
		return false
	}
	// A round of tasks ends an error from before the tasks, if that was surely nodeup's own.
	surelyOwn := loop.Wrapped() || loop.Last.Component == j.nodeup && loop.Last.Identifier != ""
	return rounds.Last.After(last) && (surelyOwn || rounds.Passed(last))
}

// supersedes reports whether nodeup has moved on from an earlier error to a later one. It does one thing at a time.
func (j *judge) supersedes(later, earlier *timeline.Loop) bool {
	switch {
	case later.Cause == earlier.Cause || earlier.Component != j.nodeup || !later.Wrapped() || isInstaller(later):
		return false
	case !later.Last.After(earlier.Last.Position) || !later.InPreamble() && !earlier.InPreamble() && later.Task != earlier.Task:
		return false
	// The hook is why nodeup is still running to meet the later error.
	case earlier.Cause.ID == "service.hook-failed" && earlier.Cause.Causes(later.Cause):
		return false
	}
	// A line that a pager cut, or one that follows from the earlier error, must last a while to mean a change.
	vaguer := later.Rule == nil || later.Rule.Priority < 50 && later.Cause.Group() == earlier.Cause.Group()
	if vaguer || earlier.Cause.Causes(later.Cause) {
		return later.Count >= 3 && later.Last.Time.Sub(earlier.Last.Time) > quietBeforeJoin && !earlier.Last.Time.IsZero() &&
			(earlier.Cause.Group() != "host" || later.Task == earlier.Task)
	}
	return true
}

// isMinor reports whether a loop that still turns leaves the node working.
func (j *judge) isMinor(loop *timeline.Loop) bool {
	switch {
	case !j.joined && !j.parked:
		return false
	case loop.Component == j.nodeup:
		return !loop.Wrapped() || loop.Cause.ID == "bootstrap.already-registered"
	case loop.AboutOthers || loop.Anonymous || j.parked:
		return true
	case loop.Component != nil && loop.Component.Aside && loop.Component.Name != "addon":
		return true
	case loop.Cause.ID == "protokube.channels-apply-failed":
		return loop.Count < 2
	}
	since := loop.Streak.Time
	if j.ready != nil && j.ready.Time.After(since) {
		since = j.ready.Time
	}
	return loop.Cause.Grace > 0 && !loop.Fatal && loop.Last.Time.Sub(since) < blip
}
