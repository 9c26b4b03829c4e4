package probe_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/miekg/dns"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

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
	type row struct {
		version     string
		ports       []string
		want, words string
	}
	together(t, []row{
		{"1.34.0", []string{dead, works}, "pass", "not needed: 127.0.0.1:1 refused"},
		{"1.35.0", []string{dead, works}, "bootstrap.refused", "another address works"},
		{"1.36.2", []string{dead, works}, "bootstrap.refused", "another address works"},
		{"1.36.2", []string{works, dead}, "pass", ""},
		{"1.36.2", []string{sick, works}, "pass", ""},
		{"1.37.0", []string{dead, works}, "pass", ""},
		{"unknown", []string{dead, works}, "pass", ""},
		{"1.37.0", []string{dead, sick}, "bootstrap.controller-error", ""},
	}, func(t *testing.T, test row) {
		testkit.WantProbe(t, live(t, testkit.WorkerOf(t, test.version, ca, test.ports...)), "kops-controller", test.want, test.words)
	})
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
	t.Parallel()
	type row struct{ kops, kubernetes, want string }
	together(t, []row{
		{"1.24.5", "1.21.9", "skipped"}, {"1.24.5", "", "skipped"}, {"1.23.0", "1.22.0", "skipped"},
		{"1.24.5", "1.22.0", "bootstrap.dns-not-found"}, {"1.27.0", "", "bootstrap.dns-not-found"},
	}, func(t *testing.T, test row) {
		tree := testkit.NewTree(t).Kops(test.kops, "Node", testkit.Cluster, "").
			Put("opt/kops/conf/kube_env.yaml", "CloudProvider: gce\nInstanceGroupRole: Node\nConfigBase: gs://b/"+testkit.Cluster).
			Put("opt/kops/conf/cluster_spec.yaml", "kubeProxy:\n  image: k8s.gcr.io/kube-proxy:v"+test.kubernetes).
			Put("etc/resolv.conf", testkit.DNS{Rcode: dns.RcodeNameError}.Start(t))
		testkit.WantProbe(t, live(t, tree), "dns", test.want, "")
	})
}
