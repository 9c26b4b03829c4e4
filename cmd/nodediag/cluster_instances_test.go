package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func TestClusterFindsInstancesByTheirTags(t *testing.T) {
	t.Parallel()
	named := func(more tags) tags {
		more["KubernetesCluster"] = shop
		return more
	}
	r := clusterRun{account: &account{
		Groups: []asg{
			workers("nodes", machine{ID: "i-worker", IP: "10.1.2.3", Zone: "b"}, machine{ID: "i-terminated", State: "terminated"},
				machine{ID: "i-shutting-down", State: "shutting-down"}, machine{ID: "i-terminating", Lifecycle: "Terminating:Wait"}),
			masters("cp-a", machine{ID: "i-master"}),
			{Name: "api.apiservers." + shop, Tags: kopsTags("apiserver", "api"), Instances: []machine{{ID: "i-apiserver"}}},
			{Name: "old.masters." + shop, Tags: named(tags{"k8s.io/role/master": "1"}), Instances: []machine{{ID: "i-old-master"}}},
			{Name: "old.pool." + shop, Tags: named(tags{}), Instances: []machine{{ID: "i-old-worker"}}},
			{Name: "bastions." + shop, Tags: kopsTags("bastion", "bastions"), Instances: []machine{{ID: "i-bastion"}}, Lacks: 1},
			{Name: "nodes.eu." + shop, Tags: tags{"KubernetesCluster": "eu." + shop, "k8s.io/role/node": "1"}, Instances: []machine{{ID: "i-neighbour"}}, Lacks: 1},
		},
		Instances: []machine{
			{ID: "i-control-plane", Tags: kopsTags("control-plane", "cp-b")},
			{ID: "i-karpenter", Tags: tags{"kubernetes.io/cluster/" + shop: "owned", "karpenter.sh/nodepool": "spot"}},
			{ID: "i-provisioned", Tags: named(tags{"karpenter.sh/provisioner-name": "default"})},
			{ID: "i-role-only", Tags: named(tags{"k8s.io/role/node": "1"})},
			{ID: "i-shared", Tags: tags{"kubernetes.io/cluster/" + shop: "shared", "k8s.io/role/node": "1"}},
			{ID: "i-detached", Tags: named(tags{"k8s.io/role/node": "1", "kops.k8s.io/detached-from-asg": "nodes." + shop})},
			{ID: "i-no-node", Tags: named(tags{})},
		},
	}, args: []string{"--kops-version", "1.30.1"}}.json(t)
	got := map[string]string{}
	for _, n := range r.Nodes {
		got[n.Name] = string(n.Facts.Role) + " " + n.Facts.InstanceGroup
	}
	if want := map[string]string{
		"i-worker": "worker nodes", "i-master": "control-plane cp-a", "i-apiserver": "apiserver api", "i-old-master": "control-plane old",
		"i-old-worker": "worker old.pool", "i-control-plane": "control-plane cp-b", "i-karpenter": "worker spot", "i-provisioned": "worker default",
		"i-role-only": "worker ", "nodes." + shop: "worker nodes",
	}; fmt.Sprint(got) != fmt.Sprint(want) || len(r.Nodes) != len(want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
	if got, want := r.entry("i-worker").Facts, (report.Facts{
		Cluster: shop, Role: report.Worker, Cloud: "aws", Region: "eu-west-1", InstanceGroup: "nodes", InstanceID: "i-worker",
		PrivateIP: "10.1.2.3", Zone: "eu-west-1b", KopsVersion: "1.30.1",
	}); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%+v", got)
	}
	r.says(r.stdout, `!"joined"`)
}

func TestClusterMatchesNodes(t *testing.T) {
	t.Parallel()
	const domain = ".eu-west-1.compute.internal"
	r := clusterRun{
		account: nodesOnly(machine{ID: "i-1"}, machine{ID: "i-by-id"}, machine{ID: "i-by-name", IP: "10.0.0.3"}, machine{ID: "i-name-again", IP: "10.0.0.4"},
			machine{ID: "i-no-network"}, machine{ID: "i-network"}, machine{ID: "i-silent"}, machine{ID: "i-2"}),
		nodes: "\ufeff" + nodeList(kubeNode("any", "aws:///eu-west-1a/i-1", isReady), kubeNode("dead", "aws:///eu-west-1a/i-1"),
			kubeNode("i-by-id", "", isReady), kubeNode("ip-10-0-0-3"+domain, "", isReady), kubeNode("ip-10-0-0-4"+domain, "aws:///eu-west-1a/i-gone", isReady),
			nodeOf("i-no-network", isReady, `{"type": "NetworkUnavailable", "status": "True", "message": "no route yet"}`),
			nodeOf("i-network", isReady, `{"type": "NetworkUnavailable", "status": "False"}`),
			nodeOf("i-silent", `{"type": "Ready", "status": "Unknown", "message": "Kubelet stopped posting node status."}`), nodeOf("i-22", isReady)),
	}.json(t)
	r.want(map[string]string{
		"i-1": "healthy", "i-by-id": "healthy", "i-by-name": "healthy", "i-name-again": "unknown",
		"i-no-network": "unknown", "i-network": "healthy", "i-silent": "unknown", "i-2": "unknown",
	})
	for _, n := range r.Nodes {
		if n.Joined == nil || *n.Joined != (n.Status == report.Healthy) {
			t.Errorf("%s: joined is %v", n.Name, n.Joined)
		}
	}
	r.says(r.entry("i-no-network").Summary, "no route yet")
	r.says(r.entry("i-silent").Summary, "stopped posting")
	r.wantGaps()
}

