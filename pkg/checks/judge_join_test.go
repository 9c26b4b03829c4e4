package checks_test

import (
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func TestHealthNeedsBothHalvesOfTheJoin(t *testing.T) {
	rulings{
		{"nodeup finished and the node is Ready", savedLog(joinedLog()), "healthy"},
		{"Ready came first", savedLog(begunLog().Ready().Finish()), "healthy"},
		{"nodeup's success alone", savedLog(finishedLog()), "unknown"},
		{"Ready alone", savedLog(begunLog().Ready()), "unknown"},
		{"registered is not Ready", savedLog(finishedLog().Register()), "unknown"},
		{"a bastion needs no Ready", savedLog(finishedLog()).role(report.Bastion), "healthy"},
		{"a bastion needs nodeup's end", savedLog(begunLog()).role(report.Bastion), "unknown"},
		{"a worker needs Ready", savedLog(finishedLog()).role(report.Worker), "unknown"},
	}.hold(t)
}

func TestTheLatestWordOnReadinessCounts(t *testing.T) {
	rulings{
		{"it became NotReady", savedLog(joinedLog().NotReady()), "unknown"},
		{"it became Ready again", savedLog(joinedLog().NotReady().Ready()), "healthy"},
		{"the cluster says Ready, and the log nothing", liveNode(finishedLog()).cluster("ready", 0), "healthy"},
		{"the cluster says Ready, and the log NotReady", liveNode(joinedLog().NotReady().Wait(minute)).cluster("ready", 0), "healthy"},
		{"the cluster says NotReady since", liveNode(joinedLog().Wait(time.Hour)).cluster("not-ready", 0), "unknown"},
		{"the cluster said NotReady before", liveNode(joinedLog()).cluster("not-ready", minute), "healthy"},
		{"the cluster was not asked", liveNode(joinedLog().Wait(time.Hour)), "healthy"},
		{"Ready was in the boot before", savedLog(joinedLog().Reboot().Start("1.30.0").Finish()), "unknown"},
		{"success was in the boot before", savedLog(joinedLog().Reboot().Start("1.30.0").Ready()), "unknown"},
	}.hold(t)
}

func TestWhatShowsThatNodeupFinished(t *testing.T) {
	ready := func() scene { return savedLog(begunLog().Ready().Idle(minute)) }
	rulings{
		{"its last round", savedLog(begunLog().Round(70).Ready()), "healthy"},
		{"not the round before", savedLog(begunLog().Round(69).Ready()), "unknown"},
		{"not the installer's last round", savedLog(begunLog().Nodeup("I executor.go", "Tasks: 2 done / 2 total; 0 can run").Ready()), "unknown"},
		{"its last word", savedLog(begunLog().Say(nodeupUnit, "nodeup", 812, "success").Ready()), "healthy"},
		{"not kubelet's same word", savedLog(begunLog().Say("kubelet.service", "kubelet", 9, "success").Ready()), "unknown"},
		{"systemd's word", savedLog(begunLog().Tell(second, nodeupUnit, nodeupExited).Ready()), "healthy"},
		{"not systemd's word on another unit", savedLog(begunLog().Tell(second, "kubelet.service", "Started kubelet.service.").Ready()), "unknown"},
		{"the installer's end up to 1.34", savedLog(boot("1.34.1").Script(scriptEnded).Ready()), "healthy"},
		{"not the installer's end from 1.35", savedLog(boot("1.35.0").Script(scriptEnded).Ready()), "unknown"},
		{"its unit exited well", ready().unit(nodeupUnit, "inactive dead success", minute, 0), "healthy"},
		{"not a unit that never ran", ready().unit(nodeupUnit, "inactive dead success", 0, 0), "unknown"},
		{"not a unit that was killed", ready().unit(nodeupUnit, "inactive dead signal", minute, 0), "unknown"},
		{"not a unit that runs again", ready().unit(nodeupUnit, "activating start success", minute, 0), "unknown"},
		{"a Ready node whose log has rotated away", liveNode(blankLog().Noise()).cluster("ready", 0), "healthy"},
		{"not a Ready node whose nodeup still talks", savedLog(begunLog().Round(30)).cluster("ready", 0), "unknown"},
		{"not a Ready line with nodeup's log missing", savedLog(blankLog().Ready()), "unknown"},
	}.hold(t)
}

func TestA409EndsNodeupWellOnlyWhereKubeletRuns(t *testing.T) {
	refusedEntry := func() *testkit.Boot { return begunLog().Nodeup("I client.go", turnedAway) }
	const another = `bootstrap 10.20.2.7:40112 node "i-1" already exists; denying to avoid node-impersonation attacks`
	rulings{
		{"no kubelet", savedLog(refusedEntry().Tell(second, nodeupUnit, nodeupExited)), "stuck: cause bootstrap.already-registered x1"},
		{"no kubelet, and the unit exited well", liveNode(refusedEntry().Wait(minute)).unit(nodeupUnit, "inactive dead success", second, 0), "stuck: cause bootstrap.already-registered x1"},
		{"kubelet is Ready", savedLog(refusedEntry().Ready()), "healthy"},
		{"kubelet runs", savedLog(refusedEntry().Info(second, "kubelet", "syncing")), "unknown"},
		{"the cluster says Ready", liveNode(refusedEntry()).cluster("ready", 0), "healthy"},
		{"the 409 was in the boot before", savedLog(refusedEntry().Reboot().Start("1.30.0").Ready()), "unknown"},
		{"the 409 is another node's", savedLog(begunLog().Ready().Loop(1, second, "kops-controller", another)), "unknown"},
		{"it ends the errors before it", savedLog(begunLog().Ready().FailTask(2, bootstrap, refused).Wait(second).Nodeup("I client.go", turnedAway)), "healthy: resolved bootstrap.refused x2"},
		{"it doesn't end those after it", savedLog(refusedEntry().Ready().FailTask(2, bootstrap, refused)), "stuck: cause bootstrap.refused x2"},
		{"an old nodeup loops on it, on a Ready node", savedLog(begunLog().Ready().FailTask(3, bootstrap, turnedAway)), "healthy: warning bootstrap.already-registered x3"},
		{"an old nodeup loops on it, on a node that is not Ready", savedLog(begunLog().Info(second, "kubelet", "syncing").FailTask(3, bootstrap, turnedAway)), "stuck: cause bootstrap.already-registered x3"},
	}.hold(t)
}

func TestAWarmPoolParksAnInstance(t *testing.T) {
	const left = "instance is entering the ASG"
	rulings{
		{"parked", savedLog(parkedLog()), "healthy"},
		{"not before nodeup has finished", savedLog(begunLog().Nodeup("I command.go", warmPool)), "unknown"},
		{"it has left the pool", savedLog(parkedLog().Nodeup("I command.go", left).Finish()), "unknown"},
		{"it has gone back", savedLog(begunLog().Nodeup("I command.go", left).Finish().Nodeup("I command.go", warmPool).Finish()), "healthy"},
		{"it was parked in the boot before", savedLog(parkedLog().Reboot().Start("1.30.0").Finish()), "unknown"},
		{"kubelet's exits don't count", savedLog(parkedLog().Crashes(3, "kubelet", oddExit)), "healthy"},
		{"an error is a warning", savedLog(parkedLog().Loop(3, minute, "kubelet", wrongName)), "healthy: warning cert.wrong-name x3"},
		{"and ends in silence", savedLog(parkedLog().Loop(1, minute, "kubelet", wrongName).Idle(7 * minute)), "healthy: resolved cert.wrong-name x1"},
		{"a hook's failure counts", savedLog(parkedLog().FailHook("tune", "no")), "stuck: cause service.hook-failed x1"},
	}.hold(t)
}

func TestAGapInTheLogHidesHealthButNotAFault(t *testing.T) {
	rulings{
		{"at an unknown time", savedLog(joinedLog()).gap(time.Time{}), "unknown"},
		{"after the join", savedLog(joinedLog()).gap(start.Add(time.Hour)), "unknown"},
		{"before the join", savedLog(joinedLog()).gap(start), "healthy"},
		{"between nodeup's end and Ready", savedLog(finishedLog().Wait(time.Hour).Ready()).gap(start.Add(minute)), "healthy"},
		{"between Ready and nodeup's end", savedLog(begunLog().Ready().Wait(time.Hour).Finish()).gap(start.Add(minute)), "healthy"},
		{"the cluster's word covers it", liveNode(joinedLog()).gap(time.Time{}).cluster("ready", 0), "healthy"},
		{"a fault still shows", savedLog(begunLog().FailTask(2, bootstrap, refused)).gap(time.Time{}), "stuck: cause bootstrap.refused x2"},
	}.hold(t)
}
