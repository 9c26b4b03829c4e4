package timeline

import (
	"cmp"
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
	u := t.Unit(line.Unit)
	if u == nil || u.Hook {
		u = t.bootUnit(line.Component.UnitFor(cmp.Or(line.Identifier, line.Unit)), "")
	}
	if u == nil || line.Text[0] == '\t' {
		return
	}
	complaint := func(l *Line) bool { return !strings.HasPrefix(l.Text, "I") || !logline.HasKlogHeader(l.Text) }
	if len(u.output) == 0 || level != 'I' || !complaint(&u.output[0]) || u.output[0].PID != line.PID {
		u.output = append(u.output[:0], *line)
	}
}
