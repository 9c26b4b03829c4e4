package checks_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

type faults = map[string]http.HandlerFunc

const stored = "/" + testkit.Bucket + "/" + testkit.Cluster + "/"

func live(t *testing.T, tree testkit.Tree, logs ...journal.Reader) report.Node {
	return checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir, Live: true, Network: true, Timeout: 2 * time.Second}, logs...)
}

func TestAWSProbes(t *testing.T) {
	denied, reply := testkit.Refuse(403, "AccessDenied"), testkit.Reply
	for _, test := range []struct {
		version     string
		faults      faults
		probe       report.ProbeName
		want, words string
	}{
		{"1.24.0", nil, "imds", "pass", "IMDSv2, role " + testkit.Role},
		{"1.24.0", faults{"token": reply(403, "")}, "imds", "cloud.imds-unreachable", "switched off"},
		{"1.24.0", faults{"token": testkit.Hang, "instance-id": reply(401, "")}, "imds", "cloud.imds-unreachable", "hop limit"},
		{"1.24.0", faults{"token": testkit.Hang}, "imds", "pass", "IMDSv1"},
		{"1.24.0", faults{"token": testkit.Hang, "instance-id": testkit.Hang}, "s3", "skipped", "imds probe failed"},
		{"1.24.0", faults{"role": reply(404, "")}, "imds", "cloud.no-credentials", "no role"},
		{"1.24.0", faults{"credentials": testkit.Credentials(start)}, "imds", "cloud.invalid-credentials", "expired"},
		{"1.24.0", nil, "sts", "pass", testkit.Account},
		{"1.24.0", faults{"sts": testkit.Hang}, "sts", "cloud.api-unreachable", "can boot without it"},
		{"1.24.0", faults{"sts": testkit.Refuse(403, "InvalidClientTokenId")}, "sts", "cloud.invalid-credentials", ""},
		{"1.24.0", faults{"sts": reply(403, "<ErrorResponse><Error><Code>SignatureDoesNotMatch</Code><Message>Signature expired</Message></Error></ErrorResponse>")}, "sts", "host.clock-skew", ""},
		{"1.21.1", nil, "s3", "pass", "cluster.spec"},
		{"1.24.0", nil, "s3", "pass", "cluster-completed.spec"},
		{"1.30.0", nil, "s3", "statestore.not-found", "igconfig/control-plane/group-a/nodeupconfig.yaml"},
		{"1.24.0", faults{"get": denied}, "s3", "statestore.access-denied", ""},
		{"1.24.0", faults{"get": testkit.Hang}, "s3", "statestore.unreachable", ""},
		{"1.24.0", faults{"get": testkit.Refuse(403, "RequestTimeTooSkewed")}, "s3", "host.clock-skew", ""},
		{"1.24.0", faults{"location": testkit.Refuse(404, "NoSuchBucket")}, "s3", "statestore.not-found", ""},
		{"1.24.0", faults{"location": denied, "regions": testkit.Refuse(403, "UnauthorizedOperation")}, "s3", "statestore.region-lookup-denied", "ec2:DescribeRegions"},
		{"1.24.0", faults{"location": denied}, "s3", "statestore.region-lookup-denied", "every region"},
		{"1.24.0", faults{"location": func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Header.Get("Authorization"), "/us-east-1/") {
				reply(200, "<LocationConstraint/>")(w, r)
			} else {
				denied(w, r)
			}
		}}, "s3", "pass", ""},
		{"1.36.0", faults{"location": denied}, "s3", "statestore.not-found", "nodeupconfig.yaml"},
		{"1.36.0", faults{"location": denied, "head": reply(403, "")}, "s3", "statestore.region-lookup-denied", "HeadBucket"},
		{"1.24.0", nil, "kms", "pass", ""},
		{"1.24.0", faults{"kms": reply(400, `{"__type":"AccessDeniedException"}`)}, "kms", "cloud.api-denied", ""},
		{"1.36.0", nil, "kms", "skipped", "1.22 to 1.35"},
		{"1.24.0", nil, "clock", "pass", ""},
	} {
		t.Run(fmt.Sprint(test.probe, " ", test.want, " ", test.words), func(t *testing.T) {
			t.Setenv("AWS_ACCESS_KEY_ID", "the-operators-own")
			t.Setenv("AWS_SECRET_ACCESS_KEY", "the-operators-own")
			(&testkit.AWS{Faults: test.faults, Objects: map[string]string{stored + "cluster.spec": testkit.ClusterSpec, stored + "cluster-completed.spec": testkit.ClusterSpec}}).Start(t)
			testkit.WantProbe(t, live(t, testkit.NewTree(t).Kops(test.version, "ControlPlane", testkit.Cluster, testkit.ConfigBase)), test.probe, test.want, test.words)
		})
	}
}

