package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nodediag/internal/render"
)

// The wordings that the text and Markdown forms share.

func (n *Node) verdict() string {
	verdict := strings.ToUpper(string(n.Status))
	if lasted := n.AsOf.Sub(n.Since); n.Status == Stuck && !n.Since.IsZero() && lasted >= time.Second {
		verdict += " for " + render.Duration(lasted)
	}
	return verdict
}

// unnamed is the name of a node whose input has none.
const unnamed = "node"

func (n *Node) realName() string {
	if n.Name == unnamed {
		return ""
	}
	return n.Name
}

func (n *Node) description() string {
	place, version := joinKnown(" in ", string(n.Facts.Role), n.Facts.Cluster), ""
	if n.Facts.Role == "" && place != "" {
		place = "cluster " + place
	}
	if n.Facts.KopsVersion != "" {
		version = "kOps " + n.Facts.KopsVersion
	}
	return joinKnown(", ", n.realName(), place, version)
}

// joinKnown joins the parts that are not empty.
func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

// skippedByReason gives a line for each reason why probes were skipped.
func skippedByReason(probes []Probe) []string {
	var lines []string
	names := map[string][]string{}
	for _, probe := range probes {
		if probe.Result != Skipped {
			continue
		}
		if names[probe.Detail] == nil {
			lines = append(lines, probe.Detail)
		}
		names[probe.Detail] = append(names[probe.Detail], string(probe.Name))
	}
	for i, reason := range lines {
		lines[i] = strings.Join(names[reason], ", ") + ": " + reason
	}
	return lines
}

func (n *Node) withRole(role Role) []Finding {
	return slices.DeleteFunc(slices.Clone(n.Findings), func(f Finding) bool { return f.Role != role })
}

func (n *Node) bootLine() string {
	if !slices.ContainsFunc(n.Stages, func(s Stage) bool { return s.State != StageUnknown }) {
		return ""
	}
	words := make([]string, len(n.Stages))
	for i, stage := range n.Stages {
		state := strings.ReplaceAll(string(stage.State), "-", " ")
		switch stage.State {
		case StageFailed:
			state = "FAILED"
		case StageUnknown:
			state = "?"
		default:
		}
		if words[i] = string(stage.Name) + " " + state; stage.State == StageNotReached &&
			!slices.ContainsFunc(n.Stages[i:], func(s Stage) bool { return s.State != StageNotReached }) {
			words = words[:i+1]
			break
		}
	}
	return strings.Join(words, " > ")
}

// rhythm says how often and when a finding's failure happened.
func (f *Finding) rhythm(now time.Time) string {
	return joinKnown(" ", f.Subject, "failed "+times(f.Count)) + period(f.First, f.Last, now)
}

// period is the words that follow a count.
func period(first, last, now time.Time) string {
	layout := "15:04:05"
	if now.Sub(first) > 12*time.Hour {
		layout = "Jan 2 15:04:05"
	}
	switch ago := now.Sub(last); {
	case first.IsZero():
		return ""
	case last.Unix() <= first.Unix():
		return ", seen at " + first.Format(layout)
	case ago >= time.Second:
		return " since " + first.Format(layout) + ", last " + render.Duration(ago) + " ago"
	}
	return " since " + first.Format(layout) + ", last at " + last.Format(layout)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " times"
}

// group is the nodes that share a verdict.
type group struct {
	nodes []*Node
}

// launchFailed is the cause of a whole instance group, whose message and fix are its own.
const launchFailed CauseID = "cluster.launch-failed"

// groups sorts nodes by cause, keeping their order, with the cluster's root cause first.
func (r *Report) groups() []group {
	var groups []group
	for i := range r.Nodes {
		n := &r.Nodes[i]
		at := slices.IndexFunc(groups, func(g group) bool {
			first := g.nodes[0]
			return first.Status == n.Status && first.Cause == n.Cause && n.Cause != launchFailed && (n.Status == Stuck || first.Summary == n.Summary)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, group{})
		}
		groups[at].nodes = append(groups[at].nodes, n)
	}
	order := []Status{Stuck, Unknown, Starting, Healthy}
	rank := func(g group) int {
		if r.Cause != "" && g.nodes[0].Cause == r.Cause {
			return -1
		}
		return slices.Index(order, g.nodes[0].Status)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return rank(a) - rank(b) })
	return groups
}

func (g group) names() string {
	const most = 20
	var names []string
	for _, n := range g.nodes[:min(len(g.nodes), most)] {
		names = append(names, n.Name)
	}
	if len(g.nodes) > most {
		names = append(names, fmt.Sprintf("and %d more", len(g.nodes)-most))
	}
	return strings.Join(names, ", ")
}

// headline says in one line what the group's nodes have in common.
func (g group) headline() string {
	first := g.nodes[0]
	cause := first.RootCause()
	if cause == nil {
		return first.Summary
	}
	text := fmt.Sprintf("%s [%s]", cause.Title, cause.ID)
	if first.WaitsFor != "" {
		text += ", an effect of the fault on " + first.WaitsFor
	}
	return text
}

func (r *Report) differences() []string {
	var lines []string
	for _, d := range r.Differences {
		what := strings.ReplaceAll(string(d.What), "_", " ")
		values := fmt.Sprintf("%s is %s on the stuck instances, %s on the joined ones", what, strings.Join(d.Stuck, " or "), strings.Join(d.Joined, " or "))
		lines = append(lines, joinKnown(": ", d.InstanceGroup, values))
	}
	return lines
}

const differencesCaveat = "A difference is a lead, not a cause."

// isItsOneNode reports whether a lone node's verdict may stand for the report's. A healthy one's may not, if an input went unread.
func (r *Report) isItsOneNode() bool {
	return len(r.Nodes) == 1 && (r.Nodes[0].Status != Healthy || r.Status != Unknown)
}

func (r *Report) tally() string {
	if len(r.Nodes) == 0 {
		return "no nodes"
	}
	var parts []string
	for _, status := range []Status{Stuck, Unknown, Starting, Healthy} {
		count := 0
		for i := range r.Nodes {
			if r.Nodes[i].Status == status {
				count++
			}
		}
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, status))
		}
	}
	if len(r.Nodes) == 1 {
		return "1 node: " + string(r.Nodes[0].Status)
	}
	return fmt.Sprintf("%d nodes: %s", len(r.Nodes), strings.Join(parts, ", "))
}
