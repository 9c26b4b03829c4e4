package catalog

import (
	"slices"
	"strings"

	"nodediag/internal/logline"
)

// Component is a program, or a family of them, that takes part in a boot.
type Component struct {
	Name string `yaml:"name"`
	// Units are without ".service". A failing one is a boot fault.
	Units []string `yaml:"units"`
	// Carriers are units that run this component's scripts, and whose own failure says nothing.
	Carriers    []string `yaml:"carriers"`
	Identifiers []string `yaml:"identifiers"`
	// Files are the names of log files, less ".log", and the starts of the names of pods.
	Files []string `yaml:"files"`
	// Sources are the Go files that klog names in this component's lines.
	Sources []string `yaml:"sources"`
	// ExitSources are files that many programs' last errors name. The process id tells whose it is: a low one is a container's.
	ExitSources []string `yaml:"exit_sources"`
	InContainer bool     `yaml:"in_container"`
	// Aside keeps the component out of "from: [boot]".
	Aside bool `yaml:"aside"`
	// DownExplains lists the causes that follow when the component's unit is down, for whatever reason.
	DownExplains []string `yaml:"down_explains"`

	bit uint64
	// unitNames are Units with ".service".
	unitNames []string
}

// UnitFor returns the unit of a line that names only its program.
func (c *Component) UnitFor(identifier string) string {
	for _, unit := range c.unitNames[1:] {
		if strings.HasPrefix(identifier, strings.TrimSuffix(unit, ".service")) {
			return unit
		}
	}
	return c.unitNames[0]
}

// Machine has the names around the components.
type Machine struct {
	// Wrappers are identifiers that say nothing about whose line it is.
	Wrappers []string `yaml:"wrappers"`
	// OwnUnits are the units that kOps manages, without their suffix. Any other unit that nodeup starts is a hook.
	OwnUnits []string `yaml:"own_units"`
	// Descriptions tell the unit in systemd's lines that give only its description.
	Descriptions []struct {
		Starts string `yaml:"starts"`
		Unit   string `yaml:"unit"`
	} `yaml:"descriptions"`
	// SystemNamespaces hold the pods that a boot needs.
	SystemNamespaces []string `yaml:"system_namespaces"`
}

// IsOwnUnit reports whether kOps itself manages the unit.
func (m *Machine) IsOwnUnit(unit string) bool {
	name, kind, _ := strings.Cut(unit, ".")
	return kind == "mount" || kind == "slice" || slices.Contains(m.OwnUnits, name)
}

func (c *Catalog) component(test func(*Component) bool) *Component {
	if i := slices.IndexFunc(c.Components, test); i >= 0 {
		return c.Components[i]
	}
	return nil
}

// Component returns the component of that name, or nil.
func (c *Catalog) Component(name string) *Component {
	return c.component(func(k *Component) bool { return k.Name == name })
}

// FirstComponent returns the component that a pattern names first.
func (c *Catalog) FirstComponent(p *Pattern) *Component {
	if named := c.Component(p.From[0]); named != nil {
		return named
	}
	return c.component(p.AppliesTo)
}

// ComponentOfUnit returns the component that a unit runs, or nil.
func (c *Catalog) ComponentOfUnit(unit string) *Component { return c.byUnit[unit] }

// ComponentOfSource returns the component whose klog lines name a Go file, or nil.
func (c *Catalog) ComponentOfSource(file string) *Component { return c.bySource[file] }

// ComponentOfExit returns the component whose last error names a Go file, or nil.
func (c *Catalog) ComponentOfExit(file string, inContainer bool) *Component {
	return c.component(func(k *Component) bool { return k.InContainer == inContainer && slices.Contains(k.ExitSources, file) })
}

// ComponentOfCarrier returns the component whose scripts a unit runs, or nil.
func (c *Catalog) ComponentOfCarrier(unit string) *Component {
	name := strings.TrimSuffix(unit, ".service")
	return c.component(func(k *Component) bool { return slices.Contains(k.Carriers, name) })
}

// ComponentOfIdentifier returns the component that logs under a syslog identifier, or nil.
func (c *Catalog) ComponentOfIdentifier(identifier string) *Component {
	return c.component(func(k *Component) bool { return slices.Contains(k.Identifiers, identifier) })
}

// ComponentOfFile returns the component that writes stem.log, or nil.
func (c *Catalog) ComponentOfFile(stem string) *Component {
	return c.component(func(k *Component) bool { return slices.Contains(k.Files, stem) })
}

// ComponentOfPod returns the component that a pod is named after, or nil.
func (c *Catalog) ComponentOfPod(name string) *Component {
	return c.component(func(k *Component) bool { return logline.HasAnyPrefix(name, k.Files...) })
}
