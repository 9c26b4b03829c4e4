package timeline

import (
	"slices"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
)

const (
	maxUnits = 200
	// hookLines is how much of a hook's last output is kept.
	hookLines = 3
)

// failureKind is one of systemd's ways to say that a unit failed. One failure is said in several.
type failureKind uint8

const (
	exited failureKind = iota
	failedWithResult
	enteredFailedState
	startFailed
	heldOff
	restartScheduled
	failureKinds
)

// Unit is the history of a boot unit or a hook.
type Unit struct {
	Name      string
	Component *catalog.Component
	Hook      bool
	// Counter is systemd's own count of restarts, which outlives the journal.
	Counter int
	// Starting, Started and Finished are the last lines that said so. Started only means forked.
	Starting, Started, Finished Line
	// Requested and Enabled are nodeup's lines before and after it starts the unit.
	Requested, Enabled Line
	// LastWords are what the unit printed before it last failed.
	LastWords []Line

	failures [failureKinds]Loop
	stopping Line
	ended    Line
	output   []Line
}

// Failures returns the unit's failures, by the wording that counted the most, with the last line of any wording.
func (u *Unit) Failures() Tally {
	var all Tally
	for kind := range u.failures {
		tally := &u.failures[kind].Tally
		if tally.Count == 0 {
			continue
		}
		if all.Count == 0 || all.First.After(tally.First.Position) {
			all.First = tally.First
		}
		if tally.Count > all.Count {
			all.Count, all.Streak = tally.Count, tally.Streak
		}
		advance(&all.Last, &tally.Last)
	}
	return all
}

// Exit returns the line that gave the last exit status, or else the last failure.
func (u *Unit) Exit() Line {
	if u.failures[exited].Count > 0 {
		return u.failures[exited].Last
	}
	return u.Failures().Last
}

// OnlyRestarted reports whether restarts are all that the log shows, which a hook may do by design.
func (u *Unit) OnlyRestarted() bool {
	return !slices.ContainsFunc(u.failures[:heldOff], func(l Loop) bool { return l.Count > 0 })
}

// Stopped reports whether the unit was stopped, or ended well, after a position.
func (u *Unit) Stopped(at Position) bool { return u.stopping.After(at) || u.ended.After(at) }

// NeverRan reports whether the unit's start job failed, and systemd didn't try again.
func (u *Unit) NeverRan() bool {
	return u.failures[startFailed].Count > 0 && u.failures[heldOff].Count+u.failures[restartScheduled].Count == 0
}

// Unit returns the history of a unit, or nil.
func (t *Timeline) Unit(name string) *Unit {
	for _, u := range t.Units {
		if u.Name == name {
			return u
		}
	}
	return nil
}

// AddHooks names units that are known to be hooks from their files.
func (t *Timeline) AddHooks(names []string) {
	for _, name := range names {
		t.noteHook(name)
	}
}

// Hooks lists the hooks' units.
func (t *Timeline) Hooks() []string {
	var names []string
	for _, u := range t.Units {
		if u.Hook {
			names = append(names, u.Name)
		}
	}
	return names
}

func (t *Timeline) isHook(name string) bool {
	u := t.Unit(name)
	return u != nil && u.Hook || strings.HasPrefix(name, "kops-hook-")
}

func (t *Timeline) noteHook(name string) *Unit {
	if u := t.Unit(name); u != nil || len(t.Units) >= maxUnits {
		return u
	}
	t.Units = append(t.Units, &Unit{Name: strings.Clone(name), Component: t.known.hook, Hook: true})
	t.forgetOrigins()
	return t.Units[len(t.Units)-1]
}

