package verdict

import (
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
)

// explains reports whether one fault accounts for another.
func (j *judge) explains(f, other *fault) bool {
	switch {
	case f == other:
		return false
	// That a program is dead is surer than the graph, by which the API server's being down also explains dying pods.
	case f.downExplains(other):
		return true
	case f.cause.CanExplain(other.cause) || f.isToldOfBy(other):
		return !other.downExplains(f) && f.mayOverrule(other)
	}
	return j.replaces(f, other)
}

// downExplains reports whether a program is down because of f, and other follows from that.
func (f *fault) downExplains(other *fault) bool {
	return slices.ContainsFunc(f.units, func(u *timeline.Unit) bool { return u.Component.ExplainsWhenDown(other.cause) }) ||
		f.anyLoop(func(l *timeline.Loop) bool {
			return l.Fatal() && !l.Last.Guessed && l.Component.ExplainsWhenDown(other.cause) && !other.kills(l)
		})
}

// kills reports whether f explains the reason that a death's own words give.
func (f *fault) kills(death *timeline.Loop) bool {
	return death.Cause.LastWordsOf == nil && f.cause.CanExplain(death.Cause)
}

// isToldOfBy ties kubelet's word that a pod is failing to the reason in that pod's own log.
func (f *fault) isToldOfBy(other *fault) bool {
	return other.anyLoop(func(told *timeline.Loop) bool {
		return told.About != nil && told.Level() < catalog.Broad && f.anyLoop(func(own *timeline.Loop) bool {
			return own.About == nil && (own.Fatal() || own.Level() >= catalog.Reason) && sameProgramFails(own, told)
		})
	})
}

// mayOverrule keeps words of no known program from overruling nodeup's own.
func (f *fault) mayOverrule(other *fault) bool {
	return !f.anonymous() || !other.anyLoop((*timeline.Loop).StopsNodeup) || other.cause.SymptomOnly || other.cause.ReasonComesApart
}

// replaces reports whether f is the better word on a request that other also tells of.
func (j *judge) replaces(f, other *fault) bool {
	if !f.cause.OneExchange || f.cause.Group() != other.cause.Group() || other.proved || other.cause.CanExplain(f.cause) {
		return false
	}
	// A refusal that still comes proves that the way to the server is open, whatever else was met.
	if f.cause.Refusal != other.cause.Refusal && j.stillTurning(other) {
		return f.cause.Refusal && (f.proved || other.allLoops((*timeline.Loop).BacksOff))
	}
	return f.proved
}
