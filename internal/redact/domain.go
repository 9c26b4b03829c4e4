package redact

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"nodediag/internal/lazyre"
)

// commonLabels say what a name is for and not whose it is. The diagnosis reads several of them.
var commonLabels = setOf(`api internal kops-controller master masters node nodes worker bastion bastions control-plane apiserver k8s local
	etcd etcd-a etcd-b etcd-c etcd-events-a etcd-events-b etcd-events-c www svc cluster default kubernetes kops nodeup kubelet protokube
	containerd docker localhost localdomain ip6-localhost ip6-loopback ip6-localnet ip6-mcastprefix ip6-allnodes ip6-allrouters ip6-allhosts
	state store config metadata sts s3 ec2 kms elb ecr dkr dualstack compute autoscaling route53 iam oidc cluster-completed spec
	kubeupv2 kubernetes-release k8s-artifacts-cni cri-containerd-release service-account kube system proxy controller manager
	scheduler main events dns aws calico cilium coredns user role`)

func isCommonLabel(label string) bool {
	return commonLabels[label] || regionLabel().MatchString(label) ||
		!slices.ContainsFunc(strings.Split(label, "-"), func(word string) bool { return !commonLabels[word] })
}

// publicDomains are everyone's: a name under one gives nothing away.
var publicDomains = strings.Fields(`k8s.io kubernetes.io x-k8s.io github.com githubusercontent.com googleapis.com google.com google.internal
	gcr.io ghcr.io pkg.dev docker.io docker.com quay.io ecr.aws amazon.com ubuntu.com canonical.com debian.org centos.org redhat.com
	fedoraproject.org rockylinux.org amazonlinux.com flatcar-linux.org flatcar.org ntp.org golang.org go.dev uber.org gopkg.in etcd.io
	containerd.io projectcalico.org cilium.io tigera.io cert-manager.io coreos.com weave.works kope.io freedesktop.org cluster.local
	microsoft.com microsoftonline.com management.azure.com hetzner.cloud api.digitalocean.com w3.org`)

// sharedDomains are a provider's, with a customer's labels in front.
var sharedDomains = strings.Fields(`amazonaws.com amazonaws.com.cn api.aws compute.internal ec2.internal k8s.local`)

// notEndings are top-level domains that far more often end a file's, a unit's or a field's name.
var notEndings = setOf(`sh so md py pl rs cc zip mov target mount name id run host network storage security data image version next
	map new open select style link page art one total date download read save watch search services systems computer pub in am ac ko mk
	build events property properties group store service socket timer slice scope device path swap log lock list conf key config
	accountant auth bootstrap health info int delete call post secure shell software space stream support tab tools trust work zone`)

var (
	privateEndings = setOf(`local internal lan corp home intranet private example test invalid localdomain novalocal openstacklocal
		consul priv intra lab loc`)
	// lateEndings are among notEndings, but end a domain if it has three labels or more.
	lateEndings = setOf(`in pl info network tools zone systems services work store software space support security host group one
		link page run computer`)
	regionLabel = lazyre.New(`^(s3-)?[a-z]{2}(-gov)?-(north|south|east|west|central)+-\d[a-z]?$`)
)

func under(name string, domains []string) string {
	for _, domain := range domains {
		if name == domain || strings.HasSuffix(name, "."+domain) {
			return domain
		}
	}
	return ""
}

// isDomainName tells a host's name from a file's or a field's by its ending.
func isDomainName(name string) bool {
	ending := name[strings.LastIndexByte(name, '.')+1:]
	if privateEndings[ending] {
		return true
	}
	_, managed := publicsuffix.PublicSuffix("x." + ending)
	likely := !notEndings[ending] || strings.Count(name, ".") >= 2 && lateEndings[ending] && !isOrdinary(name)
	return managed && likely && !strings.HasPrefix(name, "spec.") && !strings.HasPrefix(name, "io.containerd.")
}

// isCommonName reports whether a name, in lower case, identifies nobody.
func isCommonName(name string) bool { return len(privateLabels(name)) == 0 }

// privateLabels returns the start and end of each label that could identify the name's owner.
func privateLabels(name string) [][2]int {
	lower := strings.ToLower(name)
	if len(lower) != len(name) {
		return [][2]int{{0, len(name)}}
	}
	if under(lower, publicDomains) != "" {
		return nil
	}
	owned := len(name)
	if shared := under(lower, sharedDomains); shared != "" {
		owned -= len(shared)
	} else if isDomainName(lower) && strings.Contains(lower, ".") {
		owned = strings.LastIndexByte(lower, '.')
	}
	var labels [][2]int
	start := 0
	for label := range strings.SplitSeq(lower[:owned], ".") {
		if label != "" && !isCommonLabel(label) {
			labels = append(labels, [2]int{start, start + len(label)})
		}
		start += len(label) + 1
	}
	return labels
}

// domain replaces a name label by label, so that names under one domain stay under one.
func (p *Pseudonyms) domain(name string) string {
	for _, label := range slices.Backward(privateLabels(name)) {
		name = name[:label[0]] + p.standIn(name[label[0]:label[1]], labelForm) + name[label[1]:]
	}
	return name
}

// ownerOf returns the label that says whose a domain is, such as "acme" in "vault.acme.co.uk", or "".
func ownerOf(name string) string {
	registered, err := publicsuffix.EffectiveTLDPlusOne(name)
	label, _, _ := strings.Cut(registered, ".")
	if err != nil || label == "example" || under(name, publicDomains) != "" || under(name, sharedDomains) != "" {
		return ""
	}
	return label
}
