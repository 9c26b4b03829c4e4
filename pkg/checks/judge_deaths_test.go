package checks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

const (
	scheduler    = "kube-scheduler"
	unknownLabel = `nodes "a" is forbidden: is not allowed to set the following labels: x`
	leading      = "successfully acquired lease kube-system/kube-scheduler"
)

// dies logs a program's exit with the same last words several times, ten seconds apart, with no word from systemd.
func dies(b *testkit.Boot, times int, program, lastWords string) *testkit.Boot {
	return b.Repeat(times, func(b *testkit.Boot) { b.Wait(10*second).Klog(program, 3000+b.Count, "F server.go", lastWords) })
}

// backOff logs kubelet's word that a system pod keeps dying.
func backOff(b *testkit.Boot, program string) *testkit.Boot {
	return b.Loop(1, 2*second, "kubelet", backOffOf("kube-system", program))
}

func backOffOf(namespace, program string) string {
	return fmt.Sprintf(`"Error syncing pod, skipping" err="back-off 20s restarting failed container=%s" pod="%s/%[1]s-i-1"`, program, namespace)
}

func TestWhatCountsAsLastWords(t *testing.T) {
	const podDies = "stuck: cause pod.crash-loop x1"
	prints := func(text string) scene { return savedLog(finishedLog().Say("", scheduler, 7, text)) }
	rulings{
		{"an F line", savedLog(dies(finishedLog(), 1, scheduler, bentWidget)), podDies},
		{"not an E line", savedLog(says(finishedLog(), scheduler, "E", bentWidget)), "unknown"},
		{"a command that failed", savedLog(says(finishedLog(), scheduler, "E", `"command failed" err="`+bentWidget+`"`)), podDies},
		{"a panic", prints("panic: " + bentWidget + "\n\ngoroutine 1 [running]:\nmain.main()"), podDies},
		{"the line above a usage text", prints("Error: " + bentWidget + "\nUsage:\n  kube-scheduler [flags]"), podDies},
		{"an error of its command line parser", prints("Error: " + bentWidget), podDies},
		{"the same words with no usage text", prints(bentWidget), "unknown"},
		{"not the loss of a lease, which a sound cluster shows", savedLog(dies(finishedLog(), 1, scheduler, "leaderelection lost")), "unknown"},
		{"a unit's", savedLog(dies(finishedLog(), 3, "containerd", bentWidget)), "stuck: cause unit.crash-loop x3"},
		{"a network agent's", savedLog(dies(finishedLog(), 3, "calico-node", bentWidget)), "stuck: cause cni.agent-failing x3"},
		{"not an application's", savedLog(finishedLog()).and(appPod, "2024-03-12T09:01:00Z stderr F panic: "+bentWidget), "unknown"},
		{"words that a rule knows are that cause", savedLog(dies(finishedLog(), 3, scheduler, wrongName)), "stuck: cause cert.wrong-name x3"},
		{"of no known program", pasted("panic: "+diskFull).and("kubelet.log", diskFull), "stuck: cause host.disk-full x1"},
	}.hold(t)
}

