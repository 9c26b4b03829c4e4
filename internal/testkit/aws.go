package testkit

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// The made-up instance's region, role and credentials.
const (
	Region       = "eu-west-1"
	Role         = "nodes." + Cluster
	AccessKey    = "ASIAMADEUP0FORTESTS0"
	SecretKey    = "made-up-secret-key-1"
	SessionToken = "made-up-session-token-2"
)

// ClusterSpec is the least that passes for a stored cluster spec.
const ClusterSpec = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\n"

// AWS stands in for IMDS, STS, S3, EC2 and KMS on one loopback port.
type AWS struct {
	URL string
	// Faults replaces the answer to a call: token, identity, role, credentials, instance-id, sts, kms, regions, location, head, get or put.
	Faults map[string]http.HandlerFunc
	// Hiccups replaces only the first answer to a call.
	Hiccups map[string]http.HandlerFunc
	// Objects is keyed by "/bucket/key".
	Objects map[string]string
	// Ahead is how far the servers' clock is ahead of this machine's.
	Ahead time.Duration

	mu    sync.Mutex
	calls []string
}

// Start serves until the test ends, and points the SDK's variables at the stand-in.
func (a *AWS) Start(t testing.TB) *AWS {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := callOf(r, string(body))
		a.mu.Lock()
		fault := a.Faults[call]
		if hiccup := a.Hiccups[call]; hiccup != nil && !slices.Contains(a.calls, call) {
			fault = hiccup
		}
		a.calls = append(a.calls, call)
		a.mu.Unlock()
		if !strings.HasPrefix(r.URL.Path, "/latest/") && !strings.Contains(r.Header.Get("Authorization"), "Credential="+AccessKey+"/") {
			t.Errorf("%s was not signed with the instance's credentials: %s", call, r.Header.Get("Authorization"))
		}
		w.Header().Set("Date", time.Now().Add(a.Ahead).UTC().Format(http.TimeFormat))
		if fault != nil {
			fault(w, r)
		} else {
			a.answer(w, r, call, string(body))
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	a.URL = server.URL
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", a.URL)
	t.Setenv("AWS_ENDPOINT_URL", a.URL)
	return a
}

// Calls lists the calls so far.
func (a *AWS) Calls() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append([]string(nil), a.calls...)
}

// Uploads returns the objects, once no more calls come.
func (a *AWS) Uploads() map[string]string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return maps.Clone(a.Objects)
}

func callOf(r *http.Request, body string) string {
	switch path := r.URL.Path; {
	case path == "/latest/api/token":
		return "token"
	case strings.HasSuffix(path, "/instance-identity/document"):
		return "identity"
	case strings.HasSuffix(path, "/security-credentials/"):
		return "role"
	case strings.HasSuffix(path, "/security-credentials/"+Role):
		return "credentials"
	case strings.HasPrefix(path, "/latest/"):
		return "instance-id"
	case strings.HasPrefix(body, "Action=GetCallerIdentity"):
		return "sts"
	case strings.HasPrefix(body, "Action=DescribeRegions"):
		return "regions"
	case r.Header.Get("X-Amz-Target") == "TrentService.GenerateRandom":
		return "kms"
	case r.URL.Query().Has("location"):
		return "location"
	}
	return strings.ToLower(r.Method)
}

func (a *AWS) answer(w http.ResponseWriter, r *http.Request, call, body string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch call {
	case "token":
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
		fmt.Fprint(w, "made-up-imds-token")
	case "identity":
		fmt.Fprintf(w, `{"region": %q, "instanceId": %q, "accountId": %q}`, Region, Instance, Account)
	case "role":
		fmt.Fprint(w, Role)
	case "credentials":
		Credentials(time.Now().Add(a.Ahead+time.Hour))(w, r)
	case "instance-id":
		fmt.Fprint(w, Instance)
	case "sts":
		fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account></GetCallerIdentityResult></GetCallerIdentityResponse>", Account)
	case "regions":
		fmt.Fprint(w, "<regionName>us-east-1</regionName><regionName>eu-west-1</regionName>")
	case "kms":
		fmt.Fprint(w, `{"Plaintext": "cmFuZG9t"}`)
	case "location":
		fmt.Fprintf(w, "<LocationConstraint>%s</LocationConstraint>", Region)
	case "head":
		w.Header().Set("X-Amz-Bucket-Region", Region)
	case "put":
		a.Objects[r.URL.Path] = body
	default:
		if object, found := a.Objects[r.URL.Path]; found {
			fmt.Fprint(w, object)
		} else {
			Refuse(http.StatusNotFound, "NoSuchKey")(w, r)
		}
	}
}

// Credentials answers with the role's credentials.
func Credentials(expires time.Time) http.HandlerFunc {
	return Reply(http.StatusOK, fmt.Sprintf(`{"Code": "Success", "AccessKeyId": %q, "SecretAccessKey": %q, "Token": %q, "Expiration": %q}`,
		AccessKey, SecretKey, SessionToken, expires.UTC().Format(time.RFC3339)))
}

// Reply answers with a status and a body.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// Refuse answers with an AWS error, which quotes the session token as the real ones can.
func Refuse(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body := fmt.Sprintf("<Error><Code>%s</Code><Message>refused %s</Message></Error>", code, r.Header.Get("X-Amz-Security-Token"))
		if r.Method == http.MethodPost {
			body = "<ErrorResponse>" + body + "</ErrorResponse>"
		}
		Reply(status, body)(w, r)
	}
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice that the client has gone
	<-r.Context().Done()
}

// HangUp drops the connection.
func HangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// FirstThen answers the first request in one way, and the others in another.
func FirstThen(first, then http.Handler) http.HandlerFunc {
	var asked atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		if asked.Swap(true) {
			then.ServeHTTP(w, r)
		} else {
			first.ServeHTTP(w, r)
		}
	}
}
