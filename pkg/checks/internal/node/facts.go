package node

import (
	"cmp"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"nodediag/pkg/report"
)

func (c *Config) deriveFacts(userData, boot, spec string) {
	f, b := &c.Facts, &c.Boot
	f.OS = parseVariables(c.read("etc/os-release"))["PRETTY_NAME"]
	if !c.IsKops {
		return
	}
	f.KopsVersion = cmp.Or(
		firstGroup(`NODEUP_URL\w*=\S*?/(?:kops/|download/v?)(\d+\.\d+\.[\w.-]+)/`, userData),
		firstGroup(`(?:protokube:|/kops/)(\d+\.\d+\.[\w.-]+)`, boot))
	f.KubernetesVersion = cmp.Or(firstGroup(`kube-proxy(?:-\w+)?:v([\d.]+)`, spec), firstGroup(`/v(1\.[\d.]+)/bin/linux`, boot),
		firstGroup(`kube-proxy(?:-\w+)?:v([\d.]+)`, c.read("etc/kubernetes/manifests/kube-proxy.manifest")))
	f.InstanceGroup, f.StateStore = b.InstanceGroupName, b.ConfigBase
	f.Region = cmp.Or(c.Environment.Region, firstGroup(`(?m)^export AWS_REGION=([a-z0-9-]+)`, userData))
	if proxy, err := url.Parse(c.Environment.ProxyURL()); err == nil {
		f.Proxy = proxy.Host
	}
	f.Role, f.Cluster, f.Cloud = c.role(spec), c.cluster(), c.cloud(spec)
	for _, runtime := range []string{"containerd", "docker"} {
		if version := firstGroup(`(?m)^`+runtime+`:\n(?:(?: .*)?\n)*?  version: "?([\d.]+)`, spec); version != "" {
			f.Runtime = runtime + " " + version
			break
		}
	}
	c.hasSpec = spec != ""
	f.DNS, f.CNI = c.DNSMode(c.Releases(f.KopsVersion)), c.cni()
}

func (c *Config) role(spec string) report.NodeRole {
	switch c.Boot.InstanceGroupRole {
	// The last three have no API server, and boot as a worker does.
	case "Node", "Etcd", "Scheduler", "KubeControllerManager":
		return report.Worker
	case "Master", "ControlPlane":
		return report.ControlPlane
	case "APIServer":
		return report.APIServer
	case "Bastion":
		return report.Bastion
	}
	switch {
	case slices.Contains(c.Boot.Tags, "_kubernetes_master"), strings.Contains(spec, "\nmasterKubelet:"), c.Root.Exists(apiServerManifest):
		return report.ControlPlane
	case spec != "":
		return report.Worker
	}
	return ""
}

func (c *Config) cluster() string {
	const internalName = `(?:kops-controller|api)\.internal\.([a-z0-9.-]+[a-z])`
	fromBase := ""
	if base := strings.TrimRight(c.Boot.ConfigBase, "/"); strings.Count(base, "/") > 2 {
		fromBase = path.Base(base)
	}
	return cmp.Or(c.Boot.ClusterName, firstGroup(internalName, strings.Join(c.Boot.Servers(), " ")+" "+c.Boot.ConfigServer.TLSServerName),
		fromBase, firstGroup(internalName, c.hosts+" "+c.Kubeconfig.Server))
}

func (c *Config) cloud(spec string) string {
	for _, cloud := range []string{"aws", "gce"} {
		if c.Boot.CloudProvider == "" && slices.Contains(c.Boot.Tags, "_"+cloud) {
			return cloud
		}
	}
	cloud := cmp.Or(c.Boot.CloudProvider, strings.TrimPrefix(firstGroup(`cloudProvider: (\w+)`, spec), "external"))
	if cloud == "" && c.Facts.Region != "" {
		return "aws"
	}
	return cloud
}

const apiServerManifest = "etc/kubernetes/manifests/kube-apiserver.manifest"

func (c *Config) loadManifests() {
	for _, name := range c.Root.Glob("etc/kubernetes/manifests/etcd*") {
		c.read(name) // for the credentials in it
	}
	manifest := c.read(apiServerManifest)
	for _, groups := range regexp.MustCompile(`--service-account-issuer[= ]["']?([^\s"',]+)`).FindAllStringSubmatch(manifest, -1) {
		c.Facts.Issuers = append(c.Facts.Issuers, groups[1])
	}
	c.Facts.KubernetesVersion = cmp.Or(c.Facts.KubernetesVersion, firstGroup(`kube-apiserver(?:-\w+)?:v([\d.]+)`, manifest))
	c.APIName = firstGroup(`dns\.alpha\.kubernetes\.io/internal"?: *["']?([\w.-]+)`, manifest)
	flags := firstGroup(`--etcd-servers=(\S+)`, manifest) + " " + firstGroup(`--etcd-servers-overrides=(\S+)`, manifest)
	for _, groups := range regexp.MustCompile(`https?://([\w.:\[\]-]+)`).FindAllStringSubmatch(flags, -1) {
		if _, _, err := net.SplitHostPort(groups[1]); err == nil {
			c.EtcdServers = append(c.EtcdServers, groups[1])
		}
	}
}
