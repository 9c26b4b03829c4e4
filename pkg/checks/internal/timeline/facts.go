package timeline

import (
	"slices"

	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
)

// factState is what one stretch says for one of the catalogue's facts.
type factState struct {
	fact  *catalog.Fact
	at    assemble.Place
	value string
}

func (t *Timeline) addFact(fact *catalog.Fact, e *classify.Event) {
	const maxFacts = 1000
	at := slices.IndexFunc(t.facts, func(f *factState) bool { return f.fact == fact && f.at.Stretch == e.At.Stretch })
	if at >= 0 && !fact.Latest || at < 0 && len(t.facts) >= maxFacts {
		return
	}
	switch found := (&factState{fact, e.At, fact.ValueIn(e.Text)}); {
	case found.value == "":
	case at < 0:
		t.facts = append(t.facts, found)
	default:
		t.facts[at] = found
	}
}

func (s *settler) fillFacts(r *Record, facts []*catalog.Fact, states []*factState) {
	for _, fact := range facts {
		var best *factState
		for _, f := range states {
			if f.fact == fact && (best == nil || s.position(f.at).later(s.position(best.at)) == fact.Latest) {
				best = f
			}
		}
		if best != nil {
			fact.Fill(&r.Facts, best.value)
		}
	}
}
