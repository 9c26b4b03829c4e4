package catalog

import (
	"slices"
)

// CanExplain reports whether other can follow from c, directly or not.
func (c *Cause) CanExplain(other *Cause) bool {
	switch {
	case c == nil || other == nil:
		return false
	case c.unplaced != nil:
		return c.unplaced.CanExplain(other) || c.standsFor == other || c.standsFor.CanExplain(other)
	case other.unplaced != nil:
		return c.effects[other.unplaced] || c.effects[other.standsFor]
	}
	return c.effects[other]
}

// ExplainsDirectly reports whether c names other among its effects.
func (c *Cause) ExplainsDirectly(other *Cause) bool {
	return slices.Contains(c.Explains, string(other.ID)) || slices.Contains(c.Explains, other.Group()+".*")
}

// Placed returns a site's cause at its place in the boot: that of the cause which its line would have had, with that
// one's effects and explainers, or else its component's. Either may be nil.
func (c *Cause) Placed(standsFor *Cause, component *Component) *Cause {
	placed := *c
	placed.unplaced, placed.standsFor = c, standsFor
	switch {
	case standsFor != nil:
		// A name for a symptom leaves it a symptom. A name for an error that had none is news.
		isSymptom := standsFor.SymptomOnly && standsFor.FoundBy == "" && standsFor.LastWordsOf == nil
		placed.Order, placed.Traits = standsFor.Order, Traits{Stage: standsFor.Stage, UsualStage: standsFor.UsualStage, SymptomOnly: isSymptom}
		placed.add(c.Traits)
	case component != nil:
		placed.Order = component.Order
	}
	return &placed
}

// PassesOnEffect reports whether an effect of c is also one of whatever caused c. What a control plane's fault does to
// other nodes' requests is passed on only to another such fault: a worker's full disk doesn't explain why it is refused.
func (c *Cause) PassesOnEffect(effect *Cause, fromControlPlane bool) bool {
	return c.CanExplain(effect) && (fromControlPlane || !c.ControlPlane || !effect.OneExchange)
}

// link follows what explains what to the end, and refuses a circle.
func (c *Catalog) link() error {
	var follow func(cause *Cause, trail []*Cause) error
	follow = func(cause *Cause, trail []*Cause) error {
		if slices.Contains(trail, cause) {
			// The built-in graph has no circle, so the fault is in a site's file.
			blamed := trail[max(0, slices.IndexFunc(trail, func(c *Cause) bool { return !c.origin.file.builtIn }))]
			return blamed.origin.errorf("%s ends up explaining itself", blamed.ID)
		}
		if cause.effects != nil {
			return nil
		}
		cause.effects = map[*Cause]bool{}
		for _, name := range cause.Explains {
			for _, effect := range c.Matching(name) {
				if err := follow(effect, append(trail, cause)); err != nil {
					return err
				}
				cause.effects[effect] = true
				for further := range effect.effects {
					if effect.PassesOnEffect(further, cause.ControlPlane) {
						cause.effects[further] = true
					}
				}
			}
		}
		return nil
	}
	for _, cause := range c.Causes {
		if err := follow(cause, nil); err != nil {
			return err
		}
	}
	return nil
}
