package catalog

import "cmp"

// These are the other spellings of keys, which version 1 of rule files must go on accepting.

type formerTraits struct {
	Vague  bool `yaml:"vague"`
	Once   bool `yaml:"once"`
	Remote bool `yaml:"remote"`
}

type formerRule struct {
	Hint     bool `yaml:"hint"`
	Priority int  `yaml:"priority"`
}

type formerPattern struct {
	NamedOnly bool `yaml:"named_only"`
}

type formerComponent struct {
	Aside    bool     `yaml:"aside"`
	Carriers []string `yaml:"carriers"`
	Sources  []string `yaml:"sources"`
}

type formerMachine struct {
	Wrappers []string `yaml:"wrappers"`
}

// respell moves the values of those keys to their fields.
func (d *document) respell() {
	for _, c := range d.Causes {
		c.add(Traits{SymptomOnly: c.Former.Vague, LoggedOnce: c.Former.Once, FollowsControlPlane: c.Former.Remote})
		for _, r := range c.Rules {
			r.NeedsSupport, r.Level = r.NeedsSupport || r.Former.Hint, cmp.Or(Level(r.Former.Priority), r.Level, Reason)
		}
	}
	for _, c := range d.Components {
		c.OutsideBoot = c.OutsideBoot || c.Former.Aside
		c.ScriptUnits, c.KlogFiles = append(c.ScriptUnits, c.Former.Carriers...), append(c.KlogFiles, c.Former.Sources...)
	}
	if m := d.Machine; m != nil {
		m.GenericIdentifiers = append(m.GenericIdentifiers, m.Former.Wrappers...)
	}
}
