package timeline

import (
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
)

// maxLoops is far above real use: a node with every package failing has about thirty.
const maxLoops = 500

// streakBreak is the silence after which a failure that comes back counts as a new spell.
const streakBreak = 10 * time.Minute

type loopKey struct {
	cause     *catalog.Cause
	rule      *catalog.Rule
	component *catalog.Component
	envelope  envelopeKind
	task      string
	others    bool
}

// Tally counts one kind of line, and keeps the few that matter.
type Tally struct {
	Count       int
	First, Last Line
	// Streak began the present spell of failures.
	Streak Line
	// beforeStreak lets a folded log show the silence before Streak.
	beforeStreak Line
	spans        []span
}

// span is the part of a tally that one source gave.
type span struct {
	source      int32
	first, last logline.Stamp
	lines       int
}

// Loop is one failure that repeats.
type Loop struct {
	Tally
	Cause *catalog.Cause
	// Rule is nil for an error of nodeup's that no rule knows.
	Rule *catalog.Rule
	// Component is nil if it can't be told.
	Component *catalog.Component
	// Task is nodeup's failing task, and Unit the unit that the task starts.
	Task, Unit string
	// Fatal is set if the program said that it was exiting.
	Fatal bool
	// Anonymous is set when the words could be any program's, and nothing says whose they are.
	Anonymous bool
	// AboutOthers is set when the fault is another node's or pod's.
	AboutOthers bool

	envelope envelopeKind
	lastPID  int
	// borrows is set while Last points into a reader's buffer.
	borrows bool
}

// InPreamble reports whether nodeup would have to get past the error to begin another round of tasks.
func (l *Loop) InPreamble() bool { return l.envelope != taskLoop && l.envelope != deadline }

// Wrapped reports whether nodeup itself said that the error stops it.
func (l *Loop) Wrapped() bool { return l.envelope != noEnvelope }

// BacksOff reports whether the wait between tries doubles without limit.
func (l *Loop) BacksOff() bool { return l.envelope == backoff }

// ClearedBy lists the marks that end the loop when they come after it.
func (l *Loop) ClearedBy() []string {
	if l.Rule != nil && l.Rule.ClearedBy != nil {
		return l.Rule.ClearedBy
	}
	return l.Cause.ClearedBy
}

// Period returns the mean time between rounds in the present spell, or 0.
func (t *Tally) Period() time.Duration {
	if rounds := t.Last.round - t.Streak.round; rounds > 0 {
		return t.Last.Time.Sub(t.Streak.Time) / time.Duration(rounds)
	}
	return 0
}

func (t *Timeline) loopFor(key loopKey) *Loop {
	if loop := t.loops[key]; loop != nil {
		return loop
	}
	if len(t.loops) >= maxLoops {
		t.uncounted++
		return nil
	}
	key.task = strings.Clone(key.task)
	loop := &Loop{Cause: key.cause, Rule: key.rule, Component: key.component, Task: key.task, AboutOthers: key.others, envelope: key.envelope}
	t.loops[key], t.Loops = loop, append(t.Loops, loop)
	return loop
}

func (t *Timeline) addTo(loop *Loop, line *Line, stamp logline.Stamp) bool {
	if stamp == 0 && line.ownTime {
		stamp = logline.StampOf(line.Time)
	}
	if !t.options.Folded && loop.repeatsOtherSource(line.source, stamp) {
		return false
	}
	loop.Count += 1 + line.repeats
	line.loop, line.round = loop, loop.Count
	switch {
	case !loop.First.Seen():
		kept := line.kept()
		loop.First, loop.Streak, loop.Last = kept, kept, kept
	case loop.First.After(line.Position):
		kept := line.kept()
		if loop.Streak.sequence == loop.First.sequence {
			loop.Streak = kept
		}
		loop.First = kept
	case !loop.Last.After(line.Position):
		// nodeup's own waits grow without limit, so only a reboot ends its spell.
		paused := line.repeats == 0 && !loop.Wrapped() && !loop.Last.Time.IsZero() && line.Time.Sub(loop.Last.Time) > streakBreak
		if paused || line.boot != loop.Last.boot && line.source == loop.Last.source && line.repeats == 0 {
			loop.beforeStreak, loop.Streak = loop.Last.kept(), line.kept()
		}
		// The next round will most likely replace this line before it is worth a copy.
		if loop.Last = *line; !loop.borrows {
			loop.borrows, t.borrowing = true, append(t.borrowing, loop)
		}
	}
	return true
}

// Release copies the lines that still point into the readers' buffers, so that those can be freed.
func (t *Timeline) Release() {
	for _, loop := range t.borrowing {
		loop.Last, loop.borrows = loop.Last.kept(), false
	}
	t.borrowing = t.borrowing[:0]
}

// repeatsOtherSource reports whether a line is one that another file has given already, as a dump's files do.
func (t *Tally) repeatsOtherSource(source int32, stamp logline.Stamp) bool {
	own, mostElsewhere, covered, dated := -1, 0, false, stamp != 0
	for i, s := range t.spans {
		if s.source == source {
			own = i
			continue
		}
		mostElsewhere, dated = max(mostElsewhere, s.lines), dated && s.first != 0
		covered = covered || s.covers(stamp)
	}
	if own < 0 {
		own, t.spans = len(t.spans), append(t.spans, span{source: source, first: stamp, last: stamp})
	}
	s := &t.spans[own]
	s.lines++
	// A stamp has no year, so one that is half a year back is the new year's.
	const halfYear = 6e14
	if ahead := stamp - s.last; ahead > 0 && ahead < halfYear || ahead < -halfYear {
		s.last = stamp
	} else if stamp < s.first && s.first <= s.last {
		s.first = stamp
	}
	if dated {
		return covered
	}
	// With no times to compare, the file that has the most is believed.
	return s.lines <= mostElsewhere
}

func (s span) covers(stamp logline.Stamp) bool {
	if s.first <= s.last {
		return s.first <= stamp && stamp <= s.last
	}
	return stamp >= s.first || stamp <= s.last
}
