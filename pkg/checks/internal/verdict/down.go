package verdict

import (
	"slices"
	"strings"
	"time"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// isDown reports whether a unit is failing now: by systemd's word where that settles it, and else by the log.
func (j *judge) isDown(u *timeline.Unit) bool {
	if state := j.unitState(u.Name); state != nil {
		switch {
		case state.Active == "failed" || state.Sub == "auto-restart" && state.Result != "success":
			return true
		case state.Active == "inactive" || state.Active == "active" && j.now.Sub(state.Changed) > minUptime:
			return false
		}
	}
	last := u.Failures.Last.Position
	switch {
	case !last.Seen() || j.Log.FromEarlierBoot(last) || u.Since(last, classify.Finished):
		return false
	case u.Hook:
		return !u.OnlyRestarted() && (!u.Since(last, classify.Started) || !j.staysUp(u))
	case u.Component == j.known.Nodeup:
		return !u.Since(last, classify.Starting) && !j.finished.After(last) && !j.Log.Rounds.Last.After(last)
	case j.ready.After(last) || j.parked:
		return false
	}
	latest := j.Log.LastFrom(u.Component, "")
	runsAgain := u.Since(last, classify.Started, classify.Starting) || between(&u.Failures.Last, &latest) > time.Second
	return !runsAgain || !j.staysUp(u)
}

// staysUp reports whether a unit that runs again can be believed to have recovered.
func (j *judge) staysUp(u *timeline.Unit) bool {
	last := &u.Failures.Last
	uptime := j.quietFor(last)
	// A paste may go on with another, later log.
	if latest := j.Log.LastFrom(u.Component, ""); latest.Seen() && !u.Hook && !u.Component.Quiet && !j.joined && j.Now.IsZero() {
		uptime = between(last, &latest)
	}
	failedOnce := max(u.Failures.Count, u.Counter) < 2
	registered := u.Failures.Count < fewRounds && j.markedAfter(j.known.NodeRegistered, last.Position)
	shownUp := slices.ContainsFunc(u.Component.UpAt, func(ref *catalog.MarkRef) bool { return j.markedAfter(ref.Mark, last.Position) })
	return failedOnce || registered || shownUp || uptime > minUptime
}

// isSpareRuntime reports whether the unit is a runtime that the image brought, beside the one that the node runs on.
func (j *judge) isSpareRuntime(u *timeline.Unit) bool {
	usual := j.known.Runtime.UnitFor("")
	usualRuns := slices.ContainsFunc(j.Units, func(other report.Unit) bool { return other.Name == usual && other.Active == "active" })
	// Up to kOps 1.19 the usual runtime is Docker, which runs a containerd of its own.
	chosen := strings.HasPrefix(j.Facts.Runtime, strings.TrimSuffix(u.Name, ".service")) || j.version().Within("", "1.19")
	return j.joined && u.Component == j.known.Runtime && u.Name != usual && usualRuns && !chosen
}
