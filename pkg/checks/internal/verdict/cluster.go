package verdict

import (
	"cmp"
	"fmt"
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
			cause.Role, nodes[i].WaitsFor = report.Cause, ""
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
			isExplained[id] = isExplained[id] || c.Cause(other) != nil && c.Cause(other).Causes(c.Cause(id))
		}
	}
	standing := func(n *report.Node) []int {
		cause := cmp.Or(c.Cause(n.Cause), &catalog.Cause{})
		return []int{
			slices.Index(order, n.Status), last(!onControlPlane(n, cause)), last(isExplained[n.Cause]), last(cause.Vague), last(cause.Remote),
			-sharing[n.Cause], cause.Order,
		}
	}
	slices.SortStableFunc(nodes, func(a, b report.Node) int { return slices.Compare(standing(&a), standing(&b)) })
	summary := report.Report{Schema: report.Schema, Status: report.Unknown, Nodes: nodes}
	if len(nodes) == 0 {
		return summary
	}
	summary.Status, summary.Cause = nodes[0].Status, nodes[0].Cause
	for i := range nodes[1:] {
		markWaiting(c, &nodes[i+1], nodes)
	}
	return summary
}

func last(condition bool) int {
	if condition {
		return 1
	}
	return 0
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
	if own == nil || finding == nil || !own.Remote || onControlPlane(n, own) {
		return
	}
	for i := range nodes {
		other := &nodes[i]
		theirs := c.Cause(other.Cause)
		// A control plane that answers and refuses is up: only a fault that explains the refusal is behind it.
		if theirs != nil && onControlPlane(other, theirs) && sameCluster(n, other) && (theirs.Causes(own) || !isRefusal(own) && theirs != own) {
			n.WaitsFor, finding.Role, finding.ExplainedBy = other.Name, report.Effect, other.Cause
			return
		}
	}
}

// compareIssuers finds an issuer that one node signs with, or holds tokens of, and another's API server doesn't accept.
func compareIssuers(c *catalog.Catalog, nodes []report.Node) {
	cause := c.Cause("auth.issuer-changed")
	for i := range nodes {
		n := &nodes[i]
		conflict := issuerConflict(n, nodes)
		if conflict == "" || slices.ContainsFunc(n.Findings, func(f report.Finding) bool { return f.ID == cause.ID }) {
			continue
		}
		explanation, fix := c.Advise(cause, catalog.Situation{Facts: n.Facts, Name: n.Name, Pseudonymous: n.Pseudonyms != ""})
		finding := report.Finding{
			ID: cause.ID, Title: cause.Title, Role: report.Warning, Count: 1, Explanation: explanation, Fix: fix,
			Evidence: []report.Evidence{{Source: "issuers of all nodes", Text: conflict}},
		}
		symptom := n.RootCause()
		switch {
		case symptom != nil && cause.Causes(c.Cause(symptom.ID)):
			symptom.Role, symptom.ExplainedBy = report.Effect, cause.ID
			finding.Role, n.Cause = report.Cause, cause.ID
			n.Findings = slices.Insert(n.Findings, 0, finding)
		default:
			n.Findings = append(n.Findings, finding)
		}
	}
}

func issuerConflict(n *report.Node, nodes []report.Node) string {
	for i := range nodes {
		other := &nodes[i]
		// Each bundle has pseudonyms of its own, which can't be compared.
		if other == n || n.Pseudonyms != other.Pseudonyms || !sameCluster(n, other) {
			continue
		}
		if text := cmp.Or(rejects(other, n), rejects(n, other)); text != "" {
			return text
		}
	}
	if len(n.Facts.Issuers) > 0 {
		return ""
	}
	// A worker's tokens may suit every server while the servers reject each other's.
	for i := range nodes {
		if len(nodes[i].Facts.Issuers) > 0 && n.Status == report.Stuck && sameCluster(n, &nodes[i]) {
			if text := issuerConflict(&nodes[i], nodes); text != "" {
				return text
			}
		}
	}
	return ""
}

func rejects(server, client *report.Node) string {
	used := slices.Concat(client.Facts.Issuers[:min(len(client.Facts.Issuers), 1)], client.Facts.TokenIssuers)
	for _, issuer := range used {
		if accepted := server.Facts.Issuers; len(accepted) > 0 && !slices.Contains(accepted, issuer) {
			return fmt.Sprintf("%s uses the issuer %s, but the API server on %s accepts only %s", client.Name, issuer, server.Name, strings.Join(accepted, " and "))
		}
	}
	return ""
}
