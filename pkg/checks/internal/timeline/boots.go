package timeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// reboot is a restart of the machine, somewhere between two times. A zero time leaves that side open.
type reboot struct {
	after, before time.Time
	// id is the new boot's, if a log gives it.
	id string
	// same is the reboot that it turned out to be, and index that one's place in the node's list.
	same  *reboot
	index int
}

// id returns the stretch's boot id, or "" if it has only a name that its file gave it.
func (f *frame) id() string {
	if strings.Contains(f.Boot, " ") {
		return ""
	}
	return f.Boot
}

// followsReboot reports whether the source shows a new boot beginning with this stretch.
func (f *frame) followsReboot() bool {
	for earlier := f.Previous; earlier != nil; earlier = earlier.Previous {
		if earlier.Boot == f.Boot {
			return false
		}
	}
	return f.Previous != nil
}

// isAnotherLog reports whether the stretch went back in time with no reason given, so that its boot's name is stale.
func (f *frame) isAnotherLog() bool { return f.Jump < 0 && !f.Stepped }

// findBoots makes one list of the reboots that the files show, and bounds each stretch by those of its own file.
func (s *settler) findBoots() {
	seen := s.rebootsByID()
	for _, src := range s.sources {
		seen = append(seen, src.reboots()...)
	}
	// A quiet unit's marker spans a long time, and is matched against the sharper ones.
	slices.SortStableFunc(seen, func(a, b *reboot) int { return cmp.Compare(a.width(), b.width()) })
	for _, r := range seen {
		s.merge(r)
	}
	slices.SortStableFunc(s.reboots, func(a, b *reboot) int { return a.latest().Compare(b.latest()) })
	for i, r := range s.reboots {
		r.index = i
	}
	for _, f := range s.frames {
		s.bound(f)
	}
}

func (src *source) reboots() (reboots []*reboot) {
	for i, f := range src.frames {
		switch {
		case f.followsReboot():
			f.opens = &reboot{after: src.frames[i-1].end(), before: f.start(), id: f.id()}
			src.frames[i-1].closes, reboots = f.opens, append(reboots, f.opens)
			if began := f.start().Add(-f.First.Uptime); f.First.Uptime != 0 && began.After(f.opens.after) {
				f.opens.before = began
			}
		case f.Stepped:
			f.opens = src.frames[i-1].opens
		}
	}
	return reboots
}

// rebootsByID finds the reboots between files that each hold one boot.
func (s *settler) rebootsByID() (reboots []*reboot) {
	byID := map[string]Boot{}
	for _, f := range s.frames {
		if id := f.id(); id != "" && !f.isAnotherLog() && !f.start().IsZero() {
			byID[id] = Boot{id, Earliest(byID[id].Start, f.start()), Latest(byID[id].End, f.end())}
		}
	}
	boots := slices.SortedFunc(maps.Values(byID), func(a, b Boot) int {
		return cmp.Or(a.End.Compare(b.End), a.Start.Compare(b.Start), cmp.Compare(a.ID, b.ID))
	})
	for i := 1; i < len(boots); i++ {
		reboots = append(reboots, &reboot{after: boots[i-1].End, before: Latest(boots[i].Start, boots[i-1].End), id: boots[i].ID})
	}
	return reboots
}

var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

func (r *reboot) latest() time.Time { return cmp.Or(r.before, endOfTime) }

func (r *reboot) width() time.Duration { return r.latest().Sub(r.after) }

func (r *reboot) matches(other *reboot) bool {
	if r.id != "" && other.id != "" {
		return r.id == other.id
	}
	return r.after.Before(other.latest()) && other.after.Before(r.latest())
}

// merge adds a reboot, or narrows the latest known one that it matches.
func (s *settler) merge(r *reboot) {
	for _, known := range s.reboots {
		if known.matches(r) && (r.same == nil || known.latest().After(r.same.latest())) {
			r.same = known
		}
	}
	if known := r.same; known != nil {
		known.id, known.before = cmp.Or(known.id, r.id), Earliest(known.before, r.before)
		known.after = Earliest(Latest(known.after, r.after), known.latest())
		return
	}
	r.same, s.reboots = r, append(s.reboots, r)
}

func (s *settler) bound(f *frame) {
	f.highest = len(s.reboots)
	if f.opens != nil {
		f.lowest = f.opens.same.index + 1
	}
	if f.closes != nil {
		f.highest = max(f.closes.same.index, f.lowest)
	}
	if id := f.id(); id != "" && !f.isAnotherLog() && len(s.reboots) > 0 {
		f.lowest = 1 + slices.IndexFunc(s.reboots, func(r *reboot) bool { return r.id == id })
		f.highest = f.lowest
	}
}

// bootAt places a line by its time, within what its own file shows. One with no time is as late as it can be.
func (s *settler) bootAt(f *frame, t time.Time) int {
	boot := f.lowest
	for boot < f.highest && (t.IsZero() || f.isPast(s.reboots[boot], t)) {
		boot++
	}
	return boot
}

// isPast reports whether a line came after a reboot that other files show.
func (f *frame) isPast(r *reboot, t time.Time) bool {
	// One program can start this much ahead of the one whose log shows the new boot.
	const headStart = 2 * time.Minute
	before := r.latest()
	switch goesOn := !f.end().Before(before); {
	case !t.Before(before):
		return true
	case !t.After(r.after):
		return false
	case f.start().After(r.after) && (before.Sub(f.start()) < f.start().Sub(r.after) || goesOn && before.Sub(f.start()) < runBreak):
		return true
	default:
		return goesOn && before.Sub(t) < headStart
	}
}

func (s *settler) boots() []Boot {
	boots := make([]Boot, len(s.reboots)+1)
	for _, src := range s.sources {
		for _, f := range src.frames {
			// Another program's section may be on another machine's clock.
			if !f.Foreign {
				s.widen(boots, f)
			}
		}
	}
	for i, r := range s.reboots {
		if b := &boots[i+1]; !r.before.IsZero() {
			b.Start = Earliest(b.Start, r.before)
		}
	}
	return boots
}

func (s *settler) widen(boots []Boot, f *frame) {
	for _, t := range []time.Time{f.start(), f.end()} {
		b := &boots[s.bootAt(f, t)]
		if b.Start, b.End = Earliest(b.Start, t), Latest(b.End, t); !f.isAnotherLog() {
			b.ID = cmp.Or(b.ID, f.id())
		}
	}
}
