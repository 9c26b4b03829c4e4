package checks_test

import (
	"fmt"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

const installerFails = `error running task "Service/` + nodeupUnit + `" (9m59s remaining to succeed): error doing systemd restart`

func TestWhoseSuccessEndsALoop(t *testing.T) {
	const synced, turning, over = "Caches are synced", "stuck: cause apiserver.not-listening x1", "unknown: resolved apiserver.not-listening x1"
	fails := func(file string) string { return "E0312 09:00:00.000000 900 " + file + ":1] " + noAPI }
	succeeds := func(file string) string { return "I0312 09:00:10.000000 7 " + file + ":1] " + synced }
	rulings{
		{"its own writer's", savedLog(says(says(finishedLog(), scheduler, "E", noAPI), scheduler, "I", synced)), over},
		{"not another program's own", savedLog(says(says(finishedLog(), "kubelet", "E", noAPI), scheduler, "I", synced)), turning},
		{"a mark that speaks for the node", savedLog(says(finishedLog(), scheduler, "E", noAPI).Register()), over},
		{"in a paste, a line of no known writer", pasted(fails("kubelet.go"), succeeds("x.go")), over},
		{"or a failure of none", pasted(fails("x.go"), succeeds("controllermanager.go")), over},
		{"not where each shows its own", pasted(fails("kubelet.go"), succeeds("controllermanager.go")), turning},
		{"not in another paste", pasted(fails("kubelet.go")).and("more", succeeds("x.go")), turning},
		{"not a named program's", pasted(fails("x.go"), "Mar 12 09:00:10 node-a kube-scheduler[7]: "+succeeds("x.go")), turning},
	}.hold(t)
}

func TestWhatDoesNotEndAnErrorOfTheScriptOrOfNodeup(t *testing.T) {
	const mismatch = "nodeup config hash mismatch"
	sentAway := func(b *testkit.Boot) *testkit.Boot { return b.Wait(second).Nodeup("I client.go", turnedAway) }
	rulings{
		{"Ready, for the script's", savedLog(blankLog().Script(noDownload).Ready()), "cause userdata.download-failed"},
		{"the installer's words in the same log", savedLog(blankLog().Script(diskFull).Info(second, "nodeup", "hello")), "cause host.disk-full"},
		{"being turned away, where no kubelet runs", savedLog(sentAway(begunLog().FailTask(1, "Package/socat", dpkgLocked))), "stuck; !resolved package.locked"},
		{"being turned away, for a crash", savedLog(sentAway(begunLog().Say(nodeupUnit, "nodeup", 812, "panic: nil map")).Ready()), "nodeup.panic; !resolved"},
		{"being turned away in another task", savedLog(begunLog().FailTask(1, "Package/socat", dpkgLocked).FailTask(1, bootstrap, turnedAway).Ready()), "package.locked; !resolved"},
		{"a round, for a line that is only guessed to be nodeup's", pasted("E0312 09:00:00.000000 812 package.go:1] "+diskFull,
			"I0312 09:00:01.000000 812 executor.go:1] Tasks: 0 done / 70 total; 1 can run"), "cause host.disk-full"},
		{"or that a shell passed on", savedLog(blankLog().Say("", "bash", 700, mismatch).Round(0)), "cause config.hash-mismatch"},
		{"the installer's echo of it", savedLog(begunLog().FailEarly(1, noAsset).Repeat(5, every(5*minute, "nodeup", "W executor.go", installerFails))), "cause asset.download-failed"},
	}.say(t, testkit.Digest)
}

func TestARefusalAndAFailureToConnect(t *testing.T) {
	const (
		bare   = "bootstrap returned status code 403: failed to verify token"
		retry  = "retrying after error request to kops-controller failed: "
		noPath = `Post "https://` + testkit.ControllerName + `:3988/bootstrap": dial tcp 10.20.1.5:3988: i/o timeout`
	)
	refusal := func() *testkit.Boot { return boot("1.36.0").FailTask(2, bootstrap, testkit.STSRefusal) }
	const bothStand = "stuck: cause bootstrap.sts-rejected x2, effect bootstrap.refused x1"
	rulings{
		{"one server refuses while another is silent", savedLog(refusal().Loop(1, minute, "nodeup", retry+refused)), bothStand},
		{"the refusal was long ago", savedLog(refusal().Loop(3, 11*minute, "nodeup", retry+refused)), "cause bootstrap.refused x3, resolved bootstrap.sts-rejected"},
		{"the earlier error was no refusal", savedLog(boot("1.36.0").FailTask(2, bootstrap, wrongController).Loop(1, minute, "nodeup", retry+refused)), "cause bootstrap.refused x1, resolved"},
		{"another task's failure to connect stands by itself", savedLog(refusal().FailTask(1, "Other/a", noPath)), "bootstrap.timeout; !effect"},
		{"a probe's refusal outranks it", liveNode(begunLog().FailTask(2, bootstrap, refused)).fails("kops-controller", "bootstrap.sts-rejected"),
			"stuck: cause bootstrap.sts-rejected x1, effect bootstrap.refused x2"},
		{"even a bare refusal shows that the way is open", savedLog(begunLog().FailTask(2, bootstrap, refused).FailTask(1, bootstrap, bare)),
			"stuck: cause bootstrap.rejected x1, resolved bootstrap.refused x2"},
		{"but not that the clock is right", savedLog(begunLog().FailTask(2, bootstrap, "RequestTimeTooSkewed: The difference between the request time and the current time is too large").
			FailTask(1, bootstrap, testkit.STSRefusal)), "cause host.clock-skew x2, effect bootstrap.sts-rejected x1"},
	}.say(t, testkit.Digest)
}

const wrongController = `Post "https://` + testkit.ControllerName + `:3988/bootstrap": x509: certificate signed by unknown authority`

func TestBroaderWordsOfTheSameGroupDoNotReplaceAReason(t *testing.T) {
	two := func(id string, priority int) scene {
		later := fmt.Sprintf("  - {id: %s, title: Later, fix: [Wait.], rules: [{from: [nodeup], when: [spring is loose], priority: %d}]}", id, priority)
		return withSite(t, siteRule("nodeup", bentWidget)+later, begunLog().FailEarly(1, bentWidget).FailEarly(1, "the spring is loose"))
	}
	rulings{
		{"broader", two("site.later", 40), "site.own; !resolved"},
		{"as exact", two("site.later", 50), "resolved site.own"},
		{"of another group", two("other.later", 40), "resolved site.own"},
	}.say(t, testkit.Digest)
}

func TestWhatCountsOnANodeThatHasDoneItsPart(t *testing.T) {
	spare := func(runtime string) scene {
		return savedLog(joinedLog()).facts(report.Facts{Runtime: runtime}).
			unit("docker.service", "failed failed exit-code", minute, 3).unit("containerd.service", "active running success", minute, 0)
	}
	killed := func(times int) scene {
		return savedLog(blankLog().Ready().Repeat(times, func(b *testkit.Boot) { b.Wait(minute).Say("", "kernel", 0, outOfMemory) }))
	}
	rulings{
		{"a runtime that the node doesn't use", spare("containerd 1.7.0"), "healthy"},
		{"the one that it does", spare("docker 20.10.0"), "stuck: cause unit.crash-loop x3"},
		{"the usual one, between two crashes", savedLog(joinedLog().Crashes(3, "containerd", oddExit)).unit("containerd.service", "active running success", 0, 3), "stuck: cause unit.crash-loop x3"},
		{"a probe of what a joined node needs", savedLog(joinedLog()).fails("runtime", "runtime.hung"), "stuck: cause runtime.hung x1"},
		{"a bastion's error that has stopped", savedLog(finishedLog().Loop(1, second, "containerd", diskFull).Idle(7 * minute)).role(report.Bastion), "healthy: resolved host.disk-full x1"},
		{"parked, an error that stops nodeup", savedLog(parkedLog().FailEarly(1, noAsset)), "stuck: cause asset.download-failed x1"},
		{"parked, one that it passes over", savedLog(parkedLog().Wait(second).Nodeup("W volumes.go", noVolume)), "healthy: warning host.volume-mount x1"},
		{"parked, with a gap", savedLog(parkedLog()).gap(start.AddDate(0, 0, 1)), "unknown"},
		{"Ready alone, the kernel's word twice", killed(2), "unknown: warning host.out-of-memory x2"},
		{"three times", killed(3), "stuck: cause host.out-of-memory x3"},
		{"add-ons fail once before the join", savedLog(finishedLog().Loop(1, minute, "protokube", channels)), "stuck: cause protokube.channels-apply-failed x1"},
	}.hold(t)
}

func TestOnlyThisBootsTasksShowTheEarlyStagesPassed(t *testing.T) {
	const passed, open = "{assets ok}", "!{assets ok}"
	rulings{
		{"a round", savedLog(blankLog().Round(1)), passed},
		{"not one before a reboot", savedLog(blankLog().Round(1).Reboot().Noise()), open},
		{"nor a task's error before it", savedLog(blankLog().FailTask(1, bootstrap, refused).Reboot().Noise()), open},
		{"nor the installer's task", savedLog(blankLog().Nodeup("W executor.go", installerFails)), open},
		{"a node that has registered", savedLog(blankLog().Register()), passed},
	}.say(t, func(node report.Node) string { return fmt.Sprint(node.Stages) })
}
