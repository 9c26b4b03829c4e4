package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// routineGrace tells the errors that every boot shows, which don't end a program, from those that do.
const routineGrace = 3 * time.Minute

// addUnits makes a fault of each unit that is down, or adds it to the fault that its own log shows.
func (j *judge) addUnits() {
	for _, u := range j.allUnits() {
		switch {
		case j.isDown(u) && !j.isSpareRuntime(u):
			f := j.faultThatStopped(u)
			if f == nil {
				f = j.activate(j.causeOfUnit(u))
			}
			f.warningOnly, f.why = false, nil
			j.addUnitEvidence(f, u)
		case u.Hook && !u.OnlyRestarted() && j.find(j.known.FailedHook) == nil:
			f := j.faultFor(j.known.FailedHook)
			f.because(u.Name + " is no longer failing.")
			j.addUnitEvidence(f, u)
		}
	}
	// nodeup may say that a hook fails where systemd's lines are missing.
	if f := j.find(j.known.FailedHook); f != nil && f.active && len(f.quotes) == 0 && len(f.loops) > 0 {
		if u := j.Log.Unit(f.loops[0].Unit); u != nil {
			f.quotes = u.OutputBeforeExit
		}
	}
}

// allUnits adds to the log's units those that only systemd has told of.
func (j *judge) allUnits() []*timeline.Unit {
	units := slices.Clone(j.Log.Units)
	for _, state := range j.Units {
		if component := j.Catalog.ComponentOfUnit(state.Name); j.Log.Unit(state.Name) == nil {
			units = append(units, &timeline.Unit{Name: state.Name, Component: cmp.Or(component, j.known.Hook), Hook: component == nil})
		}
	}
	return units
}

func (j *judge) causeOfUnit(u *timeline.Unit) *catalog.Cause {
	switch {
	case u.Hook:
		return j.known.FailedHook
	case u.Component == j.known.Nodeup:
		return j.known.UnknownTaskError
	case u.NeverRan():
		return j.known.FailedStart
	}
	return j.known.DyingUnit
}

// faultThatStopped returns the fault that says why a unit is down, or nil.
func (j *judge) faultThatStopped(u *timeline.Unit) (best *fault) {
	for _, f := range j.faults {
		accounts := f.active && !u.Hook && f.anyLoop(func(l *timeline.Loop) bool {
			ends := l.Fatal() || u.Component == j.known.Nodeup || graceOf(l) < routineGrace
			return l.Component == u.Component && l.About == nil && ends || l.Unit == u.Name || l.Component == nil && !l.Anonymous
		})
		if accounts && (best == nil || saysMore(f, best)) {
			best = f
		}
	}
	return best
}

func saysMore(f, other *fault) bool {
	diedOf := func(f *fault) bool { return f.anyLoop((*timeline.Loop).Fatal) }
	if f.cause.CanExplain(other.cause) != other.cause.CanExplain(f.cause) {
		return f.cause.CanExplain(other.cause)
	}
	return cmp.Or(boolToInt(!f.cause.SymptomOnly)-boolToInt(!other.cause.SymptomOnly), boolToInt(diedOf(f))-boolToInt(diedOf(other))) > 0
}

func (j *judge) addUnitEvidence(f *fault, u *timeline.Unit) {
	if f.units = append(f.units, u); u.Component == j.known.Nodeup && len(f.loops) > 0 {
		return // nodeup's own count of rounds is the finer one
	}
	f.subject = cmp.Or(f.subject, u.Name)
	state := j.unitState(u.Name)
	if j.aloneBroughtDown(f, u) {
		// systemd counts from the start of the boot.
		if !j.LacksStart {
			f.restarts = max(f.restarts, u.Counter, cmp.Or(state, &report.Unit{}).Restarts)
		}
		if u.Failures.Count > 0 {
			f.others = append(f.others, u.Failures)
		}
	}
	if u.Hook || f.cause.SymptomOnly && !f.anyLoop((*timeline.Loop).Fatal) {
		f.quotes = append(f.quotes, u.OutputBeforeExit...)
	}
	if exit := u.Exit(); exit.Seen() && (len(f.loops) == 0 || !u.Hook && f.cause.SymptomOnly) {
		f.quotes = append(f.quotes, exit)
		if start := u.Last(classify.StartFailed); !u.Hook && start.After(exit.Position) {
			f.quotes = append(f.quotes, start)
		}
	}
	if state != nil {
		text := fmt.Sprintf("%s is %s (%s), result %s, after %d restarts", u.Name, state.Active, state.Sub, state.Result, state.Restarts)
		f.observed = append(f.observed, report.Evidence{Source: "systemd", Text: text})
	}
}

// aloneBroughtDown reports whether the unit's count of failures is all this fault's.
func (j *judge) aloneBroughtDown(f *fault, u *timeline.Unit) bool {
	return !slices.ContainsFunc(j.faults, func(other *fault) bool {
		return other != f && !other.active && other.cause.Grace < routineGrace && other.anyLoop(func(l *timeline.Loop) bool { return l.Component == u.Component })
	})
}
