package catalog

import (
	"slices"
	"strings"

	"nodediag/internal/logline"
)

// Machine has the names around the components.
type Machine struct {
	// GenericIdentifiers say nothing about whose line it is.
	GenericIdentifiers []string `yaml:"generic_identifiers"`
	// OwnUnits are the units that kOps manages, without their suffix. Any other unit that nodeup starts is a hook.
	OwnUnits []string `yaml:"own_units"`
	// Descriptions tell the unit in systemd's lines that give only its description.
	Descriptions []struct {
		Starts string `yaml:"starts"`
		Unit   string `yaml:"unit"`
	} `yaml:"descriptions"`
	// SystemNamespaces hold the pods that a boot needs.
	SystemNamespaces []string      `yaml:"system_namespaces"`
	Former           formerMachine `yaml:",inline"`
}

// IsOwnUnit reports whether kOps itself manages the unit.
func (m *Machine) IsOwnUnit(unit string) bool {
	name, kind, _ := strings.Cut(unit, ".")
	return kind == "mount" || kind == "slice" || slices.Contains(m.OwnUnits, name)
}

// HookDescription begins the description that kOps gives a hook's unit.
const HookDescription = "Kops Hook "

// UnitDescribed returns the unit that has a description, or "".
func (m *Machine) UnitDescribed(description string) string {
	if name, isHook := strings.CutPrefix(description, HookDescription); isHook {
		return logline.UnitName(name)
	}
	for _, known := range m.Descriptions {
		if len(description) >= len(known.Starts) && strings.EqualFold(description[:len(known.Starts)], known.Starts) {
			return known.Unit
		}
	}
	return ""
}

func (m *Machine) add(more *Machine) {
	m.GenericIdentifiers, m.OwnUnits = append(m.GenericIdentifiers, more.GenericIdentifiers...), append(m.OwnUnits, more.OwnUnits...)
	m.Descriptions = append(m.Descriptions, more.Descriptions...)
	m.SystemNamespaces = append(m.SystemNamespaces, more.SystemNamespaces...)
}
