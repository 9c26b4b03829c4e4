package timeline

import (
	"math"
	"time"

	"nodediag/pkg/journal"
)

// years lines up the files of one node. A yearless file is dated by its modification time, which copying resets, so an
// old one can land whole years after the files that have their years.
type years struct {
	// first and last span the times so far, and guessed says that their year is a guess.
	first, last time.Time
	guessed     bool
}

// sameSpell is how far outside the span a file may begin and still be taken for a part of it.
const sameSpell = 7 * 24 * time.Hour

// shiftFor returns the years to add to a source's times, given its first entry that has one.
func (y *years) shiftFor(e *journal.Entry) int {
	if y.first.IsZero() {
		y.guessed = e.YearGuessed
		return 0
	}
	const hoursInYear = 365.25 * 24
	shift := int(math.Round(y.first.Sub(e.Time).Hours() / hoursInYear))
	moved := e.Time.AddDate(shift, 0, 0)
	// A guess is never too early.
	guessIsLater := shift < 0 && e.YearGuessed || shift > 0 && y.guessed
	if !guessIsLater || moved.Before(y.first.Add(-sameSpell)) || moved.After(y.last.Add(sameSpell)) {
		return 0
	}
	return shift
}

// align returns an entry's time in the year of the node's other files.
func (y *years) align(e *journal.Entry, src *source) time.Time {
	if src.lastTime.IsZero() {
		src.yearShift = y.shiftFor(e)
	}
	at := e.Time
	if src.yearShift != 0 {
		// A file that runs on far past the others does span years, and only began on the same date.
		if at = at.AddDate(src.yearShift, 0, 0); src.yearShift > 0 && at.After(y.last.Add(sameSpell)) {
			return e.Time
		}
		return at
	}
	if at.After(y.last) {
		y.last = at
	}
	if y.first.IsZero() {
		y.first = at
	}
	return at
}
