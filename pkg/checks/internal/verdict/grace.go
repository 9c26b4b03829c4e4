package verdict

import (
	"cmp"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/timeline"
)

// inGrace reports whether a healthy boot might still be showing the fault.
func (j *judge) inGrace(f *fault) bool {
	const manyRestarts = 20
	if j.Age > 0 {
		return j.Age < f.grace() && !f.fromConsole
	}
	_, since, _ := f.span()
	// What only a probe has seen is as old as the boot's last step.
	since = cmp.Or(since, j.lastStep().Time)
	return j.Booting && !since.IsZero() && j.now.Sub(since) < f.grace() && f.restarts < manyRestarts
}

// grace is how long a healthy boot may show all of the fault's lines.
func (f *fault) grace() time.Duration {
	if len(f.loops) == 0 {
		return f.cause.Grace
	}
	return graceOf(slices.MinFunc(f.loops, func(a, b *timeline.Loop) int { return cmp.Compare(graceOf(a), graceOf(b)) }))
}

func graceOf(l *timeline.Loop) time.Duration {
	if l.Rule == nil {
		return l.Cause.Grace
	}
	return max(l.Cause.Grace, l.Rule.Grace)
}
