package verdict

import (
	"cmp"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/report"
)

// Summarize puts the nodes in order, the worst and the control plane's first, and names the cluster's root cause.
func Summarize(c *catalog.Catalog, nodes []report.Node) report.Report {
	nodes = slices.Clone(nodes)
	for i := range nodes {
		nodes[i].Findings = slices.Clone(nodes[i].Findings)
		// A report that was summarized before may have had other nodes around it.
		if cause := nodes[i].RootCause(); cause != nil {
			cause.Role, cause.ExplainedBy, nodes[i].WaitsFor = report.Cause, "", ""
			cause.Why = slices.DeleteFunc(slices.Clone(cause.Why), func(why string) bool { return why == waitsForControlPlane })
		}
	}
	compareIssuers(c, nodes)
	order := []report.Status{report.Stuck, report.Unknown, report.Starting, report.Healthy}
	sharing := map[report.CauseID]int{}
	for _, n := range nodes {
		sharing[n.Cause]++
	}
	isExplained := map[report.CauseID]bool{}
	for id := range sharing {
		for other := range sharing {
			isExplained[id] = isExplained[id] || c.Cause(other).CanExplain(c.Cause(id))
		}
	}
	standing := func(n *report.Node) []int {
		cause := cmp.Or(c.Cause(n.Cause), &catalog.Cause{})
		return []int{
			slices.Index(order, n.Status), boolToInt(!onControlPlane(n, cause)), boolToInt(isExplained[n.Cause]), boolToInt(cause.SymptomOnly), boolToInt(cause.FollowsControlPlane),
			-sharing[n.Cause], cause.Order,
		}
	}
	slices.SortStableFunc(nodes, func(a, b report.Node) int { return slices.Compare(standing(&a), standing(&b)) })
	summary := report.Report{Schema: report.Schema, Status: report.Unknown, Nodes: nodes}
	if len(nodes) == 0 {
		return summary
	}
	summary.Status, summary.Cause = nodes[0].Status, nodes[0].Cause
	// While one control-plane node serves, another's fault holds no worker up.
	if !slices.ContainsFunc(nodes, func(n report.Node) bool { return n.Facts.Role == report.ControlPlane && n.Joined != nil && *n.Joined }) {
		for i := range nodes[1:] {
			markWaiting(c, &nodes[i+1], nodes)
		}
	}
	return summary
}

// onControlPlane goes by the role or, where no log gave it, by the kind of fault or the node's name.
func onControlPlane(n *report.Node, cause *catalog.Cause) bool {
	if n.Facts.Role != "" {
		return n.Facts.Role == report.ControlPlane
	}
	return cause.ControlPlane || strings.Contains(n.Name, "master") || strings.Contains(n.Name, "control-plane")
}

func sameCluster(a, b *report.Node) bool {
	return a.Facts.Cluster == b.Facts.Cluster || a.Facts.Cluster == "" || b.Facts.Cluster == "" || a.Pseudonyms != b.Pseudonyms
}

// markWaiting makes a worker's fault an effect, if it is the kind that a stuck control plane causes.
func markWaiting(c *catalog.Catalog, n *report.Node, nodes []report.Node) {
	own, finding := c.Cause(n.Cause), n.RootCause()
	if own == nil || finding == nil || !own.FollowsControlPlane || onControlPlane(n, own) {
		return
	}
	for i := range nodes {
		other := &nodes[i]
		theirs := c.Cause(other.Cause)
		// A control plane that answers and refuses is up: only a fault that explains the refusal is behind it.
		if theirs != nil && onControlPlane(other, theirs) && sameCluster(n, other) && (theirs.CanExplain(own) || !own.Refusal && theirs != own) {
			n.WaitsFor = other.Name
			makeEffect(finding, other.Cause, waitsForControlPlane)
			return
		}
	}
}

const waitsForControlPlane = "It follows from a fault of the control plane, on another node."

func makeEffect(f *report.Finding, of report.CauseID, why string) {
	f.Role, f.ExplainedBy, f.Why = report.Effect, of, append(slices.Clone(f.Why), why)
}
