//go:build lab

package lab

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

// The two ways to ask nodediag about a kubeNode.
var (
	fromSavedLogs = []string{nodediag, "analyze", "-o", "json", "/var/log"}
	onTheNode     = []string{nodediag, "-o", "json"}
)

// One boot serves both halves, since it is the slow part.
func TestKubeNodeIsHealthyExceptWhileContainerdIsFrozen(t *testing.T) {
	onKubeNode(t, func(n *kubeNode) {
		n.boot()
		n.untilWorking()
		wantHealthy(t, fromSavedLogs)
		testkit.WantProbe(t, wantHealthy(t, onTheNode), "runtime", "pass", "")

		testkit.Check(t, n.containerd.process.Load().Signal(syscall.SIGSTOP))
		testkit.WantProbe(t, wantStuck(t, onTheNode, "runtime.hung", ""), "runtime", "runtime.hung", "")

		testkit.Check(t, n.containerd.process.Load().Signal(syscall.SIGCONT))
		wantHealthy(t, onTheNode)
	})
}

func TestKubeletRejectsAFlag(t *testing.T) {
	onKubeNode(t, func(n *kubeNode) {
		n.kubeletFlags = append(n.kubeletFlags, "--container-runtime=remote")
		n.boot()
		n.untilLogged("kubelet.service: Scheduled restart job, restart counter is at 3")
		wantStuck(t, fromSavedLogs, "kubelet.bad-flag", "unknown flag: --container-runtime")
	})
}

func TestKubeletDiesBecauseContainerdRejectsItsConfig(t *testing.T) {
	onKubeNode(t, func(n *kubeNode) {
		sh(t, `echo '[plugins."io.containerd.grpc.v1.cri".registry' >>/etc/containerd/config.toml`)
		n.startContainerd()
		n.startKubelet()
		n.untilLogged("kubelet.service: Scheduled restart job, restart counter is at 3")
		wantStuck(t, fromSavedLogs, "runtime.config-invalid", "failed to load TOML")
	})
}

func TestKubeAPIServerDiesWithWordsThatNoRuleKnows(t *testing.T) {
	onKubeNode(t, func(n *kubeNode) {
		n.pods["kube-apiserver"] = append(n.pods["kube-apiserver"], "--bind-address=172.20.0.99")
		n.boot()
		n.untilLogged("back-off 20s restarting failed container=kube-apiserver")
		wantStuck(t, fromSavedLogs, "pod.crash-loop", "bind: cannot assign requested address")
	})
}

func TestKubeAPIServerHasNoEtcd(t *testing.T) {
	onKubeNode(t, func(n *kubeNode) {
		delete(n.pods, "etcd")
		n.boot()
		n.untilLogged("restarting failed container=kube-apiserver")
		wantStuck(t, fromSavedLogs, "apiserver.etcd-unreachable", "127.0.0.1:4001")
	})
}

func wantHealthy(t *testing.T, command []string) report.Node {
	t.Helper()
	return wantVerdict(t, command, "healthy", func(node report.Node) bool { return node.Status == report.Healthy })
}

// wantStuck checks the cause, and that its evidence quotes some words, if any are given.
func wantStuck(t *testing.T, command []string, cause report.CauseID, words string) report.Node {
	t.Helper()
	quotes := func(f report.Finding) bool {
		return f.ID == cause && slices.ContainsFunc(f.Evidence, func(e report.Evidence) bool { return strings.Contains(e.Text, words) })
	}
	return wantVerdict(t, command, string(cause)+" quoting "+words, func(node report.Node) bool {
		return node.Cause == cause && (words == "" || slices.ContainsFunc(node.Findings, quotes))
	})
}

// wantVerdict asks again for a while, because the logs trail what has happened.
func wantVerdict(t *testing.T, command []string, want string, isRight func(report.Node) bool) report.Node {
	t.Helper()
	var nodes []report.Node
	if !within(45*time.Second, func() bool {
		nodes = reportOf(t, command...).Nodes
		return len(nodes) == 1 && isRight(nodes[0])
	}) {
		text, _, _ := run(append(slices.Clone(command), "-o", "text")...)
		t.Errorf("%v: want one node, %s; got:\n%s", command[1:], want, text)
	}
	return nodes[0]
}
