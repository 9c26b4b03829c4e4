package checks_test

import (
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func TestABootWithNoFaultIsStartingWhileItMoves(t *testing.T) {
	rulings{
		{"nodeup spoke 9 minutes ago", liveNode(begunLog().Wait(time.Hour).Nodeup("I http.go", "Downloading").Wait(9 * minute)), "starting"},
		{"a saved log is never starting", savedLog(begunLog()), "unknown"},
		{"nodeup finished 9 minutes ago", liveNode(finishedLog().Wait(9 * minute)), "starting"},
		{"11 minutes ago", liveNode(finishedLog().Wait(11 * minute)), "unknown"},
		{"its words after that are no step", liveNode(finishedLog().Info(time.Hour, "nodeup", "bye")), "unknown"},
		{"kubelet has registered since", liveNode(finishedLog().Wait(time.Hour).Register()), "starting"},
		{"the script has begun", liveNode(blankLog().Script(scriptBegan)), "starting"},
		{"it has fetched nodeup", liveNode(blankLog().Script(scriptBegan).Wait(time.Hour).Script("Running nodeup")), "starting"},
		{"systemd saw nodeup end", liveNode(blankLog().Tell(second, nodeupUnit, nodeupExited)), "starting"},
		{"nothing has begun", liveNode(blankLog().Noise()), "unknown"},
	}.hold(t)
}

func TestOnlyAKopsNodeCanBeStuck(t *testing.T) {
	full := func() *testkit.Boot { return blankLog().Loop(2, second, "containerd", diskFull) }
	bare := func(b *testkit.Boot) scene { return savedLog(b).tree(false, false) }
	const stuck = "stuck: cause host.disk-full x2"
	rulings{
		{"a workstation's full disk", bare(full()), "unknown: warning host.disk-full x2"},
		{"and what follows from it", bare(full().Crashes(2, "docker", oddExit).Loop(1, second, "containerd", badTOML)), "unknown: warning host.disk-full x2, warning runtime.config-invalid x1"},
		{"its Docker's crashes", bare(blankLog().Crashes(2, "docker", oddExit)), "unknown: warning unit.crash-loop x2"},
		{"its failed pull", bare(blankLog().Loop(1, second, "containerd", `failed to get sandbox image "registry.k8s.io/pause:3.9"`)), "unknown: warning runtime.image-pull x1"},
		{"a log with no tree is taken for a node's", savedLog(full()), stuck},
		{"kOps's files", savedLog(full()).tree(true, true), stuck},
		{"nodeup's log", bare(full().Info(second, "nodeup", "hello")), stuck},
		{"protokube's", bare(full().Info(second, "protokube", "hello")), stuck},
		{"kubelet's", bare(full().Info(second, "kubelet", "hello")), stuck},
		{"the script's start", bare(full().Script(scriptBegan)), stuck},
		{"its download", bare(full().Script("Running nodeup")), stuck},
		{"nodeup's unit", bare(full().Tell(second, nodeupUnit, "Starting Run kOps bootstrap (nodeup)...")), stuck},
		{"a download that fails", bare(blankLog().Script(noDownload)), "stuck: cause userdata.download-failed x1"},
		{"a fault of Kubernetes itself", bare(blankLog().Loop(1, second, "etcd", noQuorum)), "stuck: cause etcd.no-quorum x1"},
		{"a missing CNI", bare(blankLog().Loop(1, second, "containerd", testkit.NoCNI)), "stuck: cause cni.not-initialized x1"},
		{"a fault that is over stays over", bare(full().Reboot().Noise()), "unknown: resolved host.disk-full x2"},
	}.hold(t)
}

func summaryOf(node report.Node) string { return node.Summary }

func TestTheSummarySaysWhetherNodeupWillRetry(t *testing.T) {
	deadline := func(b *testkit.Boot) *testkit.Boot {
		return b.FailTask(2, bootstrap, refused).Nodeup("F command.go", "error running tasks: deadline exceeded executing task "+bootstrap+". Example error: "+refused)
	}
	backsOff := func() *testkit.Boot {
		return boot("1.36.0").Loop(3, 20*minute, "nodeup", "retrying after error request to kops-controller failed: "+refused)
	}
	cleared := func(b *testkit.Boot) scene {
		return liveNode(b.Wait(time.Hour)).passes("kops-controller", "bootstrap.refused", "")
	}
	rulings{
		{"from 1.35 its deadline ends it", savedLog(deadline(boot("1.35.0"))), "given up; systemctl restart"},
		{"up to 1.34 it goes on", savedLog(deadline(boot("1.34.0"))), "!given up"},
		{"of an unknown version nothing is claimed", savedLog(deadline(blankLog())), "!given up"},
		{"it has not met its deadline", savedLog(boot("1.35.0").FailTask(2, bootstrap, refused)), "!given up; !doubles"},
		{"it was started again", savedLog(deadline(boot("1.35.0")).FailTask(1, bootstrap, refused)), "!given up"},
		{"systemd shows it failed", savedLog(boot("1.35.0").FailTask(2, bootstrap, refused)).unit(nodeupUnit, "failed failed exit-code", second, 0), "given up"},
		{"systemd shows it running", savedLog(deadline(boot("1.35.0"))).unit(nodeupUnit, "activating start success", second, 0), "!given up"},
		{"its wait doubles", savedLog(backsOff()), "doubles; systemctl restart"},
		{"from 1.37 its wait is bounded", savedLog(boot("1.37.0").Loop(3, minute, "nodeup", "retrying after error request to kops-controller failed: "+refused)), "!doubles"},
		{"up to 1.34 systemd's failed is not its last word", savedLog(boot("1.34.0").FailTask(2, bootstrap, refused)).unit(nodeupUnit, "failed failed exit-code", second, 0), "!given up"},
		{"it has no log", savedLog(blankLog().Loop(1, second, "kubelet", swapOn)).facts(report.Facts{KopsVersion: "1.35.0"}), "!given up"},
		{"cleared, and it retries", cleared(begunLog().FailTask(2, bootstrap, refused)), "cleared; kops-controller; bootstrap.refused; will retry by itself"},
		{"cleared, and its wait doubles", cleared(backsOff()), "cleared; will not retry; doubles"},
		{"cleared, and it has given up", cleared(deadline(boot("1.35.0"))), "cleared; will not retry"},
		{"cleared, and it was stopped", cleared(begunLog().FailTask(2, bootstrap, refused)).unit(nodeupUnit, "inactive dead signal", second, 0), "will not retry"},
		{"cleared, and it runs", cleared(begunLog().FailTask(2, bootstrap, refused)).unit(nodeupUnit, "activating start success", time.Hour, 0), "will retry by itself"},
		{"cleared, and it has finished", liveNode(finishedLog().Loop(1, second, "kubelet", diskFull).Wait(5*minute)).passes("disk", "host.disk-full", ""), "cleared; has finished; !systemctl restart"},
	}.say(t, summaryOf)
}

func TestTheSummarySaysWhatWentWellAndWhereToLook(t *testing.T) {
	rulings{
		{"no log", savedLog(blankLog()), "No log"},
		{"no line of the boot", savedLog(blankLog().Noise()), "!No log; -u kops-configuration; -u kubelet"},
		{"the script fetched nodeup", savedLog(blankLog().Script("Running nodeup")), "fetched; -u kops-configuration"},
		{"nodeup ran", savedLog(begunLog()), "nodeup ran; -u kops-configuration"},
		{"nodeup ran before a reboot", savedLog(begunLog().Reboot().Noise()), "rebooted; systemctl restart"},
		{"nodeup finished", savedLog(finishedLog()), "nodeup finished; -u kubelet; !registered"},
		{"kubelet registered", savedLog(finishedLog().Register()), "registered; /var/log/pods"},
		{"kubelet registered before nodeup finished", savedLog(begunLog().Register()), "!registered"},
		{"Ready alone", savedLog(begunLog().Ready()), "became Ready; -u kops-configuration"},
		{"joined", savedLog(joinedLog()), "became Ready; !warm pool; !bastion"},
		{"joined, with a gap", savedLog(joinedLog()).gap(time.Time{}), "could not be read"},
		{"not joined, with a gap", savedLog(finishedLog()).gap(time.Time{}), "!joined; -u kubelet"},
		{"parked", savedLog(parkedLog()), "warm pool"},
		{"a bastion", savedLog(finishedLog()).role(report.Bastion), "bastion"},
		{"no node", savedLog(blankLog().Noise()).tree(false, false), "kOps node"},
		{"within a grace time", liveNode(finishedLog().Loop(1, second, "kubelet", testkit.NoCNI)), "under way; 5m"},
	}.say(t, summaryOf)
}

func clockOf(times ...time.Time) string {
	var out []string
	for _, at := range times {
		if at.IsZero() {
			out = append(out, "-")
		} else {
			out = append(out, at.Format("15:04"))
		}
	}
	return strings.Join(out, " ")
}

func TestSinceAndAsOf(t *testing.T) {
	rulings{
		{"joined when Ready came last", savedLog(finishedLog().Wait(5 * minute).Ready().Idle(time.Hour)), "09:05 10:05"},
		{"joined when nodeup came last", savedLog(begunLog().Ready().Wait(7 * minute).Finish()), "09:07 09:07"},
		{"the API server's word leaves the log's time", savedLog(finishedLog().Wait(5*minute).Ready().Idle(time.Hour)).cluster("ready", 0), "09:05 10:05"},
		{"stuck since the first round", liveNode(finishedLog().Loop(5, minute, "kubelet", wrongName).Wait(time.Hour)), "09:01 10:05"},
		{"of the present spell", savedLog(finishedLog().Loop(2, minute, "kubelet", wrongName).Wait(time.Hour).Loop(2, minute, "kubelet", wrongName)), "10:03 10:04"},
		{"unknown has no since", savedLog(joinedLog()).gap(time.Time{}), "- 09:00"},
	}.show(t, func(node report.Node) string { return clockOf(node.Since, node.AsOf) })
}
