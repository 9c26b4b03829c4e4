package probe_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/miekg/dns"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

var storedSpecs = map[string]string{stored + "cluster.spec": testkit.ClusterSpec, stored + "cluster-completed.spec": testkit.ClusterSpec}

func storeReader(t *testing.T) testkit.Tree {
	return testkit.NewTree(t).Kops("1.24.0", "Master", testkit.Cluster, testkit.ConfigBase)
}

// ownStoreReader is a node with S3_ENDPOINT set.
func ownStoreReader(t *testing.T, endpoint string) testkit.Tree {
	return storeReader(t).Put("etc/sysconfig/kops-configuration",
		"S3_ENDPOINT="+endpoint+"\nS3_ACCESS_KEY_ID="+testkit.AccessKey+"\nS3_SECRET_ACCESS_KEY="+testkit.SecretKey+"\n")
}

func TestOneFailedCallToAWSIsNoFaultButALastingOneIs(t *testing.T) {
	for _, test := range []struct {
		call    string
		fault   http.HandlerFunc
		probe   report.ProbeName
		lasting string
	}{
		{"identity", testkit.Reply(429, ""), "imds", "cloud.imds-unreachable"},
		{"role", testkit.HangUp, "imds", "cloud.imds-unreachable"},
		{"credentials", testkit.Reply(500, ""), "imds", "cloud.no-credentials"},
		{"sts", testkit.Refuse(400, "Throttling"), "sts", "cloud.throttled"},
		{"kms", testkit.Reply(400, `{"__type":"ThrottlingException"}`), "kms", "cloud.throttled"},
		{"location", testkit.Refuse(503, "SlowDown"), "s3", "cloud.throttled"},
		{"get", testkit.Refuse(500, "InternalError"), "s3", "statestore.unreachable"},
		{"get", testkit.Hang, "s3", "statestore.unreachable"},
	} {
		t.Run(test.call, func(t *testing.T) {
			(&testkit.AWS{Hiccups: faults{test.call: test.fault}, Objects: storedSpecs}).Start(t)
			node := live(t, storeReader(t))
			wantNoFailedProbe(t, node)
			testkit.WantProbe(t, node, test.probe, "pass", "")
			(&testkit.AWS{Faults: faults{test.call: test.fault}, Objects: storedSpecs}).Start(t)
			testkit.WantProbe(t, live(t, storeReader(t)), test.probe, test.lasting, "")
		})
	}
}

func TestADenialIsNotRepeated(t *testing.T) {
	aws := (&testkit.AWS{Faults: faults{"get": testkit.Refuse(403, "AccessDenied")}}).Start(t)
	testkit.WantProbe(t, live(t, storeReader(t)), "s3", "statestore.access-denied", "")
	if gets := slices.DeleteFunc(aws.Calls(), func(call string) bool { return call != "get" }); len(gets) != 1 {
		t.Errorf("calls: %v", aws.Calls())
	}
}

func TestAHopLimitThatShutsOutOnlyTheProbeIsAWarning(t *testing.T) {
	(&testkit.AWS{Faults: faults{"token": testkit.Hang, "instance-id": testkit.Reply(401, "")}}).Start(t)
	node := live(t, storeReader(t).Journal(booted(time.Minute, "1.24.0")))
	if got := testkit.Digest(node); got != "starting: warning cloud.imds-unreachable x1" {
		t.Error(got)
	}
}

func TestOnlyTheServicesOwnAnswerPasses(t *testing.T) {
	const page = "<!DOCTYPE html>\n<html><body>\nkind: of blocked\n</body></html>"
	for _, test := range []struct {
		call, body string
		probe      report.ProbeName
		want       string
	}{
		{"token", page, "imds", "cloud.imds-unreachable"},
		{"role", page, "imds", "cloud.imds-unreachable"},
		{"location", page, "s3", "statestore.unreachable"},
		{"identity", "{}", "imds", "cloud.imds-unreachable"},
		{"credentials", `{"Code": "Success"}`, "imds", "cloud.no-credentials"},
		{"sts", page, "sts", "cloud.api-unreachable"},
		{"kms", page, "kms", "cloud.api-unreachable"},
		{"kms", `{"blocked": true}`, "kms", "cloud.api-unreachable"},
		{"location", "<LocationConstraint>not for you</LocationConstraint>", "s3", "statestore.unreachable"},
		{"get", page, "s3", "statestore.unreachable"},
		{"get", "Blocked: ask the help desk", "s3", "config.invalid"},
		{"get", "", "s3", "config.invalid"},
		{"get", `{"kind": "Cluster"}`, "s3", "pass"},
	} {
		(&testkit.AWS{Faults: faults{test.call: testkit.Reply(200, test.body)}, Objects: storedSpecs}).Start(t)
		testkit.WantProbe(t, live(t, storeReader(t)), test.probe, test.want, "")
	}
	proxy := httptest.NewServer(testkit.Reply(200, page))
	defer proxy.Close()
	testkit.WantProbe(t, live(t, ownStoreReader(t, "http://store.invalid").Put("etc/environment", "http_proxy="+proxy.URL)), "s3", "cloud.proxy-failed", "in its place")
}

