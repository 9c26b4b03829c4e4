package story

import (
	"fmt"
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

func boots(log *timeline.Record) (events []candidate) {
	if log.Entries == 0 {
		return nil
	}
	for i, boot := range log.Boots {
		c := candidate{
			Event: report.Event{Source: "log", Kind: report.BootEvent, Text: fmt.Sprintf("boot %d of %d", i+1, len(log.Boots))},
			at:    timeline.Position{Time: boot.Start, Boot: i}, need: past,
		}
		// The machine may have been up for long before the first line.
		if i == 0 {
			c.Text = "the log begins"
		}
		if age := len(log.Boots) - 1 - i; age == 0 {
			c.need = essential
		} else if age < recentBoots {
			c.need = landmark
		}
		events = append(events, c)
	}
	return events
}

// step is a mark on a line.
type step struct {
	mark *catalog.Mark
	line timeline.Line
}

// milestones tells each mark once in a boot, but for the node's readiness, whose last change is told too.
func milestones(log *timeline.Record, known *catalog.Known, nodeupEnd timeline.Line) (events []candidate) {
	isReadiness := func(mark *catalog.Mark) bool { return mark == known.NodeReady || mark == known.NodeNotReady }
	steps := []step{{known.NodeupFinished, nodeupEnd}}
	for _, m := range log.Milestones {
		for _, line := range append(slices.Clone(m.Lines), m.Last) {
			steps = append(steps, step{m.Mark, line})
		}
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return s.mark.Milestone == "" || !s.line.Seen() })
	slices.SortStableFunc(steps, func(a, b step) int { return a.line.Compare(b.line.Position) })
	boot, told := 0, map[*catalog.Mark]bool{}
	for _, s := range steps {
		if s.line.Boot != boot {
			boot, told = s.line.Boot, map[*catalog.Mark]bool{}
		}
		if told[s.mark] {
			continue
		}
		if isReadiness(s.mark) {
			told[known.NodeReady], told[known.NodeNotReady] = false, false
		}
		told[s.mark] = true
		event := report.Event{Source: s.line.Origin(), Kind: report.MilestoneEvent, Text: s.mark.Milestone}
		events = append(events, candidate{event, s.line.Position, inThisBoot(log, s.line.Position, landmark)})
	}
	return events
}

// inThisBoot returns the need given, unless the machine has rebooted since.
func inThisBoot(log *timeline.Record, at timeline.Position, given need) need {
	if log.FromEarlierBoot(at) {
		return past
	}
	return given
}
