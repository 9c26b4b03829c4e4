package timeline

import (
	"cmp"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/classify"
)

// Position is a line's place among all of a node's lines. The zero Position is that of no line.
type Position struct {
	// Time is in the node's common year, zone and clock. It may be zero.
	Time time.Time
	// Boot is an index of Record.Boots.
	Boot int
	// source ranks the sources, the fullest first, whatever order they were read in.
	source, sequence int
}

// Seen reports whether the position is a real one.
func (p Position) Seen() bool { return p.sequence != 0 }

// After reports whether p is known to be later than q.
func (p Position) After(q Position) bool {
	switch {
	case !p.Seen() || !q.Seen():
		return p.Seen()
	case p.Boot != q.Boot:
		return p.Boot > q.Boot
	case !p.Time.IsZero() && !q.Time.IsZero() && !p.Time.Equal(q.Time):
		return p.Time.After(q.Time)
	}
	return p.source == q.source && p.sequence > q.sequence
}

// Compare is a total order, which makes a steady choice where After can't tell.
func (p Position) Compare(q Position) int {
	return cmp.Or(p.Boot-q.Boot, p.Time.Compare(q.Time), q.source-p.source, p.sequence-q.sequence)
}

func (p Position) later(q Position) bool { return p.Seen() && (!q.Seen() || p.Compare(q) > 0) }

// earlier, like later, prefers a line that has a time, and then the fuller source.
func (p Position) earlier(q Position) bool {
	switch {
	case !p.Seen() || !q.Seen():
		return p.Seen()
	case p.Boot == q.Boot && p.source != q.source && (p.Time.IsZero() || q.Time.IsZero() || p.Time.Equal(q.Time)):
		return cmp.Or(q.Time.Compare(p.Time), p.source-q.source) < 0
	}
	return p.Compare(q) < 0
}

// Line is a whole message in its place.
type Line struct {
	Position
	assemble.Writer
	Source string
	PID    int
	Text   string
	// Uptime is set for a line of a serial console, which has no other time.
	Uptime time.Duration
}

// Message returns the text without its klog header, and without the stack that ends a fatal line in zap's JSON.
func (l *Line) Message() string {
	k, _ := logline.ParseKlog(l.Text)
	if message, _, found := strings.Cut(k.Text, `,"stacktrace":"`); found {
		return message + "}"
	}
	return k.Text
}

// Origin names the line's writer for a reader: its unit, its program, or else its file.
func (l *Line) Origin() string { return cmp.Or(l.Unit, l.Identifier, l.Source) }

func latest(lines []Line) (last Line) {
	for _, line := range lines {
		if line.later(last.Position) {
			last = line
		}
	}
	return last
}

// SaysTheSame reports whether two lines differ only in numbers and ids.
func (l *Line) SaysTheSame(other *Line) bool {
	return classify.ShapeOf(l.Message()) == classify.ShapeOf(other.Message())
}
