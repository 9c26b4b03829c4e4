package classify

import (
	"strings"

	"nodediag/internal/logline"
)

// UnitChange is something that happens to a unit. systemd tells of one failure in several ways.
type UnitChange uint8

// The changes. Those from Exited on are failures, and the last two of these only say that a restart follows.
const (
	NoChange UnitChange = iota
	// Requested and Enabled are nodeup's lines before and after it starts the unit.
	Requested
	Enabled
	Starting
	// Started only means forked, for most units.
	Started
	Finished
	Stopping
	EndedWell
	Exited
	FailedWithResult
	EnteredFailedState
	StartFailed
	HeldOff
	RestartScheduled
	// UnitChanges is how many there are.
	UnitChanges
)

var jobChanges = map[logline.Job]UnitChange{
	logline.Starting: Starting, logline.Started: Started, logline.Finished: Finished, logline.Stopping: Stopping,
	logline.FailedToStart: StartFailed, logline.DependencyFailed: StartFailed,
}

func (c *Classifier) readSystemd(r *reading) {
	job := logline.JobIn(r.klog.Text)
	change := jobChanges[job]
	if job == "" {
		change = changeIn(r.klog.Text)
	}
	switch {
	case job == "" && change != RestartScheduled && r.match.Rule != nil:
		c.readFailure(r)
		return
	case r.writer.Unit == "":
		return
	case r.writer.Component == c.known.Nodeup && (change == Started || change == Finished):
		r.Marks = append(r.Marks, c.known.NodeupExited)
	}
	r.UnitChange, r.Subject = change, r.writer.Unit
}

func counterIn(text string) int {
	_, rest, _ := strings.Cut(text, "counter is at ")
	counter, _ := logline.Number(rest)
	return counter
}

func changeIn(text string) UnitChange {
	_, said, _ := strings.Cut(strings.TrimPrefix(text, "Unit "), " ")
	_, status, _ := strings.Cut(said, "status=")
	switch {
	case strings.HasPrefix(said, "Scheduled restart job"):
		return RestartScheduled
	case strings.HasPrefix(said, "Failed with result") || said == "failed.":
		return FailedWithResult
	case said == "Succeeded." || said == "Deactivated successfully.":
		return EndedWell
	case strings.HasPrefix(text, "Active: ") && (strings.HasPrefix(said, "failed") || strings.Contains(said, "auto-restart")):
		return EnteredFailedState
	case (strings.Contains(said, "process exited") || logline.HasAnyPrefix(text, "Main PID: ", "Process: ") && status != "") &&
		!logline.HasAnyPrefix(status, "0/", "15/TERM", "143/"):
		return Exited
	case strings.HasSuffix(said, "entered failed state."):
		return EnteredFailedState
	case strings.HasSuffix(said, "scheduling restart."):
		return HeldOff
	}
	return NoChange
}