func TestADeathIsOverOnceTheProgramStaysUp(t *testing.T) {
	dead := func(times int) *testkit.Boot { return dies(finishedLog(), times, scheduler, bentWidget) }
	flapping := func() *testkit.Boot {
		return dies(dead(1).Info(second, scheduler, leading), 1, scheduler, bentWidget).Info(second, scheduler, leading)
	}
	unit := func() *testkit.Boot { return finishedLog().Crashes(1, "kubelet", "F server.go] "+bentWidget) }
	down, over := func(n int) string { return fmt.Sprint("stuck: cause pod.crash-loop x", n) }, func(n int) string { return fmt.Sprint("unknown: resolved pod.crash-loop x", n) }
	rulings{
		{"it shows itself up", savedLog(dead(2).Info(second, scheduler, leading)), over(2)},
		{"a sibling does", savedLog(dead(2).Info(second, "kube-controller-manager", leading)), down(2)},
		{"it did before", savedLog(dies(finishedLog().Info(second, scheduler, leading), 1, scheduler, bentWidget)), down(1)},
		{"it did before its one death, and after", savedLog(dies(finishedLog().Info(second, scheduler, leading), 1, scheduler, bentWidget).Info(second, scheduler, leading)), over(1)},
		{"it has died past that point before", savedLog(flapping().Idle(50 * second)), down(2)},
		{"and has now lasted a minute", savedLog(flapping().Idle(70 * second)), over(2)},
		{"it writes on, a minute after its back-off", savedLog(dead(1).Info(80*second, scheduler, "serving")), over(1)},
		{"within that minute", savedLog(dead(1).Info(65*second, scheduler, "serving")), down(1)},
		{"the back-off doubles", savedLog(dead(4).Info(2*minute, scheduler, "serving")), down(4)},
		{"up to five minutes", savedLog(dead(30).Info(6*minute+10*second, scheduler, "serving")), over(30)},
		{"a unit has no such back-off", savedLog(dies(finishedLog(), 4, "kubelet", swapOn).Info(80*second, "kubelet", "syncing")), "unknown: resolved kubelet.swap-enabled x4"},
		{"silence is no recovery", savedLog(dead(2).Idle(time.Hour)), down(2)},
		{"it ran on, and died of something else", savedLog(dies(dead(1).Wait(2*minute), 1, scheduler, "the spring is loose").Info(second, scheduler, "starting")), down(1)},
		{"it showed itself up, and died of something else", savedLog(dies(dead(2).Info(second, scheduler, leading), 1, scheduler, "the spring is loose")), down(2)},
		{"another program's death says nothing", savedLog(dies(dead(2).Info(second, scheduler, leading), 1, "kubelet", swapOn)), "stuck: cause kubelet.swap-enabled x1, resolved pod.crash-loop x2"},
		{"an error that it survived is not ended so", savedLog(says(finishedLog(), scheduler, "E", wrongName).Info(2*minute, scheduler, "serving")), "stuck: cause cert.wrong-name x1"},
		{"nor is a fault that is logged once", savedLog(dies(finishedLog(), 1, "containerd", badTOML).Info(2*minute, "containerd", "serving")), "stuck: cause runtime.config-invalid x1"},
		{"systemd has started the unit again", savedLog(started(unit(), "kubelet")), "unknown: resolved unit.crash-loop x1"},
		{"it hasn't", savedLog(unit()), "stuck: cause unit.crash-loop x1"},
		{"nor said that it failed", savedLog(dies(started(finishedLog(), "kubelet"), 1, "kubelet", bentWidget)), "stuck: cause unit.crash-loop x1"},
		{"a start doesn't mend a known reason", savedLog(started(finishedLog().Crashes(1, "kubelet", "F server.go] "+swapOn), "kubelet")), "stuck: cause kubelet.swap-enabled x1"},
		{"a first boot's crashes, and then Ready", savedLog(backOff(dead(3), scheduler).Info(20*second, scheduler, leading).Ready()), "healthy: resolved pod.crash-loop x3"},
		{"while it boots, they have their grace time", liveNode(backOff(dead(3), scheduler)), "starting: warning pod.crash-loop x3"},
	}.hold(t)
}

