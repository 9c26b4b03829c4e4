package node

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/coreos/go-systemd/v22/unit"

	"nodediag/internal/lazyre"
)

// Environment is the variables of nodeup's that the probes must honour.
type Environment struct {
	Region                                string
	HTTPProxy, HTTPSProxy, NoProxy        string
	S3Endpoint, S3Region, S3Key, S3Secret string
	AWSCABundle, CertFile, CertDirs       string
}

// ProxyURL returns the proxy for HTTPS, with a scheme, or "".
func (e Environment) ProxyURL() string {
	proxy := cmp.Or(e.HTTPSProxy, e.HTTPProxy)
	if proxy != "" && !strings.Contains(proxy, "://") {
		return "http://" + proxy
	}
	return proxy
}

// Protokube is how protokube's unit sets up gossip.
type Protokube struct {
	Installed bool
	Gossip    bool
	// MeshListen and MemberlistListen are host:port, or empty if that protocol is off.
	MeshListen, MemberlistListen string
}

var unitDirs = []string{"etc/systemd/system", "lib/systemd/system", "usr/lib/systemd/system"}

var assignment = lazyre.New(`(?m)^\s*(?:export +)?(\w+)=(.*)$`)

// parseVariables reads NAME=value lines, as an EnvironmentFile has them.
func parseVariables(text string) map[string]string {
	variables := map[string]string{}
	for _, groups := range assignment().FindAllStringSubmatch(text, -1) {
		variables[groups[1]] = strings.Trim(strings.TrimSpace(groups[2]), `"'`)
	}
	return variables
}

// settings returns the values of one setting in a unit file.
func settings(text, name string) []string {
	options, _ := unit.DeserializeOptions(strings.NewReader(text)) // a damaged file gives what comes before the damage
	var values []string
	for _, option := range options {
		if option.Name == name {
			values = append(values, option.Value)
		}
	}
	return values
}

var inlineVariable = lazyre.New(`"([^"]*)"|(\S+)`)

// unitVariables returns the environment of nodeup's unit, with its drop-ins.
func (c *Config) unitVariables(text string) map[string]string {
	for _, dir := range slices.Backward(unitDirs) {
		for _, name := range c.Root.Glob(dir + "/kops-configuration.service.d/*.conf") {
			text += "\n" + c.read(name)
		}
	}
	variables := map[string]string{}
	inline := append(settings(c.read("etc/systemd/system.conf"), "DefaultEnvironment"), settings(text, "Environment")...)
	for _, groups := range inlineVariable().FindAllStringSubmatch(strings.Join(inline, " "), -1) {
		maps.Copy(variables, parseVariables(groups[1]+groups[2]))
	}
	for _, name := range append([]string{"etc/sysconfig/kops-configuration", "etc/environment"}, settings(text, "EnvironmentFile")...) {
		maps.Copy(variables, parseVariables(c.read(strings.TrimPrefix(name, "-"))))
	}
	return variables
}

func (c *Config) loadUnits() {
	nodeup := c.readFirst(unitDirs, "kops-configuration.service")
	c.Installed = nodeup != ""
	variables := c.unitVariables(nodeup)
	either := func(name string) string { return cmp.Or(variables[strings.ToUpper(name)], variables[name]) }
	c.Environment = Environment{
		Region: variables["AWS_REGION"], HTTPProxy: either("http_proxy"), HTTPSProxy: either("https_proxy"), NoProxy: either("no_proxy"),
		S3Endpoint: variables["S3_ENDPOINT"], S3Region: variables["S3_REGION"],
		S3Key: variables["S3_ACCESS_KEY_ID"], S3Secret: variables["S3_SECRET_ACCESS_KEY"],
		AWSCABundle: variables["AWS_CA_BUNDLE"], CertFile: variables["SSL_CERT_FILE"], CertDirs: variables["SSL_CERT_DIR"],
	}
	c.read("etc/sysconfig/protokube") // for the credentials in it
	c.Protokube = parseProtokube(c.readFirst(unitDirs, "protokube.service"))
	for _, dir := range unitDirs {
		for _, name := range c.Root.Glob(dir + "/*.service") {
			data, _ := c.Root.ReadFile(name) // a masked or unreadable unit is no hook
			if strings.Contains(string(data), "Description=Kops Hook ") && !slices.Contains(c.Hooks, path.Base(name)) {
				c.secrets.Learn(string(data))
				c.Hooks = append(c.Hooks, path.Base(name))
			}
		}
	}
}

func parseProtokube(text string) Protokube {
	command := strings.Join(settings(text, "ExecStart"), " ")
	flag := func(name, fallback string) string {
		if groups := regexp.MustCompile(`--` + name + `=(\S*)`).FindStringSubmatch(command); groups != nil {
			return strings.Trim(groups[1], `"'`)
		}
		return fallback
	}
	p := Protokube{Installed: text != "", Gossip: flag("gossip", "") == "true" || flag("dns", "") == "gossip"}
	for _, protocol := range [][2]string{
		{flag("gossip-protocol", "mesh"), flag("gossip-listen", "0.0.0.0:3999")},
		{flag("gossip-protocol-secondary", "memberlist"), flag("gossip-listen-secondary", "0.0.0.0:4000")},
	} {
		switch protocol[0] {
		case "mesh":
			p.MeshListen = protocol[1]
		case "memberlist":
			p.MemberlistListen = protocol[1]
		}
	}
	return p
}
