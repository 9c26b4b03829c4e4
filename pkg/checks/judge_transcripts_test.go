package checks_test

import (
	"testing"

	"nodediag/internal/testkit"
)

const notReadyRow = "  Ready   False   Tue, 12 Mar 2024 09:05:00 +0000   Tue, 12 Mar 2024 09:00:00 +0000   KubeletNotReady   container runtime network not ready: " +
	"NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"

func TestWhatKubectlPrints(t *testing.T) {
	pods := func(rows ...string) scene {
		return pasted(append([]string{"$ kubectl get pods -A", "NAMESPACE     NAME   READY   STATUS   RESTARTS   AGE"}, rows...)...)
	}
	described := func(namespace, name string) scene {
		return pasted("Name:         "+name, "Namespace:    "+namespace, "Events:",
			"  Warning  BackOff  2m (x12 over 9m)  kubelet  Back-off restarting failed container")
	}
	rulings{
		{"a Node's condition", pasted("$ kubectl describe node a", "Conditions:", notReadyRow), "stuck: cause cni.not-initialized x1"},
		{"a Ready one doesn't show that nodeup finished", pasted("Conditions:", readyRow), "unknown"},
		{"a controller in a back-off", pods("kube-system   kops-controller-w8n3f   0/1   CrashLoopBackOff   7   12m"), "stuck: cause pod.crash-loop x1"},
		{"a network agent", pods("kube-system   calico-node-x7k2m   0/1   CrashLoopBackOff   7   12m"), "stuck: cause cni.agent-failing x1"},
		{"an application", pods("shop          cart-7d9f   0/1   CrashLoopBackOff   7   12m"), "unknown"},
		{"pods that run", pods("kube-system   kops-controller-w8n3f   1/1   Running   7   12m"), "unknown"},
		{"a described system pod", described("kube-system", "kube-scheduler-i-1"), "stuck: cause pod.crash-loop x1"},
		{"a described application", described("shop", "cart-7d9f"), "unknown"},
	}.hold(t)
}

const readyRow = "  Ready   True   Tue, 12 Mar 2024 09:05:00 +0000   Tue, 12 Mar 2024 09:00:00 +0000   KubeletReady   kubelet is posting ready status"

// A Ready node of which nodeup's log is missing can't be healthy, but what every node shows doesn't make it stuck.
func TestANodeThatIsReadyByAnyAccountIsNotStuckOnABlip(t *testing.T) {
	ready := func() *testkit.Boot { return blankLog().Ready() }
	blip := func() *testkit.Boot { return blankLog().Loop(2, 5*second, "kubelet", noAPI) }
	peers := func(times int) scene {
		return savedLog(ready().Loop(times, minute, "etcd", "health check for peer 1a2b could not connect: dial tcp 10.0.0.5:2380: i/o timeout"))
	}
	const brief, stuck = "unknown: warning apiserver.not-listening x2", "stuck: cause apiserver.not-listening x2"
	rulings{
		{"by its log", savedLog(ready().Loop(2, 5*second, "kubelet", noAPI)), brief},
		{"three rounds are no blip", savedLog(ready().Loop(3, 5*second, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x3"},
		{"by the API server", savedLog(blip().Info(second, "nodeup", "hello")).cluster("ready", 0), brief},
		{"by a paste", savedLog(blip()).and("describe", readyRow), brief},
		{"not beside a Node that isn't", savedLog(blip()).and("describe", readyRow+"\n  Ready   Unknown   NodeStatusUnknown   Kubelet stopped posting node status."), stuck},
		{"lines with no time may have lasted", pasted(readyRow).and("kubelet.log", noAPI+"\n"+noAPI), stuck},
		{"another member's fault, twice", peers(2), "unknown: warning etcd.no-quorum x2"},
		{"three times", peers(3), "stuck: cause etcd.no-quorum x3"},
		{"any error that has paused", savedLog(ready().Loop(3, second, "kubelet", wrongName).Idle(2 * minute)), "unknown: warning cert.wrong-name x3"},
		{"but not one that is logged once", savedLog(ready().Loop(1, second, "containerd", badTOML).Idle(2 * minute)), "stuck: cause runtime.config-invalid x1"},
		{"nor add-ons between two tries", savedLog(ready().Loop(3, second, "protokube", channels).Idle(2 * minute)), "stuck: cause protokube.channels-apply-failed x3"},
	}.hold(t)
}

func TestACommandOrAHeadingSaysWhoseLinesFollow(t *testing.T) {
	const death = "F0312 09:00:00.000000       1 main.go:1] " + bentWidget
	rulings{
		{"a pod's log", pasted("$ kubectl -n kube-system logs kube-scheduler-i-1", death), "stuck: cause pod.crash-loop x1"},
		{"a network agent's", pasted("$ kubectl logs -n kube-system calico-node-x7k2m", death), "stuck: cause cni.agent-failing x1"},
		{"an application's", pasted("$ kubectl -n shop logs cart-7d9f", death), "unknown"},
		{"a file", pasted("root@node-a:~# tail /var/log/kube-scheduler.log", death), "stuck: cause pod.crash-loop x1"},
		{"a unit", pasted("$ sudo journalctl -u containerd -o cat", "panic: "+bentWidget), "stuck: cause unit.crash-loop x1"},
		{"until the next command", pasted("$ tail /var/log/kube-scheduler.log", "serving", "$ tail /var/log/cart.log", death), "unknown"},
		{"tail's heading", pasted("==> /var/log/kube-scheduler.log <==", death), "stuck: cause pod.crash-loop x1"},
		{"until the next heading", pasted("==> /var/log/kube-scheduler.log <==", "serving", "", "==> "+appPod+" <==", "panic: "+diskFull), "unknown"},
		{"a section's later times don't end another's loop", pasted("==> /var/log/nodeup.log <==", syslog("09:00:00 nodeup nodeup version 1.30.0"), "",
			"==> "+appPod+" <==", "2024-03-12T15:00:00Z stdout F serving"), "unknown"},
		{"a success is its own program's", pasted("$ tail /var/log/kube-scheduler.log", death, "$ tail /var/log/kube-proxy.log",
			"I0312 09:00:10.000000       1 main.go:1] Caches are synced"), "stuck: cause pod.crash-loop x1"},
	}.hold(t)
}
