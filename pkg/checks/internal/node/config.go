// Package node reads what a kOps node's files and its systemd say about it.
package node

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
	"nodediag/pkg/report"
)

// Config is a node's files, as far as a diagnosis needs them.
type Config struct {
	Root     rootfs.Root
	Hostname string
	Facts    report.Facts
	// IsKops is set if any file of kOps's is there.
	IsKops bool
	// Installed is set if nodeup's unit file exists.
	Installed bool
	Boot      BootConfig
	// Environment is what nodeup's unit gives it.
	Environment Environment
	Hooks       []string
	Protokube   Protokube
	Kubeconfig  Kubeconfig
	// CA is the cluster's CA certificates, in PEM.
	CA []byte
	// EtcdServers are the addresses that the local API server is told to use.
	EtcdServers []string
	Gaps        []string

	secrets *redact.Secrets
}

// BootConfig is the fields of kube_env.yaml that are not secret.
type BootConfig struct {
	ClusterName       string       `yaml:"ClusterName,omitempty"`
	ConfigBase        string       `yaml:"ConfigBase,omitempty"`
	InstanceGroupName string       `yaml:"InstanceGroupName,omitempty"`
	InstanceGroupRole string       `yaml:"InstanceGroupRole,omitempty"`
	CloudProvider     string       `yaml:"CloudProvider,omitempty"`
	Tags              []string     `yaml:"Tags,omitempty"`
	NodeupConfigHash  string       `yaml:"NodeupConfigHash,omitempty"`
	APIServerIPs      []string     `yaml:"APIServerIPs,omitempty"`
	ConfigServer      ConfigServer `yaml:"ConfigServer,omitempty"`
	ConfigServer121   ConfigServer `yaml:"configServer,omitempty"`
}

// ConfigServer is where a worker gets its config.
type ConfigServer struct {
	Server         string   `yaml:"server,omitempty"`
	Servers        []string `yaml:"servers,omitempty"`
	TLSServerName  string   `yaml:"tlsServerName,omitempty"`
	CACertificates string   `yaml:"CACertificates,omitempty"`
	CA121          string   `yaml:"ca,omitempty"`
}

// Servers returns kops-controller's URLs, in whichever era's field they are.
func (b *BootConfig) Servers() []string {
	all := append(slices.Clone(b.ConfigServer.Servers), b.ConfigServer.Server, b.ConfigServer121.Server)
	return slices.DeleteFunc(all, func(s string) bool { return s == "" })
}

var configDirs = []string{"opt/kops/conf", "var/lib/toolbox/kops/conf", "var/cache/kubernetes-install", "var/lib/toolbox/kubernetes-install"}

const userDataFile = "var/lib/cloud/instance/user-data.txt"

// Load reads a node's tree. Secrets learns every secret value that passes by.
func Load(root rootfs.Root, secrets *redact.Secrets) *Config {
	c := &Config{Root: root, secrets: secrets}
	c.Hostname, _, _ = strings.Cut(strings.TrimSpace(c.read("etc/hostname")), "\n")
	userData := c.read(userDataFile) + c.read("var/lib/cloud/instance/scripts/nodeup.sh")
	boot := c.readFirst(configDirs, "kube_env.yaml")
	if boot == "" {
		boot = hereDocument(userData, "__EOF_KUBE_ENV")
	}
	c.decode("kube_env.yaml", boot, &c.Boot)
	c.loadUnits()
	c.loadKubeconfig()
	c.CA = []byte(cmp.Or(c.Boot.ConfigServer.CACertificates, c.Boot.ConfigServer121.CA121,
		c.readFirst([]string{"srv/kubernetes", "etc/srv/kubernetes"}, "ca.crt"), string(c.Kubeconfig.CA)))
	c.IsKops = c.Installed || boot != "" || strings.Contains(userData, "NODEUP_URL") || slices.ContainsFunc(configDirs, root.Exists)
	c.deriveFacts(userData, boot, c.readFirst(configDirs, "cluster_spec.yaml"))
	c.loadManifests()
	return c
}

// read returns a file's text, or "" with a gap unless it is simply absent.
func (c *Config) read(name string) string {
	data, err := c.Root.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		gap := fmt.Sprintf("can't read /%s: %v", name, rootfs.Reason(err))
		if errors.Is(err, fs.ErrPermission) {
			gap += "; sudo would show more"
		}
		if !slices.Contains(c.Gaps, gap) {
			c.Gaps = append(c.Gaps, gap)
		}
	}
	c.secrets.Learn(string(data))
	return string(data)
}

func (c *Config) readFirst(dirs []string, name string) string {
	for _, dir := range dirs {
		if text := c.read(path.Join(dir, name)); text != "" {
			return text
		}
	}
	return ""
}

// decode fills what it can. The gap leaves the parser's words out, since they quote the file.
func (c *Config) decode(name, text string, into any) {
	if yaml.Unmarshal([]byte(text), into) != nil {
		c.Gaps = append(c.Gaps, name+" is not valid YAML of the expected form, so some facts are missing")
	}
}

func hereDocument(script, marker string) string {
	_, rest, _ := strings.Cut(script, marker+"'\n")
	body, _, _ := strings.Cut(rest, "\n"+marker)
	return body
}

func firstGroup(pattern, text string) string {
	if groups := regexp.MustCompile(pattern).FindStringSubmatch(text); groups != nil {
		return groups[1]
	}
	return ""
}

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
		if version := firstGroup(`(?m)^`+runtime+`:\n(?: .*\n)*?  version: "?([\d.]+)`, spec); version != "" {
			f.Runtime = runtime + " " + version
			break
		}
	}
	switch {
	case c.Protokube.Gossip:
		f.DNS = report.Gossip
	case len(b.APIServerIPs) > 0:
		f.DNS = report.DNSNone
	case strings.HasSuffix(f.Cluster, ".k8s.local"):
		f.DNS = report.Gossip
	}
}

func (c *Config) role(spec string) report.NodeRole {
	switch c.Boot.InstanceGroupRole {
	case "Node":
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
		fromBase, firstGroup(internalName, c.read("etc/hosts")+" "+c.Kubeconfig.Server))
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
	flags := firstGroup(`--etcd-servers=(\S+)`, manifest) + " " + firstGroup(`--etcd-servers-overrides=(\S+)`, manifest)
	for _, groups := range regexp.MustCompile(`https?://([\w.:\[\]-]+)`).FindAllStringSubmatch(flags, -1) {
		if _, _, err := net.SplitHostPort(groups[1]); err == nil {
			c.EtcdServers = append(c.EtcdServers, groups[1])
		}
	}
}
