package probe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"golang.org/x/net/http/httpproxy"

	"nodediag/pkg/report"
)

// maxReply bounds what is read of an answer. The largest that matters is a nodeup config, of some hundred KB.
const maxReply = 4 << 20

// client goes out as nodeup would: by the node's resolver and the node's proxy, never the operator's.
func (s *session) client() *http.Client {
	env := s.Config.Environment
	proxy := (&httpproxy.Config{HTTPProxy: env.HTTPProxy, HTTPSProxy: env.HTTPSProxy, NoProxy: env.NoProxy}).ProxyFunc()
	transport := &http.Transport{
		Proxy:             func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		DisableKeepAlives: true,
	}
	return &http.Client{
		Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			// The transport dials without the request's deadline, which the resolver needs.
			own := transport.Clone()
			own.DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
				return s.resolver.dial(r.Context(), network, address)
			}
			reply, err := own.RoundTrip(r)
			if err == nil {
				s.clock.note(reply)
			}
			return reply, err
		}),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// endpointOverride returns a service's endpoint from the SDK's standard variables, or "".
// The SDK's config loader isn't used, since it would bring in the operator's profile and keys.
func endpointOverride(service string) string {
	return cmp.Or(os.Getenv("AWS_ENDPOINT_URL_"+strings.ToUpper(service)), os.Getenv("AWS_ENDPOINT_URL"))
}

func serviceHost(service, region string) string {
	if strings.HasPrefix(region, "cn-") {
		return service + "." + region + ".amazonaws.com.cn"
	}
	return service + "." + region + ".amazonaws.com"
}

func (s *session) sdkConfig(service, region string, keys aws.Credentials) aws.Config {
	config := aws.Config{
		Region: region, Credentials: credentials.StaticCredentialsProvider{Value: keys}, HTTPClient: s.client(),
		Retryer: func() aws.Retryer { return aws.NopRetryer{} },
	}
	if endpoint := endpointOverride(service); endpoint != "" {
		config.BaseEndpoint = &endpoint
	}
	return config
}

// instanceIdentity returns what the imds probe found, or else why a probe that needs it is skipped.
func (s *session) instanceIdentity() (*identity, outcome) {
	switch imds := s.outcomeOf("imds"); imds.Result {
	case report.Pass:
		return imds.identity, outcome{}
	case report.Skipped:
		return nil, skip("%s", imds.Detail)
	default:
		return nil, skip("the imds probe failed, so there are no credentials to try")
	}
}

func sign(ctx context.Context, request *http.Request, body, service, region string, keys aws.Credentials) error {
	sum := sha256.Sum256([]byte(body))
	return v4.NewSigner().SignHTTP(ctx, keys, request, hex.EncodeToString(sum[:]), service, region, time.Now())
}

// call makes one signed request, for a service whose SDK client would add megabytes for it.
func (s *session) call(ctx context.Context, id *identity, service string, header http.Header, body string) (string, error) {
	endpoint := cmp.Or(endpointOverride(service), "https://"+serviceHost(service, id.region))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(endpoint, "/")+"/", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = header
	if err := sign(ctx, request, body, service, id.region, id.credentials); err != nil {
		return "", err
	}
	status, reply, err := exchange(s.client(), request)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("status code: %d: %s", status, strings.Join(strings.Fields(reply), " "))
	}
	return reply, err
}

func exchange(client *http.Client, request *http.Request) (status int, body string, err error) {
	reply, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(io.LimitReader(reply.Body, maxReply))
	return reply.StatusCode, string(data), err
}
