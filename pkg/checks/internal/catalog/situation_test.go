package catalog

import (
	"regexp"
	"strings"
	"testing"

	"nodediag/pkg/report"
)

func TestAdviceFollowsTheEvidence(t *testing.T) {
	const (
		retry    = "got error running nodeup (will retry in 30s): "
		task     = `error running task "Package/socat" (9m remaining to succeed): `
		download = retry + `error adding asset "ab12@https://files.acme.test/kubelet": Get "https://files.acme.test/kubelet": `
		rolling  = `rolling-update|keypair|delete instance`
	)
	worker := report.Facts{KopsVersion: "1.30.1", Cluster: "a.acme.test", Role: report.Worker, InstanceID: "i-0123456789abcdef0", InstanceGroup: "nodes-a"}
	controlPlane := worker
	controlPlane.Role, controlPlane.InstanceGroup = report.ControlPlane, "main-a"
	version := func(v string) Situation { return Situation{Facts: report.Facts{KopsVersion: v}} }
	c := load(t)
	for _, test := range []struct {
		id       report.CauseID
		node     Situation
		evidence string
		// has and lacks are regular expressions.
		has, lacks string
	}{
		// Whose certificate it is.
		{"cert.expired", Situation{Facts: controlPlane}, download + "x509: certificate has expired", `that of files\.acme\.test`, rolling},
		{"cert.untrusted-ca", Situation{}, download + "proxyconnect tcp: x509: certificate signed by unknown authority", "proxy's own", rolling},
		{"cert.untrusted-ca", Situation{}, `failed to pull image: Head "https://reg.acme.test/v2/pause": x509: certificate signed by unknown authority`, "restart containerd", rolling},
		{"cert.wrong-name", Situation{}, download + "x509: certificate is valid for cdn.test, not files.acme.test", "add files.acme.test to it", rolling + "|additionalSans"},
		{"cert.expired", Situation{Component: "etcd"}, `error reading s3://state/x: Get "https://minio.acme.test/x": x509: certificate has expired`, "minio.acme.test", rolling},
		{"cert.expired", Situation{}, `Get "https://files.acme.test:8443/k": x509: certificate has expired`, `that of files\.acme\.test,(?s:.*)https://files\.acme\.test:8443/`, rolling},
		{"cloud.invalid-credentials", Situation{}, `"hos://state/a.test/config": InvalidAccessKeyId`, "Hetzner(?s:.*)S3_ACCESS_KEY_ID", "HCLOUD|AWS"},
		{"cert.expired", Situation{}, "/srv/kubernetes/ca.crt expired on 2026-01-02", "Rotate it", "delete instance"},
		{"cert.expired", Situation{}, `Post "https://10.0.0.5:3988/bootstrap": x509: certificate has expired`, "control plane's certificate", "its owner"},
		{"cert.expired", Situation{}, `Get "https://k.acme.test/apis/autoscaling/v2/x": x509: certificate has expired`, "control plane's certificate", "its owner"},
		{"cert.expired", Situation{}, `failed calling webhook "a.b": Post "https://a.b.svc/apis/x/v1": x509: certificate has expired`, "admission webhook", rolling},
		{"cert.expired", Situation{}, "x509: certificate has expired", "don't say whose", rolling},
		{"cert.expired", Situation{Facts: worker}, `Get "https://api.internal.a.acme.test/api/v1/nodes": x509: certificate has expired`, `CONTROL_PLANE_IG:\?}" --force`, "delete instance"},
		{"cert.expired", Situation{Facts: controlPlane}, "grpc: failed to connect to 127.0.0.1:4001: x509: certificate has expired", "--instance-group main-a --force", "mirror"},
		{"cert.wrong-name", Situation{}, `Get "https://127.0.0.1/api": x509: certificate is valid for service-account, not api.a.test`, "1.19.3", "additionalSans"},
		{"cert.wrong-name", Situation{}, `Get "https://k.acme.test/api/v1/nodes": x509: certificate is valid for api.a.test, not k.acme.test`, `additionalSans:\n +- k\.acme\.test`, "--force"},

		// The gentlest way to replace.
		{"config.hash-mismatch", Situation{Facts: worker}, retry + "hash mismatch", "delete instance --cloudonly i-0123456789abcdef0 --name a.acme.test", "rolling-update|Downtime"},
		{"kubelet.bad-flag", Situation{Facts: worker, Registered: true}, "unknown flag: --bootstrap-kubeconfig", `field for bootstrap-kubeconfig(?s:.*)delete instance i-0`, "--cloudonly"},
		{"apiserver.bad-flag", Situation{Facts: controlPlane}, "unknown flag: --x", `(?s)delete instance i-0.*Downtime.*--cloudonly --instance-group main-a\n`, "--force"},
		{"config.hash-mismatch", version("1.18.3"), retry + "hash mismatch", "Terminate", "delete instance|downgrade"},
		{"service.hook-failed", version("1.20.0"), `error doing systemd restart sync.service: Unit docker.service not found.`, `(?s)systemctl cat sync\.service.*node runs \(1\.20\.0\).*--allow-kops-downgrade`, "last applied"},
		{"gossip.no-private-ip", version("1.27.1"), "no private IP", "--force", "nothing to replace"},
		{"gossip.no-private-ip", version("1.28.0"), "no private IP", "rolling-update", "--force"},

		// Versions.
		{"package.locked", version("1.36.2"), task + "lock", "restart --no-block", "retries by itself"},
		{"package.locked", version("1.37.0"), task + "lock", "retries by itself", "restart"},
		{"package.locked", version(""), task + "lock", `\(kOps 1\.35 to 1\.36\) (?s:.*)\(otherwise\) Wait`, `\(kOps 1\.37`},
		{"asset.download-failed", version("1.21.1"), download + "HTTP 404", "--phase assets", "get assets"},
		{"asset.download-failed", Situation{}, retry + `Get "https://artifacts.k8s.io/binaries/kops/1.21.1/linux/amd64/protokube": HTTP 404`, "--phase assets", "get assets"},
		{"statestore.region-lookup-denied", version("1.22.1"), "s3://state-1/a.test/cluster.spec", `"ec2:DescribeRegions"`, "s3:ListBucket"},
		{"statestore.region-lookup-denied", version("1.36.0"), "s3://state-1/a.test/cluster.spec", `s3:::state-1"`, "DescribeRegions"},
		{"statestore.region-lookup-denied", version(""), "denied", `\(kOps 1\.22\) (?s:.*)s3:::\$\{BUCKET:\?\}"`, "1.22 to 1.22"},
		{"gossip.name-unresolved", Situation{Facts: report.Facts{KopsVersion: "1.37.0", Cluster: "a.k8s.local"}}, "no such host", "kops-configuration", "protokube"},
		{"bootstrap.timeout", version("1.36.2"), `Post "https://10.0.0.5:3988/bootstrap": i/o timeout`, "another address works", "getent"},
		{"bootstrap.refused", Situation{}, "10.0.0.5:3988 refused; another address works", "put the working one first", "If another"},
		{"bootstrap.timeout", version("1.36.2"), `Post "https://kops-controller.internal.a.test:3988/": dial tcp 10.0.0.5:3988: i/o timeout`, "getent ahosts kops-controller.internal.a.test", "another address"},

		// Clouds, and values that only the evidence holds.
		{"statestore.access-denied", Situation{}, retry + `"gs://state-1/a.test/config": googleapi: Error 403`, "get-iam-policy gs://state-1", "S3|AWS|aws "},
		{"statestore.access-denied", Situation{}, retry + `"azureblob://state-1/a.test/config": RESPONSE 403`, "managed identity", "S3|AWS|aws "},
		{"statestore.unreachable", Situation{Facts: report.Facts{StateStore: "swift://state/a.test"}}, "i/o timeout", "external gateway", "VPC"},
		{"statestore.access-denied", Situation{Facts: report.Facts{Cloud: "hetzner"}}, retry + `"s3://state-1/a.test/config": AccessDenied`, "Hetzner", "IAM|aws "},
		{"statestore.not-found", Situation{}, retry + `"s3://state-1/a.test/igconfig/master/main-b/nodeupconfig.yaml": file does not exist`, `group main-b(?s:.*)--name a\.test`, `CLUSTER|node\)`},
		{"cloud.api-denied", Situation{Facts: controlPlane}, "assumed-role/own/i-1 is not authorized to perform: ec2:X", `master: \|\n.*"ec2:X"(?s:.*)role own`, "explicit"},
		{"cloud.api-denied", Situation{Facts: worker}, "not authorized to perform: ec2:X with an explicit deny", "no Allow", "additionalPolicies"},
		{"asset.download-failed", Situation{}, retry + `error adding asset "ab@s3://files/kubelet": AccessDenied`, `s3:::files/\*`, "curl"},

		{"etcd.start-failed", Situation{}, "member http://etcd-c.internal.a.test:2380 is gone", `--name a\.test`, "CLUSTER"},
		{"cloud.api-denied", Situation{}, retry + "assumed-role/nodes.a.acme.test/i-1 is not authorized to perform: ec2:X", `edit cluster a\.acme\.test(?s:.*)node: `, "key is master"},
		{"cloud.api-denied", Situation{}, retry + "assumed-role/nodes.a.acme.te-k3j9qa/i-1 is not authorized to perform: ec2:X", "CLUSTER", `cluster a\.`},
		{"kubelet.node-name-mismatch", Situation{Component: "kubelet"}, `node \"i-0123456789abcdef0\" is not allowed to modify node`, "delete instance i-0123456789abcdef0", "INSTANCE_ID"},
		{"cni.not-initialized", Situation{Component: "kubelet"}, `"not ready" node="w-1"`, "nodeName=w-1", "NODE:"},
		{"pod.crash-loop", Situation{}, `err="CrashLoopBackOff: back-off" pod="kube-system/agent-x"`, "kube-system_agent-x_", "crictl"},
		{"host.out-of-memory", Situation{Component: "kernel"}, "Killed process 7 (kube-apiserver)", "wait for etcd", "never joined"},
		{"host.out-of-memory", Situation{Component: "kernel"}, "Killed process 7 (kubelet)", "never joined", "wait for etcd"},

		// Whose denial or timeout it is.
		{"cloud.api-denied", Situation{Facts: report.Facts{Role: report.Worker, IAMRole: "nodes.a.test"}}, "assumed-role/masters.a.test/i-1 is not authorized to perform: ec2:X", `master: (?s:.*)role masters\.a`, `node: |nodes\.a`},
		{"controller.dns-update-failed", Situation{}, "assumed-role/dns-controller.kube-system.sa.a.test/1 is not authorized to perform: route53:X", `own role, dns-controller(?s:.*)cluster a\.test`, "additionalPolicies"},
		{"cloud.api-denied", Situation{}, "not authorized to perform: kms:X on resource: arn:aws:kms:r:1:key/k because no resource-based policy allows it", "policy of arn:aws:kms:r:1:key/k itself", "additionalPolicies"},
		{"runtime.image-pull", Situation{}, `pull image "1.dkr.ecr.r.amazonaws.com/a:1": 403 Forbidden`, "allowContainerRegistry", "dockerconfig"},
		{"asset.download-failed", Situation{}, download + "dial tcp 10.1.2.3:8443: i/o timeout", "private address(?s:.*)TCP 8443", "NAT route|egressProxy"},
		{"asset.download-failed", Situation{}, download + "dial tcp 172.32.2.3:80: i/o timeout", "NAT route.*TCP 80 ", "private address"},
		{"package.repo-unreachable", Situation{}, task + "Could not connect to apt.acme.test:80 (10.1.2.3), connection timed out", "private address", "NAT route"},
		{"kubelet.apiserver-unreachable", Situation{}, `Post "https://10.0.0.5:8443/api": dial tcp 10.0.0.5:8443: no route to host`, "TCP 8443", "TCP 443"},
		{"cloud.proxy-failed", Situation{}, download + "proxyconnect tcp: dial tcp: lookup egress: no such host", "own name doesn't resolve", "Start it"},
		{"cloud.invalid-credentials", Situation{}, "azureblob://a: InvalidAuthenticationInfo", `Only for new keys.*\n.*\n.*\n +kops delete instance`, "AWS"},

		// A value from a log never reaches a shell as code, and a pseudonym is no value.
		{"asset.download-failed", Situation{}, `Get "https://me.too:pw@files.acme.test/k": i/o timeout`, `If files\.acme\.test answers`, `me\.too|pw`},
		{"cloud.api-unreachable", Situation{}, `Post "https://kms.acme.test/": i/o timeout`, `'%\{http_code\}\\n' https://kms\.acme\.test/`, "HTTP_CODE"},
		{"unit.crash-loop", Situation{Unit: "x; rm -rf /"}, "exit", `-u "\$\{UNIT:\?\}"`, "rm -rf"},
		{"host.read-only", Situation{Facts: report.Facts{Cluster: "$(id)"}}, "open /a`id`: read-only file system", `-T "\$\{PATH_NAME:\?\}"`, `\bid\b[)\x60]`},
		{"config.hash-mismatch", Situation{Facts: worker, Pseudonymous: true}, retry, `"\$\{CLUSTER:\?\}"`, "acme|i-0123"},
		{"kubelet.unauthorized", Situation{Component: "controller"}, "assumed-role/nodes/i-0aaaaaaaaaaaaaaaa", "INSTANCE_ID", "i-0aaa"},
	} {
		test.node.Evidence = []string{test.evidence}
		explanation, fix := c.Advise(c.Cause(test.id), test.node)
		text := explanation + "\n" + strings.Join(fix, "\n")
		if !regexp.MustCompile(test.has).MatchString(text) || regexp.MustCompile(test.lacks).MatchString(text) {
			t.Errorf("%s on %q: want /%s/ and no /%s/ in:\n%s", test.id, test.evidence, test.has, test.lacks, text)
		}
	}
}