func TestProbesKeepToWhatTheyAreAllowed(t *testing.T) {
	aws := (&testkit.AWS{}).Start(t)
	tree := testkit.NewTree(t).Kops("1.24.0", "Node", testkit.Cluster, testkit.ConfigBase)
	testkit.WantProbe(t, checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir, Network: true}), "disk", "skipped", "--probe")
	testkit.WantProbe(t, checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir, Live: true}), "imds", "skipped", "--no-probe")
	testkit.WantProbe(t, live(t, tree.Put("opt/kops/conf/kube_env.yaml", "CloudProvider: openstack\n")), "imds", "skipped", "not on AWS")
	if node := live(t, testkit.NewTree(t)); node.Probes != nil || aws.Calls() != nil {
		t.Errorf("probes %v, calls %v", node.Probes, aws.Calls())
	}
	testkit.WantProbe(t, live(t, tree.Kops("1.30.0", "Node", testkit.Cluster, "")), "s3", "skipped", "no ConfigBase")
}

func TestTheNodesOwnEndpointAndProxyAreUsed(t *testing.T) {
	aws := (&testkit.AWS{Objects: map[string]string{stored + "cluster-completed.spec": testkit.ClusterSpec}}).Start(t)
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	keys := "\nS3_ACCESS_KEY_ID=" + testkit.AccessKey + "\nS3_SECRET_ACCESS_KEY=" + testkit.SecretKey + "\n"
	tree := testkit.NewTree(t).Kops("1.24.0", "ControlPlane", testkit.Cluster, testkit.ConfigBase).Put("etc/sysconfig/kops-configuration", "S3_ENDPOINT="+aws.URL+keys)
	testkit.WantProbe(t, live(t, tree), "s3", "pass", "")
	if slices.Contains(aws.Calls(), "location") {
		t.Error("the region was looked up in spite of S3_ENDPOINT")
	}
	// The stand-in serves a proxy's requests as its own, and nothing else can reach this name.
	tree.Put("etc/sysconfig/kops-configuration", "S3_ENDPOINT=http://store.invalid"+keys).Put("etc/environment", "http_proxy="+aws.URL+"\n")
	testkit.WantProbe(t, live(t, tree), "s3", "pass", "")
	testkit.WantProbe(t, live(t, tree.Put("etc/environment", "http_proxy=http://127.0.0.1:1\n")), "s3", "cloud.proxy-failed", "")
}

func TestAWrongClockExplainsTheRefusal(t *testing.T) {
	(&testkit.AWS{Ahead: 20 * time.Minute}).Start(t)
	node := live(t, testkit.NewTree(t).Kops("1.21.1", "ControlPlane", testkit.Cluster, ""), logOf(recently(time.Minute).FailTask(5, bootstrap, testkit.STSRefusal)))
	if got := testkit.Digest(node); got != "stuck: cause host.clock-skew x1, effect bootstrap.sts-rejected x5" {
		t.Error(got)
	}
}

func recently(ago time.Duration) *testkit.Boot { return testkit.NewBoot(time.Now().Add(-ago)) }

func serveDNS(t *testing.T, rcode int, address string) string {
	if address == "" {
		return testkit.DNS{Rcode: rcode}.Start(t)
	}
	return testkit.DNS{Records: map[string][]string{"*": {address}}}.Start(t)
}

func TestDNSProbe(t *testing.T) {
	for _, test := range []struct{ cluster, resolver, hosts, want, words string }{
		{testkit.Cluster, serveDNS(t, dns.RcodeSuccess, "127.0.0.1"), "", "pass", "127.0.0.1"},
		{testkit.Cluster, serveDNS(t, dns.RcodeNameError, ""), "", "bootstrap.dns-not-found", "no such host"},
		{testkit.Cluster, serveDNS(t, dns.RcodeServerFailure, ""), "", "bootstrap.dns-resolver", "SERVFAIL"},
		{testkit.Cluster, "nameserver 127.0.0.1:1\n", "", "bootstrap.dns-resolver", "doesn't answer"},
		{testkit.Cluster, "nameserver 127.0.0.1:1\n" + serveDNS(t, dns.RcodeSuccess, "203.0.113.123"), "", "bootstrap.dns-placeholder", ""},
		{testkit.Cluster, "nameserver 127.0.0.1:1\n", "127.0.0.1 " + testkit.ControllerName, "pass", ""},
	} {
		tree := testkit.NewTree(t).Kops("1.26.0", "Node", test.cluster, "ConfigServer:\n  servers: ['https://"+testkit.ControllerName+":1/']\n")
		testkit.WantProbe(t, live(t, tree.Put("etc/resolv.conf", test.resolver).Put("etc/hosts", test.hosts)), "dns", test.want, test.words)
	}
	tree := testkit.NewTree(t).Kops("1.30.0", "Node", testkit.Cluster, "APIServerIPs: [127.0.0.1]\nConfigServer:\n  servers: ['https://127.0.0.1:1/']\n")
	testkit.WantProbe(t, live(t, tree), "dns", "skipped", "dns=none")
}

