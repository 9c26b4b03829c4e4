package verdict

import (
	"time"

	"nodediag/internal/render"
	"nodediag/pkg/checks/internal/timeline"
)

const (
	// maxBriefFailure is the longest that a failure on a joined node may last and still be only a warning.
	maxBriefFailure = 2 * time.Minute
	// fewRounds are too few to call a Ready node stuck, for an error that sound nodes show now and then.
	fewRounds = 3
)

// warnings say what makes a loop that still turns only a warning.
var warnings = []loopRow{
	{"another-nodes-trouble", anotherNodesTrouble},
	{"parked", parked},
	{"nodeup-went-on", nodeupWentOn},
	{"not-the-boots-own", ofService(notTheBootsOwn)},
	{"failed-once", ofService(failedOnce)},
	{"paused", ofService(paused)},
	{"brief", ofService(brief)},
}

func anotherNodesTrouble(_ *judge, l *timeline.Loop) string {
	return when(l.Rule != nil && l.Rule.WarningOnly, "The line tells of another node, whose own log says whether it is a fault.")
}

func parked(j *judge, l *timeline.Loop) string {
	return when(j.parked && l.Component != j.known.Nodeup, "The instance is parked in a warm pool, where nothing is meant to run.")
}

func nodeupWentOn(j *judge, l *timeline.Loop) string {
	return when((j.joined || j.parked) && l.Component == j.known.Nodeup && (!l.StopsNodeup() || l.Cause.EndsNodeup), "It didn't stop nodeup, which has finished.")
}

func notTheBootsOwn(j *judge, l *timeline.Loop) string {
	outside := l.Component != nil && l.Component.OutsideBoot && l.Component != j.known.Addon
	// Where the logs don't show the whole join, it may be why they were saved, if it keeps coming.
	sure := j.joined || j.working && l.Count < fewRounds
	return when(sure && (l.AboutOthers || l.Anonymous || outside), "The node is Ready, and the line is about something else than its boot.")
}

func failedOnce(j *judge, l *timeline.Loop) string {
	return when(j.joined && l.Cause.OutlastsJoin && l.Count == 1, "It has failed only once, and is tried again.")
}

func paused(j *judge, l *timeline.Loop) string {
	quiet := j.quietFor(&l.Last)
	// A program that has died is quiet until its back-off ends.
	mayPause := l.Fatal() || l.About != nil || l.Cause.LoggedOnce || l.Cause.OutlastsJoin
	// Calling a node healthy takes more: an error that is known to be retried for as long as it lasts.
	sure := j.working && (!j.joined || graceOf(l) > 0)
	return when(sure && !mayPause && quiet > max(turningWithin, missedRounds*l.Period()), "The node is Ready, and it has paused for "+render.Duration(quiet)+".")
}

func brief(j *judge, l *timeline.Loop) string {
	lasted := l.Last.Time.Sub(timeline.Latest(l.CurrentRunStart.Time, j.ready.Time))
	routine := graceOf(l) > 0 && !l.Fatal() && !l.Cause.OutlastsJoin
	sure := j.joined || j.working && l.Count < fewRounds && !l.Last.Time.IsZero()
	return when(sure && routine && lasted < maxBriefFailure, "The node is Ready, and a sound node can show this for a moment.")
}
