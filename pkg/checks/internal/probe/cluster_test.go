package probe_test

import (
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

const (
	apiManifest   = "etc/kubernetes/manifests/kube-apiserver.manifest"
	protokubeUnit = "lib/systemd/system/protokube.service"
)

func kopsHostsBlock(entries string) string {
	return "# Begin host entries managed by kops - do not edit\n" + entries + "\n# End host entries managed by kops\n"
}

func serveController(t *testing.T, ca *testkit.Certificate, handler http.Handler) string {
	return testkit.ServeTLS(t, "127.0.0.1:0", ca.Issue(t, -time.Hour, testkit.Year, testkit.ControllerName), handler)
}

func TestOneFailedCallToKopsControllerIsNoFault(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	for _, hiccup := range []http.HandlerFunc{testkit.Reply(500, "internal error"), testkit.Reply(403, "failed to verify token"), testkit.HangUp, testkit.Hang} {
		port := serveController(t, ca, testkit.FirstThen(hiccup, testkit.Controller{T: t, Version: "1.36.0"}))
		testkit.WantProbe(t, live(t, testkit.WorkerOf(t, "1.36.0", ca, port)), "kops-controller", "pass", "accepts")
	}
}

func TestTheProbeLeavesNoFalseReasonInKopsControllersLog(t *testing.T) {
	const role = `arn "x" does not contain acceptable node role`
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	logOfProbe := func(version string, change func(testkit.Tree) testkit.Tree) (report.Node, chan string) {
		log := make(chan string, 100)
		port := serveController(t, ca, testkit.Controller{T: t, Version: version, Refusal: role, Log: log})
		return live(t, change(testkit.WorkerOf(t, version, ca, port))), log
	}
	for version, want := range map[string]string{"1.20.0": "bootstrap.role-rejected", "1.24.0": "bootstrap.role-rejected", "1.28.0": "bootstrap.rejected", "1.36.0": "bootstrap.rejected"} {
		node, log := logOfProbe(version, func(tree testkit.Tree) testkit.Tree { return tree })
		for testkit.WantProbe(t, node, "kops-controller", want, ""); len(log) > 0; {
			if reason := <-log; reason != role {
				t.Errorf("%s logs %q", version, reason)
			}
		}
	}
	withoutCA, log := logOfProbe("1.36.0", func(tree testkit.Tree) testkit.Tree { return tree.Put("srv/kubernetes/ca.crt", "") })
	if testkit.WantProbe(t, withoutCA, "kops-controller", "pass", "no CA"); len(log) > 0 {
		t.Errorf("a server that can't be checked got a request: %q", <-log)
	}
	(&testkit.AWS{Faults: faults{"role": testkit.Reply(404, "")}}).Start(t)
	withoutRole, log := logOfProbe("1.36.0", func(tree testkit.Tree) testkit.Tree { return tree })
	if testkit.WantProbe(t, withoutRole, "kops-controller", "pass", "identity wasn't tried"); len(log) > 0 {
		t.Errorf("with no token, the server logs %q", <-log)
	}
}

func TestWhichOfKopsControllersAddressesMatter(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	const dead = "1"
	works, sick := serveController(t, ca, testkit.Controller{T: t, Version: "1.36.0"}), serveController(t, ca, testkit.Reply(500, "internal error"))
	for _, test := range []struct {
		version     string
		ports       []string
		want, words string
	}{
		{"1.34.0", []string{dead, works}, "pass", "not needed: 127.0.0.1:1 refused"},
		{"1.35.0", []string{dead, works}, "bootstrap.refused", "another address works"},
		{"1.36.2", []string{dead, works}, "bootstrap.refused", "another address works"},
		{"1.36.2", []string{works, dead}, "pass", ""},
		{"1.36.2", []string{sick, works}, "pass", ""},
		{"1.37.0", []string{dead, works}, "pass", ""},
		{"unknown", []string{dead, works}, "pass", ""},
		{"1.37.0", []string{dead, sick}, "bootstrap.controller-error", ""},
	} {
		testkit.WantProbe(t, live(t, testkit.WorkerOf(t, test.version, ca, test.ports...)), "kops-controller", test.want, test.words)
	}
}

func TestANodeOfUnknownVersionIsNotAccusedOfSkew(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	port := serveController(t, ca, testkit.Controller{T: t, Version: "1.20.2"})
	tree := testkit.WorkerOf(t, "unknown", ca, port).Put("opt/kops/conf/kube_env.yaml",
		"ClusterName: "+testkit.Cluster+"\nInstanceGroupRole: Node\nconfigServer:\n  server: https://"+testkit.ControllerName+":"+port+"/\n")
	testkit.WantProbe(t, live(t, tree), "kops-controller", "pass", "version isn't known")
}

func TestGCEWorkersCallKopsControllerOnlyFromKubernetes122(t *testing.T) {
	for _, test := range []struct{ kops, kubernetes, want string }{
		{"1.24.5", "1.21.9", "skipped"}, {"1.24.5", "", "skipped"}, {"1.23.0", "1.22.0", "skipped"},
		{"1.24.5", "1.22.0", "bootstrap.dns-not-found"}, {"1.27.0", "", "bootstrap.dns-not-found"},
	} {
		tree := testkit.NewTree(t).Kops(test.kops, "Node", testkit.Cluster, "").
			Put("opt/kops/conf/kube_env.yaml", "CloudProvider: gce\nInstanceGroupRole: Node\nConfigBase: gs://b/"+testkit.Cluster).
			Put("opt/kops/conf/cluster_spec.yaml", "kubeProxy:\n  image: k8s.gcr.io/kube-proxy:v"+test.kubernetes).
			Put("etc/resolv.conf", testkit.DNS{Rcode: dns.RcodeNameError}.Start(t))
		testkit.WantProbe(t, live(t, tree), "dns", test.want, "")
	}
}

func TestNothingIsAboutKubeletUntilItHasRun(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	tree := testkit.NewTree(t).Kops("1.18.3", "Node", testkit.Cluster, "").Put("etc/resolv.conf", testkit.DNS{Rcode: dns.RcodeNameError}.Start(t))
	booting := func() *testkit.Boot { return booted(time.Minute, "1.18.3") }
	wantNoFailedProbe(t, live(t, tree.Journal(booting())))
	tree.Kubeconfig("https://api.internal."+testkit.Cluster, ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a"))
	wantNoFailedProbe(t, live(t, tree.Journal(booting())))
	for _, node := range []report.Node{
		live(t, tree.Journal(booting().Finish().Kubelet("I server.go", "Started kubelet"))),
		live(t, tree.Put("var/lib/kubelet/cpu_manager_state", "{}").Journal(booting())),
	} {
		testkit.WantProbe(t, node, "dns", "kubelet.apiserver-unreachable", "no such host")
		testkit.WantProbe(t, node, "apiserver", "kubelet.apiserver-unreachable", "no such host")
	}
}

func TestTheControlPlaneGetsTimeToStart(t *testing.T) {
	ca := testkit.NewCA(t)
	tree := testkit.NewTree(t).Kops("1.30.0", "ControlPlane", testkit.Cluster, "").Put(apiManifest, "- --etcd-servers=https://127.0.0.1:1").
		Kubeconfig("https://127.0.0.1:1", ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a"))
	for ago, want := range map[time.Duration]string{time.Minute: "skipped", time.Hour: "apiserver.etcd-unreachable"} {
		testkit.WantProbe(t, live(t, tree.Journal(booted(ago, "1.30.0").Finish().Kubelet("I server.go", `"Started kubelet"`))), "apiserver", want, "refused")
	}
}

func TestOneWorkingAddressOfTheAPIServerIsEnough(t *testing.T) {
	ca, name := testkit.NewCA(t), "api.internal."+testkit.Cluster
	sound, sick := testkit.Reply(200, "{}"), testkit.Reply(503, "")
	for want, handler := range map[string]http.Handler{"pass": testkit.FirstThen(sick, sound), "kubelet.apiserver-unreachable": sick} {
		port := testkit.ServeTLS(t, "127.0.0.1:0", ca.Issue(t, -time.Hour, testkit.Year, name), handler)
		tree := testkit.NewTree(t).Kops("1.18.0", "Node", testkit.Cluster, "").Put("etc/hosts", "127.0.0.0 "+name+"\n127.0.0.1 "+name).
			Kubeconfig("https://"+name+":"+port, ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a"))
		testkit.WantProbe(t, live(t, tree), "apiserver", want, "127.0.0.0")
	}
}

func TestTheAPIServersNameMayBeTheClustersOwn(t *testing.T) {
	const own, published = "k8s.corp.example", "  annotations:\n    dns.alpha.kubernetes.io/internal: "
	ca := testkit.NewCA(t)
	for _, test := range []struct{ version, manifest, name, want string }{
		{"1.25.4", published + own, own, "pass"},
		{"1.25.4", "", own, "pass"},
		{"unknown", "", own, "pass"},
		{"1.25.4", published + own, "api.internal." + testkit.Cluster, "cert.wrong-name"},
		{"1.25.4", "", "kubernetes.default.svc", "cert.wrong-name"},
		{"1.26.0", "", own, "cert.wrong-name"},
	} {
		certificate := ca.Issue(t, -time.Hour, testkit.Year, "kubernetes", "127.0.0.1", test.name)
		port := testkit.ServeTLS(t, "127.0.0.1:0", certificate, testkit.Reply(200, "{}"))
		node := live(t, testkit.NewTree(t).Kops(test.version, "Master", testkit.Cluster, "").Put(apiManifest, test.manifest).
			Put("srv/kubernetes/kube-apiserver/server.crt", certificate.PEM).Kubeconfig("https://127.0.0.1:"+port, ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a")))
		testkit.WantProbe(t, node, "certs", test.want, "")
		testkit.WantProbe(t, node, "apiserver", test.want, "")
	}
}

func TestAGossipNameAloneIsNoGossip(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	self := kopsHostsBlock("127.0.0.1\tapi.internal." + testkit.GossipCluster)
	for _, version := range []string{"1.36.2", "1.37.0", "unknown"} {
		tree := testkit.NewTree(t).Kops(version, "ControlPlane", testkit.GossipCluster, "")
		testkit.WantProbe(t, live(t, tree), "gossip", "skipped", "no gossip")
		node := live(t, tree.Put("etc/hosts", self).Put("lib/systemd/system/kubelet.service", "[Service]\n"))
		if testkit.WantProbe(t, node, "gossip", "skipped", "no gossip"); node.Facts.DNS != report.DNSNone {
			t.Errorf("%s: dns is %q", version, node.Facts.DNS)
		}
	}
	booting := testkit.NewTree(t).Kops("1.24.0", "Node", testkit.GossipCluster, "")
	wantNoFailedProbe(t, live(t, booting.Journal(booted(time.Minute, "1.24.0"))))
}

func TestGossipGetsTimeToBringTheNames(t *testing.T) {
	for ago, want := range map[time.Duration]string{20 * time.Second: "skipped", time.Hour: "gossip.name-unresolved"} {
		log := booted(ago, "1.24.0").Say("protokube.service", "protokube", 9, "protokube version 0.1")
		testkit.WantProbe(t, live(t, testkit.NewTree(t).Kops("1.24.0", "Node", testkit.GossipCluster, "").Journal(log)), "dns", want, "not in /etc/hosts")
	}
}

func TestGossipProbe(t *testing.T) {
	// This memberlist peer loses the first ping.
	peer, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer peer.Close()
	go func() {
		_, _, err := peer.ReadFrom(make([]byte, 100))
		for err == nil {
			var from net.Addr
			if _, from, err = peer.ReadFrom(make([]byte, 100)); err == nil {
				_, err = peer.WriteTo([]byte("\x02\x81\xa5SeqNo\x01"), from)
			}
		}
	}()
	names := kopsHostsBlock("127.0.0.1\tapi.internal." + testkit.GossipCluster)
	for _, test := range []struct{ role, listen, hosts, want, words string }{
		{"Node", peer.LocalAddr().String(), names, "pass", "1 of 1 seeds"},
		{"Node", "127.0.0.1:1", names, "gossip.peers-unreachable", ""},
		{"Node", "127.0.0.1:1", "", "gossip.name-unresolved", ""},
		{"ControlPlane", "127.0.0.1:1", names, "pass", "no other seed"},
	} {
		unit := "[Service]\nExecStart=/opt/kops/bin/protokube --gossip=true --gossip-protocol=memberlist --gossip-protocol-secondary= --gossip-listen=" + test.listen + "\n"
		tree := testkit.NewTree(t).Kops("1.18.0", test.role, testkit.GossipCluster, "").Put(protokubeUnit, unit).Put("etc/hosts", test.hosts)
		testkit.WantProbe(t, live(t, tree), "gossip", test.want, test.words)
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
