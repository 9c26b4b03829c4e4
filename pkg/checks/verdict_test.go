package checks_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

func TestMain(m *testing.M) {
	testkit.Isolate()
	os.Exit(m.Run())
}

type entries struct{ list []journal.Entry }

func (e *entries) Read(_ context.Context, emit func(*journal.Entry)) error {
	for _, entry := range e.list {
		emit(&entry)
	}
	return nil
}

func (*entries) Gaps() []journal.Gap { return nil }

func logOf(b *testkit.Boot) journal.Reader { return &entries{b.Entries} }

func text(name, content string) journal.Reader {
	return journal.Open(strings.NewReader(content), journal.Options{Name: name, Modified: start.AddDate(0, 1, 0)})
}

var start = time.Date(2024, 3, 12, 9, 0, 0, 0, time.UTC)

func boot(version string) *testkit.Boot { return testkit.NewBoot(start).Start(version) }

const (
	bootstrap    = testkit.BootstrapTask
	hookTask     = "Service/sync-etcd-internal.service"
	hookError    = "error doing systemd restart sync-etcd-internal.service: exit status 1\nOutput: Job for sync-etcd-internal.service failed."
	regionDenied = `error loading Cluster "s3://` + testkit.Bucket + "/" + testkit.Cluster + `/cluster.spec": Unable to list AWS regions: UnauthorizedOperation: You are not authorized.` + "\n\tstatus code: 403, request id: 1"
	refused      = `Post "https://` + testkit.ControllerName + `:3988/bootstrap": dial tcp 10.20.1.5:3988: connect: connection refused`
	noAPI        = `"Unable to register node with API server" err="Post \"https://127.0.0.1/api/v1/nodes\": dial tcp 127.0.0.1:443: connect: connection refused"`
	channels     = `error applying channel "s3://b-1/c.example.com/addons/bootstrap-channel.yaml": error running channels: exit status 1`
	kubeletUnit  = "Kubernetes Kubelet Server"
)

func every(period time.Duration, program, place, line string) func(*testkit.Boot) {
	return func(b *testkit.Boot) { b.Wait(period).Klog(program, 1930, place, line) }
}

func hookRound(b *testkit.Boot) {
	b.FailHook("sync-etcd-internal", "sync.sh: jq: not found").FailTask(1, hookTask, hookError)
}

type story struct {
	name string
	boot *testkit.Boot
	want string
}

