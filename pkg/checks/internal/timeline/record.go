package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nodediag/internal/console"
	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/report"
)

// Record is what a node's logs show, as plain data in a steady order, with each line's boot and time settled.
type Record struct {
	// Boots are in order. The last is the current one, and there is always one.
	Boots      []Boot
	Milestones []Milestone
	// Loops are the failures that have a cause, and Errors those that no rule knows.
	Loops, Errors []*Loop
	// Excerpt has the other lines of a short paste that could be leads.
	Excerpt []*Loop
	Units   []*Unit
	Rounds  Rounds
	// Activity has each program's last line.
	Activity []Line
	Facts    report.Facts
	Host     string
	Entries  int
	// Console is the last verdict that nodediag watch left on a serial console, or nil.
	Console *Console
	Gaps    []string
}

// Boot is one run of the machine.
type Boot struct {
	ID string
	// Start and End are its earliest and latest time in the logs, or zero.
	Start, End time.Time
}

// Milestone is a mark as one program showed it.
type Milestone struct {
	Mark *catalog.Mark
	// Lines are the first in each boot, and Last the last of all.
	Lines []Line
	Last  Line
}

// Loop is one failure that repeats.
type Loop struct {
	classify.Failure
	Occurrences
	// Death is the last line with which the program exited, if it did.
	Death Line
	// Variants are its latest lines of each shape, the latest first.
	Variants    []Line
	Severity    logline.Severity
	NamesReason bool
	Pod         logline.Pod
}

// Fatal reports whether the program said that it was exiting.
func (l *Loop) Fatal() bool { return l.Death.Seen() }

// Console is a verdict, and the lines that it was read from.
type Console struct {
	console.Verdict
	Lines []Line
}

// Record settles what has been added. Where the logs allow two orders, it also returns a rival record, and the reason.
func (t *Timeline) Record(stretches []*assemble.Stretch) (record, rival *Record, doubt string) {
	s := newSettler(stretches, false, t.options.Condensed)
	if s.doubt != "" {
		rival = t.recordBy(newSettler(stretches, true, false))
	}
	return t.recordBy(s), rival, s.doubt
}

func (t *Timeline) recordBy(s *settler) *Record {
	r := &Record{Boots: s.boots(), Rounds: s.rounds(t.rounds), Host: s.host(), Entries: s.entries(), Console: s.console(t.console)}
	for failure, c := range t.failures {
		if loop := s.loop(failure, c); failure.Cause == nil {
			r.Errors = append(r.Errors, loop)
		} else {
			r.Loops = append(r.Loops, loop)
		}
	}
	for key, c := range t.marks {
		r.Milestones = append(r.Milestones, s.milestone(key.mark, c))
	}
	for _, c := range t.activity {
		r.Activity = append(r.Activity, s.last(c))
	}
	for _, u := range t.units {
		r.Units = append(r.Units, s.unit(u, t.known.Hook))
	}
	r.Excerpt = s.excerpt(r, t.faint)
	s.fillFacts(r, t.options.Catalog.Facts, t.facts)
	if t.uncounted > 0 {
		r.Gaps = []string{fmt.Sprintf("the log has over %d distinct loops: %d lines of further ones were not counted", maxLoops, t.uncounted)}
	}
	r.sort()
	return r
}

func (r *Record) sort() {
	byFirst := func(a, b *Loop) int { return a.First.Compare(b.First.Position) }
	slices.SortFunc(r.Loops, byFirst)
	slices.SortFunc(r.Errors, byFirst)
	slices.SortFunc(r.Milestones, func(a, b Milestone) int { return cmp.Or(a.Last.Compare(b.Last.Position), a.Mark.Index-b.Mark.Index) })
	slices.SortFunc(r.Activity, func(a, b Line) int { return a.Compare(b.Position) })
	slices.SortFunc(r.Units, func(a, b *Unit) int { return cmp.Or(a.Component.Index-b.Component.Index, cmp.Compare(a.Name, b.Name)) })
}

// End returns the latest time of the current boot.
func (r *Record) End() time.Time { return r.Boots[len(r.Boots)-1].End }

// FromEarlierBoot reports whether the machine has rebooted since a position.
func (r *Record) FromEarlierBoot(at Position) bool { return at.Boot < len(r.Boots)-1 }

// Mark returns the last line of this boot that showed a mark, or the zero Line.
func (r *Record) Mark(mark *catalog.Mark) Line {
	return r.MarkBy(mark, func(*Line) bool { return true })
}

// MarkBy is Mark for the lines of the writers that pass a test.
func (r *Record) MarkBy(mark *catalog.Mark, test func(*Line) bool) Line {
	for i := range slices.Backward(r.Milestones) {
		if m := &r.Milestones[i]; m.Mark == mark && !r.FromEarlierBoot(m.Last.Position) && test(&m.Last) {
			return m.Last
		}
	}
	return Line{}
}

// FirstMarkBy is MarkBy for the first line of this boot.
func (r *Record) FirstMarkBy(mark *catalog.Mark, test func(*Line) bool) (first Line) {
	for i := range r.Milestones {
		m := &r.Milestones[i]
		if line := m.Lines[len(m.Lines)-1]; m.Mark == mark && !r.FromEarlierBoot(line.Position) && test(&line) && line.earlier(first.Position) {
			first = line
		}
	}
	return first
}

// EverMarked reports whether any boot showed a mark.
func (r *Record) EverMarked(mark *catalog.Mark) bool {
	return slices.ContainsFunc(r.Milestones, func(m Milestone) bool { return m.Mark == mark })
}

// LastFrom returns a component's last line in this boot, or the zero Line. A program, if given, narrows it.
func (r *Record) LastFrom(component *catalog.Component, program string) Line {
	for i := range slices.Backward(r.Activity) {
		if line := &r.Activity[i]; line.Component == component && SameProgram(line.Program, program) && !r.FromEarlierBoot(line.Position) {
			return *line
		}
	}
	return Line{}
}

// SameProgram reports whether two names of one component's programs can be the same. "" stands for any.
func SameProgram(a, b string) bool { return a == b || a == "" || b == "" }

// EverRan reports whether a component wrote a line in any boot.
func (r *Record) EverRan(component *catalog.Component) bool {
	return slices.ContainsFunc(r.Activity, func(l Line) bool { return l.Component == component })
}

// Unit returns the history of a unit, or nil.
func (r *Record) Unit(name string) *Unit {
	if i := slices.IndexFunc(r.Units, func(u *Unit) bool { return u.Name == name }); i >= 0 {
		return r.Units[i]
	}
	return nil
}
