package timeline

import (
	"slices"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/classify"
)

const (
	// maxLoops is far above real use: a node with every package failing has about thirty.
	maxLoops      = 500
	maxComplaints = 300
	// maxPieces bounds a tally over a log of very many boots. The oldest then share one.
	maxPieces = 100
	// runBreak is the silence after which a failure that comes back begins a new run.
	runBreak = 10 * time.Minute
	// burst is how long one round of a chatty program takes, with its many lines.
	burst       = time.Second
	maxVariants = 4
)

// tally counts one kind of line, and keeps the few that matter.
type tally struct {
	pieces []*piece
	spans  []span
	// The rest describes a failure: its gravest severity, and its pod.
	failure     *classify.Failure
	severity    logline.Severity
	namesReason bool
	// touched is the sequence of its latest line.
	touched int
}

// piece is the part of a tally that one stretch gave.
type piece struct {
	stretch *assemble.Stretch
	// rounds counts all, and fresh those that no other source had given. runRounds are those from runStart on.
	rounds, fresh, runRounds         int
	first, last, runStart, beforeRun held
	// death is the last line with which the program exited.
	death    held
	variants []*variant
	klogPID  int
	pod      logline.Pod
	// counter and output are a unit's count of restarts, and what it printed before its last failure.
	counter int
	output  []*held
}

// variant is the latest line of one shape.
type variant struct {
	held
	shape uint64
}

func (c *tally) pieceFor(stretch *assemble.Stretch) *piece {
	for i := len(c.pieces) - 1; i >= 0; i-- {
		if p := c.pieces[i]; p.stretch == stretch {
			return p
		}
	}
	if len(c.pieces) >= maxPieces {
		oldest, next := c.pieces[0], c.pieces[1]
		next.rounds, next.fresh, next.first.Line = next.rounds+oldest.rounds, next.fresh+oldest.fresh, oldest.first.Line
		c.pieces = c.pieces[1:]
	}
	c.pieces = append(c.pieces, &piece{stretch: stretch})
	return c.pieces[len(c.pieces)-1]
}

// tallyOf returns nil for a failure that there is no room for.
func (t *Timeline) tallyOf(e *classify.Event) *tally {
	slot := &t.recent[e.Shape%uint64(len(t.recent))]
	if *slot == nil || *(*slot).failure != e.Failure {
		if *slot = t.failures[e.Failure]; *slot == nil {
			*slot = t.newFailure(e)
		}
	}
	return *slot
}

func (t *Timeline) addFailure(e *classify.Event) {
	c := t.tallyOf(e)
	if c == nil {
		return
	}
	c.severity, c.namesReason, c.touched = max(c.severity, e.Severity), c.namesReason || e.NamesReason, e.At.Sequence
	p := c.pieceFor(e.At.Stretch)
	if p.pod != e.Pod && e.Pod.Name != "" {
		p.pod = logline.Pod{Namespace: strings.Clone(e.Pod.Namespace), Name: strings.Clone(e.Pod.Name)}
	}
	if !t.isSameRound(p, e) {
		p.klogPID = e.KlogPID
		t.count(c, p, e)
	}
	if e.Severity == logline.Fatal {
		t.advance(&p.death, &e.Line)
	}
	if e.Failure.Wording == 0 {
		t.addVariant(p, e)
	}
}

func (t *Timeline) isSameRound(p *piece, e *classify.Event) bool {
	if t.options.Condensed || p.rounds == 0 {
		return e.Repeats < 0 && p.rounds > 0
	}
	return e.Kind == classify.Known && !e.Failure.StopsNodeup() && e.Stamp != 0 && e.KlogPID == p.klogPID &&
		e.At.Since(&p.last.At).Abs() < burst && (e.Severity != logline.Fatal || p.death.seen())
}

func (t *Timeline) newFailure(e *classify.Event) *tally {
	switch {
	case e.Kind == classify.Known && t.loops >= maxLoops:
		t.uncounted++
		return nil
	case e.Kind == classify.Known:
		t.loops++
	case t.complaints >= maxComplaints:
		t.forgetComplaint()
	default:
		t.complaints++
	}
	key := e.Failure
	key.Task, key.Unit = strings.Clone(key.Task), strings.Clone(key.Unit)
	t.failures[key] = &tally{failure: &key}
	return t.failures[key]
}

// forgetComplaint drops the mildest of the complaints, and of those the one that stopped longest ago.
func (t *Timeline) forgetComplaint() {
	var weakest classify.Failure
	var least *tally
	for key, c := range t.failures {
		if key.Cause == nil && (least == nil || c.matters() < least.matters()) {
			weakest, least = key, c
		}
	}
	delete(t.failures, weakest)
	clear(t.recent[:])
}

func (c *tally) matters() int {
	const perSeverity = 5000
	return c.touched + int(c.severity)*int(c.severity)*perSeverity
}

func (t *Timeline) addVariant(p *piece, e *classify.Event) {
	at := slices.IndexFunc(p.variants, func(v *variant) bool { return v.shape == e.Shape })
	if at < 0 {
		if len(p.variants) == maxVariants {
			return
		}
		at, p.variants = len(p.variants), append(p.variants, &variant{shape: e.Shape})
	}
	t.advance(&p.variants[at].held, &e.Line)
}

// count adds a round.
func (t *Timeline) count(c *tally, p *piece, e *classify.Event) {
	rounds := 1 + max(e.Repeats, 0)
	if p.rounds += rounds; t.options.Condensed || !t.repeatsOtherSource(c, e) {
		p.fresh += rounds
	}
	// nodeup's own waits grow without limit, so only a reboot ends its run.
	paused := e.Repeats == 0 && !e.Failure.StopsNodeup() && e.At.Since(&p.last.At) > runBreak && !p.last.At.Time.IsZero()
	switch {
	case !p.first.seen():
		t.hold(&p.first, &e.Line)
		t.hold(&p.runStart, &e.Line)
	case paused:
		t.hold(&p.beforeRun, &p.last.Line)
		t.hold(&p.runStart, &e.Line)
		p.runRounds = 0
	}
	p.runRounds += rounds
	t.advance(&p.last, &e.Line)
}