func TestClusterGoesOnWithoutNodesThatMatchNothing(t *testing.T) {
	t.Parallel()
	for _, nodes := range []string{"\n", nodeList(), "[]", readyNodes("i-elsewhere")} {
		r := clusterRun{account: nodesOnly(machine{ID: "i-1", Age: time.Minute}), nodes: nodes}.json(t)
		r.want(map[string]string{"i-1": "unknown"})
		r.wantGaps("--nodes")
		r.says(r.stdout, `!"joined"`)
	}
}

const (
	noNetworkPlugin = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"
	scriptStarts    = "[   14.203311] cloud-init[912]: == nodeup node config starting ==\n"
	downloadsFail   = scriptStarts + "[   80.101010] cloud-init[912]: All downloads failed; sleeping before retrying\n"
	noRecordYet     = `[   95.000000] nodeup[812]: W0102 15:04:05.000000     812 executor.go:139] error running task "` + testkit.BootstrapTask +
		`" (9m50s remaining to succeed): ` + testkit.NoRecord + "\n"
	installerDone = scriptStarts + "[   18.402773] cloud-init[912]: == nodeup node config done ==\n"
)

func TestClusterGivesAnInstanceTheFirstStatusThatFits(t *testing.T) {
	t.Parallel()
	stuck := verdictOn("host.disk-full", "no space left")
	impaired := func(check string) map[string]string { return map[string]string{check: "impaired"} }
	instances := []machine{
		{ID: "i-warm-stopped", State: "stopped", Lifecycle: "Warmed:Stopped"},
		{ID: "i-warm-running", Lifecycle: "Warmed:Running", Console: stuck, Checks: impaired("systemStatus")},
		{ID: "i-warm-hibernated", State: "stopped", Lifecycle: "Warmed:Hibernated"},
		{ID: "i-warming", Lifecycle: "Warmed:Pending:Wait", Console: stuck},
		{ID: "i-stopped", State: "stopped", StateReason: "Server.SpotInstanceShutdown: taken back", Console: stuck},
		{ID: "i-stopping", State: "stopping"},
		{ID: "i-ready", Console: stuck},
		{ID: "i-ready-impaired", Checks: impaired("instanceStatus")},
		{ID: "i-instance", Checks: impaired("instanceStatus"), Console: stuck, Age: time.Minute},
		{ID: "i-system", Checks: impaired("systemStatus")},
		{ID: "i-ebs", Checks: impaired("attachedEbsStatus")},
		{ID: "i-initializing", Checks: map[string]string{"systemStatus": "initializing", "instanceStatus": "insufficient-data"}},
		{ID: "i-verdict", Console: stuck, Age: time.Minute},
		{ID: "i-script", Console: downloadsFail, Age: 3 * time.Minute},
		{ID: "i-not-ready", Age: 6 * time.Minute},
		{ID: "i-in-grace", Age: 4 * time.Minute},
		{ID: "i-dns-in-grace", Age: 10 * time.Minute, Console: noRecordYet},
		{ID: "i-dns", Age: 20 * time.Minute, Console: noRecordYet},
		{ID: "i-young", Age: 14 * time.Minute, Console: installerDone},
		{ID: "i-pending", Age: time.Second, State: "pending"},
		{ID: "i-old", Age: 16 * time.Minute, Console: installerDone},
	}
	a := nodesOnly(instances...)
	r := clusterRun{account: a, nodes: nodeList(nodeOf("i-ready", isReady), nodeOf("i-ready-impaired", isReady), nodeOf("i-stopped", isReady),
		nodeOf("i-verdict", notReady(noNetworkPlugin)), nodeOf("i-not-ready", notReady(noNetworkPlugin)), nodeOf("i-in-grace", notReady(noNetworkPlugin)))}.json(t)
	want := map[string]string{
		"i-warm-stopped": "healthy", "i-warm-running": "healthy", "i-warm-hibernated": "healthy", "i-warming": "host.disk-full",
		"i-stopped": "unknown", "i-stopping": "unknown", "i-ready": "healthy", "i-ready-impaired": "healthy",
		"i-instance": "cluster.instance-impaired", "i-system": "cluster.instance-impaired", "i-ebs": "cluster.instance-impaired", "i-initializing": "unknown",
		"i-verdict": "host.disk-full", "i-script": "userdata.download-failed", "i-not-ready": "cni.not-initialized", "i-in-grace": "starting",
		"i-dns-in-grace": "starting", "i-dns": "bootstrap.dns-not-found", "i-young": "starting", "i-pending": "starting", "i-old": "unknown",
	}
	r.want(want)
	r.wantGaps()
	r.says(r.entry("i-stopped").Summary, "Server.SpotInstanceShutdown: taken back")
	r.says(testkit.Digest(*r.entry("i-ready-impaired")), "healthy: warning cluster.instance-impaired")
	r.says(testkit.Digest(*r.entry("i-instance")), "warning host.disk-full")
	r.says(r.fixOf("i-system"), "describe-instance-status", "kops delete instance i-system", "!volume", "!${")
	r.says(r.fixOf("i-ebs"), "describe-volume-status", "!kernel")
	r.says(r.fixOf("i-instance"), "get-console-output", "!volume")
	r.says(r.fixOf("i-script"), "!INSTANCE_ID", "!${IG")
	r.says(r.entry("i-old").Summary, "has not joined", "console", "--ssh", "!finished")
	r.says(r.entry("i-verdict").Summary, "!may be over")
	r.says(askedOf(a, "ec2:GetConsoleOutput", "InstanceId"), "i-old", "!i-ready", "!i-warm-", "!i-stop")

	// Without the Nodes, nothing is starting, and only a warm pool is healthy.
	r = clusterRun{account: nodesOnly(instances...)}.json(t)
	want["i-ready"], want["i-ready-impaired"] = "host.disk-full", "cluster.instance-impaired"
	for _, id := range []string{"i-not-ready", "i-in-grace", "i-dns-in-grace", "i-young", "i-pending"} {
		want[id] = "unknown"
	}
	r.want(want)
	r.says(r.entry("i-verdict").Summary, "may be over")
	r.says(r.entry("i-old").Summary, "is not known", "--nodes")
}