func stories() []story {
	const joinedOnce = "resolved cni.not-initialized x1"
	return []story{
		{"STS refuses", boot("1.21.1").FailTask(12, bootstrap, testkit.STSRefusal), "stuck: cause bootstrap.sts-rejected x12"},
		{"gossip explains the lookup", boot("1.20.0").Repeat(4, func(b *testkit.Boot) { b.GossipRound() }),
			"stuck: cause gossip.no-private-ip x12, effect gossip.name-unresolved x4"},
		{"protokube is down for no known reason", boot("1.20.0").Repeat(3, func(b *testkit.Boot) { b.Crash("protokube", "Kubernetes Protokube Service", "E main.go] odd") }).
			FailTask(2, bootstrap, "lookup kops-controller.internal.a1.k8s.local on 127.0.0.53:53: no such host"),
			"stuck: cause unit.crash-loop x3, effect gossip.name-unresolved x2"},
		{"a hook fails", boot("1.18.3").Repeat(5, hookRound), "stuck: cause service.hook-failed x5"},
		{"a hook fails on a Ready node", boot("1.18.3").Join().Repeat(5, hookRound).Repeat(3, every(time.Minute, "kubelet", "E reflector.go",
			"Get https://api.internal.a1.example.com/api: x509: certificate is valid for service-account, not api.internal.a1.example.com")),
			"stuck: cause service.hook-failed x5, effect cert.wrong-name x3, " + joinedOnce},
		{"from 1.35 a hook fails alone", boot("1.35.0").FailHook("tune", "tune: not found").Finish().Join(), "stuck: cause service.hook-failed x1, " + joinedOnce},
		{"a hook recovers", boot("1.30.0").Repeat(2, hookRound).Systemd("sync-etcd-internal.service", "Finished Kops Hook sync-etcd-internal.").Finish().Join(),
			"healthy: resolved service.hook-failed x2, " + joinedOnce},
		{"the region lookup is denied", boot("1.22.1").FailEarly(4, regionDenied), "stuck: cause statestore.region-lookup-denied x4"},
		{"the first call's error tells more", boot("1.22.1").Nodeup("I s3context.go", `unable to get bucket location from region "eu-west-1"; scanning all regions: NoSuchBucket: gone`).
			FailEarly(1, regionDenied), "stuck: cause statestore.not-found x1, effect statestore.region-lookup-denied x1"},
		{"the reason is in a later line", boot("1.17.0").FailTask(3, "Package/socat", "error installing package \"socat\": exit status 100: Reading package lists...\nPackage socat is not available, but is referred to by another package.\nE: Package 'socat' has no installation candidate"),
			"stuck: cause package.not-found x3"},
		{"an unknown error", boot("1.30.0").FailTask(3, "Widget/a", "the widget is bent"), "stuck: cause nodeup.failing x3"},
		{"one fault follows another", boot("1.22.0").FailTask(30, bootstrap, testkit.NoRecord).FailTask(2, bootstrap, refused),
			"stuck: cause bootstrap.refused x2, resolved bootstrap.dns-not-found x30"},
		{"an early fault clears", boot("1.22.0").FailEarly(9, regionDenied).FailTask(2, bootstrap, testkit.STSRefusal),
			"stuck: cause bootstrap.sts-rejected x2, resolved statestore.region-lookup-denied x9"},
		{"a worker's own fault doesn't explain a refusal", boot("1.22.0").Repeat(3, func(b *testkit.Boot) { b.Crash("protokube", "Kubernetes Protokube Service", "E main.go] odd") }).
			FailTask(2, bootstrap, testkit.STSRefusal), "stuck: cause bootstrap.sts-rejected x2, warning unit.crash-loop x3"},
		{"it joins after all", boot("1.22.0").FailTask(6, bootstrap, testkit.NoRecord).Finish().Join(), "healthy: resolved bootstrap.dns-not-found x6, " + joinedOnce},
		{"success alone", boot("1.22.0").Finish(), "unknown"},
		{"a warm pool", boot("1.24.0").Nodeup("I command.go", "instance is entering warm pool").Finish(), "healthy"},
		{"a later boot joins", boot("1.22.0").FailEarly(3, regionDenied).Reboot().Start("1.22.0").Finish().Join(), "healthy: resolved statestore.region-lookup-denied x3, " + joinedOnce},
		{"an earlier boot's join doesn't count", boot("1.22.0").Finish().Join().Reboot().Start("1.22.0").Finish(), "unknown: " + joinedOnce},
		{"409 on a new node", boot("1.28.0").Nodeup("I client.go", "kops-controller returned status code 409").Systemd("kops-configuration.service", "Finished Run kOps bootstrap (nodeup)."),
			"stuck: cause bootstrap.already-registered x1"},
		{"409 after a reboot", boot("1.28.0").Nodeup("I client.go", "kops-controller returned status code 409").Join(), "healthy: " + joinedOnce},
		{"another node's 409 doesn't end this nodeup's loop", boot("1.28.0").Join().FailTask(3, "Widget/a", "the widget is bent").Wait(time.Second).
			Klog("kops-controller", 1, "I server.go", `bootstrap 10.20.2.7:40112 node "i-1" already exists; denying to avoid node-impersonation attacks`),
			"stuck: cause nodeup.failing x3, " + joinedOnce},
		{"the endless wait", boot("1.36.0").Repeat(3, every(40*time.Minute, "nodeup", "I context.go", "retrying after error request to kops-controller failed: "+refused)).Wait(time.Hour).Noise(),
			"stuck: cause bootstrap.refused x3"},
		{"a task hangs", boot("1.30.0").Nodeup("I executor.go", `Executing task "Package/tar": Package: tar`).Wait(time.Hour).Noise(), "stuck: cause nodeup.stalled x1"},
		{"a hook hangs", boot("1.30.0").Nodeup("I service.go", `Restarting service "wait-api.service"`).Wait(time.Hour).Noise(), "stuck: cause service.hung x1"},
		{"kubelet crashes", boot("1.24.0").Finish().Repeat(4, func(b *testkit.Boot) {
			b.Crash("kubelet", kubeletUnit, "F server.go] unknown flag: --network-plugin", "Usage:", "      --fail-swap-on   running with swap on is not supported")
		}), "stuck: cause kubelet.bad-flag x4"},
		{"kubelet crashes after it has started", boot("1.24.0").Finish().Repeat(3, func(b *testkit.Boot) {
			b.Crash("kubelet", kubeletUnit, "I server.go] Started kubelet", "E kubelet.go] Failed to start ContainerManager invalid Node Allocatable configuration")
		}).Kubelet("I server.go", "Started kubelet"), "stuck: cause kubelet.bad-flag x3"},
		{"kubelet crashes at first", boot("1.24.0").Repeat(3, func(b *testkit.Boot) { b.Crash("kubelet", kubeletUnit, "E run.go] no kubeconfig yet") }).Finish().Join(), "healthy: " + joinedOnce},
		{"the CNI never comes", boot("1.24.0").Finish().Repeat(9, every(time.Minute, "kubelet", "E kubelet.go", testkit.NoCNI)), "stuck: cause cni.not-initialized x9"},
		{"add-ons fail on a Ready node", boot("1.21.0").Finish().Join().Repeat(20, every(time.Minute, "protokube", "W kube_boot.go", channels)),
			"stuck: cause protokube.channels-apply-failed x20, " + joinedOnce},
		{"a control plane's first minutes", boot("1.21.0").Finish().Repeat(3, every(time.Minute, "protokube", "W kube_boot.go", channels)).
			Repeat(30, every(2*time.Second, "kubelet", "E kubelet_node_status.go", noAPI)).Join().Wait(10 * time.Minute).Noise(),
			"healthy: resolved protokube.channels-apply-failed x3, resolved apiserver.not-listening x30, " + joinedOnce},
		{"a blip after the join", boot("1.21.0").Finish().Join().Wait(time.Hour).Kubelet("E kubelet_node_status.go", noAPI), "healthy: warning apiserver.not-listening x1, " + joinedOnce},
		{"applications fail", boot("1.27.0").Finish().Join().Repeat(30, func(b *testkit.Boot) {
			b.Wait(time.Minute).Kubelet("E pod_workers.go", `"Error syncing pod" err="failed to \"StartContainer\" for \"etcd\" with ImagePullBackOff" pod="shop/etcd-0"`)
			b.Kubelet("E pod_workers.go", `Error syncing pod 0f1e2d3c-0000-4000-8000-000000000001 ("db-0_shop(0f1e2d3c-0000-4000-8000-000000000001)"): mkdir /data: no space left on device`)
			b.Say("docker.service", "3f2a9c1d7b00", 77, "write /tmp/x: no space left on device").Say("", "kernel", 0, "Memory cgroup out of memory: Killed process 9 (java)")
			b.Systemd("backup.service", ": Failed with result 'exit-code'.")
		}), "healthy: " + joinedOnce},
		{"quoted files are not errors", boot("1.27.0").Nodeup("I kubelet.go", "Built service manifest \"x\"\n[Service]\nExecStart=/bin/echo no space left on device").
			Nodeup("I changes.go", `Field changed "Contents" actual="" expected="x509: certificate has expired"`).Nodeup("W crictl.go", `unable to locate asset "runc"`).Finish().Join(), "healthy: " + joinedOnce},
	}
}