func TestControllerProbe(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	good := ca.Issue(t, -time.Hour, testkit.Year, testkit.ControllerName)
	serve := func(certificate *testkit.Certificate, c testkit.Controller) string {
		c.T = t
		return testkit.ServeTLS(t, "127.0.0.1:0", certificate, c)
	}
	release := func(version string) string { return serve(good, testkit.Controller{Version: version}) }
	for _, test := range []struct {
		node        string
		ports       []string
		want, words string
	}{
		{"1.20.2", []string{release("1.20.2")}, "pass", "accepts"},
		{"1.25.0", []string{release("1.21.1")}, "pass", "accepts"},
		{"1.36.2", []string{release("1.36.2")}, "pass", "accepts"},
		{"1.21.1", []string{release("1.20.2")}, "bootstrap.version-skew", "SignatureDoesNotMatch), and accepts one signed for global"},
		{"1.21.0", []string{release("1.22.0")}, "bootstrap.version-skew", "accepts one signed for regional"},
		{"1.30.0", []string{release("1.30.0"), release("1.29.0")}, "bootstrap.version-skew", "with Content-Length"},
		{"1.24.0", []string{serve(good, testkit.Controller{Version: "1.24.0", Refusal: `arn "x" does not contain acceptable node role`})}, "bootstrap.role-rejected", ""},
		{"1.24.0", []string{serve(good, testkit.Controller{Version: "1.24.0", Refusal: "received status code 403 from STS: <E>\n<Code>InvalidClientTokenId</Code>"})}, "bootstrap.sts-rejected", "InvalidClientTokenId"},
		{"1.28.0", []string{serve(good, testkit.Controller{Version: "1.28.0", Refusal: "any"})}, "bootstrap.rejected", ""},
		{"1.28.0", []string{serve(good, testkit.Controller{Version: "1.28.0", NodeReady: true})}, "bootstrap.already-registered", ""},
		{"1.28.0", []string{testkit.ServeTLS(t, "127.0.0.1:0", good, testkit.Reply(500, "internal error"))}, "bootstrap.controller-error", ""},
		{"1.28.0", []string{"1"}, "bootstrap.refused", ""},
		{"1.28.0", []string{testkit.ServeTLS(t, "127.0.0.1:0", good, http.HandlerFunc(testkit.Hang))}, "bootstrap.timeout", ""},
		{"1.28.0", []string{serve(testkit.NewCA(t).Issue(t, -time.Hour, time.Hour, testkit.ControllerName), testkit.Controller{})}, "bootstrap.tls", "wrong CA"},
		{"1.28.0", []string{serve(ca.Issue(t, -time.Hour, time.Hour, "other.example"), testkit.Controller{})}, "bootstrap.tls", "wrong name"},
		{"1.28.0", []string{serve(ca.Issue(t, -time.Hour, -time.Minute, testkit.ControllerName), testkit.Controller{})}, "cert.expired", "expired"},
	} {
		testkit.WantProbe(t, live(t, testkit.WorkerOf(t, test.node, ca, test.ports...)), "kops-controller", test.want, test.words)
	}
}

