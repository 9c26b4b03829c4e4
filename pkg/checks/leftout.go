package checks

import (
	"fmt"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// weighWhatIsLeftOut keeps a narrowed log from a verdict that the lines before it could overturn. They could hold a
// failure that left no later trace, or the join that makes a later error harmless.
func (d *Diagnosis) weighWhatIsLeftOut(state *recording) {
	n, log := &d.narrowing, d.log.record()
	if !n.lacksStart && !n.lacksPast {
		return
	}
	switch node, _ := d.judge(state, log); {
	case n.whole != nil:
		whole, _ := d.judge(state, n.whole)
		state.NeedsStart = node.Status != whole.Status
		if whole.Cause != "" && whole.Cause != node.Cause {
			state.Gaps = append(state.Gaps, fmt.Sprintf("with the lines that were left out, the cause is %s", whole.Cause))
		}
	case node.Status == report.Stuck:
		best, _ := d.judge(state, d.atBest(log))
		state.NeedsStart = best.Status != report.Stuck
	case node.Status == report.Healthy:
		// systemd's word on the units stands in for the start, as it does where the journal has rotated.
		state.NeedsStart = n.lacksStart && (!d.observed.Ready || len(d.observed.units) == 0)
	case node.Status == report.Unknown:
		state.NeedsStart = n.lacksStart
	}
}

// atBest returns the record as it would be if what was left out had gone as well as it can have.
func (d *Diagnosis) atBest(log *timeline.Record) *timeline.Record {
	k, start := &d.options.Catalog.catalog.Known, d.narrowing.boot.Start
	best := log.Supposing(k.Userdata, start, k.NodeupFetched)
	if !d.narrowing.lacksStart {
		return best
	}
	if !log.LastFrom(k.Nodeup, "").Seen() {
		best = best.Supposing(k.Nodeup, start, k.NodeupFinished)
	}
	return best.Supposing(k.Kubelet, start, k.NodeRegistered, k.NodeReady)
}
