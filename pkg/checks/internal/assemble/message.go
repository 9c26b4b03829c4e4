package assemble

import (
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/journal"
)

// Message is what a program said at one time, with the lines that surely continue it.
type Message struct {
	Line
	Klog logline.Klog
	// Followers came next and have no header. Only their meaning can tell whether they belong to it.
	Followers []Line
}

// Line is a text with its place and its writer.
type Line struct {
	At Place
	*Writer
	PID int
	// Text may share memory with a read buffer.
	Text string
	// Repeats is the rounds that a condensed log left out before this line, or -1 if it is no round of its own.
	Repeats int
}

// Place is where an entry stands in its source.
type Place struct {
	// Time is the entry's own or, failing that, the last one before it in its source. It may be zero.
	Time time.Time
	// Micros is Time as a number, for the comparisons that every line takes.
	Micros int64
	// Uptime is zero where the log doesn't give it.
	Uptime  time.Duration
	Stretch *Stretch
	// Sequence counts entries from 1.
	Sequence                          int
	OwnTime, YearGuessed, ZoneGuessed bool
}

// Since returns the time from another place to this one, up to a century.
func (p *Place) Since(other *Place) time.Duration {
	const century = 100 * 365 * 24 * 3600e6
	return time.Duration(min(max(p.Micros-other.Micros, -century), century)) * time.Microsecond
}

// Writer says whose a line is. It is shared among lines, and never changes.
type Writer struct {
	// Unit wrote the line or, for systemd's, is what the line is about.
	Unit, Identifier string
	// Component is nil if nothing tells.
	Component *catalog.Component
	// Program is which of the component's, if it has several.
	Program string
	// Pod wrote the line or, if Component is nil, is the one that kubectl is describing.
	Pod logline.Pod
	// Guessed is set where the log doesn't name the program. InContainer then says that its process id is a container's.
	Guessed, InContainer bool
	// Systemd is set for systemd's own lines, and Watch for those that nodediag watch wrote on a console.
	Systemd, Watch bool
}

// In a condensed log, a guess that rested on a line's neighbours follows this sign in its identifier.
const guessSign = "?"

// Name puts the writer into an entry, so that the entry needs no neighbours to be attributed again.
func (w *Writer) Name(e *journal.Entry) {
	e.Unit, e.Identifier = w.Unit, w.Identifier
	if !w.Guessed || w.Component == nil && w.Pod.Name == "" && !w.InContainer {
		return
	}
	guess := []string{w.Identifier, "", w.Program, ""}
	if w.Component != nil {
		guess[1] = w.Component.Name
	}
	if w.InContainer {
		guess[3] = "container"
	}
	e.Unit, e.Identifier = w.Pod.String(), strings.TrimRight(strings.Join(guess, guessSign), guessSign)+guessSign
}

// namedWriter reads what Name wrote for a guess.
func namedWriter(c *catalog.Catalog, unit, identifier string) Writer {
	guess := strings.Split(identifier+strings.Repeat(guessSign, 3), guessSign)
	return Writer{
		Identifier: guess[0], Component: c.Component(guess[1]), Program: guess[2], InContainer: guess[3] != "", Pod: logline.PodNamed(unit), Guessed: true,
	}
}
