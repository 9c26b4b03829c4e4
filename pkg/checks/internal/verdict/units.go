package verdict

import (
	"fmt"
	"slices"
	"strings"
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
		down := j.isDown(u, &failures, state) && !j.isSpareRuntime(u)
		recoveredHook := u.Hook && failures.Count > 0 && !u.OnlyRestarted() && j.find(j.causeOfUnit(u)) == nil
		if !down && !recoveredHook {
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
	return !j.hasRecovered(u, failures)
}

// hasRecovered reports whether the log shows a unit running again after its last failure, and staying up.
func (j *judge) hasRecovered(u *timeline.Unit, failures *timeline.Tally) bool {
	last, latest := failures.Last.Position, j.Timeline.LastFrom(u.Component)
	spokeSince := !u.Hook && latest != nil && latest.After(last) && latest.Time.Sub(last.Time) > time.Second
	if !u.Started.After(last) && !u.Starting.After(last) && !spokeSince {
		return false
	}
	// A hook that is started again and again has not succeeded until systemd says so.
	if u.Hook && !u.Started.After(last) {
		return false
	}
	end := j.now
	if !u.Hook && !j.joined && j.Now.IsZero() && latest != nil && u.Component.Name != "runtime" {
		end = latest.Time // a paste may go on with another, later log
	}
	failedOnce := max(failures.Count, u.Counter) < 2
	registered := j.markedAfter("node-registered", last) && failures.Count < 3
	runtimeUp := u.Component.Name == "runtime" && j.markedAfter("runtime-up", last)
	stayedUp := !last.Time.IsZero() && end.Sub(last.Time) > steady
	return failedOnce || registered || runtimeUp || stayedUp
}

// isSpareRuntime reports whether the unit is a runtime that the image brought, beside the one that the node runs on.
func (j *judge) isSpareRuntime(u *timeline.Unit) bool {
	return j.joined && u.Name == "docker.service" &&
		slices.ContainsFunc(j.Units, func(other report.Unit) bool { return other.Name == "containerd.service" && other.Active == "active" }) &&
		!strings.HasPrefix(j.Facts.Runtime, "docker") && !j.version().Within("", "1.19")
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
