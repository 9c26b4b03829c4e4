package timeline

import (
	"slices"
	"time"

	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/journal"
)

// EveryBoot is the boot of a Window that is only bounded in time.
const EveryBoot = -1

// Window picks the entries of one boot, or from a time on, out of logs that have been read once already. Only that
// first reading can tell a line's boot, year and zone.
type Window struct {
	settler *settler
	boot    int
	since   time.Time
	// booted is when the boot's kernel started, if a log shows it.
	booted  time.Time
	cursors map[string]*cursor
}

// cursor follows a source's second reading through the stretches of its first.
type cursor struct {
	frames []*frame
	passed int
	at     assemble.Place
}

// NewWindow takes the stretches of the first reading, and an index of its Record's Boots.
func NewWindow(stretches []*assemble.Stretch, boot int, since time.Time) *Window {
	w := &Window{settler: newSettler(stretches, false, false), boot: boot, since: since, cursors: map[string]*cursor{}}
	for _, src := range w.settler.sources {
		w.cursors[src.name] = &cursor{frames: src.frames, at: src.frames[0].First}
		for _, f := range src.frames {
			if f.id() != "" && f.First.Uptime != 0 && f.lowest == boot {
				w.booted = Earliest(w.booted, f.start().Add(-f.First.Uptime))
			}
		}
	}
	return w
}

// Holds must be shown all of a source's entries, in their order. It keeps one that has no time to go by.
func (w *Window) Holds(e *journal.Entry) bool {
	c := w.cursors[e.Source]
	if c == nil {
		return true
	}
	f := c.next(e)
	at := f.time(c.at)
	// A pod's log outlives the journal of the boot that it began in.
	early := !at.IsZero() && (at.Before(w.since) || f.OfPod && at.Before(w.booted))
	return !early && (w.boot == EveryBoot || w.settler.bootAt(f, at) == w.boot)
}

func (c *cursor) next(e *journal.Entry) *frame {
	// The last stretch takes whatever the log has gained since.
	if c.passed == c.frames[0].Entries && len(c.frames) > 1 {
		c.frames, c.passed, c.at = c.frames[1:], 0, c.frames[1].First
	}
	if c.passed++; !e.Time.IsZero() {
		c.at.Time, c.at.YearGuessed, c.at.ZoneGuessed = e.Time, e.YearGuessed, e.ZoneGuessed
	}
	return c.frames[0]
}

// Untimed names the sources that have no time at all.
func (w *Window) Untimed() (names []string) {
	for _, src := range w.settler.sources {
		if src.firstTimed() == nil {
			names = append(names, src.name)
		}
	}
	return names
}

// Supposing returns the record as it would be if a program had shown marks in this boot, at a time before all its lines.
func (r *Record) Supposing(writer *catalog.Component, at time.Time, marks ...*catalog.Mark) *Record {
	supposed := *r
	line := Line{Position: Position{Time: at, Boot: len(r.Boots) - 1, sequence: -1}, Writer: assemble.Writer{Component: writer}}
	supposed.Activity = slices.Concat([]Line{line}, r.Activity)
	for _, mark := range marks {
		supposed.Milestones = slices.Concat([]Milestone{{mark, []Line{line}, line}}, supposed.Milestones)
	}
	return &supposed
}
