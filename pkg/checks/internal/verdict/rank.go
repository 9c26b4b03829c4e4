package verdict

import (
	"cmp"
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// rank gives every fault its role, and returns the root cause, or nil.
func (j *judge) rank() *fault {
	var candidates []*fault
	for _, f := range j.faults {
		switch {
		case !f.active:
			f.role = report.Resolved
		case f.minor:
			f.role = report.Warning
		default:
			f.role, candidates = report.Warning, append(candidates, f)
		}
	}
	slices.SortStableFunc(j.faults, func(a, b *fault) int { return a.cause.Order - b.cause.Order })
	roots := slices.DeleteFunc(slices.Clone(candidates), func(f *fault) bool {
		return slices.ContainsFunc(candidates, func(other *fault) bool { return j.explains(other, f) && !j.explains(f, other) })
	})
	if len(roots) == 0 {
		roots = candidates
	}
	if len(roots) == 0 {
		return nil
	}
	slices.SortStableFunc(roots, func(a, b *fault) int {
		return cmp.Or(j.doubt(a, candidates)-j.doubt(b, candidates), a.cause.Order-b.cause.Order)
	})
	// The best root claims its effects first.
	for _, root := range roots {
		for queue := []*fault{root}; len(queue) > 0; queue = queue[1:] {
			for _, f := range candidates {
				if f.explainedBy == nil && !slices.Contains(roots, f) && j.explains(queue[0], f) {
					f.explainedBy, f.role, queue = queue[0], report.Effect, append(queue, f)
				}
			}
		}
	}
	roots[0].role = report.Cause
	return roots[0]
}

// doubt orders the faults that nothing explains: the less, the better a root cause.
func (j *judge) doubt(f *fault, candidates []*fault) int {
	backed := slices.ContainsFunc(candidates, func(other *fault) bool { return other.inLog() && j.explains(f, other) })
	switch {
	case j.Booting && j.inGrace(f):
		return 4
	case f.anonymous() && !backed:
		return 3
	// nodeup's own word on what stops it outranks a probe of something else.
	case !f.inLog() && !backed:
		return 2
	case f.cause.Vague:
		return 1
	}
	return 0
}

func (j *judge) explains(f, other *fault) bool {
	if f == other {
		return false
	}
	if f.cause.Causes(other.cause) {
		// Words of no known program are too little to overrule nodeup's own.
		return !f.anonymous() || !slices.ContainsFunc(other.loops, (*timeline.Loop).Wrapped) || other.cause.Vague || other.cause.Group() == "package"
	}
	// What a probe finds now replaces the log's older or vaguer word on the same exchange.
	group := f.cause.Group()
	if f.proved && !other.proved && group == other.cause.Group() && (group == "bootstrap" || group == "statestore") {
		// A refusal that still comes proves that the way to kops-controller is open, whatever the probe met.
		return !other.cause.Causes(f.cause) && (isRefusal(f.cause) || !isRefusal(other.cause) || !j.stillTurning(other))
	}
	return slices.ContainsFunc(f.units, func(u *timeline.Unit) bool {
		return slices.ContainsFunc(u.Component.DownExplains, func(id string) bool {
			effect := j.Catalog.Cause(report.CauseID(id))
			return effect != nil && (effect == other.cause || effect.Passes(other.cause, false))
		})
	})
}

// isRefusal reports whether a cause is an answer of a kops-controller that is up.
func isRefusal(cause *catalog.Cause) bool {
	return slices.Contains([]report.CauseID{
		"bootstrap.sts-rejected", "bootstrap.role-rejected", "bootstrap.rejected", "bootstrap.version-skew", "bootstrap.keypair-mismatch", "bootstrap.node-config-missing",
	}, cause.ID)
}

// inGrace reports whether a healthy boot might still be showing the fault.
func (j *judge) inGrace(f *fault) bool {
	grace := f.cause.Grace
	if len(f.loops) > 0 {
		grace = max(grace, graceOf(slices.MinFunc(f.loops, func(a, b *timeline.Loop) int { return cmp.Compare(graceOf(a), graceOf(b)) })))
	}
	_, since, _ := f.span()
	if since.IsZero() {
		// Only a probe has seen it, so it is as old as the boot's last step.
		if step := j.lastStep(); step != nil {
			since = step.Time
		}
	}
	const manyRestarts = 20
	return !since.IsZero() && j.now.Sub(since) < grace && f.restarts < manyRestarts
}

// lastStep returns the latest sign that the boot was moving, or nil.
func (j *judge) lastStep() *timeline.Line {
	var latest *timeline.Line
	for _, name := range []string{"script-started", "nodeup-fetched", timeline.NodeupFinished, timeline.NodeupExited, "node-registered"} {
		if mark := j.Timeline.Mark(name); mark != nil && !mark.Time.IsZero() && (latest == nil || mark.After(latest.Position)) {
			latest = mark
		}
	}
	if furthest := &j.Timeline.Rounds.Furthest; furthest.Seen() && !j.Timeline.FromEarlierBoot(furthest.Position) && (latest == nil || furthest.After(latest.Position)) {
		latest = furthest
	}
	return latest
}
