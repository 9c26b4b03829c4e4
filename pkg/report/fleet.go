package report

import (
	"fmt"
	"slices"
	"strings"
)

var worstFirst = []Status{Stuck, Unknown, Starting, Healthy}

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
	rank := func(g group) int {
		if r.Cause != "" && g.nodes[0].Cause == r.Cause {
			return -1
		}
		return slices.Index(worstFirst, g.nodes[0].Status)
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
	for _, status := range worstFirst {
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