func TestStories(t *testing.T) {
	t.Parallel()
	for _, s := range stories() {
		if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{}, logOf(s.boot))); got != s.want {
			t.Errorf("%s:\n got %s\nwant %s", s.name, got, s.want)
		}
	}
}

func TestTheReportSaysWhatMatters(t *testing.T) {
	t.Parallel()
	deadline := boot("1.35.1").FailTask(2, bootstrap, testkit.STSRefusal).
		Nodeup("F command.go", "error running tasks: deadline exceeded executing task "+bootstrap+". Example error: "+testkit.STSRefusal)
	for _, test := range []struct {
		boot  *testkit.Boot
		words []string
	}{
		{boot("1.21.1").FailTask(2, bootstrap, testkit.STSRefusal), []string{"1.21.1", "only when deleted", "add-on", "IAM permissions won't help"}},
		{boot("1.20.0").GossipRound(), []string{"kops edit cluster " + testkit.GossipCluster, "spec.gossipConfig.secondary.protocol", "gossip FAILED > bootstrap blocked"}},
		{boot("1.18.3").Repeat(2, hookRound), []string{"jq: not found", "journalctl -u sync-etcd-internal.service", "valid for service-account"}},
		{boot("1.22.1").FailEarly(1, regionDenied), []string{"s3:GetBucketLocation", "ec2:DescribeRegions", "arn:aws:s3:::" + testkit.Bucket, "1.23.0"}},
		{boot("1.30.0").FailTask(3, "Widget/a", "the widget is bent"), []string{"Widget/a failed 3 times", "the widget is bent"}},
		{boot("1.24.0").Crash("kubelet", kubeletUnit, "E run.go] something odd", "I x.go] closing").Crash("kubelet", kubeletUnit, "E run.go] something odd", "I x.go] closing"),
			[]string{"kubelet.service failed 2 times", "something odd"}},
		{deadline, []string{"failed 2 times", "nothing restarts it"}},
		{boot("1.22.0").FailEarly(1, regionDenied).Reboot().Noise(), []string{"UNKNOWN", "hasn't run since"}},
	} {
		var out strings.Builder
		node := checks.Diagnose(t.Context(), checks.Options{}, logOf(test.boot))
		testkit.Check(t, report.WriteText(&out, report.Report{Nodes: []report.Node{node}}, report.TextOptions{}))
		for _, words := range test.words {
			if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), words) {
				t.Errorf("%q is not in:\n%s", words, &out)
			}
		}
	}
}