func TestClusterReadsConsoles(t *testing.T) {
	t.Parallel()
	const secret = "wJalrXUtnFEMIK7MDENGbPxRfiCYzQ9w8x7v6u5t"
	first, last := verdictOn("bootstrap.dns-not-found", testkit.NoRecord), verdictOn("host.disk-full", "a probe saw this")
	joined := testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.30.0").Finish().Join().Wait(5 * time.Minute).Noise().Syslog()
	r := clusterRun{account: nodesOnly(
		machine{ID: "i-last", Console: first + last + "nodediag: the bundle is at s3://other/x\n", EarlyConsole: first},
		machine{ID: "i-noisy", Console: strings.Repeat("\x00\xff filler\n", 9000) + "n1 login: \x1b[1m" + strings.ReplaceAll(last[1:], "\n", "\n[ 9.1] audit: x\n")},
		machine{ID: "i-recovered", Console: downloadsFail + first + "\nnodediag: HEALTHY   n1\n"},
		machine{ID: "i-gave-up", Console: first + "\nnodediag: UNKNOWN   n1\n"},
		machine{ID: "i-starting", Console: first + "\nnodediag: STARTING   n1\n"},
		machine{ID: "i-newer", Console: verdictOn("future.fault", "x")},
		machine{ID: "i-xen", Xen: true, EarlyConsole: "\x00" + downloadsFail},
		machine{ID: "i-looks-joined", Console: joined},
		machine{ID: "i-notices", Console: installerDone + "nodediag: refused the download: its SHA-256 is wrong\nnodediag: download failed 60 times; giving up\n"},
		machine{ID: "i-empty"},
		machine{ID: "i-hostile", Console: "+ export S3_SECRET_ACCESS_KEY=" + secret + "\n" +
			strings.Replace(verdictOn("cloud.api-unreachable", "key "+secret+" \x1b]0;x\x07 https://$(reboot)/ ```"), "1.28.4", "1.28.4;reboot", 1)},
	)}.json(t)
	r.want(map[string]string{
		"i-last": "host.disk-full", "i-noisy": "host.disk-full", "i-recovered": "unknown", "i-gave-up": "unknown", "i-starting": "unknown",
		"i-newer": "future.fault", "i-xen": "userdata.download-failed", "i-looks-joined": "unknown", "i-notices": "unknown", "i-empty": "unknown",
		"i-hostile": "cloud.api-unreachable",
	})
	r.wantGaps()
	if n := r.entry("i-last"); n.Facts.Cluster != shop || n.Facts.KopsVersion != "1.28.4" || n.RootCause().Count != 12 || n.RootCause().Evidence[0].Text != "a probe saw this" {
		t.Errorf("%+v", n)
	}
	r.says(r.entry("i-newer").RootCause().Title+r.fixOf("i-newer"), "The node's own title", "get-console-output")
	r.says(r.entry("i-xen").Summary, "early copy")
	r.says(r.entry("i-recovered").Summary, "HEALTHY")
	r.says(r.entry("i-notices").Summary, "check NAT")
	r.says(r.entry("i-empty").Summary, "empty")
	r.says(r.fixOf("i-hostile"), "!reboot")
	r.says(r.stdout, "!"+secret, `!\u001b`, `!\u0007`, "!rm -rf", "!nodeup finished")
}

