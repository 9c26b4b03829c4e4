package timeline

import (
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/catalog"
)

// Position is a line's place among all lines.
type Position struct {
	// Time is the line's own or, failing that, the last one before it in its source. It may be zero.
	Time      time.Time
	monotonic time.Duration
	boot      *boot
	source    int32
	sequence  int
}

// After reports whether p is known to be later than q.
func (p Position) After(q Position) bool {
	switch {
	case p.sequence == 0:
		return false
	// The wall clock may have been stepped, which is one of the faults.
	case p.monotonic != 0 && q.monotonic != 0 && p.monotonic != q.monotonic && p.boot == q.boot && (p.boot != nil || p.source == q.source):
		return p.monotonic > q.monotonic
	case !p.Time.IsZero() && !q.Time.IsZero() && !p.Time.Equal(q.Time):
		return p.Time.After(q.Time)
	}
	return p.source == q.source && p.sequence > q.sequence
}

// Line is a whole message, with the lines that continued it.
type Line struct {
	Position
	Source, Boot, Unit, Identifier string
	PID                            int
	Text                           string
	// Component is nil if nothing tells whose line it is.
	Component *catalog.Component

	guessed bool
	ownTime bool
	repeats int
	// loop counted the line, and had reached round after it.
	loop  *Loop
	round int
}

// Seen reports whether the line is a real one and not the zero Line.
func (l *Line) Seen() bool { return l.sequence != 0 }

// Message returns the text without its klog header.
func (l *Line) Message() string {
	k, _ := logline.ParseKlog(l.Text)
	return k.Text
}

// maxKept bounds a stored line.
const maxKept = 8 << 10

// kept returns a copy that shares no memory with a read buffer.
func (l *Line) kept() Line {
	c := *l
	text := redact.Shorten(c.Text, maxKept)
	all := strings.Join([]string{text, c.Unit, c.Identifier, c.Boot}, "")
	if len(all) == len(text) {
		all = strings.Clone(text)
	}
	c.Text, all = all[:len(text)], all[len(text):]
	c.Unit, all = all[:len(c.Unit)], all[len(c.Unit):]
	c.Identifier, c.Boot = all[:len(c.Identifier)], all[len(c.Identifier):]
	return c
}

// advance makes slot the later of itself and line.
func advance(slot *Line, line *Line) {
	if !slot.Seen() || !slot.After(line.Position) {
		*slot = *line
	}
}
