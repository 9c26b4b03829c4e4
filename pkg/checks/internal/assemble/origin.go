package assemble

import (
	"slices"
	"strings"

	"nodediag/internal/logline"
	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/journal"
)

type originKey struct {
	source           *source
	unit, identifier string
}

// origin is one program in one source, as far as the entries name it.
type origin struct {
	key    originKey
	writer *Writer
	// foreign programs have no part in the boot.
	foreign bool
	lines   int
	// subject is the boot unit that its entries name, for systemd.
	subject *bootUnit
	pending pending
	listed  bool
	keys    redact.KeyGuard
	guesses
}

const maxOrigins = 4096

func (a *Assembler) originOf(e *journal.Entry, src *source) *origin {
	// This runs for every line, and a few programs write nearly all of them.
	mix := uint(5*len(e.Identifier) + len(e.Unit))
	if e.Identifier != "" {
		mix += 3 * uint(e.Identifier[0])
	}
	slot := &a.recent[mix%uint(len(a.recent))]
	if o := *slot; o != nil && o.key.source == src && o.key.identifier == e.Identifier && o.key.unit == e.Unit {
		return o
	}
	key := originKey{src, e.Unit, e.Identifier}
	o := a.origins[key]
	if o == nil {
		if len(a.origins) >= maxOrigins {
			a.forgetOrigins()
		}
		owned := originKey{src, strings.Clone(e.Unit), strings.Clone(e.Identifier)}
		o = &origin{writer: a.writerOf(owned)}
		o.key, o.foreign, a.origins[owned] = owned, o.writer == nil, o
	}
	*slot = o
	return o
}

// forgetOrigins makes the next lines be attributed afresh.
func (a *Assembler) forgetOrigins() {
	for key, o := range a.origins {
		if o.foreign || len(a.origins) >= maxOrigins/2 {
			delete(a.origins, key)
		}
	}
	clear(a.recent[:])
	a.ignored.clear()
}

// writerOf returns nil for a program that has no part in the boot.
func (a *Assembler) writerOf(key originKey) *Writer {
	c, src := a.options.Catalog, key.source
	w := Writer{Unit: key.unit, Identifier: key.identifier}
	switch {
	case isSystemd(key.identifier):
		w.Identifier, w.Component, w.Systemd = "systemd", a.known.System, true
	case a.options.Condensed && strings.HasSuffix(key.identifier, guessSign):
		w = namedWriter(c, key.unit, key.identifier)
	case key.unit == "" && key.identifier == "":
		if src.foreign {
			return nil
		}
		w.Component, w.Program, w.Pod, w.Guessed = src.component, src.program, src.pod, src.component == nil
	case key.unit == "" && slices.Contains(c.Machine.GenericIdentifiers, key.identifier):
		w.Guessed = true
	default:
		if w.Component = a.componentNamed(key.unit, key.identifier); w.Component == nil {
			return nil
		}
		w.Program = w.Component.ProgramOf(key.identifier)
	}
	return &w
}

// OwnWriter returns the writer of an entry from one of kOps's own units, which no other line can change. For any other
// entry it returns nil.
func OwnWriter(c *catalog.Catalog, e *journal.Entry) *Writer {
	component := c.ComponentOfUnit(e.Unit)
	if component == nil || component == c.Known.Runtime || !c.Machine.IsOwnUnit(e.Unit) || isSystemd(e.Identifier) {
		return nil
	}
	return &Writer{Unit: e.Unit, Identifier: e.Identifier, Component: component, Program: component.ProgramOf(e.Identifier)}
}

// isSystemd also knows systemd's child, which between fork and exec logs as "(name)".
func isSystemd(identifier string) bool {
	return identifier == "systemd" || strings.HasPrefix(identifier, "(")
}

func (a *Assembler) componentNamed(unit, identifier string) *catalog.Component {
	c := a.options.Catalog
	named, byUnit := c.ComponentOfIdentifier(identifier), c.ComponentOfUnit(unit)
	switch {
	case a.isHook(unit):
		return a.known.Hook
	// Docker's journald driver logs every container under Docker's own unit.
	case byUnit != nil && (byUnit != a.known.Runtime || named != nil || identifier == ""):
		return byUnit
	case named != nil:
		return named
	}
	return c.ComponentOfScriptUnit(unit)
}

// isBootProgramsOwn knows nodeup and kubelet under any name, as when a script or a wrapper starts them.
func isBootProgramsOwn(text string) bool {
	if !logline.HasKlogHeader(text) {
		return false
	}
	k, _ := logline.ParseKlog(text)
	return logline.HasEnvelope(text) || logline.HasAnyPrefix(k.File, "kubelet", "kuberuntime_") || strings.Contains(text, "failed to run Kubelet")
}

// reconsider looks again at a foreign line. A text log names the program but not its unit, and a hook can be any program.
func (a *Assembler) reconsider(from *origin, e *journal.Entry, src *source) *origin {
	if from.lines++; from.lines == ignoreAfterLines && e.Unit != "" {
		a.ignored.add(e.Unit, e.Identifier)
	}
	if e.Unit != "" || src.foreign {
		return nil
	}
	hook := src.runningHook
	ranByHook := hook != nil && (strings.HasSuffix(e.Identifier, ".sh") || strings.HasPrefix(hook.name, e.Identifier))
	if !ranByHook && !isBootProgramsOwn(e.Message) {
		return nil
	}
	return a.originOf(&journal.Entry{Identifier: "sh"}, src)
}