func TestABootingNodeGetsItsGraceTime(t *testing.T) {
	t.Parallel()
	for want, b := range map[string]*testkit.Boot{
		"starting": boot("1.22.0"),
		"starting: warning bootstrap.dns-not-found x20": boot("1.22.0").FailTask(20, bootstrap, testkit.NoRecord),
		"stuck: cause bootstrap.dns-not-found x100":     boot("1.22.0").FailTask(100, bootstrap, testkit.NoRecord),
		"stuck: cause bootstrap.sts-rejected x2":        boot("1.22.0").FailTask(2, bootstrap, testkit.STSRefusal),
		"unknown":                                       boot("1.22.0").Finish().Wait(time.Hour).Noise(),
	} {
		if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{Booting: true}, logOf(b))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Each chain goes from a root cause down to its last symptom.
var chains = [][]struct{ program, line, id string }{
	{
		{"etcd", "open wal error: no space left on device", "host.disk-full"},
		{"etcd", "publish error: etcdserver: request timed out", "etcd.no-quorum"},
		{"kube-apiserver", "error creating storage factory: context deadline exceeded", "apiserver.etcd-unreachable"},
		{"kubelet", noAPI, "apiserver.not-listening"},
		{"kubelet", testkit.NoCNI, "cni.not-initialized"},
	},
	{
		{"nodeup", `error running task "File//a" (1m0s remaining to succeed): write /a: no space left on device`, "host.disk-full"},
		{"nodeup", `error running task "Package/b" (1m0s remaining to succeed): error installing package "b": exit status 100`, "package.install-failed"},
	},
	{
		{"containerd", "containerd: failed to load TOML: /etc/containerd/config.toml", "runtime.config-invalid"},
		{"kubelet", "validate CRI v1 runtime API for endpoint", "runtime.cri-unavailable"},
		{"protokube", channels, "protokube.channels-apply-failed"},
	},
	{
		{"calico-node", "Unable to create token for CNI kubeconfig error=Unauthorized", "auth.token-rejected"},
		{"kubelet", testkit.NoCNI, "cni.not-initialized"},
	},
}

func TestTheRootStaysTheCauseWhicheverIsLouderOrLater(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		chain := chains[random.IntN(len(chains))]
		chain = chain[random.IntN(len(chain)-1):]
		b := boot("1.27.0")
		for _, i := range random.Perm(len(chain)) {
			b.Repeat(1+random.IntN(25), every(2*time.Second, chain[i].program, "E x.go", chain[i].line)).Noise()
		}
		node := checks.Diagnose(t.Context(), checks.Options{}, logOf(b))
		if got := testkit.Digest(node); string(node.Cause) != chain[0].id || strings.Count(got, "effect") != len(chain)-1 {
			t.Fatalf("got %s, want the cause %s\n%s", got, chain[0].id, b.Syslog())
		}
	}
}

