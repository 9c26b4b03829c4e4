package testkit

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"nodediag/internal/kopsversion"
)

// ControllerName is the name on kops-controller's certificate.
const ControllerName = "kops-controller.internal." + Cluster

// WorkerOf returns a worker whose kops-controller listens on the given loopback ports.
func WorkerOf(t testing.TB, version string, ca *Certificate, ports ...string) Tree {
	config := "ConfigServer:\n  servers:\n"
	for _, port := range ports {
		config += "  - https://" + ControllerName + ":" + port + "/\n"
	}
	return NewTree(t).Kops(version, "Node", Cluster, config).Put("srv/kubernetes/ca.crt", ca.PEM).
		Put("etc/hosts", "127.0.0.1 "+ControllerName+" api.internal."+Cluster+"\n")
}

// ServeTLS serves on an address (port 0 for any) until the test ends, and returns the port.
func ServeTLS(t testing.TB, address string, certificate *Certificate, handler http.Handler) string {
	listener, err := net.Listen("tcp", address)
	Check(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}}
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate.Certificate}, ClientAuth: tls.RequestClientCert}
	server.StartTLS()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// Controller stands in for one release of kops-controller. It checks the token's signature as STS would, and fails the
// test if a request could make the real one issue or send anything.
type Controller struct {
	T       testing.TB
	Version string
	// Refusal is a reason for refusing a token whose signature is good.
	Refusal string
	// NodeReady makes it answer as for a node that has joined.
	NodeReady bool
	// Log, if set, takes what the real one would log of each request: the reason for a refusal, or "".
	Log chan<- string
}

func (c Controller) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/bootstrap" {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	var request map[string]json.RawMessage
	if json.Unmarshal(body, &request) != nil || len(request) != 1 || request["apiVersion"] == nil || strings.Contains(string(body), "bootstrap.kops.k8s.io") {
		c.T.Errorf("kops-controller was sent a request that isn't the harmless one: %s", body)
	}
	version := kopsversion.Parse(c.Version)
	reason := c.verify(version, r.Header.Get("Authorization"), body)
	if c.Log != nil {
		c.Log <- reason
	}
	switch {
	case reason != "" && version.Within("1.26", ""):
		Reply(http.StatusForbidden, "failed to verify token")(w, r)
	case reason != "":
		Reply(http.StatusForbidden, "failed to verify token: "+reason)(w, r)
	case c.NodeReady:
		Reply(http.StatusConflict, "node already registered")(w, r)
	default:
		Reply(http.StatusBadRequest, "unexpected APIVersion")(w, r)
	}
}

var authorizationParts = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=` + AccessKey + `/(\d{8})/[^,]+, SignedHeaders=([^,]+), Signature=(\w+)$`)

func (c Controller) verify(version kopsversion.Version, authorization string, body []byte) string {
	encoded, found := strings.CutPrefix(authorization, "x-aws-sts ")
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	var headers http.Header
	if !found || err != nil || json.Unmarshal(decoded, &headers) != nil {
		return "incorrect authorization type"
	}
	if sum := sha256.Sum256(body); headers.Get("X-Kops-Request-SHA") != base64.RawStdEncoding.EncodeToString(sum[:]) {
		return "incorrect SHA"
	}
	if version.Within("", "1.29") && headers.Get("Content-Length") != "43" {
		return "incorrect content-length"
	}
	host, region := "sts."+Region+".amazonaws.com", Region
	if version.Within("", "1.21.0") {
		host, region = "sts.amazonaws.com", "us-east-1"
	}
	headers.Set("Host", host)
	headers.Set("Content-Length", "43")
	parts := authorizationParts.FindStringSubmatch(headers.Get("Authorization"))
	if parts == nil || !strings.Contains(parts[2], "x-kops-request-sha") || parts[3] != signature(headers, parts[1], region, parts[2]) {
		return "received status code 403 from STS: <ErrorResponse>\n<Code>SignatureDoesNotMatch</Code>\n<Message>x-amz-security-token:" + SessionToken + "</Message>"
	}
	return c.Refusal
}

// signature is SigV4 written out, so that the SDK's signer isn't checked against itself.
func signature(headers http.Header, date, region, signed string) string {
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	canonical := "POST\n/\n\n"
	for name := range strings.SplitSeq(signed, ";") {
		canonical += name + ":" + headers.Get(name) + "\n"
	}
	canonical += "\n" + signed + "\n" + hash("Action=GetCallerIdentity&Version=2011-06-15")
	scope := []string{date, region, "sts", "aws4_request"}
	key := []byte("AWS4" + SecretKey)
	for _, step := range append(scope, "AWS4-HMAC-SHA256\n"+headers.Get("X-Amz-Date")+"\n"+strings.Join(scope, "/")+"\n"+hash(canonical)) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(step))
		key = mac.Sum(nil)
	}
	return hex.EncodeToString(key)
}
