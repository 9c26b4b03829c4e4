package node

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Runtime is the container runtime that kubelet uses.
type Runtime struct {
	// Name is "containerd", "crio" or "docker", as its unit is called, or "" if there is none yet.
	Name string
	// Socket is a path on the node.
	Socket string
}

// usualSockets is in the order of likelihood. Docker brings a containerd along, but then kubelet's flags name Docker.
var usualSockets = []string{"/run/containerd/containerd.sock", "/run/crio/crio.sock", "/var/run/crio/crio.sock", "/run/docker.sock", dockerSocket}

const dockerSocket = "/var/run/docker.sock"

// kubeletState is what only kubelet itself writes.
var kubeletState = []string{"var/lib/kubelet/pods", "var/lib/kubelet/cpu_manager_state", "var/lib/kubelet/device-plugins"}

func (c *Config) loadKubelet() {
	c.kubeletInstalled = c.readFirst(unitDirs, "kubelet.service") != ""
	c.KubeletRan = slices.ContainsFunc(kubeletState, c.Root.Exists)
	socket := c.runtimeSocket(c.read("etc/sysconfig/kubelet"))
	switch file := path.Base(socket); {
	case socket == "":
	case strings.Contains(file, "crio"):
		c.Runtime = Runtime{"crio", socket}
	case file == path.Base(dockerSocket):
		c.Runtime = Runtime{"docker", socket}
	default:
		c.Runtime = Runtime{"containerd", socket}
	}
}

func (c *Config) runtimeSocket(flags string) string {
	flag := func(name string) string { return firstGroup(`--`+name+`[= ]([^\s"']+)`, flags) }
	config := c.read(cmp.Or(flag("config"), "var/lib/kubelet/kubelet.conf"))
	endpoint := cmp.Or(flag("container-runtime-endpoint"), firstGroup(`containerRuntimeEndpoint"?: *["']?([^\s"']+)`, config))
	// To Kubernetes 1.23, a kubelet that is told nothing uses Docker.
	if flag("container-runtime") == "docker" || endpoint == "" && flags != "" && c.Root.Exists(dockerSocket) {
		endpoint = cmp.Or(flag("docker-endpoint"), dockerSocket)
	}
	if i := slices.IndexFunc(usualSockets, c.Root.Exists); endpoint == "" && i >= 0 {
		return usualSockets[i]
	}
	return strings.TrimPrefix(endpoint, "unix://")
}

// cniNames gives kOps's name for a network, by a word in the name of its config file.
var cniNames = []struct{ word, name string }{
	{"aws", "amazonvpc"}, {"calico", "calico"}, {"canal", "canal"}, {"cilium", "cilium"}, {"flannel", "flannel"},
	{"kindnet", "kindnet"}, {"kuberouter", "kube-router"}, {"weave", "weave"}, {"containerd-net", "kubenet"},
}

// cni names the network whose config the runtime loads, which is the first by name.
func (c *Config) cni() string {
	files := slices.DeleteFunc(c.Root.Glob("etc/cni/net.d/*"), func(name string) bool {
		return !slices.Contains([]string{".conf", ".conflist", ".json"}, path.Ext(name))
	})
	for _, known := range cniNames {
		if len(files) > 0 && strings.Contains(path.Base(files[0]), known.word) {
			return known.name
		}
	}
	return ""
}
