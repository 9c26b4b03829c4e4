package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Isolate points every default endpoint at a loopback port where nothing listens. Call it from TestMain.
func Isolate() {
	var err error
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	err = errors.Join(err, os.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://127.0.0.1:1"),
		os.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1"), os.Setenv("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/nonexistent"))
	if err != nil {
		panic(err)
	}
}

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Tree is a made-up node's root.
type Tree struct {
	t   testing.TB
	Dir string
}

// NewTree returns a tree whose resolver is a loopback port where nothing listens.
func NewTree(t testing.TB) Tree {
	return Tree{t, t.TempDir()}.Put("etc/resolv.conf", "nameserver 127.0.0.1:1\n")
}

// Put writes a file.
func (tree Tree) Put(name, text string) Tree {
	tree.t.Helper()
	Check(tree.t, os.MkdirAll(filepath.Dir(tree.Path(name)), 0o755))
	Check(tree.t, os.WriteFile(tree.Path(name), []byte(text), 0o644))
	return tree
}

// Path returns where a file of the tree is.
func (tree Tree) Path(name string) string { return filepath.Join(tree.Dir, name) }

// Journal writes a boot as the tree's journal file.
func (tree Tree) Journal(b *Boot) Tree {
	return tree.Put(JournalDir+"/system.journal", string(JournalFile(1, true, Plain, b.Entries)))
}

// Kops adds the user-data, unit and boot config of an AWS node. More is appended to the boot config.
func (tree Tree) Kops(version, role, cluster, more string) Tree {
	tree.Put("var/lib/cloud/instances/i-1/user-data.txt", "#!/bin/bash\nNODEUP_URL_AMD64=https://artifacts.k8s.io/binaries/kops/"+version+"/linux/amd64/nodeup\n")
	_ = os.Symlink("/var/lib/cloud/instances/i-1", tree.Path("var/lib/cloud/instance")) // a second call finds it there
	tree.Put("lib/systemd/system/kops-configuration.service", "[Service]\nType=oneshot\n").Put("etc/sysconfig/kops-configuration", "AWS_REGION="+Region+"\n")
	return tree.Put("opt/kops/conf/kube_env.yaml", fmt.Sprintf("CloudProvider: aws\nClusterName: %s\nInstanceGroupName: group-a\nInstanceGroupRole: %s\n%s", cluster, role, more))
}

// ConfigBase is the boot config's line for the made-up state store.
const ConfigBase = "ConfigBase: s3://" + Bucket + "/" + Cluster + "\n"

// Kubeconfig adds kubelet's kubeconfig.
func (tree Tree) Kubeconfig(server string, ca *Certificate, client *Certificate) Tree {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	return tree.Put("var/lib/kubelet/kubeconfig", fmt.Sprintf("clusters:\n- cluster:\n    certificate-authority-data: %s\n    server: %s\n"+
		"users:\n- user:\n    client-certificate-data: %s\n    client-key-data: %s\n", encode(ca.PEM), server, encode(client.PEM), encode(client.KeyPEM)))
}

// Token adds a pod's projected token from an issuer, and returns it.
func (tree Tree) Token(pod, issuer string) string {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	token := encode(`{"alg":"RS256"}`) + "." + encode(`{"iss":"`+issuer+`"}`) + "." + encode(rand.Text())
	tree.Put("var/lib/kubelet/pods/"+pod+"/volumes/kubernetes.io~projected/kube-api-access-x/token", token)
	return token
}

// Certificate is a key pair.
type Certificate struct {
	tls.Certificate
	PEM, KeyPEM string
}

// NewCA returns a new authority.
func NewCA(t testing.TB) *Certificate {
	return (*Certificate)(nil).Issue(t, -time.Hour, 10*Year, "kubernetes-ca")
}

// Year is a certificate's usual life.
const Year = 365 * 24 * time.Hour

// Issue returns a certificate that is valid between two offsets from now. The first name is also its common name.
func (ca *Certificate) Issue(t testing.TB, from, until time.Duration, names ...string) *Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Check(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: names[0]}, NotBefore: time.Now().Add(from), NotAfter: time.Now().Add(until)}
	for _, name := range names {
		if ip := net.ParseIP(name); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else if !strings.Contains(name, ":") {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	if ca == nil {
		template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
		ca = &Certificate{Certificate: tls.Certificate{Leaf: template, PrivateKey: key}}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	Check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	Check(t, err)
	issued := &Certificate{
		PEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), KeyPEM: string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})),
	}
	issued.Certificate, err = tls.X509KeyPair([]byte(issued.PEM), []byte(issued.KeyPEM))
	Check(t, err)
	return issued
}