func TestAnEndlessReplyTakesLittleMemory(t *testing.T) {
	chunk := []byte(strings.Repeat("<a>", 10000))
	for call, status := range map[string]int{"sts": 200, "location": 200, "identity": 200, "kms": 200, "get": 403} {
		(&testkit.AWS{Objects: storedSpecs, Faults: faults{call: func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			for err := error(nil); err == nil; {
				_, err = w.Write(chunk)
			}
		}}}).Start(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		node := live(t, storeReader(t))
		runtime.ReadMemStats(&after)
		failed := slices.ContainsFunc(node.Probes, hasFailed)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; taken > 64 || !failed {
			t.Errorf("%s: %d MiB allocated, %+v", call, taken, node.Probes)
		}
	}
}

func TestNamesResolveAsInNodeup(t *testing.T) {
	aws := (&testkit.AWS{Objects: storedSpecs}).Start(t)
	port := aws.URL[strings.LastIndex(aws.URL, ":"):]
	const name = "store.corp.example"
	at := func(addresses ...string) map[string][]string { return map[string][]string{name: addresses} }
	// The stand-in listens on 127.0.0.1 alone, which an AAAA record can name in its mapped form.
	const here, hereByAAAA, dead = "127.0.0.1", "::ffff:127.0.0.1", "127.0.0.0"
	type row struct {
		name         string
		server       testkit.DNS
		conf, host   string
		want, detail string
	}
	together(t, []row{
		{"one lost packet", testkit.DNS{Records: at(here), Drops: func(_ uint16, repeats int) bool { return repeats == 0 }}, "", name, "pass", ""},
		{"every packet lost", testkit.DNS{Records: at(here), Drops: func(uint16, int) bool { return true }}, "", name, "statestore.unreachable", "doesn't answer"},
		{"AAAA is never answered", testkit.DNS{Records: at(here), Drops: func(kind uint16, _ int) bool { return kind == dns.TypeAAAA }}, "", name, "pass", ""},
		{"only the AAAA record works", testkit.DNS{Records: at(dead, hereByAAAA)}, "", name, "pass", ""},
		{"no record works", testkit.DNS{Records: at(dead)}, "", name, "statestore.unreachable", dead},
		{"a short name", testkit.DNS{Records: at(here), Rcode: dns.RcodeServerFailure}, "search other.example corp.example\n", "store", "pass", ""},
		{"a short name with no search list", testkit.DNS{Records: at(here)}, "", "store", "statestore.unreachable", "no such host"},
		{"a rooted name", testkit.DNS{Records: at(here)}, "search corp.example\n", "store.", "statestore.unreachable", "no such host"},
	}, func(t *testing.T, test row) {
		t.Log(test.name)
		tree := ownStoreReader(t, "http://"+test.host+port).Put("etc/resolv.conf", test.conf+test.server.Start(t))
		testkit.WantProbe(t, live(t, tree), "s3", test.want, test.detail)
	})
}

func TestAPlaceholderCountsOnlyWithoutARealAddress(t *testing.T) {
	t.Parallel()
	for want, addresses := range map[string][]string{"pass": {"127.0.0.1", "fd00:dead:add::"}, "bootstrap.dns-placeholder": {"203.0.113.123", "64:ff9b::cb00:717b"}} {
		tree := testkit.NewTree(t).Kops("1.26.0", "Node", testkit.Cluster, "ConfigServer:\n  servers: ['https://"+testkit.ControllerName+":1/']\n")
		tree.Put("etc/resolv.conf", testkit.DNS{Records: map[string][]string{"*": addresses}}.Start(t))
		testkit.WantProbe(t, live(t, tree), "dns", want, "")
	}
}

