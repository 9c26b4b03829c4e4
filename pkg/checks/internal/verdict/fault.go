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
	// others count it besides the loops.
	others   []timeline.Occurrences
	quotes   []timeline.Line
	observed []report.Evidence
	subject  string
	restarts int
	active   bool
	// proved is set if a probe failed with this cause; cleared names the probe that shows it to be over.
	proved  bool
	cleared report.ProbeName
	// fromConsole is set for the verdict that watch reached on the node itself.
	fromConsole bool
	// warningOnly faults are real, but don't stop the boot.
	warningOnly bool
	explainedBy *fault
	role        report.Role
	why         []string
}

func (j *judge) faultFor(cause *catalog.Cause) *fault {
	if f := j.find(cause); f != nil {
		return f
	}
	j.faults = append(j.faults, &fault{cause: cause})
	return j.faults[len(j.faults)-1]
}

func (j *judge) find(cause *catalog.Cause) *fault {
	if i := slices.IndexFunc(j.faults, func(f *fault) bool { return f.cause.ID == cause.ID }); i >= 0 {
		return j.faults[i]
	}
	return nil
}

func (j *judge) isActive(cause *catalog.Cause) bool {
	f := j.find(cause)
	return f != nil && f.active
}

// activate returns the cause's fault as a live one, without what an earlier spell of it left.
func (j *judge) activate(cause *catalog.Cause) *fault {
	f := j.faultFor(cause)
	if !f.active {
		*f = fault{cause: cause, active: true}
	}
	return f
}

func (f *fault) because(why string) {
	if why != "" && !slices.Contains(f.why, why) {
		f.why = append(f.why, why)
	}
}

func (f *fault) anyLoop(test func(*timeline.Loop) bool) bool {
	return slices.ContainsFunc(f.loops, test)
}

func (f *fault) allLoops(test func(*timeline.Loop) bool) bool {
	return !f.anyLoop(func(l *timeline.Loop) bool { return !test(l) })
}

// inLog reports whether the log or systemd shows the fault, and not only a probe.
func (f *fault) inLog() bool { return len(f.loops)+len(f.others)+len(f.units) > 0 }

// anonymous reports whether all that shows the fault is general words of no known program.
func (f *fault) anonymous() bool {
	return !f.proved && len(f.loops) > 0 && f.allLoops(func(l *timeline.Loop) bool { return l.Anonymous })
}

// span returns when a fault was first and last seen, and when its present spell began.
func (f *fault) span() (first, spell, last time.Time) {
	for _, o := range f.occurrences() {
		first, spell = timeline.Earliest(first, o.First.Time), timeline.Earliest(spell, o.CurrentRunStart.Time)
		last = timeline.Latest(last, o.Last.Time)
	}
	return first, cmp.Or(spell, first), last
}

func (f *fault) occurrences() []timeline.Occurrences {
	all := slices.Clone(f.others)
	for _, loop := range f.loops {
		all = append(all, loop.Occurrences)
	}
	return all
}