func TestProbesInTheVerdict(t *testing.T) {
	(&testkit.AWS{Faults: faults{"sts": testkit.Reply(503, "")}}).Start(t)
	ca := testkit.NewCA(t)
	controller := func(c testkit.Controller) string {
		c.T = t
		return testkit.ServeTLS(t, "127.0.0.1:0", ca.Issue(t, -time.Hour, testkit.Year, testkit.ControllerName), c)
	}
	const noSTS = "warning cloud.api-unreachable x1"
	old, current := controller(testkit.Controller{Version: "1.20.2"}), controller(testkit.Controller{Version: "1.36.0"})
	refusals := func(ago time.Duration) *testkit.Boot { return recently(ago).FailTask(5, bootstrap, testkit.STSRefusal) }
	for _, test := range []struct {
		tree        testkit.Tree
		boot        *testkit.Boot
		want, words string
	}{
		{testkit.WorkerOf(t, "1.21.1", ca, old), refusals(70 * time.Second), "stuck: cause bootstrap.version-skew x1, effect bootstrap.sts-rejected x5, " + noSTS, ""},
		{testkit.WorkerOf(t, "1.21.1", ca, current), refusals(70 * time.Second), "stuck: cause bootstrap.sts-rejected x5, " + noSTS, ""},
		{testkit.WorkerOf(t, "1.21.1", ca, current), refusals(8 * time.Minute), "starting: " + noSTS + ", resolved bootstrap.sts-rejected x5", "will retry by itself"},
		{testkit.WorkerOf(t, "1.36.0", ca, current), recently(3*time.Hour).Repeat(3, every(time.Minute, "nodeup", "I context.go", "retrying after error request to kops-controller failed: "+refused)),
			"starting: " + noSTS + ", resolved bootstrap.refused x3", "will not retry soon"},
		{testkit.WorkerOf(t, "1.21.1", ca, current), recently(time.Hour).FailTask(2, "Widget/a", "odd"), "stuck: cause nodeup.failing x2, " + noSTS, ""},
		{testkit.WorkerOf(t, "1.28.0", ca, "1"), recently(time.Hour), "stuck: cause bootstrap.refused x1, " + noSTS, ""},
		{testkit.WorkerOf(t, "1.28.0", ca, "1"), recently(time.Hour).Finish().Join(), "healthy: " + noSTS + ", warning bootstrap.refused x1, resolved cni.not-initialized x1", ""},
	} {
		if node := live(t, test.tree, logOf(test.boot)); testkit.Digest(node) != test.want || !strings.Contains(node.Summary, test.words) {
			t.Errorf("got %s (%s)\nwant %s (%s)", testkit.Digest(node), node.Summary, test.want, test.words)
		}
	}
	// The log has rotated away, and the cluster's word is all there is.
	api := testkit.ServeTLS(t, "127.0.0.1:0", ca.Issue(t, -time.Hour, testkit.Year, "127.0.0.1"), testkit.Reply(200, "{}"))
	node := live(t, testkit.WorkerOf(t, "1.28.0", ca, controller(testkit.Controller{Version: "1.28.0", NodeReady: true})).
		Kubeconfig("https://127.0.0.1:"+api, ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a")))
	if testkit.WantProbe(t, node, "kops-controller", "pass", "Ready"); node.Status != report.Healthy {
		t.Error(testkit.Digest(node))
	}
}

func TestAPIServerProbe(t *testing.T) {
	ca := testkit.NewCA(t)
	client, name := ca.Issue(t, -time.Hour, testkit.Year, "system:node:a"), "api.internal."+testkit.Cluster
	serve := func(status int, names ...string) string {
		return testkit.ServeTLS(t, "127.0.0.1:0", ca.Issue(t, -time.Hour, testkit.Year, names...), testkit.Reply(status, `{"status":{"conditions":[{"type":"Ready","status":"True"}]}}`))
	}
	etcd := httptest.NewServer(nil)
	defer etcd.Close()
	for _, test := range []struct{ role, server, etcd, want, words string }{
		{"Node", name + ":" + serve(200, name), "", "pass", "Ready"},
		{"Node", name + ":" + serve(401, name), "", "kubelet.unauthorized", ""},
		{"Node", name + ":" + serve(200, "service-account"), "", "cert.wrong-name", "service-account"},
		{"Node", name + ":1", "", "kubelet.apiserver-unreachable", "refused"},
		{"ControlPlane", "127.0.0.1:" + serve(200, "127.0.0.1"), etcd.URL, "cert.wrong-name", name},
		{"ControlPlane", "127.0.0.1:1", etcd.URL, "apiserver.not-listening", "etcd listens"},
		{"ControlPlane", "127.0.0.1:1", "https://127.0.0.1:1", "apiserver.etcd-unreachable", ""},
	} {
		tree := testkit.NewTree(t).Kops("1.18.0", test.role, testkit.Cluster, "").Kubeconfig("https://"+test.server, ca, client).
			Put("etc/hosts", "127.0.0.1 "+name).Put("etc/kubernetes/manifests/kube-apiserver.manifest", "- --etcd-servers="+test.etcd)
		testkit.WantProbe(t, live(t, tree), "apiserver", test.want, test.words)
	}
}

func TestCertsProbe(t *testing.T) {
	ca, name := testkit.NewCA(t), "api.internal."+testkit.Cluster
	for _, test := range []struct {
		certificate *testkit.Certificate
		want, words string
		status      report.Status
	}{
		{ca.Issue(t, -time.Hour, testkit.Year, name), "pass", "valid: 2", report.Unknown},
		{ca.Issue(t, -time.Hour, -time.Minute, name), "cert.expired", "expired on", report.Stuck},
		{ca.Issue(t, -time.Hour, time.Hour, name), "cert.expired", "soon", report.Unknown},
		{ca.Issue(t, time.Hour, testkit.Year, name), "host.clock-skew", "not yet valid", report.Stuck},
		{testkit.NewCA(t).Issue(t, -time.Hour, testkit.Year, name), "cert.untrusted-ca", "", report.Stuck},
		{ca.Issue(t, -time.Hour, testkit.Year, "service-account"), "cert.wrong-name", name, report.Stuck},
	} {
		tree := testkit.NewTree(t).Kops("1.24.0", "Master", testkit.Cluster, "").Put("srv/kubernetes/ca.crt", ca.PEM).Put("srv/kubernetes/kube-apiserver/server.crt", test.certificate.PEM)
		node := checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir})
		if testkit.WantProbe(t, node, "certs", test.want, test.words); node.Status != test.status {
			t.Errorf("%s: %s", test.words, testkit.Digest(node))
		}
	}
	sum := sha256.Sum256([]byte("config"))
	keyset := "kind: Keyset\nspec:\n  keys:\n  - publicMaterial: " + base64.StdEncoding.EncodeToString([]byte(ca.PEM))
	for want, objects := range map[string][2]string{"pass": {"config", keyset}, "config.hash-mismatch": {"Assets: {}", keyset}, "keystore.parse-error": {"config", keyset[:80]}} {
		(&testkit.AWS{Objects: map[string]string{
			stored + "igconfig/control-plane/group-a/nodeupconfig.yaml": objects[0], stored + "pki/private/kubernetes-ca/keyset.yaml": objects[1],
		}}).Start(t)
		config := testkit.ConfigBase + "NodeupConfigHash: " + base64.StdEncoding.EncodeToString(sum[:])
		testkit.WantProbe(t, live(t, testkit.NewTree(t).Kops("1.30.0", "ControlPlane", testkit.Cluster, config)), "certs", want, "")
	}
}