func TestOnlyTheNodesCAsAreTrusted(t *testing.T) {
	ca, other := testkit.NewCA(t), testkit.NewCA(t)
	endpoint := "https://127.0.0.1:" + testkit.ServeTLS(t, "127.0.0.1:0", ca.Issue(t, -time.Hour, testkit.Year, "127.0.0.1"), testkit.Reply(200, testkit.ClusterSpec))
	t.Setenv("SSL_CERT_FILE", testkit.NewTree(t).Put("operator.pem", ca.PEM).Path("operator.pem"))
	const debian, dropIn = "etc/ssl/certs/ca-certificates.crt", "etc/systemd/system/kops-configuration.service.d/ca.conf"
	type row struct {
		files map[string]string
		want  string
	}
	together(t, []row{
		{map[string]string{debian: other.PEM + ca.PEM}, "pass"},
		{map[string]string{"etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem": ca.PEM}, "pass"},
		{map[string]string{debian: other.PEM, "etc/ssl/certs/corp.pem": ca.PEM}, "pass"},
		{map[string]string{debian: other.PEM, "corp.pem": ca.PEM, dropIn: "[Service]\nEnvironment=AWS_CA_BUNDLE=/corp.pem\n"}, "pass"},
		{map[string]string{"corp.pem": ca.PEM, "etc/environment": "SSL_CERT_FILE=/corp.pem\n"}, "pass"},
		{map[string]string{debian: ca.PEM, "corp.pem": other.PEM, "etc/environment": "AWS_CA_BUNDLE=/corp.pem\n"}, "cert.untrusted-ca"},
		{map[string]string{debian: other.PEM}, "cert.untrusted-ca"},
	}, func(t *testing.T, test row) {
		tree := ownStoreReader(t, endpoint)
		for name, text := range test.files {
			tree.Put(name, text)
		}
		testkit.WantProbe(t, live(t, tree), "s3", test.want, "")
	})
}

func TestS3IsCalledByTheNameThatNodeupCalls(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	t.Setenv("AWS_ENDPOINT_URL", "")
	const plain, dualStack = testkit.Bucket + ".s3." + testkit.Region + ".amazonaws.com:443", testkit.Bucket + ".s3.dualstack." + testkit.Region + ".amazonaws.com:443"
	for version, want := range map[string][]string{"1.22.6": {plain}, "1.23.0": {dualStack}, "unknown": {dualStack, plain}} {
		var mu sync.Mutex
		var asked []string
		// The proxy turns every request away, so none leaves this machine.
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if strings.Contains(r.Host, ".s3.") && !slices.Contains(asked, r.Host) {
				asked = append(asked, r.Host)
			}
			w.WriteHeader(http.StatusForbidden)
		}))
		node := live(t, testkit.NewTree(t).Kops(version, "Master", "", testkit.ConfigBase).Put("etc/environment", "https_proxy="+proxy.URL))
		proxy.Close()
		if testkit.WantProbe(t, node, "s3", "cloud.proxy-failed", ""); !slices.Equal(slices.Sorted(slices.Values(asked)), want) {
			t.Errorf("%s called %v", version, asked)
		}
	}
}

func TestANodeOfUnknownVersionMayFindTheRegionEitherWay(t *testing.T) {
	denied := testkit.Refuse(403, "AccessDenied")
	for _, test := range []struct {
		version string
		faults  faults
		want    string
	}{
		{"unknown", faults{"location": denied}, "pass"},
		{"unknown", faults{"location": denied, "head": denied}, "statestore.region-lookup-denied"},
		{"1.35.0", faults{"location": denied}, "statestore.region-lookup-denied"},
		{"1.37.0", faults{"location": testkit.Reply(500, "")}, "pass"},
	} {
		t.Run(fmt.Sprint(test.version, " ", test.want), func(t *testing.T) {
			(&testkit.AWS{Faults: test.faults, Objects: map[string]string{stored + "igconfig/control-plane/group-a/nodeupconfig.yaml": "Assets: {}\n"}}).Start(t)
			testkit.WantProbe(t, live(t, testkit.NewTree(t).Kops(test.version, "ControlPlane", testkit.Cluster, testkit.ConfigBase)), "s3", test.want, "")
		})
	}
}

func TestANodeThatBootedIsNotHeldToTheReleaseThatItsFilesSuggest(t *testing.T) {
	denied := faults{"location": testkit.Refuse(403, "AccessDenied"), "kms": testkit.Reply(400, `{"__type":"AccessDeniedException"}`)}
	(&testkit.AWS{Faults: denied, Objects: storedSpecs}).Start(t)
	tree := testkit.NewTree(t).Kops("unknown", "Master", "", testkit.ConfigBase)
	booting := live(t, tree)
	testkit.WantProbe(t, booting, "s3", "statestore.region-lookup-denied", "")
	testkit.WantProbe(t, booting, "kms", "cloud.api-denied", "")
	wantNoFailedProbe(t, live(t, tree.Put("var/lib/kubelet/cpu_manager_state", "{}")))
}

func TestAnUploadThatGetsAWebPageHasFailed(t *testing.T) {
	for body, wantStored := range map[string]bool{"": true, "<html><body>Please log in</body></html>": false} {
		(&testkit.AWS{Faults: faults{"put": testkit.Reply(200, body)}}).Start(t)
		err := checks.New(checks.Options{Root: storeReader(t).Dir, Timeout: 2 * time.Second}).Upload(t.Context(), "s3://reports/a", []byte("a"))
		if (err == nil) != wantStored {
			t.Errorf("%q: %v", body, err)
		}
	}
}
