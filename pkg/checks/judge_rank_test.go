package checks_test

import (
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func TestWhichFaultIsTheCause(t *testing.T) {
	widget := func() *testkit.Boot { return begunLog().FailTask(9, "Widget/a", bentWidget) }
	rulings{
		{"the earlier in the boot, logged first", savedLog(finishedLog().Loop(1, second, "kubelet", swapOn).Loop(9, minute, "calico-node", tokenRejected)), "stuck: cause kubelet.swap-enabled x1, warning auth.token-rejected x9"},
		{"the earlier in the boot, logged last", savedLog(finishedLog().Loop(9, minute, "calico-node", tokenRejected).Loop(1, second, "kubelet", swapOn)), "stuck: cause kubelet.swap-enabled x1, warning auth.token-rejected x9"},
		{"the later, if it explains the earlier", savedLog(finishedLog().Loop(2, minute, "etcd", noQuorum).Loop(1, second, "etcd", wrongName)), "stuck: cause cert.wrong-name x1, effect etcd.no-quorum x2"},
		{"an exact one over an earlier vague one", savedLog(widget().Loop(1, second, "kubelet", swapOn)), "stuck: cause kubelet.swap-enabled x1, warning nodeup.failing x9"},
		{"a vague one over what it explains", savedLog(widget().Loop(1, second, "kubelet", noCRI)), "stuck: cause nodeup.failing x9, effect runtime.cri-unavailable x1"},
		{"the log's vague one over a probe of something else", liveNode(widget()).fails("certs", "cert.expired"), "stuck: cause nodeup.failing x9, warning cert.expired x1"},
		{"a probe that explains the log", liveNode(widget().Loop(1, second, "kubelet", swapOn)).fails("disk", "host.disk-full"), "stuck: cause host.disk-full x1, effect nodeup.failing x9, warning kubelet.swap-enabled x1"},
		{"not a probe that explains only a probe", liveNode(finishedLog().Loop(1, second, "kubelet", swapOn)).fails("clock", "host.clock-skew").fails("certs", "cert.expired"), "stuck: cause kubelet.swap-enabled x1, effect cert.expired x1, warning host.clock-skew x1"},
		{"one past its grace over one within it", liveNode(begunLog().FailTask(2, bootstrap, refused).Loop(1, second, "kubelet", swapOn)), "stuck: cause kubelet.swap-enabled x1, warning bootstrap.refused x2"},
		{"a saved log knows no grace", savedLog(begunLog().FailTask(2, bootstrap, refused).Loop(1, second, "kubelet", swapOn)), "stuck: cause bootstrap.refused x2, warning kubelet.swap-enabled x1"},
		{"one that is over explains nothing", savedLog(begunLog().FailTask(2, bootstrap, refused).Finish().Loop(2, minute, "kubelet", testkit.NoCNI)), "stuck: cause cni.not-initialized x2, resolved bootstrap.refused x2"},
		{"a unit that is down explains what needs it", savedLog(finishedLog().Crashes(3, "containerd", oddExit).Loop(2, minute, "kubelet", noCRI)), "stuck: cause unit.crash-loop x3, effect runtime.cri-unavailable x2"},
		{"and what follows from that", savedLog(finishedLog().Crashes(3, "containerd", oddExit).Loop(2, minute, "kubelet", testkit.NoCNI)), "stuck: cause unit.crash-loop x3, effect cni.not-initialized x2"},
		{"not what needs another unit", savedLog(finishedLog().Crashes(3, "protokube", oddExit).Loop(2, minute, "kubelet", noCRI)), "stuck: cause runtime.cri-unavailable x2, warning unit.crash-loop x3"},
		{"a worker's full disk doesn't explain kops-controller's silence", savedLog(begunLog().Loop(1, second, "containerd", diskFull).FailTask(2, bootstrap, refused)), "stuck: cause host.disk-full x1, warning bootstrap.refused x2"},
	}.hold(t)
}

func TestEachEffectNamesWhatExplainsIt(t *testing.T) {
	rulings{
		{"the cause claims a symptom that two share", savedLog(finishedLog().Loop(2, minute, "kubelet", testkit.NoCNI).Loop(1, second, "calico-node", tokenRejected).Loop(1, second, "containerd", badTOML)), "cni.not-initialized < runtime.config-invalid"},
		{"a second root keeps its own", savedLog(finishedLog().Loop(1, second, "kubelet", swapOn).Loop(1, second, "etcd", wrongName).Loop(2, minute, "etcd", noQuorum)), "etcd.no-quorum < cert.wrong-name"},
	}.show(t, func(node report.Node) string {
		var links []string
		for _, f := range node.Findings {
			if f.ExplainedBy != "" {
				links = append(links, string(f.ID+" < "+f.ExplainedBy))
			}
		}
		return strings.Join(links, ", ")
	})
}

func TestARunningNodesErrorsHaveAGraceTime(t *testing.T) {
	const gc = "failed to garbage collect required amount of images"
	cni := func(b *testkit.Boot, minutes int) *testkit.Boot {
		return b.Loop(minutes, minute, "kubelet", testkit.NoCNI)
	}
	probed := func(b *testkit.Boot, wait time.Duration) scene {
		return liveNode(b.Wait(wait)).fails("dns", "gossip.name-unresolved")
	}
	const waits, late = "starting: warning gossip.name-unresolved x1", "stuck: cause gossip.name-unresolved x1"
	rulings{
		{"within it", liveNode(cni(finishedLog(), 5).Wait(50 * second)), "starting: warning cni.not-initialized x5"},
		{"past it", liveNode(cni(finishedLog(), 5).Wait(70 * second)), "stuck: cause cni.not-initialized x5"},
		{"a saved log has none", savedLog(cni(finishedLog(), 1)), "stuck: cause cni.not-initialized x1"},
		{"nor has an error that no boot shows", liveNode(finishedLog().Loop(1, second, "kubelet", swapOn)), "stuck: cause kubelet.swap-enabled x1"},
		{"its effects wait too, behind it", liveNode(cni(finishedLog(), 1).Loop(1, second, "kubelet", noCRI)), "starting: warning runtime.cri-unavailable x1, warning cni.not-initialized x1"},
		{"it begins anew with a reboot", liveNode(cni(cni(finishedLog(), 9).Reboot(), 1)), "starting: warning cni.not-initialized x10"},
		{"it runs from the first program to fail", liveNode(cni(finishedLog(), 9).Loop(1, second, "containerd", testkit.NoCNI)), "stuck: cause cni.not-initialized x9"},
		{"nodeup's long waits don't begin it anew", liveNode(begunLog().FailTask(1, bootstrap, refused).Wait(20*minute).FailTask(1, bootstrap, refused)), "stuck: cause bootstrap.refused x2"},
		{"a rule may give more than its cause", liveNode(finishedLog().Loop(4, minute, "kubelet", gc)), "starting: warning host.disk-full x4"},
		{"and that ends too", liveNode(finishedLog().Loop(7, minute, "kubelet", gc)), "stuck: cause host.disk-full x7"},
		{"or another rule's line ends it", liveNode(finishedLog().Loop(2, minute, "kubelet", gc).Loop(1, second, "kubelet", diskFull)), "stuck: cause host.disk-full x2"},
		{"19 restarts", liveNode(finishedLog().Crashes(19, "kubelet", oddExit)), "starting: warning unit.crash-loop x19"},
		{"20 end it", liveNode(finishedLog().Crashes(20, "kubelet", oddExit)), "stuck: cause unit.crash-loop x20"},
		{"a probe's runs from the boot's last step", probed(finishedLog(), 14*minute), waits},
		{"and ends", probed(finishedLog(), 16*minute), late},
		{"registering is a step", probed(finishedLog().Wait(time.Hour).Register(), minute), waits},
		{"more tasks done is a step", probed(begunLog().Round(5).Wait(time.Hour).Round(6), minute), waits},
		{"the same round again is not", probed(begunLog().Round(5).Wait(time.Hour).Round(5), minute), late},
		{"nor is a round of the boot before", probed(begunLog().Round(5).Reboot().Noise(), minute), late},
		{"the latest step counts, of whatever kind", probed(finishedLog().Register().Wait(time.Hour).Finish(), minute), waits},
		{"a round is the only step", probed(blankLog().Round(5), minute), waits},
		{"with no step there is no grace", probed(blankLog().Noise(), minute), late},
	}.hold(t)
}
