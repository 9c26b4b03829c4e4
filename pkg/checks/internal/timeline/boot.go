package timeline

import (
	"strings"
	"time"

	"nodediag/pkg/journal"
)

type boot struct {
	id          string
	first, last Line
}

func (t *Timeline) noteBoot(e *journal.Entry, at Position) *boot {
	if t.boot == nil || t.boot.id != e.Boot {
		if t.boots[e.Boot] == nil {
			if len(t.boots) >= maxSources {
				return t.boot
			}
			b := &boot{id: strings.Clone(e.Boot)}
			at.boot = b
			b.first = Line{Position: at, Source: t.source.name, Boot: b.id}
			b.last, t.boots[b.id] = b.first, b
		}
		t.boot = t.boots[e.Boot]
	}
	at.boot = t.boot
	if at.After(t.boot.last.Position) {
		t.boot.last.Position, t.boot.last.Source = at, t.source.name
	}
	return t.boot
}

// currentBoot is nil if the log doesn't tell boots apart.
func (t *Timeline) currentBoot() *boot {
	var current *boot
	for _, b := range t.boots {
		if current == nil || b.last.After(current.last.Position) {
			current = b
		}
	}
	return current
}

// FromEarlierBoot reports whether the machine has rebooted since a position.
func (t *Timeline) FromEarlierBoot(at Position) bool {
	current := t.currentBoot()
	switch {
	case current == nil:
		return false
	case at.boot != nil:
		return at.boot != current
	case at.source == current.first.source:
		return at.sequence < current.first.sequence
	}
	// A file that knows no boots is judged by the clock, and only when the journal has seen a reboot.
	started := current.first.Time.Add(-current.first.monotonic)
	return len(t.boots) > 1 && !at.Time.IsZero() && at.Time.Before(started)
}

// End returns the latest time in the log.
func (t *Timeline) End() time.Time {
	if current := t.currentBoot(); current != nil && t.end.boot != nil && t.end.boot != current {
		return current.last.Time
	}
	return t.end.Time
}