// noteServiceTask follows nodeup's starting of units. One that isn't kOps's own is a hook.
func (t *Timeline) noteServiceTask(line *Line, text string) {
	if !line.guessed && line.Component != t.known.nodeup {
		return
	}
	var verb, rest, name string
	if logline.HasAnyPrefix(text, `Restarting service "`, `Enabling service "`) {
		verb, rest, _ = strings.Cut(text, " service ")
		name, _ = cutTask(rest)
	} else if strings.HasPrefix(text, `error running task "Service/`) {
		name = parseEnvelope(text, false).unit()
	}
	if name == "" {
		return
	}
	if name = unitName(name); !t.options.Catalog.Machine.IsOwnUnit(name) {
		t.noteHook(name)
	}
	switch u := t.bootUnit(name, ""); {
	case u != nil && verb == "Restarting":
		advance(&u.Requested, line)
	case u != nil && verb == "Enabling":
		advance(&u.Enabled, line)
	}
}

// bootUnit returns the history of a unit that matters to the boot, or nil for any other.
func (t *Timeline) bootUnit(name, description string) *Unit {
	if u := t.Unit(name); u != nil {
		return u
	}
	if component := t.options.Catalog.ComponentOfUnit(name); component != nil && len(t.Units) < maxUnits {
		t.Units = append(t.Units, &Unit{Name: strings.Clone(name), Component: component})
		return t.Units[len(t.Units)-1]
	}
	if name != "" && (strings.HasPrefix(name, "kops-hook-") || strings.HasPrefix(description, "Kops Hook ")) {
		return t.noteHook(name)
	}
	return nil
}

var jobVerbs = [...]string{"Starting ", "Started ", "Finished ", "Stopping ", "Stopped ", "Failed to start ", "Dependency failed for "}

// parseJob reads a line such as "Started kubelet.service - Kubernetes Kubelet Server.", where older ones lack the unit.
func (t *Timeline) parseJob(text string) (verb, unit, description string) {
	for _, verb = range jobVerbs {
		if !logline.HasAnyPrefix(text, verb) {
			continue
		}
		description = strings.TrimRight(strings.TrimSpace(text[len(verb):]), ".")
		if word, rest, _ := strings.Cut(description, " - "); strings.HasSuffix(word, ".service") && !strings.Contains(word, " ") {
			return verb, word, rest
		}
		if name, isHook := strings.CutPrefix(description, "Kops Hook "); isHook {
			return verb, unitName(name), description
		}
		for _, known := range t.options.Catalog.Machine.Descriptions {
			if len(description) >= len(known.Starts) && strings.EqualFold(description[:len(known.Starts)], known.Starts) {
				return verb, known.Unit, description
			}
		}
		return verb, "", description
	}
	return "", logline.UnitSubject(text), ""
}

// soundsLikeSystemd is for lines that lost their prefix.
func (t *Timeline) soundsLikeSystemd(text string) bool {
	_, unit, _ := t.parseJob(text)
	return unit != ""
}

func (t *Timeline) systemdLine(line *Line, src *source) {
	verb, name, description := t.parseJob(line.Text)
	if line.Unit != "" && line.Unit != "init.scope" {
		name = line.Unit
	}
	line.Identifier, line.guessed, line.Component = "systemd", false, t.known.system
	u := t.bootUnit(name, description)
	if u == nil {
		if verb == "" {
			t.countIfFailure(line)
		}
		return
	}
	// What the unit printed last is whole now, and came first.
	for _, o := range t.open {
		if o.component == u.Component || o.guessed && o.pending.head.Component != t.known.nodeup {
			t.flush(o)
		}
	}
	line.Unit, line.Component = u.Name, u.Component
	if verb == "" && !strings.Contains(line.Text, "Scheduled restart") && t.countIfFailure(line) {
		return
	}
	if t.context != nil {
		t.context.add(line, line.Text)
	}
	switch verb {
	case "Starting ":
		advance(&u.Starting, line)
		if u.Hook {
			src.runningHook, u.output = u, nil
		}
	case "Started ", "Finished ":
		advance(&u.Started, line)
		if verb == "Finished " {
			advance(&u.Finished, line)
		}
		if u.Component == t.known.nodeup {
			t.mark(NodeupExited, line)
		}
		if src.runningHook == u {
			src.runningHook = nil
		}
	case "Stopping ":
		advance(&u.stopping, line)
	case "Stopped ":
	default:
		if strings.HasSuffix(line.Text, ": Succeeded.") || strings.HasSuffix(line.Text, ": Deactivated successfully.") {
			advance(&u.ended, line)
		}
		t.unitFailure(u, line, verb, src)
	}
}

