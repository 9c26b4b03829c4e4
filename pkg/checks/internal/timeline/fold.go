package timeline

import (
	"maps"
	"slices"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/journal"
)

// Together these keep a folded log near 3 MB before compression, however long the node has looped.
const (
	maxShapes      = 2500
	maxContextText = 600
	shapeLength    = 70
)

// contextLines keeps the first and the last line of each shape, for a person or a later release to read.
type contextLines struct {
	shapes  map[string]*[2]Line
	key     []byte
	dropped int
}

func (c *contextLines) add(line *Line, text string) {
	c.key = append(c.key[:0], line.Identifier...)
	for i := 0; i < len(text) && i < shapeLength; i++ {
		if !logline.IsDigit(text[i]) {
			c.key = append(c.key, text[i])
		}
	}
	ends := c.shapes[string(c.key)]
	if ends == nil && len(c.shapes) >= maxShapes || len(line.Text) > maxContextText*4 {
		c.dropped++
		return
	}
	if ends == nil {
		ends = &[2]Line{line.kept()}
		c.shapes[string(c.key)] = ends
	}
	ends[1] = line.kept()
}

// Fold returns a short log that gives this timeline again: each loop's first and last rounds with the count between
// them, the marks of progress, and a sample of the other lines. It also says how many unlike lines had no room.
func (t *Timeline) Fold() (entries []journal.Entry, dropped int) {
	lines := map[int]Line{}
	keep := func(all ...Line) {
		for _, line := range all {
			// A bare position may share its place with a line that has text.
			if have := lines[line.sequence]; line.Seen() && have.loop == nil && (line.Text != "" || !have.Seen()) {
				lines[line.sequence] = line.kept()
			}
		}
	}
	keepTally := func(l *Loop) { keep(l.First, l.beforeStreak, l.Streak, l.Last) }
	for _, loop := range t.Loops {
		keepTally(loop)
	}
	for _, u := range t.Units {
		keep(u.Starting, u.Started, u.Finished, u.Requested, u.Enabled, u.stopping, u.ended)
		keep(u.LastWords...)
		for kind := range u.failures {
			keepTally(&u.failures[kind])
		}
	}
	for _, line := range slices.Concat(slices.Collect(maps.Values(t.marks)), slices.Collect(maps.Values(t.activity))) {
		keep(*line)
	}
	keep(t.Rounds.Last, t.Rounds.Previous, t.Rounds.Furthest, t.end)
	for _, b := range t.boots {
		keep(b.first, b.last)
	}
	if t.context != nil {
		room := maxShapes * 2 * maxContextText
		for _, key := range slices.Sorted(maps.Keys(t.context.shapes)) {
			ends := t.context.shapes[key]
			if room -= len(ends[0].Text) + len(ends[1].Text); room < 0 {
				dropped++
				continue
			}
			keep(ends[:]...)
		}
		dropped += t.context.dropped
	}
	counted := map[*Loop]int{}
	for _, sequence := range slices.Sorted(maps.Keys(lines)) {
		line := lines[sequence]
		entries = append(entries, t.entryOf(&line, counted))
	}
	return entries, dropped
}

// entryOf writes a line as an entry that needs no neighbours to be understood.
func (t *Timeline) entryOf(line *Line, counted map[*Loop]int) journal.Entry {
	e := journal.Entry{
		Source: line.Source, Time: line.Time, Monotonic: line.monotonic, Boot: line.Boot,
		Unit: line.Unit, Identifier: line.Identifier, PID: line.PID, Message: strings.TrimRight(line.Text, "\n"),
	}
	if line.loop != nil {
		// The last line kept also stands for any that were read after it but happened before it.
		round := line.round
		if line.sequence == max(line.loop.First.sequence, line.loop.Streak.sequence, line.loop.Last.sequence) {
			round = line.loop.Count
		}
		e.Repeats, counted[line.loop] = max(0, round-counted[line.loop]-1), max(round, counted[line.loop]+1)
	}
	return e
}
