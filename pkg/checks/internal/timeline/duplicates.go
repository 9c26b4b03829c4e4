package timeline

import (
	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/classify"
)

// span is the part of a tally that one source gave.
type span struct {
	source      string
	first, last logline.Stamp
	lines       int
}

// repeatsOtherSource reports whether a line is one that another file has given already, as a dump's files do.
func (t *Timeline) repeatsOtherSource(c *tally, e *classify.Event) bool {
	source, stamp := e.At.Stretch.Source, e.Stamp
	if stamp == 0 && e.At.OwnTime {
		stamp = t.stamps.StampOf(e.At.Time)
	}
	if len(c.spans) == 1 && c.spans[0].source == source {
		c.spans[0].add(stamp)
		return false
	}
	own, mostElsewhere, covered, dated := -1, 0, false, stamp != 0
	for i, s := range c.spans {
		if s.source == source {
			own = i
			continue
		}
		mostElsewhere, dated = max(mostElsewhere, s.lines), dated && s.first != 0
		covered = covered || s.covers(stamp)
	}
	if own < 0 {
		own, c.spans = len(c.spans), append(c.spans, span{source: source, first: stamp, last: stamp})
	}
	c.spans[own].add(stamp)
	if dated {
		return covered
	}
	// With no times to compare, the file that has the most is believed.
	return c.spans[own].lines <= mostElsewhere
}

func (s *span) add(stamp logline.Stamp) {
	// A stamp has no year, so one that is half a year back is the new year's.
	const halfYear = 6e14
	s.lines++
	if ahead := stamp - s.last; ahead > 0 && ahead < halfYear || ahead < -halfYear {
		s.last = stamp
	} else if stamp < s.first && s.first <= s.last {
		s.first = stamp
	}
}

func (s *span) covers(stamp logline.Stamp) bool {
	if s.first <= s.last {
		return s.first <= stamp && stamp <= s.last
	}
	return stamp >= s.first || stamp <= s.last
}
