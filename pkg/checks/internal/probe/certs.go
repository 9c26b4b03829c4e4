package probe

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

const expiresSoon = 30 * 24 * time.Hour

// certificateFiles never match a key.
var certificateFiles = []string{
	"srv/kubernetes/*.crt", "srv/kubernetes/server.cert", "srv/kubernetes/kube-apiserver/*.crt",
	"etc/srv/kubernetes/*.crt", "etc/srv/kubernetes/kube-apiserver/*.crt",
	"etc/kubernetes/kops-controller/*.crt", "etc/kubernetes/pki/kube-apiserver/*.crt",
}

// signedByClusterCA lists the certificates that the cluster's CA signs, each with the check of its name, if it has one.
var signedByClusterCA = map[string]func(*session, *x509.Certificate) string{
	"server.crt": (*session).missingAPIName, "server.cert": (*session).missingAPIName, "kops-controller.crt": (*session).missingControllerName,
	"kubelet-server.crt": nil, "kubelet-api.crt": nil, "kubeconfig": nil,
}

func missingName(leaf *x509.Certificate, name string) string {
	if leaf.VerifyHostname(name) == nil {
		return ""
	}
	return name
}

func (s *session) missingControllerName(leaf *x509.Certificate) string {
	if s.Facts.Cluster == "" {
		return ""
	}
	return missingName(leaf, "kops-controller.internal."+s.Facts.Cluster)
}

// missingAPIName returns the name by which the other nodes call this node's API server, if its certificate lacks it.
func (s *session) missingAPIName(leaf *x509.Certificate) string {
	usual := "api.internal." + s.Facts.Cluster
	switch {
	case s.Config.APIName != "":
		return missingName(leaf, s.Config.APIName)
	case s.Facts.Cluster == "":
		return ""
	case s.releases.Surely(26, node.Latest):
		return missingName(leaf, usual)
	// To 1.25 it is masterInternalName, which may be any name that works outside a pod.
	case slices.ContainsFunc(leaf.DNSNames, func(name string) bool {
		return strings.Contains(name, ".") && !strings.HasPrefix(name, "kubernetes.default")
	}):
		return ""
	}
	return usual + " or any other name that a node could call"
}

func namesOn(leaf *x509.Certificate) []string {
	return append(slices.Clone(leaf.DNSNames), leaf.Subject.CommonName)
}

func parseCertificates(data []byte) (certificates []*x509.Certificate, err error) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, err
		}
		certificates = append(certificates, certificate)
	}
	if certificates == nil {
		return nil, errors.New("no PEM certificate in it")
	}
	return certificates, nil
}

func probeCerts(ctx context.Context, s *session) outcome {
	var parts []outcome
	checked := 0
	check := func(name string, data []byte) {
		if len(data) == 0 {
			return
		}
		checked++
		if o := s.checkCertificate(name, data); o.Result == report.Fail {
			parts = append(parts, o)
		}
	}
	check("the cluster's CA", s.Config.CA)
	check("/"+node.KubeconfigPath, s.Config.Kubeconfig.Certificate)
	for _, pattern := range certificateFiles {
		for _, name := range s.Config.Root.Glob(pattern) {
			if data, err := s.Config.Root.ReadFile(name); err == nil && !bytes.Equal(data, s.Config.CA) {
				check("/"+name, data)
			}
		}
	}
	switch {
	case checked == 0:
		parts = append(parts, skip("the node has no certificate yet"))
	case parts == nil:
		parts = append(parts, pass("certificate files that are valid: %d", checked))
	}
	if st := s.outcomeOf("s3").store; st != nil {
		parts = append(parts, s.checkStoredConfig(ctx, st), s.checkStoredKeyset(ctx, st))
	}
	return worst(slices.DeleteFunc(parts, func(o outcome) bool { return o.Detail == "" })...)
}

