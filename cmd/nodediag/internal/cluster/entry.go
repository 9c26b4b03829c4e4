package cluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nodediag/internal/lazyre"
	"nodediag/internal/redact"
	"nodediag/pkg/report"
)

// entry starts an instance's entry. What it is comes from AWS, and only what it runs from its logs, which may have pseudonyms.
func (s *survey) entry(i *instance, logged report.Facts) report.Node {
	facts := s.facts(i.placement)
	facts.InstanceID, facts.PrivateIP, facts.Zone = i.ID, cmp.Or(i.PrivateIP, i.IPv6), i.Zone
	facts.KopsVersion, facts.KubernetesVersion = cmp.Or(logged.KopsVersion, facts.KopsVersion), logged.KubernetesVersion
	facts.OS, facts.Runtime, facts.CNI, facts.DNS = logged.OS, logged.Runtime, logged.CNI, logged.DNS
	return report.Node{Name: i.ID, Status: report.Unknown, Facts: facts, Joined: i.joined, AsOf: time.Now().UTC().Truncate(time.Second)}
}

// with returns a verdict under the instance's name and facts.
func (s *survey) with(i *instance, verdict *report.Node) report.Node {
	entry, known := *verdict, s.entry(i, verdict.Facts)
	entry.Name, entry.Facts, entry.Joined, entry.Pseudonyms = known.Name, known.Facts, known.Joined, ""
	entry.Findings, entry.Gaps = slices.Clone(entry.Findings), slices.Clone(entry.Gaps)
	values := knownValues(entry.Facts)
	for n := range entry.Findings {
		redact.Strings(&entry.Findings[n].Fix, values.Replace)
	}
	return entry
}

var plainWord = lazyre.New(`^\w[\w.-]*$`)

// knownValues fills in the shell variables that a fix has where its log lacked a name, or had only a pseudonym.
func knownValues(facts report.Facts) *strings.Replacer {
	var pairs []string
	for name, value := range map[string]string{"CLUSTER": facts.Cluster, "IG": facts.InstanceGroup, "INSTANCE_ID": facts.InstanceID, "REGION": facts.Region} {
		if variable := "${" + name + ":?}"; plainWord().MatchString(value) {
			pairs = append(pairs, `"`+variable+`"`, value, variable, value)
		}
	}
	return strings.NewReplacer(pairs...)
}

// withOwnReport also keeps the facts that only the node knows, since its own report has no pseudonyms.
func (s *survey) withOwnReport(i *instance, own *report.Node) report.Node {
	entry := s.with(i, own)
	facts := &entry.Facts
	facts.IAMRole, facts.StateStore, facts.Proxy = own.Facts.IAMRole, own.Facts.StateStore, own.Facts.Proxy
	facts.Issuers, facts.TokenIssuers = own.Facts.Issuers, own.Facts.TokenIssuers
	if other := own.Facts.InstanceID; other != "" && other != i.ID {
		entry.Gaps = append(entry.Gaps, "this report came from the instance "+quotable(other)+": does the address lead to another VPC?")
	}
	return entry
}

// facts are those that an instance and a group have in common.
func (s *survey) facts(p placement) report.Facts {
	return report.Facts{
		Cluster: s.Name, Cloud: "aws", Region: s.aws.Region(), Role: p.role, InstanceGroup: p.instanceGroup, KopsVersion: s.Checks.KopsVersion,
	}
}

// finding words one of the cluster.* causes.
func (s *survey) finding(id report.CauseID, entry *report.Node, why string, evidence ...report.Evidence) report.Finding {
	finding, _ := s.Checks.Catalog.Finding(id, entry, evidence...) // the catalogue has these ids
	finding.Why = []string{why}
	return finding
}

func setStuck(entry *report.Node, cause report.Finding) {
	entry.Status, entry.Cause, entry.Since = report.Stuck, cause.ID, cause.First
	entry.Findings = append([]report.Finding{cause}, entry.Findings...)
}
