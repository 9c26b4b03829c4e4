package timeline

import (
	"strings"

	"nodediag/internal/logline"
)

// Rounds follows nodeup's "Tasks: D done / T total" lines.
type Rounds struct {
	// Last and Previous began the two latest rounds. Furthest first showed the most tasks done.
	Last, Previous, Furthest Line
	mostDone                 int
}

// The installer has a handful of tasks, and nodeup dozens.
const minNodeupTasks = 10

// parseRound reads a "Tasks:" line of nodeup itself.
func parseRound(text string) (done, total int, ok bool) {
	rest, ok := strings.CutPrefix(text, "Tasks: ")
	if !ok {
		return 0, 0, false
	}
	done, rest = logline.Number(rest)
	rest, ok = strings.CutPrefix(rest, " done / ")
	total, _ = logline.Number(rest)
	return done, total, ok && total >= minNodeupTasks
}

func (r *Rounds) add(line *Line, done int) {
	if !r.Last.Seen() || !r.Last.After(line.Position) {
		r.Previous, r.Last = r.Last, *line
	}
	if !r.Furthest.Seen() || done > r.mostDone || done == r.mostDone && r.Furthest.After(line.Position) {
		r.Furthest, r.mostDone = *line, done
	}
}

// Passed reports whether a task that last failed at a position has succeeded since: a whole round went by without its
// error, and nodeup got further than ever before.
func (r *Rounds) Passed(failure Position) bool {
	return r.Previous.Seen() && r.Previous.After(failure) && r.Furthest.After(failure)
}
