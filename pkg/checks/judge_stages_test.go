package checks_test

import (
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

// stagesOf gives the boot line, in which a stage that is ok has only its name.
func stagesOf(node report.Node) string {
	var stages []string
	for _, stage := range node.Stages {
		stages = append(stages, strings.TrimSuffix(string(stage.Name)+":"+string(stage.State), ":ok"))
	}
	return strings.Join(stages, " ")
}

func TestAStageIsOKOnlyIfSomethingShowsIt(t *testing.T) {
	const early, rest = "user-data config assets ", " kubelet:unknown network:unknown"
	gossip := report.Facts{DNS: report.Gossip}
	rulings{
		{"nothing", savedLog(blankLog().Noise()), "user-data:unknown config:unknown assets:unknown tasks:unknown" + rest},
		{"nodeup was fetched", savedLog(blankLog().Script("Running nodeup")), "user-data config:unknown assets:unknown tasks:unknown" + rest},
		{"nodeup spoke", savedLog(blankLog().Info(second, "nodeup", "hello")), "user-data config:unknown assets:unknown tasks:unknown" + rest},
		{"a round of tasks", savedLog(blankLog().Round(1)), early + "tasks:unknown" + rest},
		{"a task's error", savedLog(blankLog().Nodeup("W executor.go", `error running task "Widget/a" (1m remaining to succeed): odd`)), early + "tasks:failed kubelet:not-reached network:not-reached"},
		{"systemd saw nodeup end", savedLog(blankLog().Tell(second, nodeupUnit, nodeupExited)), early + "tasks" + rest},
		{"registered", savedLog(finishedLog().Register()), early + "tasks kubelet network:unknown"},
		{"Ready", savedLog(begunLog().Round(1).Ready()), early + "tasks:unknown kubelet network"},
		{"the cluster's word", liveNode(finishedLog()).cluster("ready", 0), early + "tasks kubelet network"},
		{"a worker bootstraps", savedLog(begunLog().Round(1)).role(report.Worker), early + "bootstrap:unknown" + rest},
		{"and has", savedLog(finishedLog()).role(report.Worker), early + "bootstrap tasks" + rest},
		{"not up to 1.18", savedLog(boot("1.18.3").Finish()).role(report.Worker), early + "tasks" + rest},
		{"a control plane", savedLog(finishedLog()).role(report.ControlPlane), early + "tasks control-plane:unknown" + rest},
		{"that has registered", savedLog(finishedLog().Register()).role(report.ControlPlane), early + "tasks control-plane kubelet network:unknown"},
		{"gossip", savedLog(finishedLog()).facts(gossip), early + "gossip:unknown tasks" + rest},
		{"that has a peer", savedLog(finishedLog().Info(second, "protokube", "->[10.0.1.6:3999|a]: connection added")).facts(gossip), early + "gossip tasks" + rest},
		{"on a joined node", savedLog(joinedLog()).facts(gossip), early + "gossip tasks kubelet network"},
		{"a warning stops nothing", savedLog(joinedLog().Loop(1, second, "kubelet", testkit.NoCNI)), early + "tasks kubelet network"},
		{"nor does a fault that is over", savedLog(begunLog().FailEarly(1, regionDenied).Finish()), early + "tasks" + rest},
	}.show(t, stagesOf)
}

func TestAFaultStopsItsStage(t *testing.T) {
	kubelet := func(line string) scene { return savedLog(finishedLog().Loop(1, second, "kubelet", line)) }
	probed := func(cause report.CauseID) scene { return liveNode(begunLog().Wait(5*minute)).fails("s3", cause) }
	protokube := func() scene { return savedLog(finishedLog().Crashes(3, "protokube", oddExit)) }
	rulings{
		{"the script's download", savedLog(blankLog().Script(noDownload)), "user-data:failed config:not-reached"},
		{"a script that never ran", savedLog(blankLog().Script(scriptBegan).Script(cloudInitDone)), "user-data:failed"},
		{"a full disk under the script", savedLog(blankLog().Script(diskFull)), "user-data:failed"},
		{"before the tasks", savedLog(begunLog().FailEarly(1, diskFull)), "user-data config:failed assets:not-reached"},
		{"in a task", savedLog(begunLog().FailTask(1, "File//a", diskFull)), "assets tasks:failed"},
		{"under kubelet", kubelet(diskFull), "tasks kubelet:failed network:not-reached"},
		{"an asset", savedLog(begunLog().FailEarly(1, noAsset)), "user-data config assets:failed tasks:not-reached"},
		{"the store, by a probe", probed("statestore.access-denied"), "config:failed"},
		{"the cloud, by a probe", probed("cloud.imds-unreachable"), "config:failed"},
		{"the config, by a probe", probed("config.hash-mismatch"), "config:failed"},
		{"the keys, by a probe", probed("keystore.keypair-missing"), "config:failed"},
		{"the distribution", probed("host.unsupported-distro"), "config:failed"},
		{"the cloud, under kubelet", kubelet("error describing instances: AuthFailure: no"), "config assets; kubelet:failed"},
		{"gossip", savedLog(begunLog().Round(1).Loop(1, second, "protokube", noAddress)), "gossip:failed; !bootstrap:blocked"},
		{"a gossip name blocks the bootstrap", savedLog(begunLog().FailTask(1, bootstrap, noGossipName)), "gossip:failed bootstrap:blocked kubelet:not-reached"},
		{"not once it resolves", savedLog(begunLog().FailTask(1, bootstrap, noGossipName).Finish()), "bootstrap tasks; !blocked"},
		{"a gossip fault and its effect in one stage", savedLog(boot("1.20.0").GossipRound()), "gossip:failed bootstrap:blocked"},
		{"the bootstrap", savedLog(begunLog().FailTask(1, bootstrap, refused)), "assets bootstrap:failed kubelet:not-reached"},
		{"within its grace", liveNode(begunLog().FailTask(1, bootstrap, refused)), "bootstrap:waiting kubelet:not-reached"},
		{"a package, even before the tasks", savedLog(begunLog().FailEarly(1, dpkgLocked)), "tasks:failed"},
		{"a stall", savedLog(begunLog().Round(1).Idle(time.Hour)), "tasks:failed"},
		{"a hook doesn't keep kubelet from running", savedLog(finishedLog().FailHook("tune", "no")), "tasks:failed kubelet:unknown"},
		{"etcd", savedLog(finishedLog().Loop(1, second, "etcd", noQuorum)), "control-plane:failed kubelet:not-reached"},
		{"the API server", kubelet(noAPI), "control-plane:failed"},
		{"a controller", savedLog(finishedLog().Loop(1, second, "dns-controller", "error applying DNS changeset")), "control-plane:failed"},
		{"add-ons, on a Ready node", savedLog(joinedLog().Loop(2, minute, "protokube", channels)), "control-plane:failed kubelet network"},
		{"the CNI", kubelet(testkit.NoCNI), "kubelet:unknown network:failed"},
		{"its token", kubelet(tokenRejected), "network:failed"},
		{"an effect is blocked", savedLog(finishedLog().Loop(1, second, "kubelet", testkit.NoCNI).Loop(1, second, "containerd", badTOML)), "kubelet:failed network:blocked"},
		{"the cause wins a stage from an earlier effect", savedLog(finishedLog().Crashes(3, "containerd", oddExit).Loop(1, second, "kubelet", noCRI)), "kubelet:failed"},
		{"protokube is gossip", protokube().facts(report.Facts{DNS: report.Gossip}), "gossip:failed"},
		{"only in a gossip cluster", protokube(), "!gossip"},
		{"and kubelet is not", savedLog(finishedLog().Crashes(3, "kubelet", oddExit)).facts(report.Facts{DNS: report.Gossip}), "kubelet:failed"},
		{"nothing fails on a workstation", savedLog(blankLog().Loop(1, second, "containerd", diskFull)).tree(false, false), "!failed"},
		{"a probe that explains nothing on a joined node", liveNode(joinedLog().Loop(2, minute, "kubelet", tokenRejected)).fails("disk", "host.disk-full"), "kubelet network:failed"},
		{"not a fault that is over, on a stuck node", savedLog(begunLog().FailEarly(1, regionDenied).Finish().Loop(1, second, "kubelet", swapOn)), "user-data config assets; kubelet:failed"},
		{"nor a warning", savedLog(joinedLog().Loop(1, second, "kubelet", testkit.NoCNI).FailHook("tune", "no")), "tasks:failed; !network:"},
		{"a gossip name that only a probe misses blocks nothing", liveNode(finishedLog().Wait(time.Hour)).fails("dns", "gossip.name-unresolved"), "gossip:failed; !blocked"},
		{"a bootstrap's own failure is not a block", savedLog(begunLog().FailTask(1, bootstrap, noGossipName).FailTask(1, "Other/task", testkit.STSRefusal).Loop(1, second, "kubelet", swapOn)), "bootstrap:failed"},
		{"a hook doesn't undo an earlier stop", savedLog(begunLog().Round(1).Loop(1, second, "protokube", noAddress).FailHook("tune", "no")), "tasks:failed kubelet:not-reached"},
		{"words of no known program", savedLog(finishedLog()).and("paste", diskFull), "user-data config assets tasks kubelet:failed"},
	}.say(t, stagesOf)
}
