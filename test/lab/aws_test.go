//go:build lab

package lab

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"nodediag/internal/testkit"
)

type keys struct {
	ID     string `xml:"AssumeRoleResult>Credentials>AccessKeyId"`
	Secret string `xml:"AssumeRoleResult>Credentials>SecretAccessKey"`
	Token  string `xml:"AssumeRoleResult>Credentials>SessionToken"`
}

// withIMDS runs a subtest beside Amazon's own mock, which hands out the given keys and wants IMDSv2.
func withIMDS(t *testing.T, name string, k keys, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		config := testkit.NewTree(t).Put("imds.json", fmt.Sprintf(`{"metadata": {"values": {"iam-security-credentials":
			{"Code": "Success", "AccessKeyId": %q, "SecretAccessKey": %q, "Token": %q, "Expiration": "2099-01-01T00:00:00Z"}}},
			"dynamic": {"values": {"instance-identity-document": {"region": %q, "instanceId": "i-1"}}}}`, k.ID, k.Secret, k.Token, testkit.Region))
		serve(t, "127.0.0.1:1338", "ec2-metadata-mock", "-n", "127.0.0.1", "-p", "1338", "-I", "-c", config.Path("imds.json"))
		t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://127.0.0.1:1338")
		test(t)
	})
}

func controlPlane(t *testing.T, version string) testkit.Tree {
	return testkit.NewTree(t).Kops(version, "ControlPlane", testkit.Cluster, testkit.ConfigBase)
}

func TestS3AgainstMinIO(t *testing.T) {
	serve(t, "127.0.0.1:9000", "env", "MINIO_ROOT_USER=admin", "MINIO_ROOT_PASSWORD=adminsecret", "MINIO_SITE_REGION="+testkit.Region,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off", "minio", "server", "--address", "127.0.0.1:9000", t.TempDir())
	sh(t, `export MC_HOST_lab=http://admin:adminsecret@127.0.0.1:9000 MC_UPDATE=off
		curl -fsS --retry 30 --retry-delay 1 --retry-all-errors http://127.0.0.1:9000/minio/health/cluster
		mc mb --region "$3" "lab/$1"
		echo "kind: Cluster" | mc pipe "lab/$1/$2/cluster-completed.spec"
		grant() {
			echo '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ['$2'], "Resource": "arn:aws:s3:::*"}]}' >"$HOME/policy"
			mc admin user add lab $1 $1-secret; mc admin policy create lab $1 "$HOME/policy"; mc admin policy attach lab $1 --user $1
		}
		grant reader '"s3:GetObject","s3:GetBucketLocation"'; grant locator '"s3:GetBucketLocation"'; grant getter '"s3:GetObject"'`,
		testkit.Bucket, testkit.Cluster, testkit.Region)
	t.Setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:9000")
	ec2 := httptest.NewServer(testkit.Refuse(403, "UnauthorizedOperation"))
	defer ec2.Close()
	t.Setenv("AWS_ENDPOINT_URL_EC2", ec2.URL)
	for _, test := range []struct{ user, secret, version, want string }{
		{"reader", "reader-secret", "1.25.0", "pass"},
		{"reader", "reader-secret", "1.21.0", "statestore.not-found"},
		{"reader", "wrong-secret", "1.25.0", "cloud.invalid-credentials"},
		{"locator", "locator-secret", "1.25.0", "statestore.access-denied"},
		{"getter", "getter-secret", "1.25.0", "statestore.region-lookup-denied"},
	} {
		withIMDS(t, test.want, keys{ID: test.user, Secret: test.secret}, func(t *testing.T) {
			node := probed(t, controlPlane(t, test.version))
			testkit.WantProbe(t, node, "imds", "pass", "IMDSv2")
			testkit.WantProbe(t, node, "s3", test.want, "")
			testkit.WantProbe(t, node, "clock", "pass", "")
		})
	}
	withIMDS(t, "dropped", keys{ID: "reader", Secret: "reader-secret"}, func(t *testing.T) {
		dropping(t, "tcp dport 9000")
		testkit.WantProbe(t, probed(t, controlPlane(t, "1.25.0")), "s3", "statestore.unreachable", "")
		sh(t, "nft add rule inet lab in tcp dport 1338 drop")
		testkit.WantProbe(t, probed(t, controlPlane(t, "1.25.0")), "imds", "cloud.imds-unreachable", "unreachable")
	})
}

func TestNoReplyTakesMuchMemory(t *testing.T) {
	const capKiB = 128 << 10
	endless := func(status int, start, rest string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			testkit.Reply(status, start)(w, r)
			for chunk, err := []byte(strings.Repeat(rest, 10000)), error(nil); err == nil; {
				_, err = w.Write(chunk)
			}
		}
	}
	regions := testkit.Reply(200, strings.Repeat("<regionName>eu-west-1</regionName>", 1000))
	for name, faults := range map[string]map[string]http.HandlerFunc{
		"every call":   {"sts": endless(200, "", "<a>"), "kms": endless(200, "", "["), "get": endless(500, "<Error>", "<a>")},
		"every region": {"regions": regions, "location": endless(500, "<Error>", "<a>")},
		"every object": {"get": endless(200, "kind: Keyset\nspec: [", "a,")},
	} {
		(&testkit.AWS{Faults: faults}).Start(t)
		tree := testkit.NewTree(t).Kops("1.25.0", "Master", testkit.Cluster, testkit.ConfigBase+"NodeupConfigHash: a\n")
		peak := sh(t, `/usr/bin/time -q -f %M "$1" --root "$2" --probe 2>&1 >/dev/null || true`, nodediag, tree.Dir)
		if kiB, err := strconv.Atoi(strings.TrimSpace(peak)); err != nil || kiB > capKiB {
			t.Errorf("%s: %s KiB", name, peak)
		}
		t.Logf("%s: %s KiB", name, strings.TrimSpace(peak))
	}
}

func TestSTSAgainstMoto(t *testing.T) {
	const endpoint = "http://127.0.0.1:5000"
	serve(t, "127.0.0.1:5000", "moto_server", "-H", "127.0.0.1", "-p", "5000")
	t.Setenv("AWS_ENDPOINT_URL_STS", endpoint)
	// moto accepts any signature until it is told to check, and routes by the signature's service.
	call := func(service, form string) string {
		return sh(t, `curl -fsS -H "Authorization: AWS4-HMAC-SHA256 Credential=a/20240101/us-east-1/$2/aws4_request, SignedHeaders=host, Signature=a" -d "$3" "$1"`, endpoint, service, form)
	}
	call("iam", "Action=CreateRole&RoleName=node&AssumeRolePolicyDocument={}")
	var k keys
	testkit.Check(t, xml.Unmarshal([]byte(call("sts", "Action=AssumeRole&RoleSessionName=i-1&RoleArn=arn:aws:iam::123456789012:role/node")), &k))
	sh(t, `curl -fsS -H 'Content-Type: text/plain' --data-binary 0 "$1/moto-api/reset-auth"`, endpoint)
	for want, k := range map[string]keys{"pass": k, "cloud.invalid-credentials": {k.ID, "wrong-secret", k.Token}} {
		withIMDS(t, want, k, func(t *testing.T) {
			stdout, stderr, _ := run(nodediag, "-v", "--root", controlPlane(t, "1.36.0").Dir, "--probe")
			if strings.Contains(stdout+stderr, k.Secret) || strings.Contains(stdout+stderr, k.Token) {
				t.Errorf("a credential shows:\n%s%s", stdout, stderr)
			}
			testkit.WantProbe(t, probed(t, controlPlane(t, "1.36.0")), "sts", want, "")
		})
	}
}
