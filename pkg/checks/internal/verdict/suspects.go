package verdict

import (
	"cmp"
	"slices"
	"time"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

const (
	maxSuspects = 10
	// fewSuspects is how many a short paste is made up to, from its fainter lines.
	fewSuspects = 3
	// atTheEnd is how near the end of its writer's log an error must be to count as still repeating.
	atTheEnd = 15 * time.Second
)

// signs are what makes an expert point at an error, and how much each counts.
var signs = []struct {
	weight int
	shows  func(*judge, *timeline.Loop) bool
}{
	{8, func(_ *judge, l *timeline.Loop) bool { return l.Fatal() || l.StopsNodeup() }},
	{6, (*judge).isOutputBeforeExit},
	{3, func(_ *judge, l *timeline.Loop) bool { return l.Severity >= logline.Error }},
	{2, func(_ *judge, l *timeline.Loop) bool { return l.Severity == logline.Unstated }},
	{1, func(_ *judge, l *timeline.Loop) bool { return l.Severity == logline.Warning }},
	{2, func(_ *judge, l *timeline.Loop) bool { return l.NamesReason }},
	{2, (*judge).showsAtTheEnd},
	{2, func(_ *judge, l *timeline.Loop) bool { return l.Count > 1 }},
	{2, (*judge).isWhereTheBootStops},
}

// suspects lists the errors that no rule explains, likeliest first.
func (j *judge) suspects() (suspects []report.Suspect) {
	unexplained := slices.DeleteFunc(slices.Clone(j.turning), func(l *timeline.Loop) bool {
		onlyNamesTheDead := l.Fatal() && l.Cause.LastWordsOf != nil && l.Level() < catalog.Broad
		return j.isInstaller(l) || l.Rule != nil && !onlyNamesTheDead
	})
	all := slices.Concat(unexplained, j.leads, slices.DeleteFunc(slices.Clone(j.Log.Errors), j.errorIsOver))
	all = j.likeliestFirst(all)
	if j.root == nil && len(all) < fewSuspects {
		all = append(all, j.likeliestFirst(slices.Clone(j.Log.Excerpt))...)
		all = all[:min(len(all), fewSuspects)]
	}
	for _, l := range all[:min(len(all), maxSuspects)] {
		suspects = append(suspects, report.Suspect{
			Source: l.Last.Origin(), Text: l.Last.Message(), Count: l.Count, First: l.First.Time, Last: l.Last.Time,
			Faint: slices.Contains(j.Log.Excerpt, l), Next: j.logCommand(&l.Last),
		})
	}
	return suspects
}

func (j *judge) likeliestFirst(all []*timeline.Loop) []*timeline.Loop {
	scores := map[*timeline.Loop]int{}
	for _, l := range all {
		for _, sign := range signs {
			scores[l] += sign.weight * boolToInt(sign.shows(j, l))
		}
	}
	slices.SortStableFunc(all, func(a, b *timeline.Loop) int { return cmp.Or(scores[b]-scores[a], a.First.Compare(b.First.Position)) })
	return distinctFirst(all)
}

// distinctFirst drops the copies of an error, and puts last those that wrap an inner error that is listed already.
func distinctFirst(sorted []*timeline.Loop) []*timeline.Loop {
	var distinct, echoes []*timeline.Loop
	for i, l := range sorted {
		switch earlier := sorted[:i]; {
		case len(distinct) == maxSuspects:
		case slices.ContainsFunc(earlier, func(e *timeline.Loop) bool { return e.Last.SaysTheSame(&l.Last) }):
		case slices.ContainsFunc(distinct, func(e *timeline.Loop) bool { return logline.ShareInnerError(e.Last.Text, l.Last.Text) }):
			echoes = append(echoes, l)
		default:
			distinct = append(distinct, l)
		}
	}
	return append(distinct, echoes...)
}

// errorIsOver is the endings for an error that has no cause.
func (j *judge) errorIsOver(l *timeline.Loop) bool {
	last, k := l.Last.Position, j.known
	latest := j.Log.LastFrom(l.Component, l.Program)
	switch {
	case j.Log.FromEarlierBoot(last):
		return true
	case l.Component == k.Nodeup:
		return j.nodeupDone || j.Log.Rounds.Passed(last)
	case l.Component == k.Userdata:
		return scriptGotPast(j, l) != "" || j.markedAfter(k.InstallerDone, last)
	}
	wentOn := between(&l.Last, &latest) > max(quietBeforeReady, missedRounds*l.Period())
	// What stops a component's start is often said once, so only a Ready node lets an error lapse.
	return j.ready.After(last) || j.working && wentOn
}

func (j *judge) isOutputBeforeExit(l *timeline.Loop) bool {
	return slices.ContainsFunc(j.Log.Units, func(u *timeline.Unit) bool {
		return j.isDown(u) && slices.ContainsFunc(u.OutputBeforeExit, func(line timeline.Line) bool { return line.SaysTheSame(&l.Last) })
	}) || l.Component != nil && l.Component.InContainer && j.Log.LastFrom(l.Component, l.Program).Position == l.Last.Position && l.Severity == logline.Unstated
}

func (j *judge) showsAtTheEnd(l *timeline.Loop) bool {
	latest := j.Log.LastFrom(l.Component, l.Program)
	if !latest.Seen() {
		latest.Time = j.now
	}
	return between(&l.Last, &latest) <= max(atTheEnd, 2*l.Period())
}

// isWhereTheBootStops reports whether the error's writer is the program that the root cause, if any, points at.
func (j *judge) isWhereTheBootStops(l *timeline.Loop) bool {
	switch {
	case l.Component == nil:
		return false
	case j.root != nil && j.root.anyLoop(func(told *timeline.Loop) bool { return told.About != nil }):
		return j.root.anyLoop(func(told *timeline.Loop) bool { return sameProgramFails(told, l) })
	case j.root != nil:
		return l.Component.Stage == j.stageOf(j.root) || l.Component.ExplainsWhenDown(j.root.cause)
	case j.Log.EverRan(j.known.Nodeup) && !j.nodeupDone:
		return l.Component == j.known.Nodeup
	}
	return l.Component == j.known.Kubelet
}

// A hook's name is its author's choice.
var safeUnit = lazyre.New(`^[A-Za-z0-9][\w@.:-]*$`)

// logCommand shows a line among its neighbours.
func (j *judge) logCommand(line *timeline.Line) string {
	unit := line.Component.UnitFor(line.Identifier)
	if line.Component == j.known.Hook {
		unit = line.Unit
	}
	switch {
	case line.Component != nil && line.Component.Log != "":
		return line.Component.LogCommand(cmp.Or(line.Program, line.Pod.Name))
	case safeUnit().MatchString(unit):
		return "sudo journalctl -u " + unit + " -n 200 --no-pager"
	}
	return "sudo journalctl -b -n 500 --no-pager"
}
