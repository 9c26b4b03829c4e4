package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"nodediag/internal/render"
)

// Timeline tells the boots of any number of nodes.
type Timeline struct {
	Schema int     `json:"schema"`
	Nodes  []Story `json:"nodes"`
	// Gaps lists input that belongs to no node and could not be read.
	Gaps []string `json:"gaps,omitempty"`
}

// Story is the events that matter most on one node, at most 60.
type Story struct {
	Name string `json:"name"`
	// AsOf is the clock on a running node, and else the end of the log.
	AsOf time.Time `json:"as_of,omitzero"`
	// Pseudonyms is as a Node's.
	Pseudonyms PseudonymSet `json:"pseudonyms,omitempty"`
	// Events are in order of time. Those that have none come first, in the order of their lines.
	Events  []Event     `json:"events"`
	LeftOut EventCounts `json:"left_out,omitzero"`
	// Gaps lists whatever could not be read or checked.
	Gaps []string `json:"gaps,omitempty"`
}

// Event is one thing that happened in one boot, once or again and again.
type Event struct {
	// Time is zero if its line has none. Until is when it last happened, if that was later.
	Time   time.Time `json:"time,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	Source string    `json:"source"`
	Kind   EventKind `json:"kind"`
	// Text is a line of the log for a loop or an error, and else nodediag's own words.
	Text  string `json:"text"`
	Count int    `json:"count,omitempty"`
	// ID, Title and Role are a loop's, as its finding has them. The loop of an earlier boot is Resolved.
	ID    CauseID `json:"id,omitempty"`
	Title string  `json:"title,omitempty"`
	Role  Role    `json:"role,omitempty"`
	// Ongoing marks a loop that nothing has ended, and an error that still repeats.
	Ongoing bool `json:"ongoing,omitempty"`
	// Suspect marks an error that is one of the report's suspects.
	Suspect bool `json:"suspect,omitempty"`
	// Boot counts the log's boots from 1.
	Boot int `json:"boot"`
}

// EventKind says what an event is.
type EventKind string

// The kinds of events. A loop is a cause's rounds in one boot, and an error is one that no rule knows.
const (
	BootEvent      EventKind = "boot"
	MilestoneEvent EventKind = "milestone"
	LoopEvent      EventKind = "loop"
	ErrorEvent     EventKind = "error"
)

// EventCounts is a number of events of each kind.
type EventCounts struct {
	Boots      int `json:"boots"`
	Milestones int `json:"milestones"`
	Loops      int `json:"loops"`
	Errors     int `json:"errors"`
}

// WriteTimelineJSON writes a timeline as indented JSON.
func WriteTimelineJSON(w io.Writer, t Timeline) error {
	t.Nodes = filled(t.Nodes)
	for i := range t.Nodes {
		t.Nodes[i].Events = filled(t.Nodes[i].Events)
	}
	return writeIndented(w, t)
}

// start returns the story's earliest time, or zero.
func (s *Story) start() (start time.Time) {
	for _, e := range s.Events {
		start = cmp.Or(start, e.Time)
	}
	return start
}

// extent says what stretch of time the story covers.
func (s *Story) extent() string {
	start := s.start()
	switch {
	case len(s.Events) == 0:
		return "no log could be read"
	case start.IsZero():
		return "the log has no times, so this is the order of its lines"
	}
	return fmt.Sprintf("%s from %s UTC", render.Duration(max(s.AsOf.Sub(start), 0)), start.UTC().Format(time.DateTime))
}

// label is a word for the event's part in the verdict, or else for its kind.
func (e *Event) label() string {
	if e.Suspect {
		return "suspect"
	}
	return cmp.Or(string(e.Role), string(e.Kind))
}

// rounds says how often a loop or an error showed, and for how long.
func (e *Event) rounds() string {
	if lasted := e.Until.Sub(e.Time); lasted >= time.Second {
		return times(e.Count) + " in " + render.Duration(lasted)
	}
	return times(e.Count)
}

// course adds that it is not over, if so.
func (e *Event) course(now time.Time) string {
	rounds, last := e.rounds(), cmp.Or(e.Until, e.Time)
	switch quiet := now.Sub(last); {
	case !e.Ongoing:
		return rounds
	case last.IsZero() || quiet < time.Second:
		return rounds + ", not over"
	default:
		return rounds + ", not over, last " + render.Duration(quiet) + " ago"
	}
}

func (e *Event) isFailure() bool { return e.Kind == LoopEvent || e.Kind == ErrorEvent }

// words say what a story has no room for, if anything.
func (c EventCounts) words() string {
	var parts []string
	for _, part := range []struct {
		count int
		kind  EventKind
	}{{c.Boots, BootEvent}, {c.Milestones, MilestoneEvent}, {c.Loops, LoopEvent}, {c.Errors, ErrorEvent}} {
		if part.count == 1 {
			parts = append(parts, fmt.Sprintf("1 %s", part.kind))
		} else if part.count > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", part.count, part.kind))
		}
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, ", ") + ", as older or less telling."
}
