package verdict

import (
	"slices"
	"time"

	"nodediag/internal/render"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
)

const (
	// On a Ready node, a failure is over once it has missed a few rounds. kubelet's longest back-off is five minutes.
	quietWhenReady = 6 * time.Minute
	// Before that, the program itself must have gone on this long without it.
	quietBeforeReady = 10 * time.Minute
	missedRounds     = 4
)

// endings say what ends a loop.
var endings = []loopRow{
	{"rebooted", rebooted},
	{"watch-moved-on", watchMovedOn},
	{"cleared-by-a-mark", clearedByAMark},

	{"nodeup-finished", ofNodeup(nodeupFinished)},
	{"nodeup-turned-away", ofNodeup(nodeupTurnedAway)},
	{"task-passed", ofNodeup(taskPassed)},
	{"tasks-began", ofNodeup(tasksBegan)},
	{"nodeup-moved-on", ofNodeup(nodeupMovedOn)},
	{"script-got-past", scriptGotPast},

	{"became-ready", ofService(becameReady)},
	{"program-came-back", ofService(programCameBack)},
	{"died-otherwise", ofService(diedOtherwise)},
	{"quiet-on-a-ready-node", ofService(quietOnAReadyNode)},
	{"writer-went-on", ofService(writerWentOn)},
}

// ofNodeup keeps a row to nodeup's loops, which only its own progress ends.
func ofNodeup(test loopTest) loopTest {
	return func(j *judge, l *timeline.Loop) string {
		if l.Component != j.known.Nodeup {
			return ""
		}
		return test(j, l)
	}
}

// ofService keeps a row to the programs that go on running.
func ofService(test loopTest) loopTest {
	return func(j *judge, l *timeline.Loop) string {
		if l.Component == j.known.Nodeup || l.Component == j.known.Userdata {
			return ""
		}
		return test(j, l)
	}
}

func rebooted(j *judge, l *timeline.Loop) string {
	return when(j.Log.FromEarlierBoot(l.Last.Position), "The machine has rebooted since, and it hasn't come back.")
}

func watchMovedOn(j *judge, l *timeline.Loop) string {
	c := j.Log.Console
	return when(c != nil && c.Cause == "" && c.Lines[len(c.Lines)-1].After(l.Last.Position), "A later verdict of nodediag watch names no fault.")
}

func clearedByAMark(j *judge, l *timeline.Loop) string {
	marks := l.Cause.ClearedBy
	if l.Rule != nil && l.Rule.ClearedBy != nil {
		marks = l.Rule.ClearedBy
	}
	if l.Component != nil {
		marks = slices.Concat(marks, l.Component.ClearedBy)
	}
	for _, ref := range marks {
		if !l.Cause.Survives.Has(ref.Mark) && j.Log.MarkBy(ref.Mark, speaksFor(ref.Mark, l)).After(l.Last.Position) {
			return "A later line shows " + ref.Mark.Name + "."
		}
	}
	return ""
}

// speaksFor tells which lines of a mark bear on a loop. One program's success says nothing about its siblings.
func speaksFor(mark *catalog.Mark, l *timeline.Loop) func(*timeline.Line) bool {
	component, program := failing(l)
	return func(line *timeline.Line) bool {
		if line.Component == component {
			return timeline.SameProgram(line.Program, program)
		}
		return !mark.OwnProgram || line.Guessed && line.Source == l.Last.Source && (line.Component == nil || l.Last.Component == nil)
	}
}

func nodeupFinished(j *judge, l *timeline.Loop) string {
	state := j.unitState(j.nodeupUnit())
	exitedSince := j.nodeupDone && state != nil && state.Active == "inactive" && state.Exited.After(l.Last.Time)
	return when(exitedSince || j.finished.After(l.Last.Position), "nodeup finished after it.")
}

func nodeupTurnedAway(j *judge, l *timeline.Loop) string {
	return when(j.nodeupDone && !l.Cause.LoggedOnce && slices.ContainsFunc(j.Log.Loops, func(later *timeline.Loop) bool {
		return j.turnedAway(later) && !later.StopsNodeup() && later.Last.After(l.Last.Position)
	}), "nodeup then found the node already set up, and exited.")
}

// progressCounts is false for an error that nodeup's getting further says nothing about.
func (j *judge) progressCounts(l *timeline.Loop) bool {
	return !j.isInstaller(l) && (!l.Cause.PassedOver || l.StopsNodeup())
}

func taskPassed(j *judge, l *timeline.Loop) string {
	return when(j.progressCounts(l) && j.Log.Rounds.Passed(l.Last.Position), "nodeup has since run a round without it, and got further than before.")
}

func tasksBegan(j *judge, l *timeline.Loop) string {
	surelyOwn := l.StopsNodeup() || l.Last.Component == j.known.Nodeup && l.Last.Identifier != ""
	return when(j.progressCounts(l) && surelyOwn && l.BeforeTasks() && !l.Cause.RecursEachRun && j.Log.Rounds.Last.After(l.Last.Position),
		"It comes before nodeup's tasks, and those have begun since.")
}

func nodeupMovedOn(j *judge, l *timeline.Loop) string {
	for _, later := range j.turning {
		if j.supersedes(later, l) {
			return "nodeup has moved on to another error, " + string(later.Cause.ID) + "."
		}
	}
	return ""
}

func scriptGotPast(j *judge, l *timeline.Loop) string {
	nodeupWords := j.Log.LastFrom(j.known.Nodeup, "")
	// The script's lines have no times, but nodeup's own unit runs only if the script got through.
	unitRan := nodeupWords.Source != l.Last.Source && !l.Last.After(nodeupWords.Position)
	return when(l.Component == j.known.Userdata && (j.nodeupDone || unitRan || j.Log.Rounds.Last.After(l.Last.Position)),
		"nodeup has run, so the user-data script got past it.")
}

// becameReady takes lines with no time, from another file than kubelet's, to be from before.
func becameReady(j *judge, l *timeline.Loop) string {
	undatedElsewhere := j.ready.Seen() && l.Last.Time.IsZero() && l.Last.Source != j.ready.Source
	return when(!l.Cause.OutlastsJoin && (j.ready.After(l.Last.Position) || undatedElsewhere), "The node became Ready after it.")
}

func quietOnAReadyNode(j *judge, l *timeline.Loop) string {
	quiet := j.quietFor(&l.Last)
	return when(j.working && quiet > max(quietWhenReady, missedRounds*l.Period()), "The node is Ready, and it hasn't shown for "+render.Duration(quiet)+".")
}

func writerWentOn(j *judge, l *timeline.Loop) string {
	latest := j.Log.LastFrom(l.Component, l.Program)
	without := between(&l.Last, &latest)
	// A full disk is reported once, by one writer.
	effectsGoOn := l.Cause.Lingers && slices.ContainsFunc(j.loops, func(effect *timeline.Loop) bool {
		return l.Cause.CanExplain(effect.Cause) && effect.Last.After(l.Last.Position)
	})
	return when(!l.Cause.LoggedOnce && !effectsGoOn && without > max(quietBeforeReady, missedRounds*l.Period()),
		"The program that wrote it went on for "+render.Duration(without)+" without it.")
}
