package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The wordings that the text and Markdown forms share.

func (n *Node) verdict() string {
	verdict := strings.ToUpper(string(n.Status))
	if lasted := n.AsOf.Sub(n.Since); n.Status == Stuck && !n.Since.IsZero() && lasted >= time.Second {
		verdict += " for " + span(lasted)
	}
	return verdict
}

func (n *Node) description() string {
	role := string(n.Facts.Role)
	if n.Facts.Cluster != "" {
		role = cmp.Or(role, "node") + " in " + n.Facts.Cluster
	}
	version := ""
	if n.Facts.KopsVersion != "" {
		version = "kOps " + n.Facts.KopsVersion
	}
	return strings.Join(slices.DeleteFunc([]string{n.Name, role, version}, func(s string) bool { return s == "" }), ", ")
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
	text := "failed " + times(f.Count)
	if f.Subject != "" {
		text = f.Subject + " " + text
	}
	if f.First.IsZero() {
		return text
	}
	layout := "15:04:05"
	if now.Sub(f.First) > 12*time.Hour {
		layout = "Jan 2 15:04:05"
	}
	if !f.Last.After(f.First) {
		return text + ", seen at " + f.First.Format(layout)
	}
	text += " since " + f.First.Format(layout)
	if ago := now.Sub(f.Last); ago >= time.Second {
		return text + ", last " + span(ago) + " ago"
	}
	return text + ", last at " + f.Last.Format(layout)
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

func span(d time.Duration) string {
	switch seconds := int(d.Seconds()); {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	case seconds < 48*3600:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	default:
		return fmt.Sprintf("%dd%02dh", seconds/86400, seconds/3600%24)
	}
}

// group is the nodes that share a verdict.
type group struct {
	nodes []*Node
}

// groups sorts nodes by cause, keeping their order, with the cluster's root cause first.
func (r *Report) groups() []group {
	var groups []group
	for i := range r.Nodes {
		n := &r.Nodes[i]
		at := slices.IndexFunc(groups, func(g group) bool {
			first := g.nodes[0]
			return first.Status == n.Status && first.Cause == n.Cause && (n.Status != Unknown || first.Summary == n.Summary)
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

func (r *Report) tally() string {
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
	return fmt.Sprintf("%d nodes: %s", len(r.Nodes), strings.Join(parts, ", "))
}
