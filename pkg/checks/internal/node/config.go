// Package node reads what a kOps node's files and its systemd say about it.
package node

import (
	"cmp"
	"errors"
	"io/fs"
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
	Root     rootfs.Files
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
	Runtime     Runtime
	// KubeletRan is set if kubelet has left files of its own.
	KubeletRan bool
	// InstallDir is where the user-data script puts nodeup.
	InstallDir string
	// APIName is the name that the local API server's manifest publishes for the other nodes, if any.
	APIName string
	// CA is the cluster's CA certificates, in PEM.
	CA []byte
	// EtcdServers are the addresses that the local API server is told to use.
	EtcdServers []string
	Gaps        []string

	secrets                   *redact.Secrets
	hosts                     string
	hasSpec, kubeletInstalled bool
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
func Load(tree fs.FS, secrets *redact.Secrets) *Config {
	c := &Config{Root: rootfs.Files{FS: tree}, secrets: secrets}
	c.Hostname, _, _ = strings.Cut(strings.TrimSpace(c.read("etc/hostname")), "\n")
	userData := c.read(userDataFile) + c.read("var/lib/cloud/instance/scripts/nodeup.sh")
	boot := c.readFirst(configDirs, "kube_env.yaml")
	if boot == "" {
		boot = hereDocument(userData, "__EOF_KUBE_ENV")
	}
	c.decode("kube_env.yaml", boot, &c.Boot)
	c.loadUnits()
	c.loadKubeconfig()
	c.loadKubelet()
	c.hosts, c.InstallDir = c.read("etc/hosts"), c.installDir()
	c.CA = []byte(cmp.Or(c.Boot.ConfigServer.CACertificates, c.Boot.ConfigServer121.CA121,
		c.readFirst([]string{"srv/kubernetes", "etc/srv/kubernetes"}, "ca.crt"), string(c.Kubeconfig.CA)))
	c.IsKops = c.Installed || boot != "" || strings.Contains(userData, "NODEUP_URL") || slices.ContainsFunc(configDirs, c.Root.Exists)
	c.deriveFacts(userData, boot, c.readFirst(configDirs, "cluster_spec.yaml"))
	c.loadManifests()
	return c
}

func (c *Config) installDir() string {
	// Container-Optimized OS has an /opt/kops too, which is read-only.
	dirs := []string{"var/lib/toolbox/kops", "var/lib/toolbox/kubernetes-install", "var/cache/kubernetes-install"}
	if i := slices.IndexFunc(dirs, c.Root.Exists); i >= 0 {
		return dirs[i]
	}
	if parseVariables(c.read("etc/os-release"))["ID"] == "cos" {
		return dirs[0]
	}
	return "opt/kops"
}

// read returns a file's text, or "" with a gap unless it is simply absent.
func (c *Config) read(name string) string {
	data, err := c.Root.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		if gap := rootfs.Unreadable(path.Join("/", name), err); !slices.Contains(c.Gaps, gap) {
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
