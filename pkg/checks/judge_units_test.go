package checks_test

import (
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func started(b *testkit.Boot, program string) *testkit.Boot {
	return b.Tell(2*second, program+".service", "Started "+program+".service.")
}

func TestWhenTheLogShowsAUnitDown(t *testing.T) {
	crashes := func(times int, program string) *testkit.Boot { return finishedLog().Crashes(times, program, oddExit) }
	again := func(times int, program string) *testkit.Boot { return started(crashes(times, program), program) }
	const down = "stuck: cause unit.crash-loop x3"
	rulings{
		{"its last word is a failure", savedLog(crashes(3, "kubelet").Idle(time.Hour)), down},
		{"even its only one", savedLog(crashes(1, "kubelet")), "stuck: cause unit.crash-loop x1"},
		{"not a unit outside the boot", savedLog(crashes(3, "backup")), "unknown"},
		{"not before a reboot", savedLog(crashes(3, "kubelet").Reboot().Noise()), "unknown"},
		{"not before Ready", savedLog(crashes(3, "protokube").Ready()), "healthy"},
		{"after Ready", savedLog(joinedLog().Crashes(3, "protokube", oddExit)), down},
		{"not when it has finished since", savedLog(crashes(3, "protokube").Tell(second, "protokube.service", "Finished protokube.service.")), "unknown"},
		{"not when it failed once and started", savedLog(again(1, "kubelet")), "unknown"},
		{"when it failed twice and has only just started", savedLog(again(2, "kubelet")), "stuck: cause unit.crash-loop x2"},
		{"when systemd counts more than the log holds", savedLog(started(finishedLog().Tell(second, "kubelet.service", exitedBadly, ": Scheduled restart job, restart counter is at 812."), "kubelet")), "stuck: cause unit.crash-loop x812"},
		{"when it has been up for under a minute", savedLog(again(3, "kubelet").Info(50*second, "kubelet", "syncing")), down},
		{"not when up for over one", savedLog(again(3, "kubelet").Info(65*second, "kubelet", "syncing")), "unknown"},
		{"not when up for 20", savedLog(again(3, "kubelet").Info(20*minute, "kubelet", "syncing")), "unknown"},
		{"not when only its own lines show it up", savedLog(crashes(3, "kubelet").Info(2*minute, "kubelet", "syncing")), "unknown"},
		{"when its last line only trails its exit", savedLog(crashes(1, "kubelet").Info(0, "kubelet", "closing")), "stuck: cause unit.crash-loop x1"},
		{"not when it is starting after one failure", savedLog(crashes(1, "kubelet").Tell(second, "kubelet.service", "Starting kubelet.service...")), "unknown"},
		{"when a paste goes on with a later log", savedLog(again(3, "kubelet").Idle(time.Hour)), down},
		{"not when the clock shows it up", liveNode(again(3, "kubelet").Wait(time.Hour)), "unknown"},
		{"not when a joined node's log goes on", savedLog(started(joinedLog().Crashes(3, "protokube", oddExit), "protokube").Idle(time.Hour)), "healthy"},
		{"not a runtime, which is quiet when up", savedLog(again(3, "containerd").Idle(time.Hour)), "unknown"},
		{"a runtime that has only just started", savedLog(again(3, "containerd")), down},
		{"not one that says that it is up", savedLog(again(3, "containerd").Info(second, "containerd", "Start streaming server")), "unknown"},
		{"the runtime's being up is not kubelet's", savedLog(again(3, "kubelet").Info(second, "containerd", "Start streaming server")), down},
		{"not when it registers after two failures", savedLog(again(2, "kubelet").Register()), "unknown"},
		{"when it registers in each of many rounds", savedLog(again(3, "kubelet").Register()), down},
		{"a start that fails and is not tried again", savedLog(finishedLog().Tell(second, "containerd.service", "Failed to start containerd container runtime.")), "stuck: cause service.start-failed x1"},
		{"one that is tried again", savedLog(finishedLog().Tell(second, "containerd.service", "Failed to start containerd container runtime.", ": Scheduled restart job, restart counter is at 1.")), "stuck: cause unit.crash-loop x1"},
	}.hold(t)
}

func TestWhichOfSystemdsWordsAreAFailure(t *testing.T) {
	says := func(lines ...string) scene { return savedLog(finishedLog().Tell(second, "kubelet.service", lines...)) }
	const exit, down = ": Main process exited, code=exited, status=", "stuck: cause unit.crash-loop x1"
	rulings{
		{"status 1", says(exit + "1/FAILURE"), down},
		{"status 0", says(exit + "0/SUCCESS"), "unknown"},
		{"SIGTERM", says(": Main process exited, code=killed, status=15/TERM"), "unknown"},
		{"a shell's SIGTERM", says(exit + "143/n/a"), "unknown"},
		{"SIGKILL", says(": Main process exited, code=killed, status=9/KILL"), down},
		{"an old systemd's state", says("Unit kubelet.service entered failed state."), down},
		{"an old systemd's result", says("kubelet.service failed."), down},
		{"an old systemd's restart", says("kubelet.service holdoff time over, scheduling restart."), down},
		{"a dependency", says("Dependency failed for Kubernetes Kubelet Server."), "stuck: cause service.start-failed x1"},
		{"an exit while it is being stopped", says("Stopping kubelet.service...", exit+"1/FAILURE", exitedBadly), "unknown"},
		{"an exit after it was started again", says("Stopping kubelet.service...", "Started kubelet.service.", exit+"1/FAILURE"), down},
		{"an exit while it is starting again", says("Stopping kubelet.service...", "Starting kubelet.service...", exit+"1/FAILURE"), down},
	}.hold(t)
}

func TestSystemdsStateOutranksTheLog(t *testing.T) {
	quiet := func() scene { return liveNode(joinedLog().Wait(time.Hour)) }
	crashed := func() scene { return liveNode(joinedLog().Crashes(3, "kubelet", oddExit).Wait(time.Hour)) }
	docker := func(s scene, containerd string) scene {
		return s.unit("docker.service", "failed failed exit-code", minute, 0).unit("containerd.service", containerd, time.Hour, 0)
	}
	const running, down = "active running success", "stuck: cause unit.crash-loop x1"
	rulings{
		{"failed", quiet().unit("protokube.service", "failed failed exit-code", minute, 0), down},
		{"restarting after a failure", quiet().unit("kubelet.service", "activating auto-restart exit-code", second, 40), "stuck: cause unit.crash-loop x40"},
		{"restarting by design", quiet().unit(tuneUnit, "activating auto-restart success", second, 40), "healthy"},
		{"an unknown unit is a hook", quiet().unit(tuneUnit, "failed failed exit-code", minute, 0), "stuck: cause service.hook-failed x1"},
		{"nodeup's own", quiet().unit(nodeupUnit, "failed failed exit-code", minute, 0), "stuck: cause nodeup.failing x1"},
		{"up for over a minute", crashed().unit("kubelet.service", running, 65*second, 3), "healthy"},
		{"up for less", crashed().unit("kubelet.service", running, 55*second, 3), "stuck: cause unit.crash-loop x3"},
		{"a protokube that was stopped", liveNode(joinedLog().Crashes(3, "protokube", oddExit).Wait(time.Hour)).unit("protokube.service", "inactive dead success", minute, 0), "healthy"},
		{"a spare Docker", docker(quiet(), running), "healthy"},
		{"Docker with no containerd", docker(quiet(), "inactive dead success"), down},
		{"Docker as the runtime", docker(quiet().facts(report.Facts{Runtime: "docker 20.10.17"}), running), down},
		{"Docker up to 1.19", docker(quiet().facts(report.Facts{KopsVersion: "1.19.2"}), running), down},
		{"Docker before the join", docker(liveNode(finishedLog().Wait(time.Hour)), running), down},
		{"only Docker is spare", quiet().unit("kubelet.service", "failed failed exit-code", minute, 0).unit("containerd.service", running, time.Hour, 0), down},
		{"starting is not up", liveNode(finishedLog().Crashes(3, "kubelet", oddExit).Wait(time.Hour)).unit("kubelet.service", "activating start success", 2*minute, 3), "stuck: cause unit.crash-loop x3"},
		{"Docker beside a running kubelet", docker(quiet().unit("kubelet.service", running, time.Hour, 0), "inactive dead success"), down},
	}.hold(t)
}

func TestNodeupsUnitIsDownUntilItRunsAgain(t *testing.T) {
	failed := func() *testkit.Boot { return begunLog().Tell(second, nodeupUnit, exitedBadly) }
	rulings{
		{"it failed", savedLog(failed()), "stuck: cause nodeup.failing x1"},
		{"Ready doesn't end it", savedLog(failed().Ready()), "stuck: cause nodeup.failing x1"},
		{"it is starting", savedLog(failed().Tell(second, nodeupUnit, "Starting Run kOps bootstrap (nodeup)...")), "unknown"},
		{"it runs tasks", savedLog(failed().Round(1)), "unknown"},
		{"it succeeds", savedLog(failed().Say(nodeupUnit, "nodeup", 812, "success")), "unknown"},
		{"it succeeded before", savedLog(finishedLog().Tell(second, nodeupUnit, exitedBadly)), "stuck: cause nodeup.failing x1"},
		{"its own error says why, and counts the rounds", savedLog(begunLog().FailTask(2, bootstrap, refused).Tell(second, nodeupUnit, exitedBadly, ": Scheduled restart job, restart counter is at 9.")), "stuck: cause bootstrap.refused x2"},
		{"with no error of its own, systemd's count stands", savedLog(failed().Tell(2*second, nodeupUnit, exitedBadly)), "stuck: cause nodeup.failing x2"},
	}.hold(t)
}

func TestAHookIsDownUntilSystemdSaysOtherwise(t *testing.T) {
	failed := func() *testkit.Boot { return finishedLog().FailHook("tune", "no").Wait(minute).FailHook("tune", "no") }
	const down, over = "stuck: cause service.hook-failed x2", "unknown: resolved service.hook-failed x2"
	restarts := func(unit string) *testkit.Boot {
		return joinedLog().Tell(second, unit, "Started Kops Hook tune.", ": Scheduled restart job, restart counter is at 7.")
	}
	rulings{
		{"it failed", savedLog(failed()), down},
		{"Ready doesn't end it", savedLog(failed().Ready()), down},
		{"nor does its starting again", savedLog(failed().Tell(second, tuneUnit, "Starting Kops Hook tune...").Idle(2 * minute)), down},
		{"nor its printing", savedLog(failed().Wait(2*minute).Say(tuneUnit, "bash", 7, "trying").Idle(2 * minute)), down},
		{"it finished", savedLog(failed().Tell(second, tuneUnit, "Finished Kops Hook tune.")), over},
		{"it has only just started", savedLog(failed().Tell(second, tuneUnit, "Started Kops Hook tune.")), down},
		{"it started and stayed up", savedLog(failed().Tell(second, tuneUnit, "Started Kops Hook tune.").Idle(2 * minute)), over},
		{"the machine rebooted", savedLog(failed().Reboot().Noise()), over},
		{"restarts alone are its design", savedLog(restarts(tuneUnit)), "healthy"},
		{"but not kubelet's", savedLog(restarts("kubelet.service")), "stuck: cause unit.crash-loop x7"},
		{"one hook's recovery is not another's", savedLog(failed().FailHook("other", "no").Tell(second, "other.service", "Finished Kops Hook other.")), down},
	}.hold(t)
}

func TestAUnitsExitsGoToTheFaultThatItsLogShows(t *testing.T) {
	rulings{
		{"an error that no boot shows", savedLog(finishedLog().Crashes(3, "kubelet", "E x.go] "+wrongName)), "stuck: cause cert.wrong-name x3"},
		{"not a routine one", savedLog(finishedLog().Crashes(3, "kubelet", "E x.go] "+testkit.NoCNI)), "stuck: cause unit.crash-loop x3, effect cni.not-initialized x3"},
		{"not one that its rule calls routine", savedLog(finishedLog().Crashes(3, "kubelet", "E x.go] failed to garbage collect required amount of images")), "stuck: cause host.disk-full x3, effect unit.crash-loop x3"},
		{"a routine one that is fatal", savedLog(finishedLog().Crashes(3, "kubelet", "F x.go] "+noAPI)), "stuck: cause apiserver.not-listening x3"},
		{"not another program's", savedLog(finishedLog().Loop(1, second, "etcd", wrongName).Crashes(3, "kubelet", oddExit)), "stuck: cause cert.wrong-name x1, warning unit.crash-loop x3"},
		{"nodeup's error about the unit", savedLog(begunLog().Crashes(3, "docker", oddExit).FailTask(1, "Service/docker.service", "error doing systemd restart docker.service: exit status 1")), "stuck: cause service.start-failed x3"},
		{"the exact one of two", savedLog(finishedLog().Crashes(1, "kubelet", "F x.go] failed to run Kubelet: odd").Crashes(1, "kubelet", "F x.go] "+swapOn).Crashes(3, "kubelet")), "stuck: cause kubelet.swap-enabled x1, resolved unit.crash-loop x1"},
		{"the one that explains the other", savedLog(finishedLog().Crashes(1, "kubelet", "E x.go] "+noCRI, "E x.go] "+diskFull).Crashes(3, "kubelet")), "stuck: cause host.disk-full x4, effect runtime.cri-unavailable x1"},
		{"not those of an earlier fault", savedLog(finishedLog().Crashes(5, "kubelet", "F x.go] "+swapOn).Crashes(2, "kubelet", "I x.go] Started kubelet", "F x.go] "+wrongName)), "stuck: cause cert.wrong-name x2, resolved kubelet.swap-enabled x5"},
		{"an earlier routine error takes none", savedLog(finishedLog().Loop(1, second, "kubelet", noAPI).Register().Crashes(1, "kubelet", "F x.go] "+swapOn).Crashes(3, "kubelet")), "stuck: cause kubelet.swap-enabled x4, resolved apiserver.not-listening x1"},
		{"a brief error is no warning if it brings the unit down", savedLog(joinedLog().Crashes(3, "kubelet", "E x.go] "+noCRI)), "stuck: cause runtime.cri-unavailable x3"},
		{"systemd's count outlives the log", liveNode(finishedLog().Crashes(2, "kubelet", "F x.go] "+swapOn)).unit("kubelet.service", "activating auto-restart exit-code", second, 900), "stuck: cause kubelet.swap-enabled x900"},
		{"not a hook's, whose exits are its own", savedLog(finishedLog().FailHook("tune", diskFull)), "stuck: cause host.disk-full x1, effect service.hook-failed x1"},
		{"not words of no known program", savedLog(finishedLog().Crashes(3, "kubelet", oddExit)).and("paste", diskFull), "stuck: cause host.disk-full x1, effect unit.crash-loop x3"},
		{"another program's earlier fault takes none", savedLog(begunLog().FailEarly(1, regionDenied).Finish().Crashes(3, "kubelet", oddExit)), "stuck: cause unit.crash-loop x3, resolved statestore.region-lookup-denied x1"},
		{"nor does systemd's count hold an earlier fault's", liveNode(finishedLog().Crashes(5, "kubelet", "F x.go] "+swapOn).Crashes(2, "kubelet", "I x.go] Started kubelet", "F x.go] "+wrongName)).unit("kubelet.service", "activating auto-restart exit-code", second, 7), "stuck: cause cert.wrong-name x2, resolved kubelet.swap-enabled x5"},
	}.hold(t)
}
