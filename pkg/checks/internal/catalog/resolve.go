package catalog

import (
	"cmp"
	"slices"
)

// resolve turns the names that a document uses into pointers, and refuses those that name nothing.
func (c *Catalog) resolve(d *document) error {
	for _, cause := range d.Causes {
		if err := c.resolveCause(cause); err != nil {
			return cause.origin.wrap(err)
		}
	}
	for i, component := range d.Components {
		if err := c.resolveComponent(component); err != nil {
			return d.at("components", i).wrap(err)
		}
	}
	return nil
}

func (c *Catalog) resolveCause(cause *Cause) error {
	for _, name := range cause.Explains {
		if len(c.Matching(name)) == 0 {
			return unknownName{"cause", name}
		}
	}
	for _, name := range cause.LastWordsOf {
		if c.Component(name) == nil && c.ComponentOfFile(name) == nil {
			return unknownName{"component or program", name}
		}
	}
	return c.resolveMarks(cause.markRefs())
}

func (c *Catalog) resolveComponent(component *Component) error {
	// A unit of a site's own is most like a hook.
	place := c.byID[cmp.Or(component.Place, c.Known.FailedHook.ID)]
	if place == nil {
		return unknownName{"cause", string(component.Place)}
	}
	component.Order = place.Order
	for _, id := range component.DownExplains {
		component.downEffects = append(component.downEffects, c.Matching(string(id))...)
	}
	return c.resolveMarks(slices.Concat(component.UpAt, component.ClearedBy))
}

// markRefs lists every use of a mark in the document.
func (d *document) markRefs() (refs MarkList) {
	for _, cause := range d.Causes {
		refs = append(refs, cause.markRefs()...)
	}
	for _, component := range d.Components {
		refs = slices.Concat(refs, component.UpAt, component.ClearedBy)
	}
	return refs
}

func (c *Cause) markRefs() MarkList {
	refs := slices.Concat(c.ClearedBy, c.Survives, c.AlsoQuotes)
	for _, rule := range c.Rules {
		refs = append(append(refs, &rule.ConfirmedBy, &rule.HarmlessWith), rule.ClearedBy...)
	}
	return refs
}

func (c *Catalog) resolveMarks(marks MarkList) error {
	for _, ref := range marks {
		if ref.Mark = c.mark(ref.name); ref.Mark == nil && ref.name != "" {
			return unknownName{"mark", ref.name}
		}
	}
	return nil
}
