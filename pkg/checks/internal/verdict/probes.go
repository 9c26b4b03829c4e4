package verdict

import (
	"slices"
	"strings"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// turningWithin covers two of nodeup's slowest regular retries. A failure this fresh is believed over a passing probe.
const turningWithin = 90 * time.Second

// addProbes lets a failed probe prove a cause, and a passing one clear the causes that it tested.
func (j *judge) addProbes() {
	for _, probe := range j.Probes {
		if cause := j.Catalog.Cause(probe.Cause); probe.Result == report.Fail && cause != nil {
			j.addFailedProbe(&probe, cause)
		}
	}
	for _, probe := range j.Probes {
		for _, f := range j.faults {
			if probe.Result == report.Pass && f.active && !f.proved && slices.ContainsFunc(probe.RulesOut, f.isTestedBy) && !j.stillTurning(f) {
				f.active, f.cleared, f.why = false, probe.Name, []string{"The " + string(probe.Name) + " probe, which tests for it, now passes."}
			}
		}
	}
}

func (j *judge) addFailedProbe(probe *report.Probe, cause *catalog.Cause) {
	counted := j.isActive(cause) && !j.find(cause).warningOnly
	f := j.activate(cause)
	f.observed = append(f.observed, report.Evidence{Source: string(probe.Name) + " probe", Text: probe.Detail})
	if f.proved, f.warningOnly = true, !counted && (probe.Advisory || !j.bootNeeds(cause)); f.warningOnly {
		f.because("The " + string(probe.Name) + " probe fails, but the boot doesn't depend on that now.")
	} else {
		f.why = []string{"The " + string(probe.Name) + " probe shows it now."}
	}
}

// bootNeeds reports whether what a probe found wrong stands in the node's way.
func (j *judge) bootNeeds(cause *catalog.Cause) bool {
	spent := j.nodeupDone && cause.OnlyNodeupNeeds
	explainsLog := slices.ContainsFunc(j.faults, func(other *fault) bool {
		return other.active && !other.warningOnly && len(other.loops) > 0 && cause.CanExplain(other.cause) && (!spent || !other.cause.SymptomOnly)
	})
	return explainsLog || !spent && !j.parked && (!j.joined || cause.NeededAfterJoin)
}

func (f *fault) isTestedBy(tested report.Tested) bool {
	return tested.Cause == f.cause.ID && f.allLoops(func(l *timeline.Loop) bool { return strings.Contains(l.Last.Text, tested.Mentioning) })
}

func (j *judge) stillTurning(f *fault) bool {
	return len(f.units) > 0 || f.anyLoop(func(l *timeline.Loop) bool {
		patience := turningWithin
		if !l.BacksOff() {
			patience = max(patience, min(2*l.Period(), maxSilence))
		}
		return j.quietFor(&l.Last) < patience
	})
}
