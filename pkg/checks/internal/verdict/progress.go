package verdict

import (
	"slices"
	"time"

	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// progress is the positive evidence that healthy needs.
type progress struct {
	// finished and ready are the lines that show each half of joining, if the log has them.
	finished, ready timeline.Line
	nodeupDone      bool
	joined, parked  bool
	// working is set if the node is Ready by any account, whatever is known of nodeup.
	working bool
}

func (j *judge) findProgress() {
	k := j.known
	j.finished, j.nodeupDone = j.nodeupEnd()
	j.ready = j.readyLine()
	isReady := j.ready.Seen() || j.Ready == Ready
	j.joined = j.nodeupDone && (isReady || j.Facts.Role == report.Bastion)
	j.parked = j.nodeupDone && j.Log.Mark(k.WarmPool).After(j.Log.Mark(k.LeftWarmPool).Position)
	pastedReady := j.Log.Mark(k.PastedReady).Seen() && !j.Log.Mark(k.PastedNotReady).Seen()
	j.working = j.joined || j.parked || isReady || pastedReady
}

func (j *judge) kubeletRuns() bool {
	return j.Log.LastFrom(j.known.Kubelet, "").Seen() || j.Ready == Ready
}

func (j *judge) registered() bool {
	return j.joined || j.ready.Seen() || j.Log.Mark(j.known.NodeRegistered).Seen()
}

// turnedAway tells this nodeup's being turned away from kops-controller's turning away another node.
func (j *judge) turnedAway(l *timeline.Loop) bool {
	return l.Cause.EndsNodeup && l.Component == j.known.Nodeup && !j.Log.FromEarlierBoot(l.Last.Position)
}

// nodeupEnd reports whether nodeup has done its work, with the line that shows it if the log has one.
func (j *judge) nodeupEnd() (line timeline.Line, done bool) {
	if line = j.Log.Mark(j.known.NodeupFinished); line.Seen() {
		return line, true
	}
	// When it is turned away nodeup exits 0 having done nothing, which is fine only if an earlier run set kubelet up.
	turnedAway := slices.ContainsFunc(j.Log.Loops, j.turnedAway)
	if turnedAway && !j.kubeletRuns() {
		return timeline.Line{}, false
	}
	if line = j.Log.Mark(j.known.NodeupExited); !line.Seen() {
		line = j.installerEnd()
	}
	state := j.unitState(j.nodeupUnit())
	exitedWell := state != nil && state.Active == "inactive" && state.Result == "success" && !state.Exited.IsZero()
	rotatedAway := j.Ready == Ready && !j.Log.LastFrom(j.known.Nodeup, "").Seen()
	return line, line.Seen() || exitedWell || turnedAway || rotatedAway
}

// installerEnd stands for nodeup's end where the installer waits for it, up to kOps 1.34. A console never has nodeup's
// own lines, so nothing there could say otherwise.
func (j *judge) installerEnd() timeline.Line {
	line := j.Log.Mark(j.known.InstallerDone)
	if !j.version().Within("", "1.34") || line.Uptime != 0 || j.Log.Console != nil {
		return timeline.Line{}
	}
	return line
}

// readyLine returns the line in which the node became Ready, unless it no longer is.
func (j *judge) readyLine() timeline.Line {
	ready := j.Log.Mark(j.known.NodeReady)
	if j.markedAfter(j.known.NodeNotReady, ready.Position) || j.kubeletWasStopped() || j.Ready == NotReady && j.ProbedAt.After(ready.Time) {
		return timeline.Line{}
	}
	return ready
}

// kubeletWasStopped reports whether kubelet has been told to stop, and left so for longer than a shutdown takes.
func (j *judge) kubeletWasStopped() bool {
	const shutdown = 3 * time.Minute
	u := j.Log.Unit(j.known.Kubelet.UnitFor(""))
	if u == nil {
		return false
	}
	stop := u.Last(classify.Stopping)
	spoke := j.Log.LastFrom(j.known.Kubelet, "")
	return !j.Log.FromEarlierBoot(stop.Position) && j.quietFor(&stop) > shutdown && !u.Since(stop.Position, classify.Starting, classify.Started) &&
		between(&stop, &spoke) < shutdown
}

// lastStep returns the latest sign that the boot was moving, or the zero Line.
func (j *judge) lastStep() (latest timeline.Line) {
	k := j.known
	for _, line := range []timeline.Line{
		j.Log.Mark(k.ScriptStarted), j.Log.Mark(k.NodeupFetched), j.Log.Mark(k.NodeupFinished), j.Log.Mark(k.NodeupExited), j.Log.Mark(k.NodeRegistered),
		j.Log.Rounds.Furthest,
	} {
		if !line.Time.IsZero() && !j.Log.FromEarlierBoot(line.Position) && line.After(latest.Position) {
			latest = line
		}
	}
	return latest
}