func (s *session) checkCertificate(name string, data []byte) outcome {
	certificates, err := parseCertificates(data)
	if err != nil {
		return fail("keystore.parse-error", "%s: %v", name, err).advisory()
	}
	leaf := certificates[0]
	if leaf.IsCA {
		// A bundle keeps old CAs during a rotation.
		leaf = slices.MaxFunc(certificates, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
	}
	wantedName, ours := signedByClusterCA[path.Base(name)]
	lacks := ""
	if wantedName != nil {
		lacks = wantedName(s, leaf)
	}
	authorities, _ := parseCertificates(s.Config.CA) // checked in its own turn
	signed := slices.ContainsFunc(authorities, func(ca *x509.Certificate) bool { return leaf.CheckSignatureFrom(ca) == nil })
	switch {
	case s.Now.After(leaf.NotAfter):
		return fail("cert.expired", "%s expired on %s", name, leaf.NotAfter.Format(time.DateOnly))
	case s.Now.Before(leaf.NotBefore):
		return fail("host.clock-skew", "%s is not yet valid: it starts at %s, and it is now %s", name, leaf.NotBefore.Format(time.RFC3339), s.Now.Format(time.RFC3339))
	case ours && authorities != nil && !signed:
		return fail("cert.untrusted-ca", "%s is signed by another CA (%s) than this node trusts", name, leaf.Issuer.CommonName)
	case lacks != "":
		return fail("cert.wrong-name", "%s is valid for %v, not %s", name, namesOn(leaf), lacks)
	case s.Now.Add(expiresSoon).After(leaf.NotAfter):
		return fail("cert.expired", "%s expires soon, on %s", name, leaf.NotAfter.Format(time.DateOnly)).advisory()
	}
	return pass("")
}

func (s *session) checkStoredConfig(ctx context.Context, st *store) outcome {
	if s.Config.Boot.NodeupConfigHash == "" {
		return skip("")
	}
	config, err := st.read(ctx, s.nodeupConfigKey())
	if err != nil || len(config) == maxObject {
		return skip("the stored nodeup config can't be read, so its hash wasn't checked")
	}
	if !s.hasExpectedHash(config) {
		return fail("config.hash-mismatch", "%s no longer has the hash that this node's boot config expects", st.url(s.nodeupConfigKey()))
	}
	return pass("the stored nodeup config has the expected hash").rulingOut("", "config.hash-mismatch")
}

// maxKeyset holds dozens of keypairs, and bounds what the YAML parser is given.
const maxKeyset = 128 << 10

// checkStoredKeyset decodes only the public halves, and quotes nothing from the object.
func (s *session) checkStoredKeyset(ctx context.Context, st *store) outcome {
	keys := []string{"pki/issued/ca/keyset.yaml"}
	if s.firstObject() != "cluster.spec" {
		if s.Facts.Role != report.ControlPlane {
			return skip("")
		}
		keys = []string{"pki/private/kubernetes-ca/keyset.yaml", "pki/private/ca/keyset.yaml"}
	}
	for _, key := range keys {
		data, err := st.read(ctx, key)
		switch {
		case err != nil, len(data) > maxKeyset:
			continue
		case s.version.Within("", "1.8.0"):
			return fail("keystore.parse-error", "%s exists, which this nodeup will try to read as a certificate", st.url(key))
		case !keysetParses(data):
			return fail("keystore.parse-error", "%s is not a keyset of valid certificates", st.url(key))
		}
		return pass("the CA's keyset parses").rulingOut(path.Dir(key), "keystore.parse-error")
	}
	return skip("the CA's keyset can't be read, so it wasn't checked")
}

func keysetParses(data []byte) bool {
	var keyset struct {
		Kind string `yaml:"kind"`
		Spec struct {
			Keys []struct {
				Public string `yaml:"publicMaterial"`
			} `yaml:"keys"`
		} `yaml:"spec"`
	}
	if yaml.Unmarshal(data, &keyset) != nil || keyset.Kind != "Keyset" || len(keyset.Spec.Keys) == 0 {
		return false
	}
	for _, key := range keyset.Spec.Keys {
		material, _ := base64.StdEncoding.DecodeString(key.Public) // what doesn't decode doesn't parse
		if _, err := parseCertificates(material); err != nil && key.Public != "" {
			return false
		}
	}
	return true
}
