// Package timeline counts events into loops, milestones and unit histories, and settles their order. It alone compares
// times and boots across files. Its memory follows the number of distinct loops, not of lines.
package timeline

import (
	"cmp"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
)

// Options configure a Timeline.
type Options struct {
	Catalog *catalog.Catalog
	// KeepContext also keeps a sample of the boot components' ordinary lines, for CondensedLog.
	KeepContext bool
	// Condensed says that the events come from CondensedLog, so that none is a duplicate.
	Condensed bool
}

// Timeline holds its counts apart for each stretch of each source, so that the order of reading doesn't matter.
type Timeline struct {
	options  Options
	known    *catalog.Known
	failures map[classify.Failure]*tally
	// recent saves hashing a Failure, by the shape of its last line.
	recent [64]*tally
	// loops and complaints count the failures that have a cause, and those that have none.
	loops, complaints int
	uncounted         int
	marks             map[speaker]*tally
	activity          map[speaker]*tally
	writers           map[*assemble.Writer]*writerState
	lastWriter        *writerState
	units             []*unitState
	rounds            []*roundsState
	facts             []*factState
	faint             []classify.Event
	console           []assemble.Line
	context           *contextLines
	borrowed          []*held
	stamps            logline.Stamper
}

// speaker is a program and, for a milestone, what it said.
type speaker struct {
	component *catalog.Component
	program   string
	mark      *catalog.Mark
}

// writerState saves looking a writer's counters up for each of its lines.
type writerState struct {
	writer   *assemble.Writer
	activity *tally
	unit     *unitState
}

// New returns an empty timeline.
func New(options Options) *Timeline {
	t := &Timeline{
		options: options, known: &options.Catalog.Known, failures: map[classify.Failure]*tally{}, marks: map[speaker]*tally{},
		activity: map[speaker]*tally{}, writers: map[*assemble.Writer]*writerState{},
	}
	if options.KeepContext {
		t.context = &contextLines{shapes: map[string]*[2]assemble.Line{}}
	}
	return t
}

// Add takes the next event.
func (t *Timeline) Add(e *classify.Event) {
	switch e.Kind {
	case classify.FromWatch:
		t.addFromWatch(e)
		return
	case classify.Known, classify.Complaint:
		t.addFailure(e)
	case classify.Ordinary:
		if t.context != nil {
			t.context.add(e)
		}
		if e.Faint {
			t.addFaint(e)
		}
	}
	for _, fact := range e.Facts {
		if e.Fresh || fact.Latest {
			t.addFact(fact, e)
		}
	}
	for _, mark := range e.Marks {
		t.addMark(mark, e)
	}
	if e.IsRound {
		t.addRound(e)
	}
	if e.UnitChange != classify.NoChange {
		t.addUnitChange(e)
	}
	if e.Component != nil && !e.Systemd {
		t.addActivity(e)
	}
}

func tallyIn(tallies map[speaker]*tally, key speaker) *tally {
	c := tallies[key]
	if c == nil {
		c = &tally{}
		tallies[key] = c
	}
	return c
}

func (t *Timeline) addMark(mark *catalog.Mark, e *classify.Event) {
	// Any program can print "success".
	if mark == t.known.NodeupFinished && e.Guessed && !e.IsRound && len(t.rounds) == 0 && e.At.Stretch.Entries > 1 && !t.options.Condensed {
		return
	}
	p := tallyIn(t.marks, speaker{e.Component, e.Program, mark}).pieceFor(e.At.Stretch)
	if p.rounds++; p.rounds == 1 {
		t.hold(&p.first, &e.Line)
	}
	t.advance(&p.last, &e.Line)
}

func (t *Timeline) stateOfWriter(e *classify.Event) *writerState {
	const maxWriters = 4096
	w := t.writers[e.Writer]
	if w == nil {
		if len(t.writers) >= maxWriters {
			clear(t.writers)
		}
		w = &writerState{writer: e.Writer, activity: tallyIn(t.activity, speaker{component: e.Component, program: e.Program}), unit: t.unitOf(e.Writer)}
		t.writers[e.Writer] = w
	}
	return w
}

func (t *Timeline) addActivity(e *classify.Event) {
	if t.lastWriter == nil || t.lastWriter.writer != e.Writer {
		t.lastWriter = t.stateOfWriter(e)
	}
	w := t.lastWriter
	t.advance(&w.activity.pieceFor(e.At.Stretch).last, &e.Line)
	if w.unit != nil {
		t.addOutput(w.unit, e)
	}
}

func (t *Timeline) unitOf(w *assemble.Writer) *unitState {
	if w.Component == t.known.Hook || t.options.Catalog.ComponentOfUnit(w.Unit) == w.Component {
		return t.unit(w.Unit)
	}
	return t.unit(w.Component.UnitFor(cmp.Or(w.Identifier, w.Unit)))
}

// A verdict with its fix is a few dozen lines.
const maxConsoleLines = 200

func (t *Timeline) addFromWatch(e *classify.Event) {
	line := e.Line
	line.Text = strings.Clone(line.Text)
	t.console = append(t.console[max(0, len(t.console)+1-maxConsoleLines):], line)
}
