package source

import (
	"path"
	"slices"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/nodename"
)

// A name only ever decides how hard a file is looked at. It is the content that leaves a file out.

func baseMatches(pattern string) func(string) bool {
	compiled := lazyre.New(pattern)
	return func(name string) bool { return compiled().MatchString(path.Base(name)) }
}

var (
	hasLogName = baseMatches(`\.log([.-][\d-]+)?(\.gz)?$`)
	// hasBootName is for the logs of the programs of a boot, which count whatever their lines look like.
	hasBootName = baseMatches(`^(journal|syslog|messages|dmesg|kern|console|cloud-init|startupscript|nodeup|kops-[a-z]+|protokube|containerd|docker|` +
		`kubelet|kube-(apiserver|controller-manager|scheduler|proxy)|etcd|dns-controller|external-dns|aws-routed-eni_ipamd|ipamd)` +
		`(-output|-events|-cilium|-leases)?(\.log|\.txt)?([.-][\d-]+)?(\.gz)?$`)
	// hasStateName is for settings and tables, which quote the words of errors, and secrets.
	hasStateName = baseMatches(`^(etchosts|sysctls|modules|kubeconfig|token|(user|vendor)-data\.txt.*|` +
		`(iptables-\w+|ip-(routes|rules|link)|netstat|nftables-ruleset|bgp-\w+)\.log|.*\.(toml|ya?ml|conf|cfg|manifest|service|key|crt|pem|sh|env|tf|go))$`)
	// isPodLog is for the names in /var/log/pods and /var/log/containers.
	isPodLog        = baseMatches(`^(\d+\.log.*|[^_]+_[^_]+_[^_]+\.log)$`)
	isListOfObjects = baseMatches(`^(nodes|pods)\.(json|ya?ml)$`)
)

// isNodesName reports whether a folder is named for a machine, or for its role.
func isNodesName(name string) bool {
	return nodename.IsLikely(name) || slices.Contains([]string{"node", "master", "worker", "bastion"}, name)
}

func mayBeALog(name string) bool {
	return hasLogName(name) || hasBootName(name) || strings.Contains(path.Base(name), ".journal") || nodename.In(path.Base(name)) != ""
}

// isClutter is for what version control and macOS leave in a folder.
func isClutter(base string) bool {
	return base == ".git" || base == "__MACOSX" || base == ".DS_Store" || strings.HasPrefix(base, "._")
}

// folderName is a folder's last step, or an archive's less its endings.
func folderName(dir string) string {
	name := path.Base(dir)
	for slices.Contains([]string{".gz", ".tgz", ".xz", ".txz", ".zst", ".bz2", ".lz4", ".tar", ".zip"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}
