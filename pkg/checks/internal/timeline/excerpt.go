package timeline

import (
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/classify"
)

// maxExcerpt is the most lines that someone picks out of a log by hand. Any of those may be the one that they meant.
const maxExcerpt = 40

func (t *Timeline) addFaint(e *classify.Event) {
	// A condensed log has other short lines too, but only an excerpt's count as rounds.
	if len(t.faint) < maxExcerpt && (e.At.Sequence <= maxExcerpt || t.options.Condensed) && e.Repeats >= 0 && len(e.Marks)+len(e.Facts) == 0 && isSentence(e.Text) {
		faint := classify.Event{Line: e.Line, Meaning: &classify.Meaning{Severity: e.Severity}}
		faint.Text = clone(e.Text)
		t.faint = append(t.faint, faint)
	}
}

// isSentence rules out a table's heading, and a key with its value.
func isSentence(text string) bool {
	return len(strings.Fields(text)) >= 3 && text != strings.ToUpper(text)
}

// excerpt folds the faint lines of a short paste in which no milestone shows a boot going its way.
func (s *settler) excerpt(r *Record, faint []classify.Event) (loops []*Loop) {
	if r.Entries > maxExcerpt && !s.condensed || len(r.Milestones) > 0 || r.Rounds.Last.Seen() {
		return nil
	}
	for i := range faint {
		line := s.settle(&faint[i].Line)
		at := slices.IndexFunc(loops, func(l *Loop) bool { return l.Last.SaysTheSame(&line) })
		if at < 0 {
			failure := classify.Failure{Component: line.Component, Program: line.Program}
			at, loops = len(loops), append(loops, &Loop{Failure: failure, Severity: faint[i].Severity})
		}
		rounds := 1 + faint[i].Repeats
		loops[at].extend(&Occurrences{Span: Span{rounds, line, line}, CurrentRunStart: line, runRounds: rounds}, true)
	}
	return loops
}
