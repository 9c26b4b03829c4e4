package checks_test

import (
	"testing"
	"time"

	"nodediag/internal/testkit"
)

func TestNodeupsSilenceIsAStall(t *testing.T) {
	const stalled = "stuck: cause nodeup.stalled x1"
	rulings{
		{"after 10 minutes", savedLog(begunLog().Round(5).Idle(10*minute + 10*second)), stalled},
		{"not before", savedLog(begunLog().Round(5).Idle(9*minute + 50*second)), "unknown"},
		{"by the clock", liveNode(begunLog().Round(5).Wait(time.Hour)), stalled},
		{"not when it has finished", savedLog(finishedLog().Idle(time.Hour)), "unknown"},
		{"not when part of the log is lost", savedLog(begunLog().Round(5).Idle(time.Hour)).gap(time.Time{}), "unknown"},
		{"not when kubelet runs", savedLog(begunLog().Round(5).Info(time.Hour, "kubelet", "syncing")), "unknown"},
		{"not across a reboot", savedLog(begunLog().Round(5).Reboot().Idle(time.Hour)), "unknown"},
		{"not when its error says more", savedLog(begunLog().FailTask(1, bootstrap, refused).Idle(time.Hour)), "stuck: cause bootstrap.refused x1"},
		{"not when its unit has failed", savedLog(begunLog().Tell(second, nodeupUnit, exitedBadly).Idle(time.Hour)), "stuck: cause nodeup.failing x1"},
		{"when its error is over", savedLog(begunLog().FailEarly(1, regionDenied).Round(5).Idle(time.Hour)), stalled + ", resolved statestore.region-lookup-denied x1"},
		{"beside another program's error", savedLog(begunLog().Loop(1, second, "containerd", diskFull).Idle(time.Hour)), "stuck: cause host.disk-full x1, effect nodeup.stalled x1"},
	}.hold(t)
}

func TestNodeupsSilenceIsTheHangOfAUnitThatItAwaits(t *testing.T) {
	asked := func(version string) *testkit.Boot {
		return boot(version).Round(60).Nodeup("I service.go", `Restarting service "docker.service"`)
	}
	const stalled = "stuck: cause nodeup.stalled x1"
	rulings{
		{"it asked for a start", savedLog(asked("1.34.0").Idle(time.Hour)), "stuck: cause service.hung x1"},
		{"only just", savedLog(asked("1.34.0").Idle(9 * minute)), "unknown"},
		{"from 1.35 it doesn't wait", savedLog(asked("1.35.0").Idle(time.Hour)), stalled},
		{"the unit started", savedLog(started(asked("1.34.0"), "docker").Idle(time.Hour)), stalled},
		{"nodeup went on to enable it", savedLog(asked("1.34.0").Nodeup("I service.go", `Enabling service "docker.service"`).Idle(time.Hour)), stalled},
		{"nodeup went on to another round", savedLog(asked("1.34.0").Round(61).Idle(time.Hour)), stalled},
		{"the installer awaits nodeup itself", savedLog(begunLog().Nodeup("I service.go", `Restarting service "`+nodeupUnit+`"`).Idle(time.Hour)), stalled},
	}.hold(t)
}

func TestAHookThatNeverEndsIsHung(t *testing.T) {
	const begins, hung = "Starting Kops Hook tune...", "stuck: cause service.hung x1"
	starting := func(then ...string) *testkit.Boot {
		return finishedLog().Tell(second, tuneUnit, begins).Tell(2*second, tuneUnit, then...)
	}
	rulings{
		{"after 10 minutes", savedLog(starting().Idle(11 * minute)), hung},
		{"not before", savedLog(starting().Idle(9 * minute)), "unknown"},
		{"it is why nodeup is quiet", savedLog(begunLog().Tell(second, tuneUnit, begins).Idle(time.Hour)), hung},
		{"not on a joined node", savedLog(starting().Ready().Idle(time.Hour)), "healthy"},
		{"not across a reboot", savedLog(starting().Reboot().Idle(time.Hour)), "unknown"},
		{"it started", savedLog(starting("Started Kops Hook tune.").Idle(time.Hour)), "unknown"},
		{"it ended", savedLog(starting(": Deactivated successfully.").Idle(time.Hour)), "unknown"},
		{"it ended, in older words", savedLog(starting(": Succeeded.").Idle(time.Hour)), "unknown"},
		{"it was stopped", savedLog(starting("Stopping Kops Hook tune...").Idle(time.Hour)), "unknown"},
		{"it failed", savedLog(starting(exitedBadly).Idle(time.Hour)), "stuck: cause service.hook-failed x1"},
		{"its second run hangs", savedLog(starting("Finished Kops Hook tune.").Tell(minute, tuneUnit, begins).Idle(time.Hour)), hung},
		{"an old systemd says Starting after Started", savedLog(finishedLog().Tell(second, tuneUnit, "Started Kops Hook tune.", begins).Idle(time.Hour)), "unknown"},
		{"systemd still shows it starting", liveNode(starting().Wait(time.Hour)).unit(tuneUnit, "activating start success", time.Hour, 0), hung},
		{"systemd shows it done", liveNode(starting().Wait(time.Hour)).unit(tuneUnit, "active exited success", time.Hour, 0), "unknown"},
		{"it started at once", savedLog(finishedLog().Tell(second, tuneUnit, begins, "Started Kops Hook tune.").Idle(time.Hour)), "unknown"},
		{"a line with no time shows no silence", savedLog(blankLog().Idle(time.Hour)).and("paste", begins), "unknown"},
	}.hold(t)
}

func TestUserDataThatNeverReachesNodeup(t *testing.T) {
	began := func() *testkit.Boot { return blankLog().Script(scriptBegan) }
	const notRun = "stuck: cause userdata.not-run x1"
	rulings{
		{"cloud-init ends after the script began", savedLog(began().Script(cloudInitDone)), notRun},
		{"cloud-init still runs", savedLog(began().Idle(minute)), "unknown"},
		{"nodeup was fetched", savedLog(began().Script("Running nodeup").Script(cloudInitDone)), "unknown"},
		{"nodeup ran", savedLog(began().Round(1).Script(cloudInitDone)), "unknown"},
		{"kubelet ran", savedLog(began().Info(second, "kubelet", "syncing").Script(cloudInitDone)), "unknown"},
		{"systemd knows nodeup's unit", savedLog(began().Script(cloudInitDone)).unit(nodeupUnit, "inactive dead success", 0, 0), "unknown"},
		{"nothing shows that it is kOps's machine", savedLog(blankLog().Script(cloudInitDone)), "unknown"},
		{"its files do", savedLog(blankLog().Script(cloudInitDone)).tree(true, false), notRun},
		{"its files show nodeup installed", savedLog(blankLog().Script(cloudInitDone)).tree(true, true), "unknown"},
	}.hold(t)
}