func TestALineThatTwoFilesRepeatCountsOnce(t *testing.T) {
	t.Parallel()
	b := boot("1.20.0").Repeat(6, func(b *testkit.Boot) { b.GossipRound() })
	var cat strings.Builder
	for _, e := range b.Entries {
		if e.Unit == "protokube.service" {
			cat.WriteString(e.Message + "\n")
		}
	}
	older, newer, _ := strings.Cut(b.Syslog(), "counter is at 9.\n")
	for name, logs := range map[string][]journal.Reader{
		"a dump":        {text("journal.log", b.Syslog()), text("protokube.log", cat.String())},
		"in reverse":    {text("protokube.log", cat.String()), text("journal.log", b.Syslog())},
		"journal, text": {logOf(b), text("syslog", newer)},
		"rotated":       {text("syslog", newer), text("syslog.1", older)},
	} {
		if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{}, logs...)); got != "stuck: cause gossip.no-private-ip x18, effect gossip.name-unresolved x6" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestFilesThatWereCopiedYearsLaterStayInOrder(t *testing.T) {
	t.Parallel()
	copied := func(name, content string) journal.Reader {
		return journal.Open(strings.NewReader(content), journal.Options{Name: name, Modified: start.AddDate(2, 5, 0)})
	}
	const (
		beforeJoin = "W0312 09:00:01.000000 1 clientconn.go:1] dial tcp 127.0.0.1:4001: connect: connection refused\n"
		afterJoin  = "2024-03-12T10:00:00Z stderr F Unable to create token for CNI kubeconfig error=Unauthorized\n"
		podLog     = "/var/log/pods/kube-system_calico-node-x_1/calico-node/0.log"
	)
	joined := boot("1.27.0").Wait(time.Minute).Finish().Join()
	for want, logs := range map[string][]journal.Reader{
		"healthy: resolved apiserver.etcd-unreachable x1": {logOf(joined), copied("kube-apiserver.log", beforeJoin)},
		"stuck: cause auth.token-rejected x1":             {copied("journal.log", joined.Syslog()), copied(podLog, afterJoin)},
		// Both have their years, so this one is from long ago.
		"healthy: resolved auth.token-rejected x1": {logOf(joined), copied(podLog, strings.Replace(afterJoin, "2024", "2023", 1))},
	} {
		if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{}, logs...)); got != want+", resolved cni.not-initialized x1" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALineWithNoPrefixIsToldByItsShape(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]report.CauseID{
		"F0312 09:00:00.000000 4321 server.go:182] unrecognized feature gate: Old":                                                                                                  "kubelet.bad-flag",
		`E0312 09:00:00.000000 12 run.go:74] "command failed" err="unrecognized feature gate: Old"`:                                                                                 "apiserver.bad-flag",
		"E0312 09:00:00.000000 1 reflector.go:138] failed to list *v1.Service: Unauthorized":                                                                                        "auth.token-rejected",
		"E0312 09:00:00.000000 4321 reflector.go:138] failed to list *v1.Service: Unauthorized":                                                                                     "kubelet.unauthorized",
		`error running task "Service/docker-login.service" (1m remaining to succeed): error doing systemd restart docker-login.service: exit status 1`:                              "service.hook-failed",
		`error running task "Service/docker.service" (1m remaining to succeed): error doing systemd restart docker.service: exit status 1`:                                          "service.start-failed",
		"== nodeup node config starting ==\ncurl: (28) Connection timed out":                                                                                                        "userdata.download-failed",
		"I0312 09:00:00.000000 4321 mounter.go:1] Waiting for volume \"v\" to be mounted\nI0312 09:00:01.000000 4321 mounter.go:2] Found volume \"v\" mounted at device \"/dev/a\"": "",
		"curl: (28) Connection timed out":                                        "",
		`error building loader: unable to locate asset "bridge"`:                 "asset.missing",
		"(3m1s remaining to succeed): something new":                             "nodeup.failing",
		`W0312 09:00:00.000000 4321 crictl.go:43] unable to locate asset "runc"`: "",
		"systemd[1]: Starting Docker... dockerd[7]: Error starting daemon: odd":  "runtime.start-failed",
		"kubelet.service: Scheduled restart job, restart counter is at 9.\nStarted Kubernetes Kubelet Server.\nI0312 09:00:00.000000 4321 kubelet.go:1] a": "unit.crash-loop",
		"● tune.service - Kops Hook tune\n   Active: failed (Result: exit-code)":                                                                           "service.hook-failed",
		"● tune.service - Tune the disk\n   Active: failed (Result: exit-code)":                                                                            "",
		"panic: boom\n\ngoroutine 1 [running]:\ngo.etcd.io/etcd/server/v3/etcdserver.NewServer()":                                                          "etcd.start-failed",
		"unrecognized feature gate: Old": "",
	} {
		if node := checks.Diagnose(t.Context(), checks.Options{}, text("paste", line)); node.Cause != want {
			t.Errorf("%s: %s", line, testkit.Digest(node))
		}
	}
}

