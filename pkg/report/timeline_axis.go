package report

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// axis gives a story's times their columns. A boot takes seconds and a loop turns for hours, so each wait between two
// events counts by its logarithm: on a linear axis everything would begin in the first column.
type axis struct {
	width int
	times []time.Time
	// along has how far each of the times is from the first, from 0 to 1.
	along []float64
}

func newAxis(s *Story, width int) axis {
	a := axis{width: width, times: []time.Time{s.AsOf}}
	for _, e := range s.Events {
		a.times = append(a.times, e.Time, e.Until)
	}
	a.times = slices.DeleteFunc(a.times, time.Time.IsZero)
	slices.SortFunc(a.times, time.Time.Compare)
	a.along = make([]float64, len(a.times))
	for i := 1; i < len(a.times); i++ {
		a.along[i] = a.along[i-1] + math.Log1p(10*a.times[i].Sub(a.times[i-1]).Seconds())
	}
	total := cmp.Or(a.along[len(a.along)-1], 1)
	for i := range a.along {
		a.along[i] /= total
	}
	return a
}

// column leaves the last one to the heads of the bars that go on.
func (a *axis) column(t time.Time) int {
	i, _ := slices.BinarySearchFunc(a.times, t, time.Time.Compare)
	return int(math.Round(a.along[i] * float64(a.width-2)))
}

// bar draws an event, with a space after it. The zero axis draws nothing.
func (a *axis) bar(e *Event) string {
	if a.width == 0 {
		return ""
	}
	var drawn string
	if !e.Time.IsZero() {
		from := a.column(e.Time)
		drawn = strings.Repeat(" ", from) + e.shape(a.column(cmp.Or(e.Until, e.Time))-from+1, a.width-from)
	}
	return drawn + strings.Repeat(" ", a.width+1-len(drawn))
}

// shape draws an event that lasts for some columns, of those that are left.
func (e *Event) shape(columns, left int) string {
	switch {
	case e.Kind == BootEvent:
		return "|" + strings.Repeat("-", left-1)
	case e.Kind == MilestoneEvent:
		return "*"
	case e.Ongoing:
		return strings.Repeat("=", columns) + strings.Repeat(".", left-columns-1) + ">"
	}
	return strings.Repeat("=", columns)
}
