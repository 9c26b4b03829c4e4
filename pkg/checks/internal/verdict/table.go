package verdict

import (
	"slices"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// A table is read from the top, and the first row that holds decides. A row's test is pure: it returns the reason, as a
// sentence, if the row holds, and else "".

// loopRow is a row of a table that only says whether something is so of a loop.
type loopRow struct {
	name string
	test loopTest
}

type loopTest func(*judge, *timeline.Loop) string

// graded is a row of a table that gives its subject a grade. The last row of such a table always holds.
type graded[Grade, Subject any] struct {
	grade Grade
	name  string
	test  func(*judge, Subject) string
}

// firstThatHolds returns the deciding row's sentence, or "".
func firstThatHolds(j *judge, table []loopRow, loop *timeline.Loop) string {
	for _, row := range table {
		if why := row.test(j, loop); why != "" {
			j.rulings = append(j.rulings, Ruling{row.name, loop.Cause.ID, why})
			return why
		}
	}
	return ""
}

func grade[Grade, Subject any](j *judge, table []graded[Grade, Subject], subject Subject, cause report.CauseID) (given Grade, why string) {
	for _, row := range table {
		if why = row.test(j, subject); why != "" {
			j.rulings = append(j.rulings, Ruling{row.name, cause, why})
			return row.grade, why
		}
	}
	return given, ""
}

// when returns the sentence if the condition holds.
func when(condition bool, sentence string) string {
	if condition {
		return sentence
	}
	return ""
}

func boolToInt(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Rows names the rows of the four tables, as a Ruling does.
func Rows() (names []string) {
	for _, row := range slices.Concat(endings, warnings) {
		names = append(names, row.name)
	}
	for _, row := range ranks {
		names = append(names, row.name)
	}
	for _, row := range statuses {
		names = append(names, row.name)
	}
	return names
}
