package checks_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"nodediag/internal/redact"
	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func snapshotOf(t *testing.T, options checks.Options, b *testkit.Boot, pseudonyms *checks.Pseudonyms) (report.Node, checks.Snapshot) {
	options.KeepLog = true
	d := checks.New(options)
	testkit.Check(t, d.Read(t.Context(), logOf(b)))
	d.Probe(t.Context())
	snapshot, err := d.Snapshot(pseudonyms)
	testkit.Check(t, err)
	return d.Report(), snapshot
}

func TestASnapshotGivesTheSameVerdictWithPseudonyms(t *testing.T) {
	for _, s := range stories() {
		original, snapshot := snapshotOf(t, checks.Options{}, s.boot, checks.NewPseudonyms())
		restored, err := checks.Restore(t.Context(), checks.Options{}, snapshot.Entries, snapshot.State)
		testkit.Check(t, err)
		again := restored.Report()
		if got := testkit.Digest(again); got != s.want || !again.Since.Equal(original.Since) || !again.AsOf.Equal(original.AsOf) {
			t.Errorf("%s:\n got %s since %v\nwant %s since %v", s.name, got, again.Since, s.want, original.Since)
		}
		if cause := again.RootCause(); cause != nil && strings.Contains(strings.Join(cause.Fix, " "), "name-") {
			t.Errorf("%s: a pseudonym is in the fix: %v", s.name, cause.Fix)
		}
	}
}

func TestASnapshotDoesNotGrowWithTheLoop(t *testing.T) {
	sizeAfter := func(rounds int) int {
		_, snapshot := snapshotOf(t, checks.Options{}, boot("1.20.0").Repeat(rounds, func(b *testkit.Boot) { b.GossipRound() }), nil)
		return len(snapshot.Entries)
	}
	if short, long := sizeAfter(10), sizeAfter(1000); short != long {
		t.Errorf("%d entries after 10 rounds, %d after 1000", short, long)
	}
}

// secretPlaces are where secrets stand in real logs. The first two name the value, and the last then uses it bare.
var secretPlaces = []string{
	`S3_SECRET_ACCESS_KEY=%s next`, `Environment="OS_PASSWORD=%s" "A=b"`, `--gossip-secret=%s`, `--gossip-secret-secondary %s`, `HCLOUD_TOKEN='%s'`,
	`http://user:%s@proxy.acmecorp.com:3128`, `https://b.example/k?X-Amz-Signature=%s&a=b`, `https://b.example/k?sv=1&sig=%s`,
	`Authorization: Bearer %s`, `x-aws-sts %s`, `{"auths":{"r":{"auth":"%s"}}}`, `{\"password\":\"%s\"}`, `\n    client-key-data: %s\n`,
	`docker login -u me -p %s`, `curl -u me:%s`, `aws_secret_access_key = %s`, `Encoded authorization failure message: %s`,
	`-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----`, `{Name:DIGITALOCEAN_ACCESS_TOKEN Value:%s}`,
	`unknown format for private key: "%s`, `eyJhbGciOiJSUzI1NiJ9.%s.c2ln`,
}

