package story

import (
	"cmp"
	"maps"
	"slices"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/checks/internal/verdict"
	"nodediag/pkg/report"
)

func loops(log *timeline.Record, grounds *verdict.Grounds) (events []candidate) {
	for i, finding := range grounds.Node.Findings {
		if history := &grounds.Histories[i]; !history.OnlyProbed {
			events = append(events, loopsOf(log, &finding, history)...)
		}
	}
	return events
}

// loopsOf gives a finding one event in each boot that shows it.
func loopsOf(log *timeline.Record, f *report.Finding, history *verdict.History) (events []candidate) {
	counted, byBoot := foldByBoot(history.Counted), foldByBoot(history.Ended)
	if len(counted) == 0 {
		// systemd or a console has told of it, and no line of the log.
		counted[len(log.Boots)-1] = candidate{at: timeline.Position{Time: log.End(), Boot: len(log.Boots) - 1}}
	}
	maps.Copy(byBoot, counted)
	last := slices.Max(slices.Collect(maps.Keys(counted)))
	for _, boot := range slices.Sorted(maps.Keys(byBoot)) {
		c := byBoot[boot]
		c.Kind, c.ID, c.Title, c.Role, c.need = report.LoopEvent, f.ID, f.Title, report.Resolved, past
		if boot == last {
			takeFinding(&c, f)
		}
		// The finding may know of more rounds than the log has kept.
		if boot == last && len(counted) == 1 {
			c.Count = f.Count
		}
		events = append(events, c)
	}
	return events
}

func takeFinding(c *candidate, f *report.Finding) {
	if len(f.Evidence) > 0 {
		c.Source, c.Text = f.Evidence[0].Source, f.Evidence[0].Text
	}
	if c.Role, c.Ongoing = f.Role, f.Role != report.Resolved; c.Ongoing {
		c.need = ongoing
	}
	if f.Role == report.Cause {
		c.need = essential
	}
}

// foldByBoot counts as a finding does, by the loop with the most rounds, and quotes the first loop.
func foldByBoot(all []timeline.Occurrences) map[int]candidate {
	byBoot := map[int]candidate{}
	for _, o := range all {
		for _, span := range o.ByBoot {
			c := cmp.Or(byBoot[span.Last.Boot], eventOf(&span))
			c.Count, c.Until = max(c.Count, span.Count), timeline.Latest(c.Until, span.Last.Time)
			if c.at.After(span.First.Position) || c.at.Time.IsZero() && !span.First.Time.IsZero() {
				c.at = span.First.Position
			}
			byBoot[span.Last.Boot] = c
		}
	}
	return byBoot
}

func eventOf(span *timeline.Span) candidate {
	return candidate{Event: report.Event{Until: span.Last.Time, Source: span.Last.Origin(), Text: span.Last.Message(), Count: span.Count}, at: span.First.Position}
}

// unknownErrors lists the errors that no rule knows, the report's suspects first, and then the gravest and most frequent.
// It leaves out a line that has been told as a loop's.
func unknownErrors(log *timeline.Record, grounds *verdict.Grounds, loops []candidate) (events []candidate) {
	suspects := grounds.Node.Suspects
	place := func(l *timeline.Loop) int {
		if i := slices.IndexFunc(suspects, func(s report.Suspect) bool { return s.Text == l.Last.Message() && s.Count == l.Count }); i >= 0 {
			return i
		}
		return len(suspects)
	}
	picked := slices.DeleteFunc(slices.Clone(log.Excerpt), func(l *timeline.Loop) bool { return place(l) == len(suspects) })
	sorted := slices.SortedStableFunc(slices.Values(append(picked, log.Errors...)), func(a, b *timeline.Loop) int {
		return cmp.Or(place(a)-place(b), cmp.Compare(b.Severity, a.Severity), b.Count-a.Count)
	})
	told := map[uint64]bool{}
	for _, c := range loops {
		told[classify.ShapeOf(c.Text)] = true
	}
	for _, l := range sorted {
		shape, isSuspect := classify.ShapeOf(l.Last.Message()), place(l) < len(suspects)
		if told[shape] || !isSuspect && l.Severity == logline.Warning {
			continue
		}
		told[shape] = true
		for _, span := range l.ByBoot {
			c := eventOf(&span)
			c.Kind, c.need = report.ErrorEvent, lesserError
			events = append(events, c)
		}
		last := &events[len(events)-1]
		last.Ongoing, last.Suspect = grounds.Repeating[l], isSuspect
		if isSuspect {
			last.need = needOfSuspect(place(l))
		}
	}
	return events
}

func needOfSuspect(place int) need {
	if place < leadingSuspects {
		return ongoing
	}
	return suspect
}