func TestClusterComparesInstancesOfNoGroupByTheirRole(t *testing.T) {
	t.Parallel()
	only := func(role string) tags { return tags{"KubernetesCluster": shop, "k8s.io/role/" + role: "1"} }
	r := clusterRun{nodes: readyNodes("i-master", "i-worker"), account: &account{Instances: []machine{
		{ID: "i-stuck", Tags: only("node"), Image: "ami-2", Version: "2"},
		{ID: "i-master", Tags: only("master"), Image: "ami-2", Type: "c5.large"},
		{ID: "i-worker", Tags: kopsTags("node", "nodes")},
	}}}.json(t)
	if len(r.Differences) != 1 || r.Differences[0].What != "ami" {
		t.Errorf("%+v", r.Differences)
	}
}

func TestClusterKeepsTagsAsText(t *testing.T) {
	t.Parallel()
	r := clusterRun{account: &account{Groups: []asg{lacking(workers("a$(reboot)\u009b2J\u202e", machine{ID: "i-1"}), 1, failedLaunch)}}}.json(t)
	r.says(r.stdout, "a$(reboot)", "!\u009b", "!\u202e")
	r.says(r.fixOf(r.Nodes[0].Name), "kops validate", "!reboot")
}

func TestClusterSaysWhatSetsTheStuckApart(t *testing.T) {
	t.Parallel()
	odd := machine{ID: "i-odd", Image: "ami-3", Type: "t3.small", Zone: "c", Subnet: "subnet-2", Version: "7", SecurityGroups: []string{"sg-9", "sg-1"}, Profile: "none"}
	odder := odd
	odder.ID, odder.Image, odder.Console = "i-odder", "ami-2", verdictOn("host.disk-full", "x")
	a := func() *account {
		return &account{Groups: []asg{
			workers("all", machine{ID: "i-a"}, odd, odder, machine{ID: "i-young", Age: time.Minute}, machine{ID: "i-off", State: "stopped"},
				machine{ID: "i-warm", Lifecycle: "Warmed:Running"}),
			workers("overlap", machine{ID: "i-b"}, machine{ID: "i-c", Image: "ami-2"}, machine{ID: "i-d"}),
			workers("new", machine{ID: "i-e", Image: "ami-5", Version: "9"}),
			masters("cp-a", machine{ID: "i-f", Image: "ami-5"}),
		}}
	}
	nodes := readyNodes("i-a", "i-b", "i-f")
	var got []string
	for _, d := range (clusterRun{account: a(), nodes: nodes}).json(t).Differences {
		got = append(got, fmt.Sprint(d.InstanceGroup, " ", d.What, d.Stuck, d.Joined))
	}
	if want := `all ami[ami-2 ami-3] [ami-1]
all instance_type[t3.small] [m6i.large]
all zone[eu-west-1c] [eu-west-1a]
all subnet[subnet-2] [subnet-1]
all launch_template_version[7] [1]
all security_groups[sg-0,sg-1,sg-9] [sg-0]
all instance_profile[none] [nodes]
new ami[ami-5] [ami-1]`; strings.ReplaceAll(strings.Join(got, "\n"), " [", "[") != strings.ReplaceAll(want, " [", "[") {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	text := clusterRun{account: a(), nodes: nodes, args: []string{shop}}.raw(t)
	text.says(text.stdout, "Differs", "ami-5")
	ticket := clusterRun{account: a(), nodes: nodes, args: []string{shop, "-o", "markdown"}}.raw(t)
	ticket.says(ticket.stdout, "t3.small", "!acmecorp", "!10.9.0.")
	if got := (clusterRun{account: a()}).json(t).Differences; got != nil {
		t.Errorf("with nobody known to have joined: %v", got)
	}
}
