package redact

import (
	"encoding/base64"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestWhatTheDiagnosisNeedsIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"failed to verify token: received status code 403 from STS", "InvalidToken: The provided token is malformed", "getting token: Unauthorized",
		"Unable to authenticate the request: invalid bearer token, token has expired", "Unable to create token for CNI kubeconfig error=Unauthorized",
		`secret "dockerconfig" not found`, "--service-account-key-file=/srv/kubernetes/sa.pub --anonymous-auth=false",
		"/var/cache/nodeup/sha256:e22e2881c85ea1b6815c7bc777d81b77661d8f91bec3ff1d44a1feabf6fa301c_kubelet",
		`(was "e/LtSg3vOSla9F72qiBG2ZUdjIIy3kTQJ7rYtZHxjTg=", expected "eUgr9a3Z1XgaJdJxIb4tCJzWCtvypgJ1b/7dqi5WxQw=")`,
		"building *model.KubeControllerManagerBuilder: io.containerd.grpc.v1.cri at executor.go:139] basic.target sync.sh cluster.spec keyset.yaml",
		"https://dl.k8s.io:443/a,00@https://github.com/b sts.eu-west-1.amazonaws.com", "203.0.113.123 127.0.0.53:53 169.254.169.254 10.0.0.0/8 fd00:dead:add::",
		"12:30:45.123456 v1.21.1 spec.gossipConfig.secondary.protocol metadata.name kops.k8s.io/instancegroup 00000000-1111-2222-3333-444444444444",
	} {
		p := NewPseudonyms()
		p.Learn(text)
		if got := p.Replace(new(Secrets).Remove(text)); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
	}
}

func TestASecretIsRemovedWhereverElseItShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "9" + rapid.StringMatching(`[A-Za-z0-9+/!$%&*:@-]{10,30}`).Draw(t, "value") + "x"
		place := rapid.SampledFrom([]string{"OS_PASSWORD=%", `export S3_SECRET_ACCESS_KEY="%"`, `Environment="HCLOUD_TOKEN=%" "A=b"`, `actual="A=b\nSCW_SECRET_KEY=%\n"`}).Draw(t, "place")
		var s Secrets
		s.Learn(strings.Replace(place, "%", value, 1))
		for _, form := range []string{value, asFileName(value), value[:4] + "\x1b[0m" + value[4:]} {
			if got := s.Remove("before " + form + " after"); got != "before "+Mask+" after" {
				t.Fatalf("got %q", got)
			}
		}
	})
}

func TestAddressesKeepTheirKindAndTheirSubnets(t *testing.T) {
	p := NewPseudonyms()
	draw := rapid.Custom(func(t *rapid.T) netip.Addr {
		start := rapid.SampledFrom([][2]byte{{10, 20}, {10, 21}, {172, 20}, {172, 200}, {192, 168}, {170, 42}, {100, 96}}).Draw(t, "net")
		return netip.AddrFrom4([4]byte{start[0], start[1], rapid.Byte().Draw(t, "c"), rapid.Byte().Draw(t, "d")})
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b, bits := draw.Draw(t, "a"), draw.Draw(t, "b"), rapid.IntRange(16, 32).Draw(t, "bits")
		x, y := netip.MustParseAddr(p.Replace(a.String())), netip.MustParseAddr(p.Replace(b.String()))
		dashed := func(address netip.Addr) string { return "ip-" + strings.ReplaceAll(address.String(), ".", "-") }
		if x == a || x.IsPrivate() != a.IsPrivate() || netip.PrefixFrom(a, bits).Contains(b) != netip.PrefixFrom(x, bits).Contains(y) || p.Replace(dashed(a)) != dashed(x) {
			t.Fatalf("%s, %s became %s, %s", a, b, x, y)
		}
	})
}

