package timeline

import (
	"path"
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

// origin is a writer of lines: one program in one source.
type origin struct {
	component *catalog.Component
	// guessed is set where the log doesn't name the program.
	guessed bool
	// foreign programs have no part in the boot.
	foreign bool
	lines   int
	systemd bool
	pending pending
	listed  bool
	keys    redact.KeyGuard
	// lastPID and lastGuess carry a guess from one line of a process to the next.
	lastPID   int
	lastGuess *catalog.Component
}

type recentOrigin struct {
	key    originKey
	origin *origin
}

const maxOrigins = 4096

func (t *Timeline) originOf(e *journal.Entry, src *source) *origin {
	key := originKey{src, e.Unit, e.Identifier}
	// This runs for every line, and a few programs write nearly all of them.
	slot := &t.recent[(len(e.Identifier)+len(e.Unit))%len(t.recent)]
	if slot.key == key {
		return slot.origin
	}
	o := t.origins[key]
	if o == nil {
		if len(t.origins) >= maxOrigins {
			t.forgetOrigins()
		}
		o = t.newOrigin(key)
		t.origins[originKey{src, strings.Clone(e.Unit), strings.Clone(e.Identifier)}] = o
	}
	*slot = recentOrigin{key, o}
	return o
}

// forgetOrigins makes the next lines be attributed afresh.
func (t *Timeline) forgetOrigins() {
	for key, o := range t.origins {
		if o.foreign || len(t.origins) >= maxOrigins/2 {
			delete(t.origins, key)
		}
	}
	clear(t.recent[:])
	t.ignored.Store(nil)
}

const (
	// A hook is named when it starts, so a unit that has written this much without that is none.
	chatty     = 500
	maxIgnored = 16
)

func (t *Timeline) ignore(e *journal.Entry) {
	list := []originKey{{unit: strings.Clone(e.Unit), identifier: strings.Clone(e.Identifier)}}
	if old := t.ignored.Load(); old != nil {
		list = append(list, (*old)[:min(len(*old), maxIgnored-1)]...)
	}
	t.ignored.Store(&list)
}

// Ignores reports whether a program's messages are known to be of no use. It is safe for concurrent use.
func (t *Timeline) Ignores(unit, identifier string) bool {
	list := t.ignored.Load()
	return list != nil && slices.Contains(*list, originKey{unit: unit, identifier: identifier})
}

func (t *Timeline) newOrigin(key originKey) *origin {
	c := t.options.Catalog
	named := c.ComponentOfIdentifier(key.identifier)
	byUnit := c.ComponentOfUnit(key.unit)
	switch {
	case key.identifier == "systemd":
		return &origin{component: t.known.system, systemd: true}
	case key.unit == "" && key.identifier == "":
		return &origin{component: key.source.component, guessed: key.source.component == nil, foreign: key.source.foreign}
	case t.isHook(key.unit):
		return &origin{component: t.known.hook}
	// Docker's journald driver logs every container under Docker's own unit.
	case byUnit != nil && (byUnit != t.known.runtime || named != nil || key.identifier == ""):
		return &origin{component: byUnit}
	case named != nil:
		return &origin{component: named}
	case c.ComponentOfCarrier(key.unit) != nil:
		return &origin{component: c.ComponentOfCarrier(key.unit)}
	case key.unit == "" && slices.Contains(c.Machine.Wrappers, key.identifier):
		return &origin{guessed: true}
	}
	return &origin{foreign: true}
}

// reconsider looks again at a foreign line of a text log, which names the program but not its unit.
func (t *Timeline) reconsider(e *journal.Entry, src *source) *origin {
	if e.Unit != "" || src.foreign {
		return nil
	}
	ranByHook := src.runningHook != nil && (strings.HasSuffix(e.Identifier, ".sh") || strings.HasPrefix(src.runningHook.Name, e.Identifier))
	isNodeup := logline.HasKlogHeader(e.Message) && hasEnvelope(e.Message)
	if !ranByHook && !isNodeup {
		return nil
	}
	return t.originOf(&journal.Entry{Identifier: "sh"}, src)
}

// Wants reports whether a file can hold lines of the boot.
func (t *Timeline) Wants(name string) bool {
	_, foreign := t.componentOfPath(name)
	return !foreign
}

// componentOfPath tells from a file's name whose log it is.
func (t *Timeline) componentOfPath(name string) (component *catalog.Component, foreign bool) {
	c := t.options.Catalog
	namespace, pod, isPod := podOfPath(name)
	switch {
	case !isPod:
		// "etcd.log" is etcd's, but "etcd-trouble.log" is someone's paste, which may hold anything.
		stem, _, isLog := strings.Cut(path.Base(name), ".log")
		if isLog {
			return c.ComponentOfFile(stem), false
		}
		return nil, false
	case !slices.Contains(c.Machine.SystemNamespaces, namespace):
		return nil, true
	case c.ComponentOfPod(pod) != nil:
		return c.ComponentOfPod(pod), false
	}
	return t.known.addon, false
}

// podOfPath reads the names in pods/<namespace>_<pod>_<uid>/ and containers/<pod>_<namespace>_<container>.log.
func podOfPath(name string) (namespace, pod string, ok bool) {
	steps := strings.Split(name, "/")
	for i := len(steps) - 1; i >= max(0, len(steps)-3); i-- {
		parts := strings.Split(steps[i], "_")
		switch {
		case len(parts) != 3:
		case i == len(steps)-3:
			return parts[0], parts[1], true
		case i == len(steps)-1 && (len(parts[2]) > 64 || i > 0 && steps[i-1] == "containers"):
			return parts[1], parts[0], true
		}
	}
	return "", "", false
}

// guess names the component of a line that has no name, by the line's own shape or by its process.
func (t *Timeline) guess(line *Line, k *logline.Klog, from *origin) {
	c := t.options.Catalog
	switch {
	case k.File != "":
		const highestInContainer = 100
		switch known := c.ComponentOfSource(k.File); {
		case known != nil:
			line.Component, from.lastPID, from.lastGuess = known, k.PID, known
		case k.PID > 1 && k.PID == from.lastPID:
			line.Component = from.lastGuess
		case k.Level == 'F' || k.Level == 'E' && k.File == "run.go":
			line.Component = c.ComponentOfExit(k.File, k.PID <= highestInContainer)
		case k.PID == 1:
			line.Component = t.known.addon
		}
	case strings.HasPrefix(line.Text, "== "):
		line.Component = t.known.userdata
	case strings.HasPrefix(line.Text, "protokube version"):
		line.Component = c.Component("protokube")
	case line.PID != 0 && line.PID == from.lastPID || strings.HasPrefix(line.Text, "panic: "):
		line.Component = from.lastGuess
	}
}

// aboutApplication reports whether kubelet's or the runtime's line is about a pod outside the system namespaces.
func (t *Timeline) aboutApplication(text string) bool {
	namespace := ""
	for _, key := range [...]string{`pod="`, `pod=\"`, "Namespace:"} {
		if _, rest, found := strings.Cut(text, key); found {
			if end := strings.IndexAny(rest, `/,"`); end > 0 && (rest[end] == '/' || key == "Namespace:") {
				namespace = rest[:end]
				break
			}
		}
	}
	// Older kubelets write name_namespace(uid).
	for rest := text; namespace == ""; {
		var before string
		var found bool
		if before, rest, found = strings.Cut(rest, "("); !found {
			return false
		}
		word := before[strings.LastIndexAny(before, ` "=`)+1:]
		if _, after, ok := strings.Cut(word, "_"); ok && len(rest) > 32 && strings.Trim(rest[:32], "0123456789abcdef-") == "" {
			namespace = after
		}
	}
	return !slices.Contains(t.options.Catalog.Machine.SystemNamespaces, namespace)
}
