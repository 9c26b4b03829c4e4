package checks_test

import (
	"testing"
	"time"

	"nodediag/internal/testkit"
)

func TestAMarkOfProgressEndsOnlyTheLoopsBeforeIt(t *testing.T) {
	const labels = `Unable to register node "a" with API server: nodes "a" is forbidden: is not allowed to set the following labels: x`
	rulings{
		{"registered after", savedLog(finishedLog().Loop(3, 2*second, "kubelet", noAPI).Register()), "unknown: resolved apiserver.not-listening x3"},
		{"registered before", savedLog(finishedLog().Register().Loop(3, 2*second, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x3"},
		{"a mark that is not the cause's", savedLog(finishedLog().Loop(3, 2*second, "kubelet", testkit.NoCNI).Register()), "stuck: cause cni.not-initialized x3"},
		{"Ready after", savedLog(finishedLog().Loop(3, 2*second, "kubelet", wrongName).Ready()), "healthy: resolved cert.wrong-name x3"},
		{"Ready before", savedLog(joinedLog().Loop(3, 2*second, "kubelet", wrongName)), "stuck: cause cert.wrong-name x3"},
		{"a Ready that didn't last", savedLog(finishedLog().Loop(3, 2*second, "kubelet", wrongName).Ready().NotReady()), "stuck: cause cert.wrong-name x3"},
		{"Ready says nothing of add-ons", savedLog(finishedLog().Loop(3, minute, "protokube", channels).Ready()), "stuck: cause protokube.channels-apply-failed x3"},
		{"their own success does", savedLog(joinedLog().Loop(3, minute, "protokube", channels).Info(minute, "protokube", "apply channel output was: I0312 No update required")), "healthy: resolved protokube.channels-apply-failed x3"},
		{"the cause's mark", savedLog(finishedLog().Loop(2, minute, "kubelet", "unrecognized feature gate: A").Info(minute, "kubelet", "Started kubelet")), "unknown: resolved kubelet.bad-flag x2"},
		{"a rule's own marks replace the cause's", savedLog(finishedLog().Loop(2, minute, "kubelet", labels).Info(minute, "kubelet", "Started kubelet")), "stuck: cause kubelet.bad-flag x2"},
		{"a reboot", savedLog(finishedLog().Loop(3, 2*second, "kubelet", wrongName).Reboot().Noise()), "unknown: resolved cert.wrong-name x3"},
		{"it comes back after the reboot", savedLog(finishedLog().Loop(3, 2*second, "kubelet", wrongName).Reboot().Loop(2, 2*second, "kubelet", wrongName)), "stuck: cause cert.wrong-name x5"},
	}.hold(t)
}

func TestSilenceEndsALoop(t *testing.T) {
	fails := func(b *testkit.Boot, period time.Duration) *testkit.Boot {
		return b.Loop(3, period, "kubelet", wrongName)
	}
	const turning, over = "stuck: cause cert.wrong-name x3", "resolved cert.wrong-name x3"
	rulings{
		{"joined, 5 quiet minutes", savedLog(fails(joinedLog(), 2*second).Idle(5*minute + 50*second)), turning},
		{"joined, over 6", savedLog(fails(joinedLog(), 2*second).Idle(6*minute + 10*second)), "healthy: " + over},
		{"joined, by the clock", liveNode(fails(joinedLog(), 2*second).Wait(7 * minute)), "healthy: " + over},
		{"joined, a slow loop has missed 3 rounds", savedLog(fails(joinedLog(), 5*minute).Idle(19 * minute)), turning},
		{"joined, a slow loop has missed 4", savedLog(fails(joinedLog(), 5*minute).Idle(21 * minute)), "healthy: " + over},
		{"not joined, the program goes on for 9 minutes", savedLog(fails(finishedLog(), 2*second).Info(9*minute+50*second, "kubelet", "syncing")), turning},
		{"not joined, it goes on for over 10", savedLog(fails(finishedLog(), 2*second).Info(10*minute+10*second, "kubelet", "syncing")), "unknown: " + over},
		{"not joined, only others go on", savedLog(fails(finishedLog(), 2*second).Info(time.Hour, "containerd", "serving").Noise()), turning},
		{"not joined, a slow loop has missed 3 rounds", savedLog(fails(finishedLog(), 5*minute).Info(19*minute, "kubelet", "syncing")), turning},
		{"not joined, a slow loop has missed 4", savedLog(fails(finishedLog(), 5*minute).Info(21*minute, "kubelet", "syncing")), "unknown: " + over},
		{"an old spell doesn't slow the loop", savedLog(fails(joinedLog().Loop(1, second, "kubelet", wrongName).Wait(5*time.Hour), 2*second).Idle(7 * minute)), "healthy: resolved cert.wrong-name x4"},
		{"not a fault that is logged once", savedLog(finishedLog().Loop(1, second, "containerd", badTOML).Info(20*minute, "containerd", "serving")), "stuck: cause runtime.config-invalid x1"},
		{"a full disk that nothing follows", savedLog(finishedLog().Loop(1, second, "kubelet", diskFull).Info(20*minute, "kubelet", "syncing")), "unknown: resolved host.disk-full x1"},
		{"not while its effect goes on", savedLog(finishedLog().Loop(1, second, "etcd", diskFull).Loop(20, minute, "etcd", noQuorum)), "stuck: cause host.disk-full x1, effect etcd.no-quorum x20"},
		{"its effect stopped before it", savedLog(finishedLog().Loop(2, minute, "etcd", noQuorum).Loop(1, second, "etcd", diskFull).Info(20*minute, "etcd", "compacted")), "unknown: resolved host.disk-full x1, resolved etcd.no-quorum x2"},
		{"what goes on is no effect of it", savedLog(finishedLog().Loop(1, second, "kubelet", diskFull).Loop(20, minute, "kubelet", tokenRejected)), "stuck: cause auth.token-rejected x20, resolved host.disk-full x1"},
		{"a fault that would repeat is not kept by its effect", savedLog(finishedLog().Loop(1, second, "etcd", wrongName).Loop(20, minute, "etcd", noQuorum)), "stuck: cause etcd.no-quorum x20, resolved cert.wrong-name x1"},
	}.hold(t)
}

func TestWhatIsOnlyAWarningOnAJoinedNode(t *testing.T) {
	const otherPeer = "health check for peer 1a2b could not connect: dial tcp 10.0.0.5:2380: i/o timeout"
	const noMount = "failed to mount the device: /dev/xvdd on: /data, error: exit status 32"
	rulings{
		{"a routine error for under 2 minutes", savedLog(joinedLog().Loop(12, 10*second, "kubelet", noAPI)), "healthy: warning apiserver.not-listening x12"},
		{"for over 2", savedLog(joinedLog().Loop(14, 10*second, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x14"},
		{"for 30", savedLog(joinedLog().Loop(30, minute, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x30"},
		{"not before the join", savedLog(finishedLog().Loop(1, second, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x1"},
		{"the time before Ready doesn't count", savedLog(finishedLog().Loop(9, minute, "kubelet", noAPI).Ready().Loop(1, minute, "kubelet", noAPI)), "healthy: warning apiserver.not-listening x10"},
		{"two blips far apart", savedLog(joinedLog().Loop(2, 11*minute, "kubelet", noAPI)), "healthy: warning apiserver.not-listening x2"},
		{"two errors in one spell", savedLog(joinedLog().Loop(2, 9*minute, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x2"},
		{"a brief one that kills the program", savedLog(joinedLog().Wait(minute).Kubelet("F server.go", noCRI)), "stuck: cause runtime.cri-unavailable x1"},
		{"the same, survived", savedLog(joinedLog().Wait(minute).Kubelet("E server.go", noCRI)), "healthy: warning runtime.cri-unavailable x1"},
		{"a command that failed", savedLog(joinedLog().Wait(minute).Kubelet("E run.go", `"command failed" err="`+noCRI+`"`)), "stuck: cause runtime.cri-unavailable x1"},
		{"a brief one that no boot shows", savedLog(joinedLog().Loop(1, minute, "kubelet", wrongName)), "stuck: cause cert.wrong-name x1"},
		{"one program's blip beside another's long failure", savedLog(joinedLog().Loop(5, minute, "kubelet", noAPI).Loop(1, second, "kube-scheduler", noAPI)), "stuck: cause apiserver.not-listening x5"},
		{"another member's fault", savedLog(joinedLog().Loop(30, minute, "etcd", otherPeer)), "healthy: warning etcd.no-quorum x30"},
		{"this member's", savedLog(joinedLog().Loop(30, minute, "etcd", noQuorum)), "stuck: cause etcd.no-quorum x30"},
		{"another member's, before the join", savedLog(finishedLog().Loop(30, minute, "etcd", otherPeer)), "stuck: cause etcd.no-quorum x30"},
		{"the kernel's word alone", savedLog(joinedLog().Say("", "kernel", 0, "Out of memory: Killed process 912 (kubelet)")), "healthy: warning host.out-of-memory x1"},
		{"add-ons fail once", savedLog(joinedLog().Loop(1, minute, "protokube", channels)), "healthy: warning protokube.channels-apply-failed x1"},
		{"add-ons fail twice", savedLog(joinedLog().Loop(2, minute, "protokube", channels)), "stuck: cause protokube.channels-apply-failed x2"},
		{"an error that nodeup passes over", savedLog(joinedLog().Wait(minute).Nodeup("W volumes.go", noMount)), "healthy: warning host.volume-mount x1"},
		{"an error that stops nodeup", savedLog(joinedLog().FailTask(1, "Package/socat", dpkgLocked)), "stuck: cause package.locked x1"},
		{"a system pod's rejected token", savedLog(joinedLog()).and("/var/log/pods/kube-system_coredns-0_1/coredns/0.log", "2024-03-12T09:01:00Z stderr F "+tokenRejected), "stuck: cause auth.token-rejected x1"},
	}.hold(t)
}

func TestWhatShowsThatNodeupGotPastAnError(t *testing.T) {
	task := func() *testkit.Boot { return begunLog().FailTask(2, bootstrap, refused) }
	early := func() *testkit.Boot { return begunLog().FailEarly(2, regionDenied) }
	crash := func() *testkit.Boot {
		return begunLog().Round(61).Say(nodeupUnit, "nodeup", 812, "panic: assignment to entry in nil map")
	}
	const (
		turning, over = "stuck: cause bootstrap.refused x2", "unknown: resolved bootstrap.refused x2"
		noObject      = `error loading Cluster "s3://b-1/c.example.com/cluster.spec": file does not exist`
		noBucket      = `unable to get bucket location from region "eu-west-1"; scanning all regions: NoSuchBucket: gone`
		found         = `found bucket in region "eu-west-1"`
	)
	rulings{
		{"its success", savedLog(task().Finish()), over},
		{"not an earlier success", savedLog(finishedLog().FailTask(2, bootstrap, refused)), turning},
		{"not the node's being Ready", savedLog(task().Ready()), turning},
		{"not silence", savedLog(task().Wait(time.Hour).Nodeup("I executor.go", "waiting")), turning},
		{"its unit's good exit", savedLog(task().Idle(minute)).unit(nodeupUnit, "inactive dead success", second, 0), over},
		{"not an earlier exit", savedLog(task()).unit(nodeupUnit, "inactive dead success", minute, 0), turning},
		{"not its being stopped", savedLog(task().Idle(minute)).unit(nodeupUnit, "inactive dead signal", second, 0), turning},
		{"a whole round without it, and more tasks done", savedLog(task().Round(62).Round(63)), over},
		{"not a round that has only begun", savedLog(task().Round(62)), turning},
		{"not rounds that get no further", savedLog(task().Round(20).Round(61)), turning},
		{"any round, for an error from before the tasks", savedLog(early().Round(0)), "unknown: resolved statestore.region-lookup-denied x2"},
		{"not a round before it", savedLog(begunLog().Round(0).FailEarly(2, regionDenied)), "stuck: cause statestore.region-lookup-denied x2"},
		{"a crash is not over at the next start", savedLog(crash().Round(0).Round(61)), "stuck: cause nodeup.panic x1"},
		{"but when nodeup gets further", savedLog(crash().Round(61).Round(62)), "unknown: resolved nodeup.panic x1"},
		{"tasks say nothing of a volume that was passed over", savedLog(begunLog().Nodeup("W volumes.go", "failed to mount the device: /dev/xvdd").Round(1).Round(2)), "stuck: cause host.volume-mount x1"},
		{"but do of one that stopped nodeup", savedLog(begunLog().FailEarly(1, "failed to mount the device: /dev/xvdd").Round(1)), "unknown: resolved host.volume-mount x1"},
		{"a bucket that is found exists", savedLog(begunLog().Nodeup("I s3context.go", noBucket).Info(second, "nodeup", found)), "unknown: resolved statestore.not-found x1"},
		{"its object may not", savedLog(begunLog().FailEarly(2, noObject).Info(second, "nodeup", found)), "stuck: cause statestore.not-found x2"},
		{"not an exit before its present run", savedLog(finishedLog().FailTask(2, bootstrap, refused).Idle(minute)).unit(nodeupUnit, "activating start success", second, 0), turning},
		{"not a later error that doesn't stop it", savedLog(joinedLog().FailTask(2, bootstrap, refused).Wait(second).Nodeup("W volumes.go", "failed to mount the device: /dev/xvdd")), turning + ", warning host.volume-mount x1"},
		{"a round, for an error that it only logged", savedLog(begunLog().Nodeup("E command.go", diskFull).Round(0)), "unknown: resolved host.disk-full x1"},
	}.hold(t)
}

func TestNodeupsLaterErrorReplacesItsEarlierOne(t *testing.T) {
	refusal := func() *testkit.Boot { return begunLog().FailTask(2, bootstrap, testkit.STSRefusal) }
	full := func() *testkit.Boot { return begunLog().FailTask(1, "Package/socat", diskFull) }
	const bare = "bootstrap returned status code 403: failed to verify token"
	rulings{
		{"in the same task", savedLog(refusal().FailTask(1, bootstrap, refused)), "stuck: cause bootstrap.refused x1, resolved bootstrap.sts-rejected x2"},
		{"not in another task", savedLog(refusal().FailTask(1, "Package/socat", dpkgLocked)), "stuck: cause package.locked x1, warning bootstrap.sts-rejected x2"},
		{"before the tasks of a later run", savedLog(refusal().FailEarly(1, noAsset)), "stuck: cause asset.download-failed x1, resolved bootstrap.sts-rejected x2"},
		{"both before the tasks", savedLog(begunLog().FailEarly(2, regionDenied).FailEarly(1, noAsset)), "stuck: cause asset.download-failed x1, resolved statestore.region-lookup-denied x2"},
		{"not another program's error", savedLog(begunLog().Loop(1, second, "protokube", noAddress).FailEarly(1, noAsset)), "stuck: cause asset.download-failed x1, warning gossip.no-private-ip x1"},
		{"not by vaguer words for a while", savedLog(refusal().FailTask(58, bootstrap, bare)), "stuck: cause bootstrap.sts-rejected x2, effect bootstrap.rejected x58"},
		{"by vaguer words that last", savedLog(refusal().FailTask(62, bootstrap, bare)), "stuck: cause bootstrap.rejected x62, resolved bootstrap.sts-rejected x2"},
		{"not by two of them, however late", savedLog(refusal().Wait(time.Hour).FailTask(2, bootstrap, bare)), "stuck: cause bootstrap.sts-rejected x2, effect bootstrap.rejected x2"},
		{"by three", savedLog(refusal().Wait(time.Hour).FailTask(3, bootstrap, bare)), "stuck: cause bootstrap.rejected x3, resolved bootstrap.sts-rejected x2"},
		{"not by unknown words for a while", savedLog(refusal().FailTask(3, bootstrap, bentWidget)), "stuck: cause bootstrap.sts-rejected x2, warning nodeup.failing x3"},
		{"by unknown words that last", savedLog(refusal().FailTask(62, bootstrap, bentWidget)), "stuck: cause nodeup.failing x62, resolved bootstrap.sts-rejected x2"},
		{"not by its own effect for a while", savedLog(full().FailTask(3, "Package/socat", dpkgFailed)), "stuck: cause host.disk-full x1, effect package.install-failed x3"},
		{"by its own effect that lasts", savedLog(full().FailTask(62, "Package/socat", dpkgFailed)), "stuck: cause package.install-failed x62, resolved host.disk-full x1"},
		{"a host's fault, not by its effect elsewhere", savedLog(full().FailEarly(30, noAsset)), "stuck: cause host.disk-full x1, effect asset.download-failed x30"},
		{"a hook, not by what it kept nodeup running to meet", savedLog(begunLog().FailTask(2, hookTask, hookError).FailEarly(30, "nodeup config hash mismatch")), "stuck: cause service.hook-failed x2, effect config.hash-mismatch x30"},
		{"a hook, by anything else", savedLog(begunLog().FailTask(2, hookTask, hookError).FailEarly(2, regionDenied)), "stuck: cause statestore.region-lookup-denied x2, resolved service.hook-failed x2"},
		{"a fault's tasks that succeeded don't count", savedLog(begunLog().FailTask(9, "Package/a", dpkgLocked).Round(62).Round(63).FailTask(2, "Package/b", dpkgLocked)), "stuck: cause package.locked x2"},
		{"by a task's error, after one from before the tasks", savedLog(begunLog().FailEarly(2, regionDenied).Wait(second).Nodeup("W executor.go", `error running task "Package/socat" (1m remaining to succeed): `+dpkgLocked)), "stuck: cause package.locked x1, resolved statestore.region-lookup-denied x2"},
		{"by its own effect that lasts elsewhere", savedLog(begunLog().FailTask(1, "Package/socat", dpkgLocked).FailEarly(30, dpkgFailed)), "stuck: cause package.install-failed x30, resolved package.locked x1"},
	}.hold(t)
}

func TestWhatShowsThatTheScriptGotPastAnError(t *testing.T) {
	failing := func(line string) *testkit.Boot { return blankLog().Script(scriptBegan).Script(line) }
	const noexec, fetched = "./nodeup: Permission denied", "== Downloaded https://mirror.example/nodeup =="
	rulings{
		{"nothing", savedLog(failing(noDownload).Idle(time.Hour)), "stuck: cause userdata.download-failed x1"},
		{"the download", savedLog(failing(noDownload).Script(fetched)), "unknown: resolved userdata.download-failed x1"},
		{"the download, after a full disk", savedLog(failing(diskFull).Script(fetched)), "unknown: resolved host.disk-full x1"},
		{"not a download before it", savedLog(failing(fetched).Script(diskFull)), "stuck: cause host.disk-full x1"},
		{"not the download, on a noexec mount", savedLog(failing(noexec).Script(fetched)), "stuck: cause host.read-only x1"},
		{"nodeup's tasks", savedLog(failing(noexec).Round(1)), "unknown: resolved host.read-only x1"},
		{"nodeup's end", savedLog(finishedLog().Script(diskFull)), "unknown: resolved host.disk-full x1"},
	}.hold(t)
}

func TestAHintCountsOnlyWithSupport(t *testing.T) {
	const (
		journalFull = "Failed to create new system journal: No space left on device"
		noPeer      = "->[10.0.1.5:3999] error during connection attempt: dial tcp4 :0->10.0.1.5:3999: connect: connection timed out"
		noHost      = "curl: (6) Could not resolve host: mirror.example"
		noRoute     = `unable to get bucket location from region "eu-west-1"; scanning all regions: RequestError: send request failed`
	)
	hint := func() *testkit.Boot {
		return finishedLog().Say("systemd-journald.service", "systemd-journald", 300, journalFull)
	}
	seeded := func() *testkit.Boot { return finishedLog().Info(second, "protokube", "Got seeds: [10.0.1.5]") }
	rulings{
		{"alone", savedLog(hint()), "unknown"},
		{"with its effect", savedLog(hint().Loop(2, minute, "etcd", noQuorum)), "stuck: cause host.disk-full x1, effect etcd.no-quorum x2"},
		{"with something else", savedLog(hint().Loop(2, minute, "kubelet", tokenRejected)), "stuck: cause auth.token-rejected x2"},
		{"with an effect that is over", savedLog(hint().Loop(2, minute, "etcd", noQuorum).Info(second, "etcd", "elected leader")), "unknown: resolved etcd.no-quorum x2"},
		{"over, it leaves no trace", savedLog(hint().Ready()), "healthy"},
		{"nodeup's, with another program's effect", savedLog(begunLog().Nodeup("I s3context.go", noRoute).Loop(2, minute, "kubelet", noAPI)), "stuck: cause apiserver.not-listening x2"},
		{"without the mark that confirms it", savedLog(blankLog().Script(noHost)), "unknown"},
		{"with that mark", savedLog(blankLog().Script(scriptBegan).Script(noHost)), "stuck: cause userdata.download-failed x1"},
		{"with the mark that makes it harmless", savedLog(begunLog().Script(noHost)), "unknown"},
		{"no peer answers", savedLog(seeded().Loop(3, minute, "protokube", noPeer)), "stuck: cause gossip.peers-unreachable x3"},
		{"one peer has", savedLog(seeded().Info(second, "protokube", "->[10.0.1.6:3999|a]: connection added").Loop(3, minute, "protokube", noPeer)), "unknown"},
		{"with its cause's own line", savedLog(hint().Wait(minute).Say("systemd-journald.service", "systemd-journald", 300, journalFull).Loop(1, second, "kubelet", diskFull)), "stuck: cause host.disk-full x2"},
		{"nodeup's, with its own effect", savedLog(begunLog().Nodeup("I s3context.go", noRoute).FailEarly(2, regionDenied)), "stuck: cause statestore.unreachable x1, effect statestore.region-lookup-denied x2"},
	}.hold(t)
}

func TestTheInstallersComplaintIsOnlyAnEcho(t *testing.T) {
	const task, complaint = "Service/" + nodeupUnit, "error doing systemd restart " + nodeupUnit + ": exit status 1"
	echo := func(b *testkit.Boot) *testkit.Boot {
		return b.Script(`W0312 09:01:00.000000 700 executor.go:139] error running task "` + task + `" (9m1s remaining to succeed): ` + complaint)
	}
	rulings{
		{"alone, it is all there is", savedLog(echo(begunLog())), "stuck: cause nodeup.failing x1"},
		{"beside nodeup's own error", savedLog(echo(begunLog().FailEarly(2, regionDenied))), "stuck: cause statestore.region-lookup-denied x2"},
		{"beside another program's", savedLog(echo(begunLog()).Loop(2, minute, "kubelet", testkit.NoCNI)), "stuck: cause nodeup.failing x1, effect cni.not-initialized x2"},
		{"tasks don't end it", savedLog(echo(begunLog()).Round(1).Round(2)), "stuck: cause nodeup.failing x1"},
		{"success does, and leaves no trace", savedLog(echo(begunLog()).Finish().Ready()), "healthy"},
	}.hold(t)
}
