package checks_test

import (
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func TestAFailedProbeIsACauseOnlyIfTheBootDependsOnIt(t *testing.T) {
	advisory := report.Probe{Name: "disk", Result: report.Fail, Cause: "host.disk-full", Advisory: true}
	done := func() scene { return liveNode(finishedLog().Wait(time.Hour)) }
	rulings{
		{"during nodeup", liveNode(begunLog()).fails("s3", "statestore.access-denied"), "stuck: cause statestore.access-denied x1"},
		{"a skipped one", liveNode(begunLog()).probe(report.Probe{Name: "s3", Result: report.Skipped, Cause: "statestore.access-denied"}), "starting"},
		{"one whose cause is not in the catalogue", liveNode(begunLog()).fails("s3", "site.gone"), "starting"},
		{"an advisory one", liveNode(begunLog()).probe(advisory), "starting: warning host.disk-full x1"},
		{"the store, after nodeup", done().fails("s3", "statestore.access-denied"), "unknown: warning statestore.access-denied x1"},
		{"the cloud, after nodeup", done().fails("imds", "cloud.imds-unreachable"), "unknown: warning cloud.imds-unreachable x1"},
		{"the config, after nodeup", done().fails("s3", "config.hash-mismatch"), "unknown: warning config.hash-mismatch x1"},
		{"the keys, after nodeup", done().fails("s3", "keystore.keypair-missing"), "unknown: warning keystore.keypair-missing x1"},
		{"kops-controller, after nodeup", done().fails("kops-controller", "bootstrap.refused"), "unknown: warning bootstrap.refused x1"},
		{"the disk, after nodeup", done().fails("disk", "host.disk-full"), "stuck: cause host.disk-full x1"},
		{"on a joined node", liveNode(joinedLog()).fails("disk", "host.disk-full"), "healthy: warning host.disk-full x1"},
		{"on a parked one", liveNode(parkedLog()).fails("disk", "host.disk-full"), "healthy: warning host.disk-full x1"},
		{"it explains a joined node's loop", liveNode(joinedLog().Loop(20, minute, "etcd", noQuorum)).fails("disk", "host.disk-full"), "stuck: cause host.disk-full x1, effect etcd.no-quorum x20"},
		{"an advisory one doesn't", liveNode(joinedLog().Loop(20, minute, "etcd", noQuorum)).probe(advisory), "stuck: cause etcd.no-quorum x20, warning host.disk-full x1"},
		{"that loop is a blip", liveNode(joinedLog().Loop(1, minute, "etcd", noQuorum)).fails("disk", "host.disk-full"), "healthy: warning host.disk-full x1, warning etcd.no-quorum x1"},
		{"that loop is over", liveNode(finishedLog().Loop(20, minute, "etcd", noQuorum).Ready()).fails("disk", "host.disk-full"), "healthy: warning host.disk-full x1, resolved etcd.no-quorum x20"},
		{"that loop is no effect of it", liveNode(joinedLog().Loop(2, minute, "kubelet", tokenRejected)).fails("disk", "host.disk-full"), "stuck: cause auth.token-rejected x2, warning host.disk-full x1"},
		{"after nodeup, the cloud explains an exact fault", liveNode(finishedLog().Loop(20, minute, "etcd", "no volumes were mounted")).fails("imds", "cloud.imds-unreachable"), "stuck: cause cloud.imds-unreachable x1, effect etcd.volume x20"},
		{"but not a mere symptom", liveNode(finishedLog().Loop(20, minute, "kubelet", testkit.NoCNI)).fails("kops-controller", "bootstrap.refused"), "stuck: cause cni.not-initialized x20, warning bootstrap.refused x1"},
		{"it doesn't soften the log's own fault", liveNode(joinedLog().Loop(2, minute, "kubelet", diskFull)).probe(advisory), "stuck: cause host.disk-full x2"},
		{"nor harden the log's blip", liveNode(joinedLog().Loop(1, minute, "kubelet", noAPI)).fails("apiserver", "apiserver.not-listening"), "healthy: warning apiserver.not-listening x1"},
		{"an old spell's rounds are not its own", liveNode(finishedLog().Loop(9, minute, "kubelet", diskFull).Ready()).fails("disk", "host.disk-full"), "healthy: warning host.disk-full x1"},
		{"the disk, which is still needed, explains a mere symptom", liveNode(joinedLog().Loop(20, minute, "kubelet", noAPI)).fails("disk", "host.disk-full"), "stuck: cause host.disk-full x1, effect apiserver.not-listening x20"},
	}.hold(t)
}

func TestAPassingProbeClearsOnlyWhatItTestedAndHasStopped(t *testing.T) {
	const id, turning, cleared = "statestore.region-lookup-denied", "stuck: cause statestore.region-lookup-denied x3", "starting: resolved statestore.region-lookup-denied x3"
	after := func(quiet time.Duration) scene { return liveNode(begunLog().FailEarly(3, regionDenied).Wait(quiet)) }
	slow := func(period, quiet time.Duration) scene {
		return liveNode(begunLog().Repeat(3, func(b *testkit.Boot) { b.Wait(period-30*second).FailEarly(1, regionDenied) }).Wait(quiet)).passes("s3", id, "")
	}
	backsOff := begunLog().Loop(3, 40*minute, "nodeup", "retrying after error request to kops-controller failed: "+refused).Wait(2 * minute)
	rulings{
		{"quiet for over 90 seconds", after(95*second).passes("s3", id, ""), cleared},
		{"for less", after(85*second).passes("s3", id, ""), turning},
		{"no probe", after(time.Hour), turning},
		{"it tested another cause", after(time.Hour).passes("s3", "statestore.not-found", ""), turning},
		{"it was skipped", after(time.Hour).probe(report.Probe{Name: "s3", Result: report.Skipped, RulesOut: []report.Tested{{Cause: id}}}), turning},
		{"it tested the same bucket", after(time.Hour).passes("s3", id, testkit.Bucket), cleared},
		{"another bucket", after(time.Hour).passes("s3", id, "other-bucket"), turning},
		{"another probe proves the fault", after(time.Hour).passes("s3", id, "").fails("sts", id), turning},
		{"a slow loop has missed one round", slow(3*minute, 5*minute), turning},
		{"two", slow(3*minute, 7*minute), cleared},
		{"the slowest gets 10 minutes", slow(time.Hour, 11*minute), cleared},
		{"a wait that doubles gets no more time", liveNode(backsOff).passes("kops-controller", "bootstrap.refused", ""), "starting: resolved bootstrap.refused x3"},
		{"its unit is still down", liveNode(finishedLog().Crashes(3, "kubelet", "F x.go] "+diskFull).Wait(time.Hour)).passes("disk", "host.disk-full", ""), "stuck: cause host.disk-full x3"},
		{"on a joined node", liveNode(joinedLog().Loop(1, second, "kubelet", diskFull).Wait(3*minute)).passes("disk", "host.disk-full", ""), "healthy: resolved host.disk-full x1"},
		{"a fault that the log had ended is not news", liveNode(begunLog().FailEarly(3, regionDenied).Finish().Wait(time.Hour)).passes("s3", id, ""), "unknown: resolved statestore.region-lookup-denied x3"},
	}.hold(t)
}

func TestAProbeReplacesTheLogsWordOnTheSameExchange(t *testing.T) {
	fails := func(reason string, quiet time.Duration) scene {
		return liveNode(begunLog().FailTask(100, bootstrap, reason).Wait(quiet))
	}
	const controller = "kops-controller"
	rulings{
		{"on the way to kops-controller", fails(refused, 0).fails(controller, "bootstrap.tls"), "stuck: cause bootstrap.tls x1, effect bootstrap.refused x100"},
		{"on the store", liveNode(begunLog().FailEarly(3, regionDenied)).fails("s3", "statestore.not-found"), "stuck: cause statestore.not-found x1, effect statestore.region-lookup-denied x3"},
		{"not on another exchange", fails(testkit.STSRefusal, 0).fails("s3", "statestore.not-found"), "stuck: cause bootstrap.sts-rejected x100, warning statestore.not-found x1"},
		{"not on the host, whose faults are many", liveNode(begunLog().FailTask(3, "File//a", diskFull)).fails("clock", "host.clock-skew"), "stuck: cause host.disk-full x3, warning host.clock-skew x1"},
		{"not a refusal that still comes", fails(testkit.STSRefusal, 0).fails(controller, "bootstrap.tls"), "stuck: cause bootstrap.sts-rejected x100, warning bootstrap.tls x1"},
		{"a refusal that has stopped", fails(testkit.STSRefusal, time.Hour).fails(controller, "bootstrap.tls"), "stuck: cause bootstrap.tls x1, effect bootstrap.sts-rejected x100"},
		{"one refusal by another", fails(testkit.STSRefusal, 0).fails(controller, "bootstrap.role-rejected"), "stuck: cause bootstrap.role-rejected x1, effect bootstrap.sts-rejected x100"},
		{"not by a vaguer one", fails(testkit.STSRefusal, 0).fails(controller, "bootstrap.rejected"), "stuck: cause bootstrap.sts-rejected x100, effect bootstrap.rejected x1"},
		{"not one that a probe proves too", fails(refused, 0).fails(controller, "bootstrap.refused").fails("dns", "bootstrap.dns-resolver"), "stuck: cause bootstrap.refused x100, warning bootstrap.dns-resolver x1"},
		{"on the store, in any words", liveNode(begunLog().FailEarly(3, `error loading Cluster "s3://b-1/c.example.com/cluster.spec": file does not exist`)).fails("s3", "statestore.access-denied"), "stuck: cause statestore.access-denied x1, effect statestore.not-found x3"},
		{"not on another exchange that has stopped", fails(refused, time.Hour).fails("s3", "statestore.not-found"), "stuck: cause bootstrap.refused x100, warning statestore.not-found x1"},
	}.hold(t)
}
