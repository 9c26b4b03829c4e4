package textlog

import (
	"slices"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// layout is what only several lines together reveal.
type layout struct {
	// newestFirst is the order of `journalctl -r`.
	newestFirst bool
	// quoted is set when lines are in Markdown's quote marks or backticks.
	quoted bool
	wrap   wrapping
}

const surveyLines = 1000

// surveyLayout also sets the clock's year, if a line of the sample has one.
func surveyLayout(sample string, reading *clock) layout {
	lines := strings.SplitN(sample, "\n", surveyLines+1)
	lines = lines[:min(len(lines), surveyLines)]
	var l layout
	for i, line := range lines {
		lines[i] = clean(line)
		if bare := unquote(lines[i]); bare != lines[i] && bare != "" {
			l.quoted, lines[i] = true, bare
		}
	}
	reading.anchorTo(lines)
	c := *reading
	// A program's own times are finer than syslog's, and may be in another zone.
	var carried, own trend
	untimed := false
	for _, line := range lines {
		at, message := carrierTime(line, &c)
		ownTime := c.ofMessage(message)
		carried.add(at)
		own.add(ownTime)
		untimed = untimed || at.IsZero() && ownTime.IsZero() && line != "" && !strings.HasPrefix(line, "--")
	}
	// A single step back is as likely two pastes in a row, whose continuation lines must stay in place.
	backward := max(carried.backward, own.backward)
	l.newestFirst = backward > 2*max(carried.forward, own.forward) && (backward > 1 || !untimed)
	l.wrap = surveyWrapping(lines)
	return l
}

// trend counts the steps that a series of times takes in each direction.
type trend struct {
	last              time.Time
	forward, backward int
}

func (t *trend) add(at time.Time) {
	switch {
	case at.IsZero():
		return
	case at.Before(t.last):
		t.backward++
	case at.After(t.last) && !t.last.IsZero():
		t.forward++
	}
	t.last = at
}

// anchorTo takes the year from the first line that has one, since it is that of the lines before it too.
func (c *clock) anchorTo(lines []string) {
	scratch := *c
	for _, line := range lines {
		_, message := carrierTime(line, &scratch)
		if scratch.ofMessage(message); scratch.dated.Year() >= earliestYear {
			c.reference, c.anchored = scratch.dated, true
			return
		}
	}
}

func carrierTime(line string, c *clock) (at time.Time, message string) {
	if _, value, ok := strings.Cut(line, "__REALTIME_TIMESTAMP"); ok {
		micros, _ := logline.Number(strings.TrimLeft(value, `=": `))
		return record.Micros(uint64(micros)), ""
	}
	var p prefix
	message = p.parse(line, c)
	if p.monotonic != 0 {
		return time.Unix(0, int64(p.monotonic)), message
	}
	return p.time, message
}

// reversedChunk bounds the memory for a newest-first log. Entries of different chunks are ordered by their times.
const reversedChunk = 20000

func (r *Reader) holdReversed(e *record.Entry, emit func(*record.Entry)) {
	// Ending a chunk at a line that starts a message keeps that message's other lines with it.
	r.reversed = append(r.reversed, *e)
	if n := len(r.reversed); n >= 2*reversedChunk || n >= reversedChunk && logline.StartsRecord(e.Message) {
		r.releaseReversed(emit)
	}
}

func (r *Reader) releaseReversed(emit func(*record.Entry)) {
	for i := range slices.Backward(r.reversed) {
		emit(&r.reversed[i])
	}
	r.reversed = r.reversed[:0]
}
