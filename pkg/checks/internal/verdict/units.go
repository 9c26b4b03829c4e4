package verdict

import (
	"fmt"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

const (
	// steady is how long a restarted unit must run before it counts as up.
	steady = time.Minute
	// silence is how long nodeup or a starting unit may say nothing. A download ends after three minutes.
	silence = 10 * time.Minute
	// routineGrace tells the errors that every boot shows, which don't end a program, from those that do.
	routineGrace = 3 * time.Minute
)

// addUnits makes a fault of each unit that is down, or charges it to the fault that its own log shows.
func (j *judge) addUnits() {
	units := slices.Clone(j.Timeline.Units)
	for _, state := range j.Units {
		if j.Timeline.Unit(state.Name) == nil {
			u := &timeline.Unit{Name: state.Name, Component: j.Catalog.ComponentOfUnit(state.Name)}
			if u.Component == nil {
				u.Component, u.Hook = j.Catalog.Component("hook"), true
			}
			units = append(units, u)
		}
	}
	for _, u := range units {
		failures, state := u.Failures(), j.unitState(u.Name)
		down := j.isDown(u, &failures, state)
		if !down && (failures.Count == 0 || !u.Hook || u.OnlyRestarted() || j.find(j.causeOfUnit(u)) != nil) {
			continue
		}
		f := j.accountFor(u)
		switch {
		case !down:
			f = j.faultFor(j.causeOfUnit(u))
		case f == nil:
			f = j.activate(j.causeOfUnit(u))
		}
		f.minor, f.units = false, append(f.units, u)
		j.charge(f, u, &failures, state)
	}
	// nodeup may say that a hook fails where systemd's lines are missing.
	if f := j.find(j.Catalog.Cause("service.hook-failed")); f != nil && f.active && len(f.quotes) == 0 && len(f.loops) > 0 {
		if u := j.Timeline.Unit(f.loops[0].Unit); u != nil {
			f.quotes = u.LastWords
		}
	}
}

func (j *judge) isDown(u *timeline.Unit, failures *timeline.Tally, state *report.Unit) bool {
	t, last := j.Timeline, failures.Last.Position
	if state != nil {
		switch {
		case state.Active == "failed" || state.Sub == "auto-restart" && state.Result != "success":
			return true
		case state.Active == "inactive" || state.Active == "active" && j.now.Sub(state.Changed) > steady:
			return false
		}
	}
	switch {
	case failures.Count == 0 || t.FromEarlierBoot(last) || u.Finished.After(last) || u.Hook && u.OnlyRestarted():
		return false
	case u.Component == j.nodeup:
		return !u.Starting.After(last) && (j.finished == nil || !j.finished.After(last)) && !t.Rounds.Last.After(last)
	case !u.Hook && (j.ready != nil && j.ready.After(last) || j.parked):
		return false
	}
	latest := t.LastFrom(u.Component)
	restarted := u.Started.After(last) || u.Starting.After(last) || !u.Hook && latest != nil && latest.After(last) && latest.Time.Sub(last.Time) > time.Second
	if !restarted {
		return true
	}
	// A hook that is started again and again has not succeeded until systemd says so.
	if u.Hook && !u.Started.After(last) {
		return true
	}
	end := j.now
	if !u.Hook && !j.joined && j.Now.IsZero() && latest != nil && u.Component.Name != "runtime" {
		end = latest.Time // a paste may go on with another, later log
	}
	upAgain := j.markedAfter("node-registered", last) && failures.Count < 3 || u.Component.Name == "runtime" && j.markedAfter("runtime-up", last)
	return max(failures.Count, u.Counter) >= 2 && !upAgain && end.Sub(last.Time) <= steady
}

func (j *judge) causeOfUnit(u *timeline.Unit) *catalog.Cause {
	switch {
	case u.Hook:
		return j.Catalog.Cause("service.hook-failed")
	case u.Component == j.nodeup:
		return j.Catalog.Cause("nodeup.failing")
	case u.NeverRan():
		return j.Catalog.Cause("service.start-failed")
	}
	return j.Catalog.Cause("unit.crash-loop")
}

// accountFor returns the fault that says why a unit is down, or nil.
func (j *judge) accountFor(u *timeline.Unit) *fault {
	var best *fault
	for _, f := range j.faults {
		accounts := slices.ContainsFunc(f.loops, func(l *timeline.Loop) bool {
			fatal := l.Fatal || u.Component == j.nodeup || max(f.cause.Grace, graceOf(l)) < routineGrace
			return !u.Hook && (l.Component == u.Component && fatal || l.Unit == u.Name || l.Component == nil && !l.Anonymous)
		})
		if f.active && accounts && (best == nil || best.cause.Vague && !f.cause.Vague || f.cause.Causes(best.cause)) {
			best = f
		}
	}
	return best
}

func graceOf(l *timeline.Loop) time.Duration {
	if l.Rule == nil {
		return 0
	}
	return l.Rule.Grace
}

// charge adds a unit's failures to a fault's evidence.
func (j *judge) charge(f *fault, u *timeline.Unit, failures *timeline.Tally, state *report.Unit) {
	if u.Component == j.nodeup && len(f.loops) > 0 {
		return // nodeup's own count of rounds is the finer one
	}
	if f.subject == "" {
		f.subject = u.Name
	}
	// The unit's count is this fault's only if no other has brought it down.
	sole := !slices.ContainsFunc(j.faults, func(other *fault) bool {
		return other != f && !other.active && other.cause.Grace < routineGrace &&
			slices.ContainsFunc(other.loops, func(l *timeline.Loop) bool { return l.Component == u.Component })
	})
	if sole {
		f.restarts = max(f.restarts, u.Counter)
		if failures.Count > 0 {
			f.tallies = append(f.tallies, *failures)
		}
	}
	if u.Hook || f.cause.Vague {
		f.quotes = append(f.quotes, u.LastWords...)
	}
	if exit := u.Exit(); exit.Seen() && (len(f.loops) == 0 || !u.Hook && f.cause.Vague) {
		f.quotes = append(f.quotes, exit)
	}
	if state != nil {
		if sole {
			f.restarts = max(f.restarts, state.Restarts)
		}
		f.observed = append(f.observed, report.Evidence{
			Source: "systemd",
			Text:   fmt.Sprintf("%s is %s (%s), result %s, after %d restarts", u.Name, state.Active, state.Sub, state.Result, state.Restarts),
		})
	}
}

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
