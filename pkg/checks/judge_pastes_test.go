package checks_test

import (
	"testing"

	"nodediag/internal/testkit"
)

func TestWordsOfNoKnownProgramWeighLess(t *testing.T) {
	unnamed := func(b *testkit.Boot) scene { return savedLog(b).and("paste", diskFull) }
	rulings{
		{"alone, they are the cause", unnamed(blankLog()), "stuck: cause host.disk-full x1"},
		{"on a joined node, a warning", savedLog(joinedLog().Wait(minute).Say("", "", 0, diskFull)), "healthy: warning host.disk-full x1"},
		{"a known program's fault outranks them", unnamed(finishedLog().Loop(1, second, "kubelet", tokenRejected)), "stuck: cause auth.token-rejected x1, warning host.disk-full x1"},
		{"not if they explain something", unnamed(finishedLog().Loop(1, second, "kubelet", tokenRejected).Loop(1, second, "etcd", noQuorum)), "stuck: cause host.disk-full x1, effect etcd.no-quorum x1, warning auth.token-rejected x1"},
		{"nor if a probe proves them", savedLog(finishedLog().Loop(1, second, "kubelet", tokenRejected).Say("", "", 0, diskFull)).fails("disk", "host.disk-full"), "stuck: cause host.disk-full x1, warning auth.token-rejected x1"},
		{"they don't overrule nodeup's own reason", unnamed(begunLog().FailEarly(2, noAsset)), "stuck: cause asset.download-failed x2, warning host.disk-full x1"},
		{"they do give it one", unnamed(begunLog().FailTask(2, "Widget/a", bentWidget)), "stuck: cause host.disk-full x1, effect nodeup.failing x2"},
		{"and may be its package manager's", unnamed(begunLog().FailTask(2, "Package/socat", dpkgFailed)), "stuck: cause host.disk-full x1, effect package.install-failed x2"},
	}.hold(t)
}

func TestLinesWithNoTimeArePlacedByWhatElseIsKnown(t *testing.T) {
	const (
		script = "cloud-init-output.log"
		ready  = `"Recording event message for node" node="a" event="NodeReady"`
		round  = "I0312 09:00:00.000000 812 executor.go:1] Tasks: 1 done / 70 total; 1 can run"
	)
	rulings{
		{"another file's error came before Ready", savedLog(joinedLog()).and("etcd.log", noQuorum), "healthy: resolved etcd.no-quorum x1"},
		{"not if its time says otherwise", savedLog(joinedLog()).and("etcd.log", "E0312 10:00:00.000000 1 x.go:1] "+wrongName), "stuck: cause cert.wrong-name x1"},
		{"in kubelet's own file, the order tells", savedLog(finishedLog()).and("kubelet.log", wrongName+"\n"+ready), "healthy: resolved cert.wrong-name x1"},
		{"and silence doesn't end it", savedLog(finishedLog().Idle(30*minute)).and("kubelet.log", ready+"\n"+wrongName), "stuck: cause cert.wrong-name x1"},
		{"nodeup's unit ran, so the script got through", savedLog(begunLog()).and(script, diskFull), "unknown: resolved host.disk-full x1"},
		{"not if the script failed later", savedLog(begunLog()).and(script, "Mar 12 09:05:00 node-a cloud-init[640]: "+diskFull), "stuck: cause host.disk-full x1"},
		{"the installer's lines are not the unit's", savedLog(blankLog()).and(script, "./nodeup: Permission denied\nI0312 09:00:00.000000 700 executor.go:1] Executing task"), "stuck: cause host.read-only x1"},
		{"a round ends an error that nodeup wrapped", savedLog(blankLog()).and("paste", "got error running nodeup (will retry in 30s): "+noAsset+"\n"+round), "unknown: resolved asset.download-failed x1"},
		{"not one that may be another's", savedLog(blankLog()).and("paste", "nodeup config hash mismatch\n"+round), "stuck: cause config.hash-mismatch x1"},
	}.hold(t)
}
