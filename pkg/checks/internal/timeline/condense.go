package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/journal"
)

// condensed gathers lines by their sequence, each with its journal.Entry's Repeats.
type condensed map[int]repeated

type repeated struct {
	Line
	repeats int
}

// CondensedLog returns a short log that gives this timeline again: each loop's first and last rounds with the count
// between them, the milestones, and a sample of the other lines. It also says how many unlike lines had no room.
func (t *Timeline) CondensedLog(stretches []*assemble.Stretch, rival bool) (entries []journal.Entry, dropped int) {
	s := newSettler(stretches, rival, t.options.Condensed)
	r, lines := t.recordBy(s), condensed{}
	for _, loop := range slices.Concat(r.Loops, r.Errors, r.Excerpt) {
		lines.keepRounds(&loop.Occurrences, append(loop.Variants, loop.Death)...)
	}
	for _, u := range r.Units {
		for i := range u.changes {
			lines.keepRounds(&u.changes[i])
		}
	}
	lines.keepProgress(r)
	if t.context != nil {
		dropped = lines.keepContext(t.context, s)
	}
	return lines.entries(r.Boots), dropped
}

// keep adds lines that are no rounds of their own.
func (c condensed) keep(lines ...Line) {
	for _, line := range lines {
		if _, have := c[line.sequence]; line.Seen() && !have {
			c[line.sequence] = repeated{line, -1}
		}
	}
}

func (c condensed) keepProgress(r *Record) {
	for _, u := range r.Units {
		c.keep(u.OutputBeforeExit...)
	}
	for _, m := range r.Milestones {
		c.keep(append(m.Lines, m.Last)...)
	}
	c.keep(r.Activity...)
	c.keep(r.Rounds.Last, r.Rounds.Previous, r.Rounds.Furthest)
	if r.Console != nil {
		c.keep(r.Console.Lines...)
	}
}

// keepRounds adds the rounds that tell the count, the period and the present run, all under the last one's source.
func (c condensed) keepRounds(o *Occurrences, others ...Line) {
	type round struct {
		Line
		number int
	}
	rounds := []round{{o.beforeRun, o.Count - o.runRounds}, {o.CurrentRunStart, o.Count - o.runRounds + 1}}
	counted := 0
	for _, span := range o.ByBoot {
		rounds = append(rounds, round{span.First, counted + 1}, round{span.Last, counted + span.Count})
		counted += span.Count
	}
	for _, line := range others {
		rounds = append(rounds, round{Line: line})
	}
	rounds = slices.DeleteFunc(rounds, func(r round) bool { return !r.Seen() })
	for i := range rounds {
		if r := &rounds[i]; r.source != o.Last.source {
			r.source, r.Source, r.Writer = o.Last.source, o.Last.Source, o.Last.Writer
		}
	}
	slices.SortFunc(rounds, func(a, b round) int { return cmp.Or(a.Compare(b.Position), b.number-a.number) })
	counted = 0
	for _, r := range slices.CompactFunc(rounds, func(a, b round) bool { return a.sequence == b.sequence }) {
		if counted == 0 && r.number == 0 {
			continue
		}
		repeats := max(r.number-counted-1, -1)
		c[r.sequence], counted = repeated{r.Line, repeats}, counted+1+repeats
	}
}

func (c condensed) keepContext(context *contextLines, s *settler) (dropped int) {
	room := maxShapes * 2 * maxContextText
	for _, key := range slices.Sorted(maps.Keys(context.shapes)) {
		ends := context.shapes[key]
		if room -= len(ends[0].Text) + len(ends[1].Text); room < 0 {
			dropped++
			continue
		}
		c.keep(s.settle(&ends[0]), s.settle(&ends[1]))
	}
	return dropped + context.dropped
}

// entries writes each line as an entry that needs no neighbours to be understood, after empty ones that frame the boots.
func (c condensed) entries(boots []Boot) (entries []journal.Entry) {
	for i := range boots {
		if b := &boots[i]; len(boots) > 1 {
			b.ID = cmp.Or(b.ID, fmt.Sprint("boot-", i+1))
		}
		entries = append(entries, journal.Entry{Source: "boots", Boot: boots[i].ID, Time: boots[i].Start}, journal.Entry{Source: "boots", Boot: boots[i].ID, Time: boots[i].End})
	}
	for _, line := range slices.SortedFunc(maps.Values(c), func(a, b repeated) int { return cmp.Or(a.source-b.source, a.Compare(b.Position)) }) {
		e := journal.Entry{
			Source: line.Source, Time: line.Time, Monotonic: line.Uptime, Boot: boots[line.Boot].ID, PID: line.PID,
			Message: strings.TrimRight(line.Text, "\n"), Repeats: line.repeats,
		}
		line.Name(&e)
		entries = append(entries, e)
	}
	return entries
}
