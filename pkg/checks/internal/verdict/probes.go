package verdict

import (
	"slices"
	"strings"
	"time"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// turningWithin covers two of nodeup's slowest regular retries. A failure this fresh is believed over a passing probe.
const turningWithin = 90 * time.Second

// addProbes lets a failed probe prove a cause, and a passing one clear the causes that it tested.
func (j *judge) addProbes() {
	for _, probe := range j.Probes {
		cause := j.Catalog.Cause(probe.Cause)
		if probe.Result != report.Fail || cause == nil {
			continue
		}
		inLog := j.find(cause) != nil && j.find(cause).active
		f := j.activate(cause)
		f.observed = append(f.observed, report.Evidence{Source: string(probe.Name) + " probe", Text: probe.Detail})
		// Once nodeup is done, nothing needs what only nodeup uses.
		spent := j.nodeupDone && slices.Contains([]string{"cloud", "statestore", "config", "keystore", "bootstrap"}, cause.Group())
		needed := !probe.Advisory && !spent && !j.joined && !j.parked
		explainsLog := !probe.Advisory && slices.ContainsFunc(j.faults, func(other *fault) bool {
			return other.active && !other.minor && len(other.loops) > 0 && cause.Causes(other.cause) && (!spent || !other.cause.Vague)
		})
		f.minor, f.proved = !needed && !explainsLog && (f.minor || !inLog), true
	}
	for _, probe := range j.Probes {
		for _, f := range j.faults {
			if probe.Result == report.Pass && slices.ContainsFunc(probe.RulesOut, f.isTestedBy) && f.active && !f.proved && !j.stillTurning(f) {
				f.active, f.cleared = false, probe.Name
			}
		}
	}
}

func (f *fault) isTestedBy(tested report.Tested) bool {
	return tested.Cause == f.cause.ID &&
		!slices.ContainsFunc(f.loops, func(l *timeline.Loop) bool { return !strings.Contains(l.Last.Text, tested.Mentioning) })
}

func (j *judge) stillTurning(f *fault) bool {
	return len(f.units) > 0 || slices.ContainsFunc(f.loops, func(l *timeline.Loop) bool {
		patience := turningWithin
		if !l.BacksOff() {
			patience = max(patience, min(2*l.Period(), silence))
		}
		return l.Last.Time.IsZero() || j.now.Sub(l.Last.Time) < patience
	})
}