func TestAProgramThatDiesOfSomethingElseHasGotPastTheFirst(t *testing.T) {
	swap := func() *testkit.Boot { return dies(finishedLog(), 2, "kubelet", swapOn) }
	unknown := func() *testkit.Boot { return dies(finishedLog(), 2, "kubelet", bentWidget) }
	const both = "stuck: cause kubelet.swap-enabled x2, warning cert.wrong-name x1"
	rulings{
		{"another reason", savedLog(dies(swap(), 1, "kubelet", wrongName)), "stuck: cause cert.wrong-name x1, resolved kubelet.swap-enabled x2"},
		{"not another program's", savedLog(dies(swap(), 1, scheduler, wrongName)), both},
		{"not one that it survives", savedLog(says(swap().Wait(5*second), "kubelet", "E", wrongName)), both},
		{"not in the same breath", savedLog(swap().Klog("kubelet", 9, "F server.go", wrongName)), both},
		{"not after an error that it survived", savedLog(dies(finishedLog().Loop(2, 5*second, "kubelet", swapOn), 1, "kubelet", wrongName)), both},
		{"not unknown words, however often", savedLog(dies(swap(), 3, "kubelet", bentWidget)), "stuck: cause kubelet.swap-enabled x2"},
		{"not its own effect", savedLog(dies(dies(finishedLog(), 2, "containerd", diskFull), 1, "containerd", badTOML)), "stuck: cause host.disk-full x2, effect runtime.config-invalid x1"},
		{"not the same cause by another rule", savedLog(dies(dies(finishedLog(), 3, "kubelet", "unrecognized feature gate: A"), 1, "kubelet", unknownLabel)), "stuck: cause kubelet.bad-flag x3"},
		{"unknown words give way to broad ones that repeat", savedLog(dies(unknown(), 2, "kubelet", noCRI)), "stuck: cause runtime.cri-unavailable x2, resolved unit.crash-loop x2"},
		{"not to one round of them", savedLog(dies(unknown(), 1, "kubelet", noCRI)), "stuck; !resolved"},
		{"in a paste, two deaths may be two nodes'", pasted("F0312 09:00:00.000000 900 server.go:1] "+swapOn, "F0312 09:00:20.000000 901 server.go:1] "+wrongName), "stuck; !resolved"},
	}.say(t, testkit.Digest)
}

func TestKubeletsBackOffIsTiedToThatPodsOwnLog(t *testing.T) {
	// A site's cause, as it explains nothing by the graph.
	own := func(program, level string, priority int) scene {
		rule := strings.Replace(siteRule("static-pod", bentWidget), "99", fmt.Sprint(priority), 1)
		return withSite(t, rule, backOff(says(finishedLog(), program, level, bentWidget), scheduler))
	}
	const tied, apart = "stuck: cause site.own x1, effect pod.crash-loop x1", "stuck: cause site.own x1, warning pod.crash-loop x1"
	rulings{
		{"alone", savedLog(backOff(finishedLog(), scheduler)), "stuck: cause pod.crash-loop x1"},
		{"of a network agent", savedLog(backOff(finishedLog(), "calico-node")), "stuck: cause cni.agent-failing x1"},
		{"not an application's", savedLog(finishedLog().Loop(9, minute, "kubelet", backOffOf("shop", "cart"))), "unknown"},
		{"the pod's last words explain it", own(scheduler, "F", 40), tied},
		{"so does a reason that it only logged", own(scheduler, "E", 50), tied},
		{"not a broad error that it only logged", own(scheduler, "E", 40), apart},
		{"not another pod's reason", own("kube-proxy", "E", 50), apart},
		{"the pod shows itself up", savedLog(backOff(finishedLog(), scheduler).Info(20*second, scheduler, leading)), "unknown: resolved pod.crash-loop x1"},
		{"the pod writes on", savedLog(backOff(finishedLog(), scheduler).Info(65*second, scheduler, "serving")), "unknown: resolved pod.crash-loop x1"},
		{"only kubelet does", savedLog(backOff(finishedLog(), scheduler).Info(2*minute, "kubelet", "syncing")), "stuck: cause pod.crash-loop x1"},
		{"on a Ready node, a back-off's silence is no pause", savedLog(backOff(joinedLog(), scheduler).Repeat(20, func(b *testkit.Boot) { backOff(b.Wait(10*second), scheduler) }).Idle(4 * minute)), "stuck: cause pod.crash-loop x21"},
		{"nor is a dead program's", savedLog(dies(joinedLog(), 20, scheduler, bentWidget).Idle(4 * minute)), "stuck: cause pod.crash-loop x20"},
	}.hold(t)
}