func TestPodLogsCountByNamespace(t *testing.T) {
	t.Parallel()
	const line = "2024-03-12T09:01:00Z stderr F E0312 09:01:00.000000 1 reflector.go:1] failed to list *v1.Pod: Unauthorized\n"
	for path, want := range map[string]string{
		"/var/log/pods/kube-system_calico-node-x_1/calico-node/0.log": "stuck: cause auth.token-rejected x1",
		"/var/log/containers/coredns-x_kube-system_coredns-1.log":     "stuck: cause auth.token-rejected x1",
		"/var/log/pods/shop_calico-fan_1/web/0.log":                   "unknown",
	} {
		if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{}, logOf(boot("1.26.0").Finish()), text(path, line))); got != want {
			t.Errorf("%s: %s", path, got)
		}
	}
}

type broken struct{ entries }

func (b *broken) Read(ctx context.Context, emit func(*journal.Entry)) error {
	_ = b.entries.Read(ctx, emit)
	panic("a bug")
}

func TestMissingEvidenceNeverPassesForHealth(t *testing.T) {
	t.Parallel()
	healthy := boot("1.22.0").Finish().Join()
	if node := checks.Diagnose(t.Context(), checks.Options{}, &broken{entries{healthy.Entries}}); node.Status != report.Unknown || !strings.Contains(fmt.Sprint(node.Gaps), "a bug") {
		t.Errorf("after a reader's panic: %s, gaps %v", node.Status, node.Gaps)
	}
	for until, want := range map[time.Time]report.Status{{}: report.Unknown, start.Add(time.Hour): report.Unknown, start: report.Healthy} {
		d := checks.New(checks.Options{})
		testkit.Check(t, d.Read(t.Context(), logOf(healthy)))
		if d.AddGap(journal.Gap{Text: "lost", Until: until}); d.Report().Status != want {
			t.Errorf("a gap until %v gives %s", until, d.Report().Status)
		}
	}
}

func TestTooManyDistinctLoopsLeaveAGap(t *testing.T) {
	t.Parallel()
	b := boot("1.22.0")
	for i := range 700 {
		b.FailTask(1, fmt.Sprint("File//", i), "odd")
	}
	if node := checks.Diagnose(t.Context(), checks.Options{}, logOf(b)); node.Cause != "nodeup.failing" || !strings.Contains(fmt.Sprint(node.Gaps), "200 lines") {
		t.Errorf("%s, gaps %v", node.Cause, node.Gaps)
	}
}

func FuzzDiagnose(f *testing.F) {
	for _, s := range stories() {
		log := s.boot.Syslog()
		f.Add(log[max(0, len(log)-1200):])
	}
	f.Fuzz(func(t *testing.T, log string) {
		d := checks.New(checks.Options{KeepLog: true})
		_ = d.Read(t.Context(), text("log", log))
		snapshot, err := d.Snapshot(checks.NewPseudonyms())
		testkit.Check(t, err)
		if node := snapshot.Report.Nodes[0]; strings.Contains(fmt.Sprint(node.Gaps), "own error") || (node.Status == report.Stuck) != (node.RootCause() != nil) {
			t.Errorf("%s, gaps %v", testkit.Digest(node), node.Gaps)
		}
	})
}
