package assemble

import (
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
)

const maxUnits = 200

// bootUnit is a unit of a boot component, or a hook.
type bootUnit struct {
	name string
	// output writes the unit's own lines, and manager systemd's about it.
	output, manager *Writer
}

func (a *Assembler) unit(name string) *bootUnit {
	for _, u := range a.units {
		if u.name == name {
			return u
		}
	}
	return nil
}

func (a *Assembler) addUnit(name string, component *catalog.Component) *bootUnit {
	if u := a.unit(name); u != nil || len(a.units) >= maxUnits {
		return u
	}
	name = strings.Clone(name)
	u := &bootUnit{name, &Writer{Unit: name, Component: component}, &Writer{Unit: name, Identifier: "systemd", Component: component, Systemd: true}}
	if a.units = append(a.units, u); component == a.known.Hook {
		a.forgetOrigins()
	}
	return u
}

// AddHooks names units that are known to be hooks from their files.
func (a *Assembler) AddHooks(names []string) {
	for _, name := range names {
		a.addUnit(name, a.known.Hook)
	}
}

// Hooks lists the hooks' units.
func (a *Assembler) Hooks() []string {
	var names []string
	for _, u := range a.units {
		if u.output.Component == a.known.Hook {
			names = append(names, u.name)
		}
	}
	return names
}

const unnamedHook = "kops-hook-"

func (a *Assembler) isHook(name string) bool {
	u := a.unit(name)
	return u != nil && u.output.Component == a.known.Hook || strings.HasPrefix(name, unnamedHook)
}

// bootUnit returns a unit that matters to the boot, or nil for any other.
func (a *Assembler) bootUnit(name, description string) *bootUnit {
	if u := a.unit(name); u != nil || name == "" {
		return u
	}
	if component := a.options.Catalog.ComponentOfUnit(name); component != nil {
		return a.addUnit(name, component)
	}
	if strings.HasPrefix(name, unnamedHook) || strings.HasPrefix(description, catalog.HookDescription) {
		return a.addUnit(name, a.known.Hook)
	}
	return nil
}

// noteHook follows nodeup's starting of units. One that isn't kOps's own is a hook.
func (a *Assembler) noteHook(text string) {
	if _, unit := logline.ParseServiceTask(text); unit != "" && !a.options.Catalog.Machine.IsOwnUnit(unit) {
		a.addUnit(unit, a.known.Hook)
	}
}

// systemdLine passes on a line of systemd's under the unit that it is about. It reports false, having done nothing, for
// a line that only might be systemd's and names no unit.
func (a *Assembler) systemdLine(line *Line, from *origin, src *source) bool {
	if from.subject == nil {
		from.subject = a.unit(line.Unit)
	}
	u := from.subject
	if u == nil {
		job, named, isNamed := a.subjectOf(line)
		if !isNamed && !line.Systemd {
			return false
		}
		if u = named; u == nil && job != "" {
			return true
		}
	}
	if line.Writer = a.system; u != nil {
		a.flushOutputOf(u)
		line.Writer = u.manager
		src.followHook(u, line.Component == a.known.Hook && logline.JobIn(line.Text) == logline.Starting)
	}
	a.emitAlone(line)
	return true
}

// subjectOf returns the unit that a line of systemd's is about, or nil if it has no part in the boot.
func (a *Assembler) subjectOf(line *Line) (job logline.Job, u *bootUnit, isNamed bool) {
	job, name, description := logline.ParseSystemd(line.Text)
	if line.Unit != "" && line.Unit != "init.scope" {
		name = line.Unit
	} else if name == "" && job != "" {
		name = a.options.Catalog.Machine.UnitDescribed(description)
	}
	return job, a.bootUnit(name, description), name != ""
}

// flushOutputOf ends what a unit printed last, which is whole now and came first.
func (a *Assembler) flushOutputOf(u *bootUnit) {
	for _, o := range a.open {
		if p := &o.pending; p.active && (o.writer.Component == u.output.Component || o.writer.Guessed && p.Component != a.known.Nodeup) {
			a.flush(o)
		}
	}
}

func (src *source) followHook(u *bootUnit, isStartingHook bool) {
	if isStartingHook {
		src.runningHook = u
	} else if src.runningHook == u {
		src.runningHook = nil
	}
}

// tookFromHook passes on a line that a hook printed, and reports whether it was one.
func (a *Assembler) tookFromHook(line *Line, src *source) bool {
	if hook := src.runningHook; hook != nil && line.Guessed && line.Identifier != "" && !logline.HasEnvelope(line.Text) {
		line.Writer = hook.output
	}
	if line.Component != a.known.Hook {
		return false
	}
	a.bootUnit(line.Unit, "")
	a.emitAlone(line)
	return true
}
