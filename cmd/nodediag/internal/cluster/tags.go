package cluster

import (
	"cmp"
	"strings"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/pkg/report"
)

const (
	clusterTag         = "KubernetesCluster"
	ownerTagPrefix     = "kubernetes.io/cluster/"
	detachedTag        = "kops.k8s.io/detached-from-asg"
	scalingGroupTag    = "aws:autoscaling:groupName"
	templateVersionTag = "aws:ec2launchtemplate:version"
)

// roleTags follow "k8s.io/role/". The first that a resource has gives its role.
var roleTags = []struct {
	name string
	role report.NodeRole
}{
	{"bastion", report.Bastion}, {"control-plane", report.ControlPlane}, {"master", report.ControlPlane},
	{"apiserver", report.APIServer}, {"node", report.Worker},
}

// placement is what a group or an instance is to kOps. It is zero for one that is no node.
type placement struct {
	role          report.NodeRole
	instanceGroup string
}

func (p placement) compare(other placement) int {
	return cmp.Or(cmp.Compare(p.instanceGroup, other.instanceGroup), cmp.Compare(p.role, other.role))
}

// place reads the tags and, where old releases and Karpenter leave those out, the name of the Auto Scaling group.
func place(cluster, scalingGroup string, tags awsapi.Tags) placement {
	name, role := strings.TrimSuffix(scalingGroup, "."+cluster), report.Worker
	if short, ok := strings.CutSuffix(name, ".masters"); ok {
		name, role = short, report.ControlPlane
	} else if short, ok := strings.CutSuffix(name, ".apiservers"); ok {
		name, role = short, report.APIServer
	}
	name = quotable(cmp.Or(tags["kops.k8s.io/instancegroup"], name, tags["karpenter.sh/nodepool"], tags["karpenter.sh/provisioner-name"]))
	for _, tag := range roleTags {
		if _, tagged := tags["k8s.io/role/"+tag.name]; tagged {
			return placement{tag.role, name}
		}
	}
	if name == "" {
		return placement{}
	}
	return placement{role, name}
}
