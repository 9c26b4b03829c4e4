package checks_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func TestFactsComeFromEachErasFiles(t *testing.T) {
	const oldDir, store = "var/cache/kubernetes-install/", "s3://" + testkit.Bucket + "/" + testkit.Cluster
	for _, test := range []struct {
		tree testkit.Tree
		want report.Facts
	}{
		{
			testkit.NewTree(t).Put(oldDir+"kube_env.yaml", "ClusterName: a.k8s.local\nTags: [_aws]\nprotokubeImage:\n  name: protokube:1.15.2\n").
				Put(oldDir+"cluster_spec.yaml", "docker:\n  note: |\n    a\n\n    b\n  version: 18.06.3\nkubeProxy:\n  image: k8s.gcr.io/kube-proxy:v1.15.9\nmasterKubelet: {}\n").
				Put("usr/lib/systemd/system/kops-configuration.service", "[Service]\nEnvironment=\"AWS_REGION=us-east-2\" \"A=b c\" \n"),
			report.Facts{KopsVersion: "1.15.2", Cluster: "a.k8s.local", Role: report.ControlPlane, Cloud: "aws", Region: "us-east-2", DNS: report.Gossip, KubernetesVersion: "1.15.9", Runtime: "docker 18.06.3"},
		},
		{
			testkit.NewTree(t).Kops("1.25.4", "Master", "", testkit.ConfigBase).Put("etc/environment", "https_proxy=http://me:secret-1@10.0.0.8:3128\n").
				Put("etc/kubernetes/manifests/kube-apiserver.manifest", "- --service-account-issuer=https://a\n- --service-account-issuer=https://b\n"),
			report.Facts{KopsVersion: "1.25.4", Cluster: testkit.Cluster, Role: report.ControlPlane, Cloud: "aws", Region: testkit.Region, InstanceGroup: "group-a", StateStore: store, Proxy: "10.0.0.8:3128", Issuers: []string{"https://a", "https://b"}},
		},
		{
			testkit.NewTree(t).Put("var/lib/toolbox/kops/conf/kube_env.yaml", "CloudProvider: gce\nInstanceGroupRole: Node\nAPIServerIPs: [10.0.0.1]\nConfigServer:\n  servers: ['https://kops-controller.internal.b.k8s.local:3988/']\n"),
			report.Facts{Cluster: "b.k8s.local", Role: report.Worker, Cloud: "gce", DNS: report.DNSNone},
		},
	} {
		if got := checks.Diagnose(t.Context(), checks.Options{Root: test.tree.Dir}); !reflect.DeepEqual(got.Facts, test.want) || got.Gaps != nil {
			t.Errorf("got %+v, gaps %v\nwant %+v", got.Facts, got.Gaps, test.want)
		}
	}
}

func TestAMachineThatIsNoKopsNodeSaysSo(t *testing.T) {
	b := testkit.NewBoot(start).Repeat(5, func(b *testkit.Boot) {
		b.Crash("docker", "Docker Application Container Engine", "failed to start daemon: odd")
	})
	if node := checks.Diagnose(t.Context(), checks.Options{Root: t.TempDir()}, logOf(b)); node.Status != report.Unknown || !strings.Contains(node.Summary, "kOps node") {
		t.Errorf("%s: %s", node.Status, node.Summary)
	}
}

func TestUserDataThatNeverRan(t *testing.T) {
	tree := testkit.NewTree(t).Put("var/lib/cloud/instance/user-data.txt", "NODEUP_URL=https://a.example/nodeup\n")
	log := text("cloud-init-output.log", "Cloud-init v. 22.4 finished at Tue, 12 Mar 2024 09:00:00 +0000.\n")
	if node := checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir}, log); node.Cause != "userdata.not-run" {
		t.Errorf("got %s", testkit.Digest(node))
	}
}

