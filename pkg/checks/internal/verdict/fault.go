package verdict

import (
	"cmp"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// fault is a finding in the making.
type fault struct {
	cause *catalog.Cause
	// loops are the ones that still turn, or all of them if the fault is over.
	loops []*timeline.Loop
	// units are down because of this fault.
	units []*timeline.Unit
	// tallies count it besides the loops.
	tallies  []timeline.Tally
	quotes   []timeline.Line
	observed []report.Evidence
	subject  string
	restarts int
	active   bool
	// proved is set if a probe failed with this cause; cleared names the probe that shows it to be over.
	proved  bool
	cleared report.ProbeName
	// minor faults are real, but don't stop the boot.
	minor       bool
	explainedBy *fault
	role        report.Role
}

func (j *judge) faultFor(cause *catalog.Cause) *fault {
	if f := j.find(cause); f != nil {
		return f
	}
	j.faults = append(j.faults, &fault{cause: cause})
	return j.faults[len(j.faults)-1]
}

func (j *judge) find(cause *catalog.Cause) *fault {
	if i := slices.IndexFunc(j.faults, func(f *fault) bool { return f.cause == cause }); i >= 0 {
		return j.faults[i]
	}
	return nil
}

// activate returns the cause's fault as a live one, without what an earlier spell of it left.
func (j *judge) activate(cause *catalog.Cause) *fault {
	f := j.faultFor(cause)
	if !f.active {
		*f = fault{cause: cause, active: true}
	}
	return f
}

// inLog reports whether the log or systemd shows the fault, and not only a probe.
func (f *fault) inLog() bool { return len(f.loops)+len(f.tallies)+len(f.units) > 0 }

// anonymous reports whether all that shows the fault is general words of no known program.
func (f *fault) anonymous() bool {
	return !f.proved && len(f.loops) > 0 && !slices.ContainsFunc(f.loops, func(l *timeline.Loop) bool { return !l.Anonymous })
}

// span returns when a fault was first and last seen, and when its present spell began.
func (f *fault) span() (first, spell, last time.Time) {
	earliest := func(a, b time.Time) time.Time {
		if a.IsZero() || !b.IsZero() && b.Before(a) {
			return b
		}
		return a
	}
	for _, tally := range f.allTallies() {
		first, spell = earliest(first, tally.First.Time), earliest(spell, tally.Streak.Time)
		if tally.Last.Time.After(last) {
			last = tally.Last.Time
		}
	}
	return first, cmp.Or(spell, first), last
}

func (f *fault) allTallies() []timeline.Tally {
	tallies := slices.Clone(f.tallies)
	for _, loop := range f.loops {
		tallies = append(tallies, loop.Tally)
	}
	return tallies
}
