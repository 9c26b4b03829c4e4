package timeline

import (
	"slices"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
)

// Occurrences are the rounds of one kind of line, from all of a node's files, each counted once.
type Occurrences struct {
	Span
	// CurrentRunStart began the present spell of failures.
	CurrentRunStart Line
	// ByBoot has a Span for each boot in which it showed.
	ByBoot []Span

	runRounds int
	// beforeRun lets a condensed log show the silence before CurrentRunStart.
	beforeRun Line
}

// Span is a number of rounds, with the first and the last.
type Span struct {
	Count       int
	First, Last Line
}

// Period returns the mean time between rounds in the present spell, or 0.
func (o *Occurrences) Period() time.Duration {
	if o.runRounds > 1 && !o.CurrentRunStart.Time.IsZero() {
		return o.Last.Time.Sub(o.CurrentRunStart.Time) / time.Duration(o.runRounds-1)
	}
	return 0
}

func (s *Span) add(more Span) {
	if s.Count += more.Count; more.First.earlier(s.First.Position) {
		s.First = more.First
	}
	if more.Last.later(s.Last.Position) {
		s.Last = more.Last
	}
}

// covers reports whether s is another file's account of all that other has.
func (s *Span) covers(other *Span) bool {
	const precision = time.Second
	if s.Last.source == other.Last.source || s.Count < other.Count {
		return false
	}
	if s.Last.Time.IsZero() || other.Last.Time.IsZero() {
		return other.Last.Time.IsZero()
	}
	return s.First.Time.Sub(other.First.Time) < precision && other.Last.Time.Sub(s.Last.Time) < precision
}

// occurrences merges a tally's pieces. With endless, only a reboot ends a run.
func (s *settler) occurrences(c *tally, endless bool) (all Occurrences) {
	parts := make([]Occurrences, len(c.pieces))
	fresh, fullest := 0, 0
	for i, p := range c.pieces {
		parts[i] = Occurrences{
			Span: Span{p.rounds, s.line(&p.first), s.line(&p.last)}, CurrentRunStart: s.line(&p.runStart), beforeRun: s.line(&p.beforeRun), runRounds: p.runRounds,
		}
		fresh, fullest = fresh+p.fresh, max(fullest, p.rounds)
	}
	if !s.condensed {
		parts = withoutCopies(parts)
	}
	slices.SortFunc(parts, func(a, b Occurrences) int { return a.Last.Compare(b.Last.Position) })
	for i := range parts {
		all.extend(&parts[i], endless)
	}
	// Files that overlap in part have rounds in common, which reading has found one by one. A sparse file that was read
	// first hides none of a fuller one's.
	if shared := all.Count - max(fresh, fullest); shared > 0 {
		last := &all.ByBoot[len(all.ByBoot)-1]
		shared = min(shared, last.Count-1)
		all.Count, last.Count, all.runRounds = all.Count-shared, last.Count-shared, max(1, all.runRounds-shared)
	}
	return all
}

func withoutCopies(parts []Occurrences) (kept []Occurrences) {
	slices.SortFunc(parts, func(a, b Occurrences) int {
		if a.Count != b.Count {
			return b.Count - a.Count
		}
		return b.Last.Compare(a.Last.Position)
	})
	for _, part := range parts {
		if !slices.ContainsFunc(kept, func(k Occurrences) bool { return k.covers(&part.Span) }) {
			kept = append(kept, part)
		}
	}
	return kept
}

// extend adds a part that ends later.
func (o *Occurrences) extend(part *Occurrences, endless bool) {
	sameBoot := o.Count > 0 && part.Last.Boot == o.Last.Boot
	if sameBoot && !part.beforeRun.Seen() && (endless || part.First.Time.Sub(o.Last.Time) <= runBreak) {
		if o.runRounds += part.runRounds; part.First.earlier(o.CurrentRunStart.Position) {
			o.CurrentRunStart = part.First
		}
	} else if o.CurrentRunStart, o.runRounds, o.beforeRun = part.CurrentRunStart, part.runRounds, part.beforeRun; !o.beforeRun.Seen() {
		o.beforeRun = o.Last
	}
	if !sameBoot {
		o.ByBoot = append(o.ByBoot, Span{})
	}
	o.ByBoot[len(o.ByBoot)-1].add(part.Span)
	o.add(part.Span)
}

func (s *settler) loop(failure classify.Failure, c *tally) *Loop {
	loop := &Loop{Failure: failure, Occurrences: s.occurrences(c, failure.StopsNodeup()), Severity: c.severity, NamesReason: c.namesReason}
	byShape := map[uint64]Line{}
	var podAt Position
	for _, p := range c.pieces {
		loop.Death = latest([]Line{loop.Death, s.line(&p.death)})
		if last := s.position(p.last.At); p.pod.Name != "" && last.later(podAt) {
			loop.Pod, podAt = p.pod, last
		}
		for _, v := range p.variants {
			byShape[v.shape] = latest([]Line{byShape[v.shape], s.line(&v.held)})
		}
	}
	for _, line := range byShape {
		if line.Boot == loop.Last.Boot {
			loop.Variants = append(loop.Variants, line)
		}
	}
	slices.SortFunc(loop.Variants, func(a, b Line) int { return b.Compare(a.Position) })
	return loop
}

func (s *settler) milestone(mark *catalog.Mark, c *tally) Milestone {
	m := Milestone{Mark: mark, Last: s.last(c)}
	for _, p := range c.pieces {
		m.Lines = append(m.Lines, s.line(&p.first), s.line(&p.last))
	}
	slices.SortFunc(m.Lines, func(a, b Line) int {
		if a.earlier(b.Position) {
			return -1
		}
		return 1
	})
	m.Lines = slices.CompactFunc(m.Lines, func(a, b Line) bool { return a.Boot == b.Boot })
	return m
}

func (s *settler) last(c *tally) (last Line) {
	for _, p := range c.pieces {
		last = latest([]Line{last, s.line(&p.last)})
	}
	return last
}