func TestAnUnknownValueIsGuardedInsideAnyQuotes(t *testing.T) {
	for text, want := range map[string]string{
		`ls {dir}/x`:            `ls "${DIR:?}"/x`,
		`ls "a {dir}"`:          `ls "a ${DIR:?}"`,
		`sh -c 'ls {dir}'`:      `sh -c 'ls '"${DIR:?}"''`,
		`the node's {dir}`:      `the node's "${DIR:?}"`,
		`-w %{code} ${dir}`:     `-w %{code} ${dir}`,
		`in {dir or its place}`: `in its place`,
	} {
		if got, _ := (values{}).fill(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestASiteMayUseTheSharedStepsAndValuesOfFormatOne(t *testing.T) {
	names := strings.Fields("apply replace apply-and-replace roll rerun retries controller-log renew-controller control-plane role-policy issuers")
	c, err := Load(File{Name: "site.yaml", Data: []byte(`
steps: {loop: ['@loop']}
causes:
  - {id: site.a, title: A, fix: ['{cluster} {bucket} {ig} {node} {unit} {instance_id} {iam_role} {partition} {version}', '@loop', '@` + strings.Join(names, "', '@") + `']}
  - {id: kubelet.bad-flag, about: Ours., notes: ['Ask about {flag}.'], fix: [Call us.]}`)})
	if err != nil {
		t.Fatal(err)
	}
	facts := report.Facts{Cluster: "a.test", StateStore: "s3://b/a.test", InstanceGroup: "g", InstanceID: "i-01234567", IAMRole: "r", Region: "cn-north-1", KopsVersion: "1.30.1"}
	_, fix := c.Advise(c.Cause("site.a"), Situation{Facts: facts, Name: "i-01234567", Unit: "u"})
	if fix[0] != "a.test b g i-01234567 u i-01234567 r aws-cn 1.30.1" || len(fix) <= len(names) {
		t.Errorf("%q", fix)
	}
	explanation, fix := c.Advise(c.Cause("kubelet.bad-flag"), Situation{Evidence: []string{"unknown flag: --x"}})
	if explanation != "Ours. The flag is --x. Ask about x." || fix[0] != "Call us." || len(fix) < 3 {
		t.Errorf("%s %q", explanation, fix)
	}
}
