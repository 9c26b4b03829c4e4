package checks

import (
	"cmp"
	"strings"

	"nodediag/pkg/report"
)

// facts takes each fact from the best place that has it.
func (d *Diagnosis) facts() report.Facts {
	var f report.Facts
	if d.config != nil {
		f = d.config.Facts
	}
	logged := d.timeline.Facts
	f.KopsVersion = cmp.Or(logged["kops_version"], f.KopsVersion)
	f.Cluster, f.Cloud = cmp.Or(f.Cluster, logged["cluster"]), cmp.Or(f.Cloud, logged["cloud"])
	f.Role, f.DNS = cmp.Or(f.Role, report.NodeRole(logged["role"])), cmp.Or(f.DNS, report.DNSMode(logged["dns"]))
	f.Region, f.InstanceGroup = cmp.Or(f.Region, d.observed.Region, logged["region"]), cmp.Or(f.InstanceGroup, logged["instance_group"])
	f.StateStore, f.OS = cmp.Or(f.StateStore, logged["state_store"]), cmp.Or(f.OS, logged["os"])
	f.KubernetesVersion = cmp.Or(f.KubernetesVersion, logged["kubernetes_version"])
	f.Runtime = cmp.Or(f.Runtime, strings.Replace(logged["runtime"], "-", " ", 1))
	f.CNI = cmp.Or(f.CNI, logged["cni"])
	f.Cluster, f.KopsVersion, f.Role = cmp.Or(f.Cluster, d.options.Cluster), cmp.Or(f.KopsVersion, d.options.KopsVersion), cmp.Or(f.Role, d.options.Role)
	f.InstanceID, f.IAMRole, f.TokenIssuers = d.observed.InstanceID, d.observed.IAMRole, d.observed.TokenIssuers
	if f.DNS == "" && strings.HasSuffix(f.Cluster, ".k8s.local") {
		f.DNS = report.Gossip
	}
	if f.Cloud == "" && f.InstanceID != "" {
		f.Cloud = "aws"
	}
	return f
}
