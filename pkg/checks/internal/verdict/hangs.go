package verdict

import (
	"slices"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/timeline"
)

// maxSilence is how long nodeup or a starting unit may say nothing. A download ends after three minutes.
const maxSilence = 10 * time.Minute

// addHangs finds the failures that print nothing.
func (j *judge) addHangs() {
	for _, u := range j.Log.Units {
		if j.hookHangs(u) {
			j.addSilence(j.known.HungUnit, u.Name, u.Last(classify.Starting))
		}
	}
	lastWords := j.Log.LastFrom(j.known.Nodeup, "")
	if !j.nodeupDone && !j.nodeupFails() && j.isLongAgo(&lastWords) {
		if u := j.awaitedUnit(); u != nil {
			j.addSilence(j.known.HungUnit, u.Name, u.Last(classify.Requested))
		} else if !j.Log.LastFrom(j.known.Kubelet, "").Seen() && !j.Incomplete {
			j.addSilence(j.known.SilentNodeup, j.nodeupUnit(), lastWords)
		}
	}
	if over := j.Log.Mark(j.known.CloudInitFinished); over.Seen() && j.scriptNeverGotThrough() {
		j.addSilence(j.known.SilentScript, "", over)
	}
}

func (j *judge) addSilence(cause *catalog.Cause, subject string, line timeline.Line) {
	f := j.activate(cause)
	f.subject, f.quotes = subject, append(f.quotes, line)
	f.others = append(f.others, timeline.Occurrences{Span: timeline.Span{Count: 1, First: line, Last: line}, CurrentRunStart: line})
	f.because("What should follow the quoted line never came.")
}

func (j *judge) isLongAgo(line *timeline.Line) bool {
	return j.quietFor(line) > maxSilence && !j.Log.FromEarlierBoot(line.Position)
}

func (j *judge) hookHangs(u *timeline.Unit) bool {
	starting := u.Last(classify.Starting)
	ended := u.Failures.Last.After(starting.Position) || u.Since(starting.Position, classify.Started, classify.Finished, classify.Stopping, classify.EndedWell)
	if state := j.unitState(u.Name); state != nil {
		ended = state.Active != "activating"
	}
	// Old releases of systemd print "Starting" after "Started" for a unit that only forks.
	forked := starting.Time.Sub(u.Last(classify.Started).Time) <= time.Second
	return u.Hook && !ended && !forked && !j.joined && j.isLongAgo(&starting)
}

func (j *judge) nodeupFails() bool {
	return j.isActive(j.known.UnknownTaskError) || j.isActive(j.known.HungUnit) || slices.ContainsFunc(j.faults, func(f *fault) bool {
		return f.active && f.anyLoop(func(l *timeline.Loop) bool { return l.Component == j.known.Nodeup })
	})
}

// awaitedUnit returns the unit whose start nodeup asked for in its last round and never saw end, or nil. From kOps 1.35
// nodeup doesn't wait.
func (j *judge) awaitedUnit() (awaited *timeline.Unit) {
	latest := j.Log.Rounds.Last.Position
	for _, u := range j.Log.Units {
		asked := u.Last(classify.Requested).Position
		answered := u.Since(asked, classify.Started, classify.Finished, classify.Enabled)
		if asked.Seen() && !latest.After(asked) && !answered && u.Component != j.known.Nodeup && !j.version().Within("1.35", "") {
			awaited, latest = u, asked
		}
	}
	return awaited
}

func (j *judge) scriptNeverGotThrough() bool {
	k := j.known
	ran := j.Log.EverRan(k.Nodeup) || j.Log.EverMarked(k.NodeupFetched) || j.Log.EverRan(k.Kubelet) || j.unitState(j.nodeupUnit()) != nil
	return !ran && (j.Log.Mark(k.ScriptStarted).Seen() || j.IsKops && !j.Installed)
}
