package classify

import (
	"strings"

	"nodediag/internal/logline"
)

// The installer has a handful of tasks, and nodeup dozens.
const minNodeupTasks = 10

// readProgress finds the marks that a line shows, and how far nodeup has got.
func (c *Classifier) readProgress(r *reading) {
	if r.envelope.kind != NoRetry {
		if r.envelope.kind == Deadline && r.klog.Level == 'F' {
			r.Marks = append(r.Marks, c.known.NodeupGaveUp)
		}
		return
	}
	for _, mark := range r.match.Marks {
		if !mark.DescribesLine {
			r.Marks = append(r.Marks, mark)
		}
	}
	if r.writer.Guessed || r.writer.Component == c.known.Nodeup {
		c.readNodeup(r)
	}
}

func (c *Classifier) readNodeup(r *reading) {
	done, total, isRound := parseRound(r.klog.Text)
	if isRound {
		r.IsRound, r.TasksDone = true, done
	}
	if isRound && done == total || r.klog.File == "" && strings.TrimSpace(r.klog.Text) == "success" {
		r.Marks = append(r.Marks, c.known.NodeupFinished)
	}
	switch task, unit := logline.ParseServiceTask(r.klog.Text); task {
	case logline.RestartingService:
		r.UnitChange, r.Subject = Requested, unit
	case logline.EnablingService:
		r.UnitChange, r.Subject = Enabled, unit
	default:
	}
}

// parseRound reads nodeup's own "Tasks: 61 done / 70 total".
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