func TestNoSecretOrIdentifierLeaves(t *testing.T) {
	random := rand.NewChaCha8([32]byte{5})
	var secrets []string
	secret := func() string {
		data := make([]byte, 9)
		_, _ = random.Read(data)
		secrets = append(secrets, "z"+hex.EncodeToString(data))
		return secrets[len(secrets)-1]
	}
	ca := testkit.NewCA(t)
	client := ca.Issue(t, -time.Hour, testkit.Year, "system:node:a")
	keyLines := strings.Split(client.KeyPEM, "\n")
	secrets = append(append(secrets, keyLines[1:len(keyLines)-2]...), base64.StdEncoding.EncodeToString([]byte(client.KeyPEM))[60:100])
	inFile, inUnit, inManifest := secret(), secret(), secret()
	tree := testkit.NewTree(t).Kops("1.20.0", "Node", testkit.Cluster, testkit.ConfigBase+"Unlisted: "+secret()+"\n").Kubeconfig("https://api.internal."+testkit.Cluster, ca, client).
		Put("etc/sysconfig/kops-configuration", "SCW_SECRET_KEY="+inFile+"\nHARMLESS_LOOKING="+secret()+"\n").
		Put("etc/environment", "https_proxy=http://me:"+secret()+"@squid-7:3128\n").Put("etc/hostname", "acme-worker-3\n").
		Put("etc/hosts", "10.20.30.41 vault.acmecorp.com acmevault\n").Put("etc/resolv.conf", "nameserver 127.0.0.1:1\nsearch acmecorp.internal\n").
		Put("var/lib/cloud/instances/i-1/user-data.txt", "export OS_PASSWORD="+secret()+"\necho "+secret()+" | login\n").
		Put("lib/systemd/system/protokube.service", "[Service]\nExecStart=/protokube --gossip-secret="+inUnit+" --odd="+secret()+"\n").
		Put("lib/systemd/system/tune.service", "[Unit]\nDescription=Kops Hook tune\n[Service]\nExecStart=/bin/tune "+secret()+"\n")
	secrets = append(secrets, tree.Token("a", "https://api.internal."+testkit.Cluster))
	identifiers := []string{
		"acme", testkit.Account, testkit.Instance, "10.20.30.4", "10-20-30-40", "squid-7", "170.42.33.9", "2600:1f18:aaaa", "custom-role-9",
	}
	for _, place := range secretPlaces {
		planted := fmt.Sprintf(place, secret())
		b := recently(time.Minute).Start("1.20.0").Nodeup("I protokube.go", "Built service manifest \"protokube\"\nExecStart=/x -e OS_APPLICATION_CREDENTIAL_SECRET="+inManifest).
			Nodeup("I changes.go", `Field changed "Contents" actual="`+secret()+`"`).Nodeup("I x.go", "ordinary "+planted).
			FailHook("tune", client.KeyPEM+"using "+inFile+" "+inUnit+" "+inManifest).
			FailTask(2, "Widget/a", strings.Repeat("long ", 145)+"arn:aws:sts::"+testkit.Account+":assumed-role/custom-role-9/"+testkit.Instance+
				" from 170.42.33.9 and [2600:1f18:aaaa::5]:443 on "+testkit.Host+".acmecorp.internal reads https://"+testkit.Bucket+".s3.eu-west-1.amazonaws.com/ "+planted+strings.Repeat(" long", 240))
		plain, snapshot := snapshotOf(t, checks.Options{Root: tree.Dir}, b, checks.NewPseudonyms())
		public := fmt.Sprintf("%v %v %v %s", snapshot.Report, snapshot.Entries, snapshot.Files, snapshot.State)
		if testkit.Digest(plain) != testkit.Digest(snapshot.Report.Nodes[0]) || !strings.Contains(fmt.Sprint(plain), "using [redacted]") || !strings.Contains(public, "ordinary") {
			t.Fatalf("%s became %s", testkit.Digest(plain), testkit.Digest(snapshot.Report.Nodes[0]))
		}
		absent(t, fmt.Sprint(plain)+public, secrets)
		absent(t, public, identifiers)
	}
}

func absent(t *testing.T, output string, values []string) {
	t.Helper()
	for _, value := range values {
		if i := strings.Index(output, value); i >= 0 {
			t.Fatalf("%q shows in: %s", value, output[max(0, i-100):min(len(output), i+100)])
		}
	}
}

// Advice is full of words such as "token", "--cluster" and "host", and goes through the same redaction as a log.
func TestNoAdviceIsTakenForASecretOrAName(t *testing.T) {
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	for _, cause := range catalog.Causes() {
		want := report.Finding{Title: cause.Title, Explanation: cause.Explanation, Fix: cause.Fix}
		r := report.Report{Nodes: []report.Node{{Findings: []report.Finding{want}}}}
		redact.Strings(&r, new(checks.Redactor).Remove)
		checks.NewPseudonyms().Apply(&r)
		texts := func(f report.Finding) []string { return append([]string{f.Title, f.Explanation}, f.Fix...) }
		for i, got := range texts(r.Nodes[0].Findings[0]) {
			if got != texts(want)[i] {
				t.Errorf("%s:\n%s\nbecame\n%s", cause.ID, texts(want)[i], got)
			}
		}
	}
}
