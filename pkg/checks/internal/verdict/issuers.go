package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/report"
)

// compareIssuers finds an issuer that one node signs with, or holds tokens of, and another's API server doesn't accept.
func compareIssuers(c *catalog.Catalog, nodes []report.Node) {
	cause := c.Known.IssuerConflict
	for i := range nodes {
		n := &nodes[i]
		conflict := issuerConflict(n, nodes)
		if conflict == "" || slices.ContainsFunc(n.Findings, func(f report.Finding) bool { return f.ID == cause.ID }) {
			continue
		}
		explanation, fix := c.Advise(cause, catalog.Situation{Facts: n.Facts, Name: n.Name, Pseudonymous: n.Pseudonyms != ""})
		finding := report.Finding{
			ID: cause.ID, Title: cause.Title, Role: report.Warning, Count: 1,
			Why:         []string{"The nodes do not agree on the issuer of service-account tokens."},
			Explanation: explanation, Fix: fix,
			Evidence: []report.Evidence{{Source: "issuers of all nodes", Text: conflict}},
		}
		if symptom := n.RootCause(); symptom != nil && cause.CanExplain(c.Cause(symptom.ID)) {
			makeEffect(symptom, cause.ID, "It follows from "+string(cause.ID)+".")
			finding.Role, n.Cause = report.Cause, cause.ID
			n.Findings = slices.Insert(n.Findings, 0, finding)
		} else {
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
