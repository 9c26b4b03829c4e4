package catalog

import (
	"slices"
)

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
			effects := c.Matching(name)
			if len(effects) == 0 {
				return cause.origin.errorf("%s explains %q, which is no cause", cause.ID, name)
			}
			for _, effect := range effects {
				if err := follow(effect, append(trail, cause)); err != nil {
					return err
				}
				cause.effects[effect] = true
				for further := range effect.effects {
					if effect.Passes(further, cause.ControlPlane) {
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
