package verdict

import (
	"slices"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// findJoin looks for the positive evidence that healthy needs.
func (j *judge) findJoin() {
	j.finished, j.nodeupDone = j.nodeupEnd()
	j.ready = j.readyLine()
	j.joined = j.nodeupDone && (j.ready != nil || j.Ready == Ready || j.Facts.Role == report.Bastion)
	if parked := j.Timeline.Mark("warm-pool"); parked != nil && j.nodeupDone {
		left := j.Timeline.Mark("left-warm-pool")
		j.parked = left == nil || parked.After(left.Position)
	}
}

func (j *judge) kubeletRuns() bool { return j.Timeline.LastFrom(j.kubelet) != nil || j.Ready == Ready }

// isOwn409 tells this nodeup's being turned away from kops-controller's turning away another node.
func (j *judge) isOwn409(l *timeline.Loop) bool {
	return l.Cause.ID == "bootstrap.already-registered" && l.Component == j.nodeup
}

// nodeupEnd reports whether nodeup has done its work, with the line that shows it if the log has one.
func (j *judge) nodeupEnd() (line *timeline.Line, done bool) {
	t := j.Timeline
	if line = t.Mark(timeline.NodeupFinished); line != nil {
		return line, true
	}
	// On a 409 nodeup exits 0 having done nothing, which is fine only if an earlier run set kubelet up.
	turnedAway := slices.ContainsFunc(t.Loops, func(l *timeline.Loop) bool {
		return j.isOwn409(l) && !t.FromEarlierBoot(l.Last.Position)
	})
	if turnedAway && !j.kubeletRuns() {
		return nil, false
	}
	// From 1.35 the installer only queues the unit.
	if line = t.Mark(timeline.NodeupExited); line == nil && j.version().Within("", "1.34") {
		line = t.Mark("installer-done")
	}
	state := j.unitState(nodeupUnit)
	exitedWell := state != nil && state.Active == "inactive" && state.Result == "success" && !state.Exited.IsZero()
	rotatedAway := j.Ready == Ready && t.LastFrom(j.nodeup) == nil
	return line, line != nil || exitedWell || turnedAway || rotatedAway
}

// readyLine returns the line in which the node became Ready, or nil if it never did or no longer is.
func (j *judge) readyLine() *timeline.Line {
	ready := j.Timeline.Mark("node-ready")
	if ready == nil || j.markedAfter("node-not-ready", ready.Position) || j.Ready == NotReady && j.ProbedAt.After(ready.Time) {
		return nil
	}
	return ready
}