func TestSeveralNodes(t *testing.T) {
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	node := func(name string, role report.NodeRole, cause report.CauseID, issuers ...string) report.Node {
		n := report.Node{Name: name, Status: report.Healthy, Cause: cause, Facts: report.Facts{Role: role, Issuers: issuers}}
		if cause != "" {
			n.Status, n.Findings = report.Stuck, []report.Finding{{ID: cause, Role: report.Cause}}
		}
		return n
	}
	const plane, worker = report.ControlPlane, report.Worker
	for want, nodes := range map[string][]report.Node{
		"etcd.volume: cp, w1 waits for cp, w2 waits for cp, w3": {
			node("w3", worker, ""), node("w1", worker, "bootstrap.refused"), node("w2", worker, "bootstrap.refused"), node("cp", plane, "etcd.volume"),
		},
		"etcd.volume: cp2, cp1, w1":     {node("w1", worker, "host.disk-full"), node("cp1", plane, "etcd.no-quorum"), node("cp2", plane, "etcd.volume")},
		"package.locked: cp, w1":        {node("w1", worker, "bootstrap.keypair-mismatch"), node("cp", plane, "package.locked")},
		"auth.issuer-changed: new, old": {node("old", plane, "", "https://old"), node("new", plane, "auth.token-rejected", "https://new")},
		"auth.token-rejected: new, old": {node("old", plane, "", "https://old", "https://new"), node("new", plane, "auth.token-rejected", "https://new", "https://old")},
	} {
		r := catalog.Summarize(nodes...)
		var names []string
		for _, n := range r.Nodes {
			names = append(names, strings.TrimSuffix(n.Name+" waits for "+n.WaitsFor, " waits for "))
		}
		if got := fmt.Sprintf("%s: %s", r.Cause, strings.Join(names, ", ")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzNodeConfig(f *testing.F) {
	f.Add(testkit.ConfigBase+"ConfigServer:\n  servers: ['https://a:1']\n", "[Service]\nEnvironment=\"https_proxy=a\"\nExecStart=/p --gossip=true\n")
	f.Add("a: &a [*a]\nTags: 1", "[Unit\nDescription=Kops Hook \\")
	f.Fuzz(func(t *testing.T, config, unit string) {
		tree := testkit.NewTree(t)
		for _, name := range []string{"opt/kops/conf/kube_env.yaml", "opt/kops/conf/cluster_spec.yaml", "var/lib/kubelet/kubeconfig", "srv/kubernetes/ca.crt"} {
			tree.Put(name, config)
		}
		for _, name := range []string{"lib/systemd/system/kops-configuration.service", "lib/systemd/system/protokube.service", "etc/environment", "etc/hosts"} {
			tree.Put(name, unit)
		}
		if node, _ := snapshotOf(t, checks.Options{Root: tree.Dir}, testkit.NewBoot(start), checks.NewPseudonyms()); node.Status == report.Healthy || strings.Contains(fmt.Sprint(node.Probes), "own error") {
			t.Errorf("%+v", node)
		}
	})
}

// A bundle's record stands in for D-Bus here; the lab asks a real systemd.
func TestUnitStatesInTheVerdict(t *testing.T) {
	const joined = "resolved cni.not-initialized x1"
	_, snapshot := snapshotOf(t, checks.Options{}, boot("1.27.0").Finish().Join(), nil)
	for units, want := range map[string]string{
		`{"name": "kubelet.service", "active": "activating", "sub": "auto-restart", "result": "exit-code", "restarts": 41}`: "stuck: cause unit.crash-loop x41, " + joined,
		`{"name": "tune.service", "active": "failed"}`:                                                       "stuck: cause service.hook-failed x1, " + joined,
		`{"name": "docker.service", "active": "failed"}, {"name": "containerd.service", "active": "active"}`: "healthy: " + joined,
	} {
		state := strings.Replace(string(snapshot.State), `"units": null`, `"units": [`+units+`]`, 1)
		d, err := checks.Restore(t.Context(), checks.Options{}, snapshot.Entries, []byte(state))
		if testkit.Check(t, err); testkit.Digest(d.Report()) != want {
			t.Errorf("%s: %s", units, testkit.Digest(d.Report()))
		}
	}
}

func TestTheNetworkIsNamedByItsFirstConfig(t *testing.T) {
	for files, want := range map[string]string{
		"10-aws.conflist": "amazonvpc", "10-calico.conflist 05-cilium.conflist": "cilium", "00-aws.conflist.cilium_bak 10-flannel.conflist": "flannel",
		"00-own.conf 10-calico.conflist": "", "calico-kubeconfig": "",
	} {
		tree := testkit.NewTree(t).Kops("1.30.0", "Node", testkit.Cluster, "")
		for name := range strings.FieldsSeq(files) {
			tree.Put("etc/cni/net.d/"+name, "{}")
		}
		if got := checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir}).Facts.CNI; got != want {
			t.Errorf("%s: %q", files, got)
		}
	}
}