func TestABackOffQuotesThePodsLastComplaint(t *testing.T) {
	after := func(b *testkit.Boot) scene { return savedLog(backOff(b, scheduler)) }
	by := func(program, level string) *testkit.Boot { return says(finishedLog(), program, level, bentWidget) }
	rulings{
		{"its error", after(by(scheduler, "E")), "kube-scheduler: " + bentWidget},
		{"its latest", after(says(by(scheduler, "E"), scheduler, "E", "the spring is loose")), "loose"},
		{"its last words", after(by(scheduler, "F")), "kube-scheduler: " + bentWidget},
		{"not its warning", after(by(scheduler, "W")), "kube-scheduler: ; back-off"},
		{"not another pod's error", after(by("kube-proxy", "E")), "back-off"},
		{"not one from before a reboot", after(by(scheduler, "E").Reboot()), "back-off"},
		{"a program's own fault quotes its own line", savedLog(says(by(scheduler, "E"), scheduler, "E", wrongName)), "x509"},
	}.say(t, func(node report.Node) string {
		f := firstFinding(node)
		return f.Subject + ": " + f.Evidence[0].Text
	})
}

func TestADeadProgramExplainsWhatNeedsIt(t *testing.T) {
	const farAway = `Post "https://api.internal.a1.example.com/api/v1/nodes": dial tcp 10.20.1.5:443: i/o timeout`
	noServer := func() *testkit.Boot { return finishedLog().Loop(1, second, scheduler, noAPI) }
	const apart = "stuck: cause auth.token-rejected x1, warning apiserver.not-listening x1"
	rulings{
		{"the API server, for no known reason", savedLog(dies(noServer(), 1, "kube-apiserver", bentWidget)), "stuck: cause pod.crash-loop x1, effect apiserver.not-listening x1"},
		{"and leads even while it is only a warning", liveNode(dies(noServer(), 1, "kube-apiserver", bentWidget)), "starting: warning pod.crash-loop x1, warning apiserver.not-listening x1"},
		{"a pod that needs the API server dies of its being down", savedLog(dies(noServer(), 1, scheduler, bentWidget)), "stuck: cause apiserver.not-listening x1, effect pod.crash-loop x1"},
		{"kubelet, for a known reason", savedLog(dies(noServer(), 1, "kubelet", tokenRejected)), "stuck: cause auth.token-rejected x1, effect apiserver.not-listening x1"},
		{"not if it lives", savedLog(says(noServer(), "kubelet", "E", tokenRejected)), apart},
		{"not if it is only a guess that it is kubelet", savedLog(noServer()).and("paste", "F0312 09:01:00.000000 900 server.go:1] "+tokenRejected), apart},
		{"not what it says that it dies of", savedLog(dies(noServer(), 1, "kubelet", farAway)), "stuck: cause apiserver.not-listening x1, effect kubelet.apiserver-unreachable x1"},
	}.hold(t)
}

func TestWhichOfAUnitsFaultsGetsItsRestarts(t *testing.T) {
	crashing := func(b *testkit.Boot, lines ...string) scene {
		return savedLog(b.Crashes(2, "kubelet", lines...)).unit("kubelet.service", "activating auto-restart exit-code", second, 900)
	}
	rulings{
		{"the one that it dies of", crashing(finishedLog(), "E a.go] "+swapOn, "F b.go] "+wrongName), "cert.wrong-name x900; kubelet.swap-enabled x2"},
		{"whichever is earlier in the boot", crashing(finishedLog(), "E a.go] "+wrongName, "F b.go] "+swapOn), "kubelet.swap-enabled x900; cert.wrong-name x2"},
		{"not one that is over", savedLog(dies(finishedLog(), 1, "kubelet", swapOn).Info(minute, "kubelet", "Started kubelet").Crashes(3, "kubelet", oddExit)),
			"stuck: cause unit.crash-loop; resolved kubelet.swap-enabled x1"},
		{"a klog line of no known program", savedLog(finishedLog().Crashes(3, "kubelet", oddExit)).and("paste", klogAt("09:00:20", diskFull)), "stuck: cause host.disk-full x3"},
		{"not words that could be anyone's", savedLog(finishedLog().Crashes(3, "kubelet", oddExit)).and("paste", diskFull), "host.disk-full x1; unit.crash-loop x3"},
	}.say(t, testkit.Digest)
}
