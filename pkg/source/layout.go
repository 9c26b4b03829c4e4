package source

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// layout tells which node each file of a folder or archive belongs to.
type layout struct {
	top      string
	isFolder bool
	// nodeFolders have shown by their files that they are nodes.
	nodeFolders map[string]bool
}

func newLayout(top string) *layout { return &layout{top: top, nodeFolders: map[string]bool{}} }

var (
	// dumpFiles are the names that `kops toolbox dump` gives each node's logs.
	dumpFiles   = []string{"journal.log", "kops-configuration.log", "kubelet.log", "protokube.log", "cloud-init-output.log", "kern.log", "containerd.log"}
	addressOrID = regexp.MustCompile(`^(\d+\.\d+\.\d+\.\d+|[0-9a-f]*:[0-9a-f:]+|i-[0-9a-f]{8,}[\w.-]*|ip-\d+-[\w.-]*)$`)
	hostLike    = regexp.MustCompile(addressOrID.String() + `|^(node|master|worker|control-plane)(s?[-\d][^_]*)?$`)
	notALog     = regexp.MustCompile(`(^|/)(cluster-info|\.git|__MACOSX)/|(^|/)(\._.*|user-\d.*\.journal~?|etchosts|sysctls|modules|kubeconfig|token|.*audit.*|user-data\.txt.*|` +
		`(iptables-\w+|ip-(routes|rules|link)|netstat|nftables-ruleset)\.log|.*\.(toml|ya?ml|conf|manifest|service|key|crt|pem|csv))$`)
)

func (y *layout) notice(name string) {
	if slices.Contains(dumpFiles, path.Base(name)) && !strings.Contains(name, "var/log/") {
		y.nodeFolders[path.Dir(name)] = true
	}
}

// place returns a file's item, or false for one that is no log.
func (y *layout) place(name string) (item, bool) {
	y.notice(name)
	it := item{name: path.Join(y.top, name), folder: y.top + "/"}
	dir := path.Dir(name)
	if before, _, inTree := strings.Cut("/"+name, "/var/log/"); inTree {
		dir = cmp.Or(strings.TrimPrefix(before, "/"), ".")
		y.nodeFolders[dir] = true
	}
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if y.nodeFolders[dir] || hostLike.MatchString(path.Base(dir)) && !strings.Contains(dir, "pods/") {
			it.folder, it.node = path.Join(y.top, dir), path.Base(dir)
			break
		}
	}
	if base := path.Base(y.top); it.node == "" && y.isFolder && addressOrID.MatchString(base) {
		it.node = base
	}
	return it, !notALog.MatchString(name)
}
