package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/pkg/report"
)

func (g *group) shouldHaveNodes() bool { return g.role != report.Bastion && g.Status == "" }

func (g *group) count(fits func(lifecycle) bool) (n int) {
	for _, member := range g.Members {
		if fits(lifecycle(member.Lifecycle)) {
			n++
		}
	}
	return n
}

func (g *group) inService() int { return g.count(func(l lifecycle) bool { return l == "InService" }) }
func (g *group) size() int      { return g.count(func(l lifecycle) bool { return !l.ending() }) }

// failures returns the launches that failed since the last that succeeded, newest first.
func (g *group) failures() (failed []awsapi.Launch) {
	for _, launch := range g.launches {
		if launch.Succeeded() {
			break
		}
		if launch.Failed() {
			failed = append(failed, launch)
		}
	}
	return failed
}

func (g *group) launching() bool {
	return slices.ContainsFunc(g.launches, func(l awsapi.Launch) bool { return !l.Failed() && !l.Succeeded() })
}

func (g *group) suspended() bool { return slices.Contains(g.Suspended, "Launch") }

func (g *group) describe() string {
	text := fmt.Sprintf("The group desires %d, and has %d in service.", g.Desired, g.inService())
	switch {
	case g.suspended():
		return text + " Its Launch process is suspended, so it starts no instance."
	case g.launchesUnread:
		return text + " Its launches could not all be read, so one may be failing or under way."
	}
	return text
}

// judgeGroup gives the status of the first case that fits, and false for a group that lacks nothing.
func (s *survey) judgeGroup(g *group) (entry report.Node, lacking bool) {
	entry = report.Node{Name: quotable(g.Name), Status: report.Unknown, Facts: s.facts(g.placement), AsOf: time.Now().UTC().Truncate(time.Second)}
	entry.Summary = g.describe()
	switch failed, short := g.failures(), g.size() < g.Desired; {
	case !g.shouldHaveNodes():
		return entry, false
	case failed != nil:
		setStuck(&entry, s.launchFailure(&entry, failed))
	case short && g.launching():
		entry.Status, entry.Summary = report.Starting, "The group lacks instances, and a launch is under way."
	case g.role == report.ControlPlane && g.size() == 0:
		setStuck(&entry, s.finding("cluster.no-control-plane", &entry, "The group has no instance, and no launch was seen.",
			report.Evidence{Source: "Auto Scaling", Text: entry.Summary}))
		entry.Summary = ""
	case short && g.suspended():
		entry.Summary += " Find out who suspended it, and why, before you run aws autoscaling resume-processes."
	case short:
		entry.Summary += " Next, look at aws autoscaling describe-scaling-activities for it."
	default:
		return entry, false
	}
	return entry, true
}

func (s *survey) launchFailure(entry *report.Node, failed []awsapi.Launch) report.Finding {
	newest := failed[0]
	message := report.Evidence{Source: "Auto Scaling", Text: quotable(cmp.Or(newest.Message, newest.Status+": "+newest.Description))}
	finding := s.finding("cluster.launch-failed", entry, "The group lacks instances, and its newest finished launch failed.", message)
	finding.Subject, finding.Count, finding.First, finding.Last = "launching", len(failed), failed[len(failed)-1].Started, newest.Started
	return finding
}