func (t *Timeline) countIfFailure(line *Line) bool {
	m := t.read(line)
	if m.Rule != nil && m.envelope.kind == noEnvelope {
		t.count(line, &m)
	}
	return m.Rule != nil
}

func (t *Timeline) unitFailure(u *Unit, line *Line, verb string, src *source) {
	kind, isFailure := failureOf(line.Text, verb)
	// A unit that is told to stop often exits with an error.
	beingStopped := u.stopping.Seen() && line.After(u.stopping.Position) && !u.Started.After(u.stopping.Position) && !u.Starting.After(u.stopping.Position)
	if !isFailure || beingStopped && kind < heldOff && !t.options.Folded {
		return
	}
	if !t.addTo(&u.failures[kind], line, 0) {
		return
	}
	if _, counter, found := strings.Cut(line.Text, "counter is at "); found && line.sequence == u.failures[kind].Last.sequence {
		u.Counter, _ = logline.Number(counter)
	}
	if kind < heldOff && len(u.output) > 0 {
		u.LastWords, u.output = append(u.LastWords[:0], u.output...), u.output[:0]
	}
	if src.runningHook == u {
		src.runningHook = nil
	}
}

func failureOf(text, verb string) (failureKind, bool) {
	_, said, _ := strings.Cut(strings.TrimPrefix(text, "Unit "), " ")
	switch {
	case verb != "":
		return startFailed, true
	case strings.HasPrefix(said, "Scheduled restart job"):
		return restartScheduled, true
	case strings.HasPrefix(said, "Failed with result") || said == "failed.":
		return failedWithResult, true
	case strings.HasPrefix(text, "Active: "):
		return enteredFailedState, strings.HasPrefix(said, "failed") || strings.Contains(said, "auto-restart")
	case strings.Contains(said, "process exited"):
		_, status, _ := strings.Cut(said, "status=")
		return exited, !logline.HasAnyPrefix(status, "0/", "15/TERM", "143/")
	case strings.HasSuffix(said, "entered failed state."):
		return enteredFailedState, true
	}
	return heldOff, strings.HasSuffix(said, "scheduling restart.")
}

// hookOutput takes a line that a hook printed, and reports whether it was one.
func (t *Timeline) hookOutput(line *Line, src *source) bool {
	var u *Unit
	switch {
	case line.Component == t.known.hook:
		u = t.bootUnit(line.Unit, "")
	case line.guessed && line.Identifier != "" && !hasEnvelope(line.Text):
		u = src.runningHook
	}
	if u == nil {
		return false
	}
	line.Unit, line.Component, line.guessed = u.Name, t.known.hook, false
	t.options.Secrets.Learn(line.Text)
	t.settle(line)
	return true
}

// noteLastWords keeps what a unit printed last: for a hook a few lines, for others the last complaint.
func (t *Timeline) noteLastWords(line *Line, level byte) {
	if line.Component == t.known.hook {
		if u := t.Unit(line.Unit); u != nil {
			u.output = append(u.output[max(0, len(u.output)+1-hookLines):], line.kept())
		}
		return
	}
	if len(line.Component.Units) == 0 {
		return
	}
	name := line.Unit
	if t.options.Catalog.ComponentOfUnit(name) == nil {
		name = line.Component.UnitFor(line.Identifier)
	}
	u := t.bootUnit(name, "")
	if u == nil || line.Text[0] == '\t' {
		return
	}
	complaint := func(l *Line) bool { return !strings.HasPrefix(l.Text, "I") || !logline.HasKlogHeader(l.Text) }
	if len(u.output) == 0 || level != 'I' || !complaint(&u.output[0]) || u.output[0].PID != line.PID {
		u.output = append(u.output[:0], *line)
	}
}
