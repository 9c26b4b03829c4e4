package probe_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/miekg/dns"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

const apiManifest = "etc/kubernetes/manifests/kube-apiserver.manifest"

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
	t.Parallel()
	ca := testkit.NewCA(t)
	tree := testkit.NewTree(t).Kops("1.30.0", "ControlPlane", testkit.Cluster, "").Put(apiManifest, "- --etcd-servers=https://127.0.0.1:1").
		Kubeconfig("https://127.0.0.1:1", ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a"))
	for ago, want := range map[time.Duration]string{time.Minute: "skipped", time.Hour: "apiserver.etcd-unreachable"} {
		testkit.WantProbe(t, live(t, tree.Journal(booted(ago, "1.30.0").Finish().Kubelet("I server.go", `"Started kubelet"`))), "apiserver", want, "refused")
	}
}

func TestOneWorkingAddressOfTheAPIServerIsEnough(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	const own, published = "k8s.corp.example", "  annotations:\n    dns.alpha.kubernetes.io/internal: "
	ca := testkit.NewCA(t)
	type row struct{ version, manifest, name, want string }
	together(t, []row{
		{"1.25.4", published + own, own, "pass"},
		{"1.25.4", "", own, "pass"},
		{"unknown", "", own, "pass"},
		{"1.25.4", published + own, "api.internal." + testkit.Cluster, "cert.wrong-name"},
		{"1.25.4", "", "kubernetes.default.svc", "cert.wrong-name"},
		{"1.26.0", "", own, "cert.wrong-name"},
	}, func(t *testing.T, test row) {
		certificate := ca.Issue(t, -time.Hour, testkit.Year, "kubernetes", "127.0.0.1", test.name)
		port := testkit.ServeTLS(t, "127.0.0.1:0", certificate, testkit.Reply(200, "{}"))
		node := live(t, testkit.NewTree(t).Kops(test.version, "Master", testkit.Cluster, "").Put(apiManifest, test.manifest).
			Put("srv/kubernetes/kube-apiserver/server.crt", certificate.PEM).Kubeconfig("https://127.0.0.1:"+port, ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a")))
		testkit.WantProbe(t, node, "certs", test.want, "")
		testkit.WantProbe(t, node, "apiserver", test.want, "")
	})
}
