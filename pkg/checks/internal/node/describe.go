package node

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/lazyre"
)

// File is a cleaned copy of something on the node.
type File struct{ Name, Text string }

// Only what these lists name is copied. Of any other variable or flag, only the name is.
var (
	allowedVariables = lazyre.New(`^(AWS_REGION|S3_REGION|S3_ENDPOINT|NODEUP_(URL|HASH)\w*|KUBECONFIG|PATH|HOME|(?i:(https?|no)_proxy))$`)
	allowedFlags     = []string{
		"cloud", "cloud-provider", "cluster-id", "conf", "config", "container-runtime", "container-runtime-endpoint", "cgroup-driver", "dns",
		"feature-gates", "gossip", "gossip-listen", "gossip-listen-secondary", "gossip-protocol", "gossip-protocol-secondary",
		"hostname-override", "kubeconfig", "master", "network-plugin", "v", "service-account-issuer", "service-account-jwks-uri",
		"api-audiences", "etcd-servers", "etcd-servers-overrides", "anonymous-auth", "enable-admission-plugins",
	}
	allowedSettings = []string{"Description", "Type", "Restart", "RestartSec", "Before", "After", "Requires", "Wants", "WantedBy", "EnvironmentFile", "TimeoutStartSec"}
	allowedSpecKeys = lazyre.New(`(?m)^(\w+:$|  (version|image|cloudProvider|cgroupDriver|serviceAccountIssuer|networkPluginName|storage|skipInstall): \S+$|containerRuntime: \w+$)`)
	flagPattern     = lazyre.New(`(?:^|[\s"'])--([a-z][\w-]*)(=[^\s"']*)?`)
)

const withheld = "[not collected]"

// Files returns the node's config for a bundle, by a list of allowed fields. With live set, it adds the network's state.
func (c *Config) Files(live bool) []File {
	boot := c.Boot
	boot.ConfigServer.CACertificates, boot.ConfigServer121.CA121 = "", ""
	bootText, _ := yaml.Marshal(boot) // plain strings can't fail
	files := []File{
		{"config/kube_env.yaml", strings.TrimPrefix(string(bootText), "{}\n")},
		{"config/cluster_spec.yaml", lines(allowedSpecKeys().FindAllString(c.readFirst(configDirs, "cluster_spec.yaml"), -1))},
		{"config/user-data.txt", cleanVariables(c.read(userDataFile))},
		{"config/environment", cleanVariables(c.read("etc/environment"))},
		{"config/kops-configuration.env", cleanVariables(c.read("etc/sysconfig/kops-configuration"))},
		{"config/kubelet.flags", cleanFlags(c.read("etc/sysconfig/kubelet"))},
		{"config/kube-apiserver.flags", cleanFlags(c.read(apiServerManifest))},
		{"network/hosts", withoutComments(c.read("etc/hosts"))},
		{"network/resolv.conf", withoutComments(c.read("etc/resolv.conf"))},
		{"network/resolv.upstream.conf", withoutComments(c.read("run/systemd/resolve/resolv.conf"))},
	}
	for _, name := range append([]string{"kops-configuration.service", "protokube.service", "kubelet.service"}, c.Hooks...) {
		text := c.readFirst(unitDirs, name)
		var kept []string
		for _, setting := range allowedSettings {
			for _, value := range settings(text, setting) {
				kept = append(kept, setting+"="+value)
			}
		}
		if !slices.Contains(c.Hooks, name) {
			kept = append(kept, strings.Fields(cleanFlags(strings.Join(settings(text, "ExecStart"), " ")))...)
		}
		files = append(files, File{"config/units/" + name, lines(kept)})
	}
	if live {
		files = append(files, File{"network/addresses", lines(Addresses())}, File{"network/routes", routes()})
	}
	return slices.DeleteFunc(files, func(f File) bool { return f.Text == "" })
}

func lines(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return strings.Join(list, "\n") + "\n"
}

func withoutComments(text string) string {
	var kept []string
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "host entries managed by kops") {
			line, _, _ = strings.Cut(line, "#")
		}
		if line = strings.TrimSpace(line); line != "" {
			kept = append(kept, line)
		}
	}
	return lines(kept)
}

var variableName = lazyre.New(`^([A-Z][A-Z0-9]*(_[A-Z0-9]+)+|(https?|no)_proxy|PATH|HOME|KUBECONFIG)$`)

func cleanVariables(text string) string {
	variables := parseVariables(text)
	var kept []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		switch {
		case allowedVariables().MatchString(name):
			kept = append(kept, name+"="+variables[name])
		// The last line of a base64 block looks like an assignment too.
		case variableName().MatchString(name):
			kept = append(kept, "# "+name+" "+withheld)
		}
	}
	return lines(kept)
}

func cleanFlags(text string) string {
	var kept []string
	for _, groups := range flagPattern().FindAllStringSubmatch(text, -1) {
		if slices.Contains(allowedFlags, groups[1]) {
			kept = append(kept, "--"+groups[1]+groups[2])
		} else {
			kept = append(kept, "--"+groups[1])
		}
	}
	return lines(kept)
}
