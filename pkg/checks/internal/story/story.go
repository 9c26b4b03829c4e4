// Package story picks the events that tell a node's boots, from its record and its verdict.
package story

import (
	"cmp"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/checks/internal/verdict"
	"nodediag/pkg/report"
)

const (
	maxEvents = 60
	// maxErrors keeps a noisy node's story short.
	maxErrors = 12
	// recentBoots are told even where that leaves no room for what happened in them.
	recentBoots = 20
	// leadingSuspects are as many as a report shows.
	leadingSuspects = 3
)

// need is how much a story needs an event: the less, the more.
type need int

const (
	essential need = iota
	ongoing
	landmark
	suspect
	past
	lesserError
)

// candidate is an event that may be told.
type candidate struct {
	report.Event
	at   timeline.Position
	need need
}

// Tell returns a node's story, without its gaps and with its secrets still in, and the verdict that it follows.
func Tell(input verdict.Input) (report.Story, report.Node) {
	grounds, log := verdict.Review(input), input.Log
	known := loops(log, &grounds)
	all := slices.Concat(boots(log), known, milestones(log, &input.Catalog.Known, grounds.NodeupEnd), unknownErrors(log, &grounds, known))
	chosen, leftOut := choose(all)
	slices.SortStableFunc(chosen, inOrder)
	story := report.Story{Name: grounds.Node.Name, AsOf: grounds.Node.AsOf, LeftOut: leftOut}
	for _, c := range chosen {
		c.Time, c.Boot = c.at.Time, c.at.Boot+1
		if !c.Until.After(c.Time) || c.Time.IsZero() {
			c.Until = time.Time{}
		}
		story.Events = append(story.Events, c.Event)
	}
	return story, grounds.Node
}

// choose keeps the most needed events, the later boots' first, and counts the rest.
func choose(all []candidate) (chosen []candidate, leftOut report.EventCounts) {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.need, b.need), b.at.Boot-a.at.Boot) })
	var told report.EventCounts
	for _, c := range all {
		if len(chosen) == maxEvents || c.Kind == report.ErrorEvent && told.Errors == maxErrors {
			count(&leftOut, c.Kind)
			continue
		}
		count(&told, c.Kind)
		chosen = append(chosen, c)
	}
	return chosen, leftOut
}

func count(counts *report.EventCounts, kind report.EventKind) {
	switch kind {
	case report.BootEvent:
		counts.Boots++
	case report.MilestoneEvent:
		counts.Milestones++
	case report.LoopEvent:
		counts.Loops++
	case report.ErrorEvent:
		counts.Errors++
	}
}

// inOrder puts the events that have no time first, and a boot's start before whatever has its time.
func inOrder(a, b candidate) int {
	if order := cmp.Or(a.at.Time.Compare(b.at.Time), a.at.Boot-b.at.Boot); order != 0 {
		return order
	}
	switch {
	case a.Kind == report.BootEvent:
		return -1
	case b.Kind == report.BootEvent:
		return 1
	}
	return a.at.Compare(b.at)
}
