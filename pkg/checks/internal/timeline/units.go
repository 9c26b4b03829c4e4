package timeline

import (
	"cmp"
	"slices"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
)

const (
	maxUnits = 200
	// hookLines is how much of a hook's last output is kept.
	hookLines = 3
)

// Unit is the history of a boot unit or a hook.
type Unit struct {
	Name      string
	Component *catalog.Component
	Hook      bool
	// Counter is systemd's own count of restarts, which outlives the journal.
	Counter int
	// OutputBeforeExit is what the unit printed before it last failed.
	OutputBeforeExit []Line
	// Failures are by the wording that counted the most, with the first and the last line of any wording.
	Failures Occurrences

	changes [classify.UnitChanges]Occurrences
}

// Last returns the last line that told of a change, or the zero Line.
func (u *Unit) Last(change classify.UnitChange) Line { return u.changes[change].Last }

// Since reports whether any of the changes came after a position.
func (u *Unit) Since(at Position, changes ...classify.UnitChange) bool {
	return slices.ContainsFunc(changes, func(change classify.UnitChange) bool { return u.changes[change].Last.After(at) })
}

// Exit returns the line that gave the last exit status, or else the last failure.
func (u *Unit) Exit() Line { return cmp.Or(u.Last(classify.Exited), u.Failures.Last) }

// OnlyRestarted reports whether restarts are all that the log shows, which a hook may do by design.
func (u *Unit) OnlyRestarted() bool {
	return !slices.ContainsFunc(u.changes[classify.Exited:classify.HeldOff], func(o Occurrences) bool { return o.Count > 0 })
}

// NeverRan reports whether the unit's start job failed, and systemd didn't try again.
func (u *Unit) NeverRan() bool {
	return u.changes[classify.StartFailed].Count > 0 && u.changes[classify.HeldOff].Count+u.changes[classify.RestartScheduled].Count == 0
}

type unitState struct {
	name      string
	component *catalog.Component
	changes   [classify.UnitChanges]tally
	// stoppingIn is the stretch in which the unit was told to stop, until it starts again.
	stoppingIn *assemble.Stretch
	output     [hookLines]held
	printed    int
	// complained says that output is something other than information.
	complained bool
}

// unit returns nil for a unit that kOps manages and that has no part in the boot.
func (t *Timeline) unit(name string) *unitState {
	for _, u := range t.units {
		if u.name == name {
			return u
		}
	}
	component := t.options.Catalog.ComponentOfUnit(name)
	if name == "" || len(t.units) >= maxUnits || component == nil && t.options.Catalog.Machine.IsOwnUnit(name) {
		return nil
	}
	t.units = append(t.units, &unitState{name: strings.Clone(name), component: cmp.Or(component, t.known.Hook)})
	return t.units[len(t.units)-1]
}

func (t *Timeline) addUnitChange(e *classify.Event) {
	u, change := t.unit(e.Subject), e.UnitChange
	if u == nil {
		return
	}
	u.follow(change, e.At.Stretch, u.component == t.known.Hook)
	ended := change >= classify.Exited && change < classify.HeldOff
	// A unit that is told to stop often exits with an error.
	if ended && u.stoppingIn == e.At.Stretch && !t.options.Condensed {
		return
	}
	c := &u.changes[change]
	p := c.pieceFor(e.At.Stretch)
	if e.Repeats >= 0 || p.rounds == 0 {
		t.count(c, p, e)
	}
	if p.counter = cmp.Or(e.Counter, p.counter); ended && u.printed > 0 {
		t.keepOutput(u, p)
	}
}

func (u *unitState) follow(change classify.UnitChange, stretch *assemble.Stretch, isHook bool) {
	switch change {
	case classify.Stopping:
		u.stoppingIn = stretch
	case classify.Starting, classify.Started:
		if u.stoppingIn = nil; isHook && change == classify.Starting {
			u.printed = 0
		}
	default:
	}
}

func (t *Timeline) keepOutput(u *unitState, p *piece) {
	for len(p.output) < u.printed {
		p.output = append(p.output, &held{})
	}
	p.output = p.output[:u.printed]
	for i, h := range p.output {
		t.hold(h, &u.output[i].Line)
	}
	u.printed = 0
}

// addOutput keeps what a unit printed last: for a hook a few lines, for others the last complaint.
func (t *Timeline) addOutput(u *unitState, e *classify.Event) {
	switch {
	case u.component == t.known.Hook:
		if u.printed == hookLines {
			for i := range hookLines - 1 {
				t.hold(&u.output[i], &u.output[i+1].Line)
			}
			u.printed--
		}
		t.hold(&u.output[u.printed], &e.Line)
		u.printed++
	case e.Text[0] == '\t':
	case u.printed == 0 || e.Severity != logline.Info || !u.complained || u.output[0].PID != e.PID:
		t.hold(&u.output[0], &e.Line)
		u.printed, u.complained = 1, e.Severity != logline.Info
	}
}

func (s *settler) unit(state *unitState, hook *catalog.Component) *Unit {
	u := &Unit{Name: state.name, Component: state.component, Hook: state.component == hook}
	var counted, printed Position
	for change := range state.changes {
		c := &state.changes[change]
		u.changes[change] = s.occurrences(c, false)
		for _, p := range c.pieces {
			last := s.position(p.last.At)
			if p.counter > 0 && last.later(counted) {
				u.Counter, counted = p.counter, last
			}
			if len(p.output) > 0 && last.later(printed) {
				u.OutputBeforeExit, printed = s.lines(p.output), last
			}
		}
	}
	u.Failures = failuresOf(u.changes[classify.Exited:])
	return u
}

func failuresOf(wordings []Occurrences) Occurrences {
	all := slices.MaxFunc(wordings, func(a, b Occurrences) int { return a.Count - b.Count })
	for _, o := range wordings {
		if o.Count > 0 && all.First.After(o.First.Position) {
			all.First = o.First
		}
		if o.Last.After(all.Last.Position) {
			all.Last = o.Last
		}
	}
	return all
}