func TestIssuerProbe(t *testing.T) {
	for _, test := range []struct {
		accepted    string
		tokens      []string
		want, words string
	}{
		{"", nil, "skipped", ""},
		{"", []string{"https://a", "kubernetes/serviceaccount"}, "pass", ""},
		{"", []string{"https://a", "https://b"}, "skipped", "https://a and https://b"},
		{"- --service-account-issuer=https://b", []string{"https://a"}, "auth.issuer-changed", "from https://a, but this node's API server accepts only https://b"},
		{"--service-account-issuer=https://b --service-account-issuer=https://a", []string{"https://a", "https://b"}, "pass", ""},
	} {
		tree := testkit.NewTree(t).Kops("1.26.0", "ControlPlane", testkit.Cluster, "").Put("etc/kubernetes/manifests/kube-apiserver.manifest", test.accepted)
		for i, issuer := range test.tokens {
			tree.Token(fmt.Sprint(i), issuer)
		}
		node := checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir}, text("calico.log", "Unable to create token for CNI kubeconfig error=Unauthorized"))
		if testkit.WantProbe(t, node, "issuer", test.want, test.words); (node.Cause == "auth.issuer-changed") != (test.want == "auth.issuer-changed") || node.Status != report.Stuck {
			t.Errorf("%+v: %s", test, testkit.Digest(node))
		}
	}
}

func TestAHungBusCostsOneGap(t *testing.T) {
	path := testkit.NewTree(t).Path("bus")
	listener, err := net.Listen("unix", path)
	testkit.Check(t, err)
	defer listener.Close()
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", "unix:path="+path)
	node := live(t, testkit.NewTree(t), logOf(recently(time.Minute).FailTask(2, "Widget/a", "odd")))
	if len(node.Gaps) != 1 || !strings.Contains(node.Gaps[0], "no answer in time") || len(node.Findings) == 0 {
		t.Errorf("%s, gaps %v", testkit.Digest(node), node.Gaps)
	}
}
