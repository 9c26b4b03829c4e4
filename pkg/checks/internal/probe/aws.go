package probe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/credentials"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"nodediag/pkg/report"
)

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

func (s *session) sdkConfig(service, region string, keys aws.Credentials, limit int64) aws.Config {
	config := aws.Config{
		Region: region, Credentials: credentials.StaticCredentialsProvider{Value: keys}, HTTPClient: s.client(limit),
		// The client repeats requests, and unlike the SDK fits them into the time limit.
		Retryer: func() aws.Retryer { return aws.NopRetryer{} },
	}
	if endpoint := endpointOverride(service); endpoint != "" {
		config.BaseEndpoint = &endpoint
	}
	return config
}

// replyIn returns the status and headers that an error of the SDK's reports. The status is 0 if no reply came.
func replyIn(err error) answer {
	var failure *smithyhttp.ResponseError
	if !errors.As(err, &failure) || failure.Response == nil || failure.Response.Response == nil {
		return answer{}
	}
	return answer{status: failure.Response.StatusCode, header: failure.Response.Header}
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
	reply, err := exchange(ctx, s.client(maxReply), http.MethodPost, strings.TrimSuffix(endpoint, "/")+"/", body, func(r *http.Request) error {
		r.Header = header
		return sign(ctx, r, body, service, id.region, id.credentials)
	})
	if err == nil && reply.status != http.StatusOK {
		err = fmt.Errorf("status code: %d: %s", reply.status, strings.Join(strings.Fields(reply.body), " "))
	}
	return reply.body, err
}
