package catalog

import (
	"cmp"
	"slices"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/report"
)

// Component is a program, or a family of them, that takes part in a boot.
type Component struct {
	Name string `yaml:"name"`
	// Units are without ".service". A failing one is a boot fault.
	Units []string `yaml:"units"`
	// ScriptUnits run this component's scripts, and their own failure says nothing.
	ScriptUnits []string `yaml:"script_units"`
	Identifiers []string `yaml:"identifiers"`
	// Files are the names of log files, less ".log", and the starts of the names of pods. Each is one program.
	Files []string `yaml:"files"`
	// KlogFiles are the Go files that klog names in this component's lines.
	KlogFiles []string `yaml:"klog_files"`
	// ExitSources are files that many programs' last errors name. The process id tells whose it is: a low one is a container's.
	ExitSources []string `yaml:"exit_sources"`
	InContainer bool     `yaml:"in_container"`
	// ExitsWith has the starts of lines, with no header, that it prints only as it exits.
	ExitsWith []string `yaml:"exits_with"`
	// FatalErrors has the starts of klog lines that it logs as mere errors, and then exits.
	FatalErrors []string `yaml:"fatal_errors"`
	// HostOnly never runs with process ids of its own, so a line from a container is not its.
	HostOnly bool `yaml:"host_only"`
	// OutsideBoot keeps the component out of "from: [boot]".
	OutsideBoot bool `yaml:"outside_boot"`
	// SeveralPrograms says that its files are programs that fail and recover apart.
	SeveralPrograms bool `yaml:"several_programs"`
	// Quiet prints nothing while all is well.
	Quiet bool `yaml:"quiet"`
	// Stage is the stage that its faults stop, and Place the cause at whose place in the boot a site's cause for its lines goes.
	Stage report.StageName `yaml:"stage"`
	Place report.CauseID   `yaml:"place"`
	// UpAt lists the marks that show it running well, and ClearedBy those that end any fault in its lines.
	UpAt      MarkList `yaml:"up_at"`
	ClearedBy MarkList `yaml:"cleared_by"`
	// DownExplains lists the causes that follow when the component is down, for whatever reason.
	DownExplains []report.CauseID `yaml:"down_explains"`
	// Log is the command that shows its log, where that is not its unit's. {program} stands for one of Files, or else AnyProgram.
	Log        string          `yaml:"log"`
	AnyProgram string          `yaml:"any_program"`
	Former     formerComponent `yaml:",inline"`

	// Order is its place in the boot, as a cause's is. Index is its place in Catalog.Components.
	Order int `yaml:"-"`
	Index int `yaml:"-"`

	bit uint64
	// unitNames are Units with ".service".
	unitNames   []string
	downEffects []*Cause
}

// UnitFor returns the unit of a line that names only its program, or "" if the component has none.
func (c *Component) UnitFor(identifier string) string {
	if c == nil || len(c.Units) == 0 {
		return ""
	}
	for i, unit := range c.Units[1:] {
		if strings.HasPrefix(identifier, unit) {
			return c.unitNames[i+1]
		}
	}
	return c.unitNames[0]
}

// IsExitLine reports whether a line with no header is the component's last words.
func (c *Component) IsExitLine(text string) bool {
	return c != nil && logline.HasAnyPrefix(text, c.ExitsWith...)
}

// DiesWith reports whether the component exits after a line, whatever its level says.
func (c *Component) DiesWith(k *logline.Klog) bool {
	if k.File == "" {
		return c.IsExitLine(k.Text)
	}
	return c != nil && k.Level == 'E' && logline.HasAnyPrefix(strings.TrimPrefix(k.Text, `"`), c.FatalErrors...)
}

// LogCommand returns the command that shows the log of one of its programs or pods.
func (c *Component) LogCommand(name string) string {
	return strings.ReplaceAll(c.Log, "{program}", cmp.Or(longestStart(name, c.Files), c.AnyProgram))
}

// ProgramOf returns the longest of Files that a name starts with, or "" if the component is all one program.
func (c *Component) ProgramOf(name string) string {
	if c == nil || !c.SeveralPrograms {
		return ""
	}
	return longestStart(name, c.Files)
}

func longestStart(name string, starts []string) (longest string) {
	for _, start := range starts {
		if len(start) > len(longest) && strings.HasPrefix(name, start) {
			longest = start
		}
	}
	return longest
}

// ExplainsWhenDown reports whether a cause follows from the component's being down.
func (c *Component) ExplainsWhenDown(cause *Cause) bool {
	return c != nil && slices.ContainsFunc(c.downEffects, func(effect *Cause) bool {
		return effect == cause || effect == cause.standsFor || effect.PassesOnEffect(cause, false)
	})
}

// Component returns the component of that name, or nil.
func (c *Catalog) Component(name string) *Component {
	return first(c.Components, func(k *Component) bool { return k.Name == name })
}

// FirstComponent returns the component that a pattern names first.
func (c *Catalog) FirstComponent(p *Pattern) *Component {
	if named := c.Component(p.From[0]); named != nil {
		return named
	}
	return first(c.Components, p.AppliesTo)
}

// ComponentOfUnit returns the component that a unit runs, or nil.
func (c *Catalog) ComponentOfUnit(unit string) *Component { return c.byUnit[unit] }

// ComponentOfKlogFile returns the component whose klog lines name a Go file, or nil.
func (c *Catalog) ComponentOfKlogFile(file string) *Component { return c.byKlogFile[file] }

// ComponentOfExit returns the component whose last error names a Go file, or nil.
func (c *Catalog) ComponentOfExit(file string, inContainer bool) *Component {
	return first(c.Components, func(k *Component) bool { return k.InContainer == inContainer && slices.Contains(k.ExitSources, file) })
}

// ComponentOfScriptUnit returns the component whose scripts a unit runs, or nil.
func (c *Catalog) ComponentOfScriptUnit(unit string) *Component {
	name := strings.TrimSuffix(unit, ".service")
	return first(c.Components, func(k *Component) bool { return slices.Contains(k.ScriptUnits, name) })
}

// ComponentOfIdentifier returns the component that logs under a syslog identifier, or nil.
func (c *Catalog) ComponentOfIdentifier(identifier string) *Component {
	return first(c.Components, func(k *Component) bool { return slices.Contains(k.Identifiers, identifier) })
}

// ComponentOfFile returns the component that writes stem.log, or nil.
func (c *Catalog) ComponentOfFile(stem string) *Component {
	return first(c.Components, func(k *Component) bool { return slices.Contains(k.Files, stem) })
}

// ComponentOfPod returns the component that a pod is named after, or the add-ons' for any other in a system namespace.
// It returns nil for an application's pod, and for an unknown one whose namespace isn't known either.
func (c *Catalog) ComponentOfPod(pod logline.Pod) *Component {
	if c.IsApplication(pod) {
		return nil
	}
	var best *Component
	longest := ""
	for _, k := range c.Components {
		if start := longestStart(pod.Name, k.Files); len(start) > len(longest) && !k.HostOnly {
			best, longest = k, start
		}
	}
	if best == nil && pod.Namespace != "" {
		return c.Known.Addon
	}
	return best
}

// IsApplication reports whether a pod is known to be outside the system namespaces.
func (c *Catalog) IsApplication(pod logline.Pod) bool {
	return pod.Namespace != "" && !slices.Contains(c.Machine.SystemNamespaces, pod.Namespace)
}