func TestNamesKeepTheirShape(t *testing.T) {
	p := NewPseudonyms()
	p.Add(Cluster, "shop.acme.com")
	p.Learn("s3://acme-state/pay.k8s.local/cluster.spec")
	for text, want := range map[string]string{
		"api.internal.shop.acme.com":                   `api\.internal\.name-\w+\.name-\w+\.com`,
		"master.pay.k8s.local":                         `master\.name-\w+\.k8s\.local`,
		"node-1-shop-acme-com":                         `node-1-name-\w+-name-\w+-com`,
		"acme-state.s3.eu-west-1.amazonaws.com":        `bucket-\w+\.s3\.eu-west-1\.amazonaws\.com`,
		"123456789012.dkr.ecr.us-east-1.amazonaws.com": `0000\d{8}\.dkr\.ecr\.us-east-1\.amazonaws\.com`,
		"api-acme-1.elb.us-east-1.amazonaws.com":       `name-\w+\.elb\.us-east-1\.amazonaws\.com`,
		`x\nregistry.acme.co.uk/app`:                   `x\\nname-\w+\.name-\w+\.name-\w+\.uk/app`,
	} {
		if got := p.Replace(text); !regexp.MustCompile("^"+want+"$").MatchString(got) || got != p.Replace(text) {
			t.Errorf("%s became %s", text, got)
		}
	}
	if got := p.Variables()("kops edit cluster shop.acme.com; arn:aws:s3:::acme-state nodes.shop.acme.com"); got != `kops edit cluster "${CLUSTER:?}"; arn:aws:s3:::"${BUCKET:?}" nodes."${CLUSTER:?}"` {
		t.Error(got)
	}
	if NewPseudonyms().Replace("i-0123456789abcdef0") == p.Replace("i-0123456789abcdef0") || p.Key()["i-0123456789abcdef0"] == "" {
		t.Error("two sets share a pseudonym, or the key lacks it")
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("A_KEY='a b' \x1b]0;title\x07 \u202e https://u:p@İ.example.com/ ip-1-2-3-4 fe80::1:")
	f.Fuzz(func(t *testing.T, text string) {
		p := NewPseudonyms()
		p.Learn(text)
		if got := Shorten(p.Replace(new(Secrets).Remove(text)), 40); strings.ContainsAny(got, "\x1b\r\x07\u009b\u202e") {
			t.Errorf("%q", got)
		}
	})
}

func TestASecretIsKnownInsideBase64WhereverItStarts(t *testing.T) {
	var s Secrets
	s.Add("mauvegiraffe")
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if encoded := base64.StdEncoding.EncodeToString([]byte(user + "mauvegiraffe\n")); !strings.Contains(s.RemoveKnown(encoded), Mask) {
			t.Errorf("%s stays", encoded)
		}
	}
}

func TestALoopOfSignedRequestsLeavesRoomForAPassword(t *testing.T) {
	var s Secrets
	for round := range maxSpellings {
		s.Add(fmt.Sprintf("%06d-a-signature-that-is-new-each-round", round))
	}
	s.Learn("password=mauvegiraffe")
	if got := s.Remove("with mauvegiraffe"); got != "with "+Mask {
		t.Error(got)
	}
}

func TestAnOwnersNameIsReplacedInsideOtherNames(t *testing.T) {
	p := NewPseudonyms()
	p.Learn("https://vault.numbatix.com and s3://wombatco-state/")
	if got := p.Replace("/opt/numbatix/NumbatixAgent2 wombatco_tools vault state"); !regexp.MustCompile(`^/opt/name-\w+/name-\w+Agent2 name-\w+_tools vault state$`).MatchString(got) {
		t.Error(got)
	}
}

func TestAnAdoptedKeyGivesTheSamePseudonymsToOtherSpellingsToo(t *testing.T) {
	const seen = "s3://acme-state/shop.acme.com/cluster.spec ip-10-1-2-3 52.9.8.7 2600:1f18::5 vol-0f1e2d3c4b5a69788 111122223333 http://build-7/"
	const respelled = "acme-state ACME-STATE api.shop.acme.com 10.1.2.3 10.1.2.0/24 52_9_8_7 2600-1f18--5 vol0f1e2d3c4b5a69788 1111-2222-3333 build-7"
	first, second := NewPseudonyms(), NewPseudonyms()
	first.Learn(seen)
	want := first.Replace(seen)
	second.Adopt(first.Key())
	if got := second.Replace(seen); got != want {
		t.Errorf("%s\nbecame\n%s", want, got)
	}
	if got, want := second.Replace(respelled), first.Replace(respelled); got != want {
		t.Errorf("%s\nbecame\n%s", want, got)
	}
	// The pairs give the key away for nothing else.
	if other := "i-0123456789abcdef0"; second.Replace(other) == first.Replace(other) {
		t.Error("the sets share a key")
	}
}

func TestAVariableIsOneWordInAnyQuotesAndStandsForOneValue(t *testing.T) {
	got := NewPseudonyms().Variables()(`it's: a i-0123abcd "i-0123abce/x" 'id=i-0123abcd'`)
	if want := `it's: a "${INSTANCE_ID:?}" "${INSTANCE_ID_2:?}/x" 'id='"${INSTANCE_ID:?}"''`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAServiceAddressKeepsItsEnding(t *testing.T) {
	for _, address := range []string{"100.96.0.1", "172.20.0.1", "10.100.0.1"} {
		if got := NewPseudonyms().Replace(address); got == address || !strings.HasSuffix(got, ".0.1") {
			t.Errorf("%s became %s", address, got)
		}
	}
}
