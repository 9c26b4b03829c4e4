package timeline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/assemble"
)

const year = time.Duration(365.25 * 24 * float64(time.Hour))

// alignYears lines up the files that have no year. Such a file is dated by its modification time, which copying resets,
// so it can land whole years away from the others.
func (s *settler) alignYears() {
	timed := slices.DeleteFunc(slices.Clone(s.sources), func(src *source) bool { return src.firstTimed() == nil })
	if len(timed) == 0 {
		return
	}
	reference := timed[max(0, slices.IndexFunc(timed, func(src *source) bool { return !src.firstTimed().YearGuessed }))]
	from, to := reference.span()
	for _, src := range timed {
		if first := src.firstTimed(); first.YearGuessed {
			src.years = yearsToAdd(first.Time, from, to)
		}
	}
}

func (src *source) firstTimed() *assemble.Place {
	for _, f := range src.frames {
		if !f.First.Time.IsZero() {
			return &f.First
		}
	}
	return nil
}

// yearsToAdd moves a guess to within a week of a span if it can, and else leaves it unless it is over a year late.
func yearsToAdd(guess, from, to time.Time) int {
	const sameSpell = 7 * 24 * time.Hour
	near := func(t time.Time) bool { return t.After(from.Add(-sameSpell)) && t.Before(to.Add(sameSpell)) }
	years := int(math.Round(float64(to.Sub(guess)) / float64(year)))
	if !near(guess) && (near(guess.AddDate(years, 0, 0)) || guess.Sub(to) > year) {
		return years
	}
	return 0
}

// offsets returns what the source's programs have shown of its zone.
func (src *source) offsets() (ofNode, ofUTC assemble.Offset) {
	for _, f := range slices.Backward(src.frames) {
		if f.AheadOfNode.Known {
			ofNode = f.AheadOfNode
		}
		if f.AheadOfUTC.Known {
			ofUTC = f.AheadOfUTC
		}
	}
	return ofNode, ofUTC
}

// nodeZone returns how far the node's clock is ahead of UTC. If no file shows that, the fullest is taken to be in UTC.
func (s *settler) nodeZone() (ahead time.Duration, known bool) {
	for _, src := range slices.Backward(s.sources) {
		switch ofNode, ofUTC := src.offsets(); {
		case !ofNode.Known:
		case ofNode.FromUTC:
			ahead, known = -ofNode.By, true
		case ofUTC.Known:
			ahead, known = ofUTC.By-ofNode.By, true
		case !known:
			ahead = -ofNode.By
		}
	}
	return ahead, known
}

// alignZones brings the times that have no zone to UTC, by the times that programs put in their own lines.
func (s *settler) alignZones() {
	node, known := s.nodeZone()
	var unsure, sure []*source
	for _, src := range s.sources {
		ofNode, ofUTC := src.offsets()
		switch first := src.firstTimed(); {
		case first == nil || src.frames[0].OfPod || src.frames[0].Foreign:
		case ofUTC.Known:
			src.zone, sure = -ofUTC.By, append(sure, src)
		case ofNode.Known && !ofNode.FromUTC:
			src.zone, unsure = -node-ofNode.By, append(unsure, src)
		case first.ZoneGuessed:
			src.zone, unsure = -node, append(unsure, src)
		default:
			src.zone, sure = -node, append(sure, src)
		}
	}
	if !known && len(unsure) > 0 && len(sure) > 0 {
		s.doubtZones(unsure, sure)
	}
}

// doubtZones notes files with no zone that lie wholly before or after the others, by less than a zone could make up.
func (s *settler) doubtZones(unsure, sure []*source) {
	// Logs that were saved together and lie this near each other are in one zone.
	const near, widestZone = 20 * time.Minute, 14 * time.Hour
	start, end := spanOf(unsure)
	sureStart, sureEnd := spanOf(sure)
	apart, swap := start.Sub(sureEnd), sureStart.Sub(end)-time.Second
	if end.Before(sureStart) {
		apart, swap = sureStart.Sub(end), sureEnd.Sub(start)+time.Second
	}
	if apart < near || apart > widestZone {
		return
	}
	s.doubt = fmt.Sprintf("the times in %s have no zone, so it isn't known whether they come before or after those in %s", unsure[0].name, sure[0].name)
	for _, src := range unsure {
		if s.rival {
			src.zone += swap
		}
	}
}

func spanOf(sources []*source) (start, end time.Time) {
	for _, src := range sources {
		from, to := src.span()
		start, end = Earliest(start, from), Latest(end, to)
	}
	return start, end
}

// alignSteps moves what came before each step of the clock, so that the latest times stay as they are.
func (s *settler) alignSteps() {
	for _, src := range s.sources {
		for i := len(src.frames) - 1; i > 0; i-- {
			f, before := src.frames[i], src.frames[i-1]
			before.step = f.step
			before.step += s.stepBetween(before, f)
		}
	}
}

func (s *settler) stepBetween(before, f *frame) time.Duration {
	switch {
	case f.Stepped:
		return f.Jump
	// A machine can start with its clock behind.
	case f.followsReboot() && !f.start().IsZero() && f.start().Before(before.end()):
		return f.start().Sub(before.end())
	// Two programs' logs in one paste are no surprise. One program that goes back in time is.
	case f.Jump < 0 && f.Components&before.Components != 0:
		s.doubt = cmp.Or(s.doubt, fmt.Sprintf("the times in %s go backwards: either the clock was set, or parts of the log were saved out of order", f.Source))
		if s.rival {
			return f.Jump
		}
	}
	return 0
}
