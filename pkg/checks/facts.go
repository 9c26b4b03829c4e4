package checks

import (
	"cmp"
	"fmt"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/report"
)

// facts takes each fact from the best place that has it: the node's files, the probes, its log, and last the caller.
func (d *Diagnosis) facts() report.Facts {
	var f report.Facts
	if d.config != nil {
		f = d.config.Facts
	}
	logged := d.loggedFacts()
	// The files may have been rewritten for an upgrade that nodeup hasn't had.
	f.KopsVersion = cmp.Or(logged.KopsVersion, f.KopsVersion)
	fillFacts(&f, &report.Facts{Region: d.observed.Region, InstanceID: d.observed.InstanceID, IAMRole: d.observed.IAMRole})
	fillFacts(&f, &logged)
	fillFacts(&f, &report.Facts{Cluster: d.options.Cluster, KopsVersion: d.options.KopsVersion, Role: d.options.Role})
	fillFacts(&f, cmp.Or(d.options.Known, &report.Facts{}))
	f.TokenIssuers, f.DNS = d.observed.TokenIssuers, d.dnsMode(&f)
	if f.Cloud == "" && f.InstanceID != "" {
		f.Cloud = "aws"
	}
	return f
}

func (d *Diagnosis) loggedFacts() report.Facts {
	log := d.log.record()
	f := log.Facts
	f.Runtime = strings.Replace(f.Runtime, "-", " ", 1)
	if c := log.Console; c != nil {
		fillFacts(&f, &report.Facts{Cluster: c.Cluster, KopsVersion: c.KopsVersion, Role: report.NodeRole(c.Role)})
	}
	return f
}

// fillFacts gives f the values that it lacks.
func fillFacts(f, from *report.Facts) {
	f.KopsVersion, f.Cluster, f.Role = cmp.Or(f.KopsVersion, from.KopsVersion), cmp.Or(f.Cluster, from.Cluster), cmp.Or(f.Role, from.Role)
	f.Cloud, f.Region, f.DNS = cmp.Or(f.Cloud, from.Cloud), cmp.Or(f.Region, from.Region), cmp.Or(f.DNS, from.DNS)
	f.InstanceGroup, f.InstanceID, f.IAMRole = cmp.Or(f.InstanceGroup, from.InstanceGroup), cmp.Or(f.InstanceID, from.InstanceID), cmp.Or(f.IAMRole, from.IAMRole)
	f.StateStore, f.OS, f.CNI = cmp.Or(f.StateStore, from.StateStore), cmp.Or(f.OS, from.OS), cmp.Or(f.CNI, from.CNI)
	f.KubernetesVersion, f.Runtime = cmp.Or(f.KubernetesVersion, from.KubernetesVersion), cmp.Or(f.Runtime, from.Runtime)
}

// dnsMode goes by the cluster's name only where the version leaves no choice: dns=none came in kOps 1.26, and gossip
// went in 1.37.
func (d *Diagnosis) dnsMode(f *report.Facts) report.DNSMode {
	if d.config != nil {
		f.DNS = cmp.Or(d.config.DNSMode(d.config.Releases(f.KopsVersion)), f.DNS)
	}
	version := kopsversion.Parse(f.KopsVersion)
	switch {
	case f.DNS != "" || !strings.HasSuffix(f.Cluster, ".k8s.local"):
		return f.DNS
	case version.Within("1.37", ""):
		return report.DNSNone
	case version.Within("", "1.25"):
		return report.Gossip
	}
	return ""
}

// overruledOptions names what the caller said of the node and its own files or log contradict.
func (d *Diagnosis) overruledOptions(f *report.Facts) (notes []string) {
	for _, fact := range []struct{ name, given, found string }{
		{"cluster", d.options.Cluster, f.Cluster}, {"kOps version", d.options.KopsVersion, f.KopsVersion}, {"role", string(d.options.Role), string(f.Role)},
	} {
		if fact.given != "" && !strings.HasPrefix(fact.found+".", fact.given+".") {
			notes = append(notes, fmt.Sprintf("the %s that was given, %s, is not used: the input shows %s", fact.name, fact.given, fact.found))
		}
	}
	return notes
}
