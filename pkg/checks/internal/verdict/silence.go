package verdict

import (
	"slices"
	"time"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// addSilences finds the failures that print nothing.
func (j *judge) addSilences() {
	t := j.Timeline
	silent := func(id report.CauseID, subject string, line *timeline.Line) {
		f := j.activate(j.Catalog.Cause(id))
		f.subject, f.quotes = subject, append(f.quotes, *line)
		f.tallies = append(f.tallies, timeline.Tally{Count: 1, First: *line, Streak: *line, Last: *line})
	}
	quiet := func(line *timeline.Line) bool {
		return !line.Time.IsZero() && !t.FromEarlierBoot(line.Position) && j.now.Sub(line.Time) > silence
	}
	for _, u := range t.Units {
		failures := u.Failures()
		ended := u.Started.After(u.Starting.Position) || failures.Last.After(u.Starting.Position) || u.Stopped(u.Starting.Position)
		if state := j.unitState(u.Name); state != nil {
			ended = state.Active != "activating"
		}
		// Old releases of systemd print "Starting" after "Started" for a unit that only forks.
		if u.Hook && !ended && !j.joined && u.Starting.Seen() && quiet(&u.Starting) && u.Starting.Time.Sub(u.Started.Time) > time.Second {
			silent("service.hung", u.Name, &u.Starting)
		}
	}
	lastWords := t.LastFrom(j.nodeup)
	nodeupFails := slices.ContainsFunc(j.faults, func(f *fault) bool {
		return f.active && (f.cause.ID == "nodeup.failing" || f.cause.ID == "service.hung" ||
			slices.ContainsFunc(f.loops, func(l *timeline.Loop) bool { return l.Component == j.nodeup }))
	})
	if lastWords != nil && !j.nodeupDone && !nodeupFails && quiet(lastWords) {
		if unit := j.awaitedUnit(lastWords); unit != nil {
			silent("service.hung", unit.Name, &unit.Requested)
		} else if t.LastFrom(j.kubelet) == nil && !j.Incomplete {
			silent("nodeup.stalled", nodeupUnit, lastWords)
		}
	}
	started, over := t.Mark("script-started"), t.Mark("cloud-init-finished")
	neverRan := !t.EverRan(j.nodeup) && !t.EverMarked("nodeup-fetched") && !t.EverRan(j.kubelet) && j.unitState(nodeupUnit) == nil
	if over != nil && neverRan && (started != nil || j.IsKops && !j.Installed) {
		silent("userdata.not-run", "", over)
	}
}

// awaitedUnit returns the unit whose start nodeup asked for in its last round and never saw end, or nil.
func (j *judge) awaitedUnit(lastWords *timeline.Line) *timeline.Unit {
	for _, u := range slices.Backward(j.Timeline.Units) {
		asked := u.Requested
		if asked.Seen() && !j.Timeline.Rounds.Last.After(asked.Position) && !u.Started.After(asked.Position) && !u.Enabled.After(asked.Position) &&
			!asked.After(lastWords.Position) && !j.version().Within("1.35", "") && u.Component != j.nodeup {
			return u
		}
	}
	return nil
}
