package probe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"

	"nodediag/internal/ec2host"
)

const (
	tokenPath       = "/latest/api/token"
	imdsUnreachable = "cloud.imds-unreachable"
)

func probeIMDS(ctx context.Context, s *session) outcome {
	endpoint := ec2host.MetadataEndpoint("/")
	switch {
	case s.Facts.Cloud != "" && s.Facts.Cloud != "aws":
		return skip("the node is not on AWS")
	case endpoint == "":
		return skip("this machine is not an EC2 instance")
	}
	client := s.client(maxReply)
	protocol, verdict := s.askForToken(ctx, client, endpoint)
	if protocol == "" {
		return verdict
	}
	if plain := client.Transport; protocol != "IMDSv2" {
		// Spare the SDK the wait for a token that won't come.
		client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
			if r.URL.Path == tokenPath {
				return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody, Request: r}, nil
			}
			return plain.RoundTrip(r)
		})
	}
	return s.readIdentity(ctx, imds.New(imds.Options{
		Endpoint: endpoint, HTTPClient: client, Retryer: aws.NopRetryer{}, ClientEnableState: imds.ClientEnabled, DisableDefaultTimeout: true,
	}), protocol)
}

// askForToken makes the first request by hand, because the SDK hides how it failed. It returns the protocol that works.
func (s *session) askForToken(ctx context.Context, client *http.Client, endpoint string) (string, outcome) {
	var connected atomic.Bool
	send := func(share float64, method, path string) (int, string, error) {
		ctx, cancel := within(ctx, share)
		defer cancel()
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
		reply, err := exchange(ctx, client, method, endpoint+path, "", func(r *http.Request) error {
			r.Header.Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
			return nil
		})
		return reply.status, reply.body, err
	}
	status, token, err := send(0.5, http.MethodPut, tokenPath)
	switch {
	case errors.Is(err, errImpostor):
		return "", s.impostor(imdsUnreachable, "the request for a token")
	case err != nil && !connected.Load():
		return "", fail(s.causeOf("ec2 metadata: "+err.Error(), imdsUnreachable), "unreachable: %v", err)
	case status == http.StatusOK:
		s.Secrets.Add(token)
		return "IMDSv2", outcome{}
	case status == http.StatusForbidden:
		return "", fail(imdsUnreachable, "switched off: the metadata service answers 403, so HttpEndpoint is disabled for this instance")
	}
	switch tokenless, _, plainErr := send(0.5, http.MethodGet, "/latest/meta-data/instance-id"); {
	case tokenless == http.StatusOK:
		return "IMDSv1 (no token came)", outcome{}
	case err != nil && tokenless == http.StatusUnauthorized:
		o := fail(imdsUnreachable, "a token is required and never arrives: the hop limit is too low for this network namespace")
		// nodeup is no hop away, as a debug pod is. If it has the fault too, its log says so.
		o.Advisory = s.Logged.NodeupRan
		return "", o
	case plainErr != nil:
		return "", fail(imdsUnreachable, "connected, but neither a token nor any other answer arrives: %v", plainErr)
	default:
		return "", fail(imdsUnreachable, "the token request got status %d, and a request without one got %d", status, tokenless)
	}
}

func (s *session) readIdentity(ctx context.Context, client *imds.Client, protocol string) outcome {
	document, err := client.GetInstanceIdentityDocument(ctx, &imds.GetInstanceIdentityDocumentInput{})
	if err != nil {
		return fail(imdsUnreachable, "reading the identity document: %v", err)
	}
	if document.InstanceID == "" {
		return s.impostor(imdsUnreachable, "the request for the identity document")
	}
	id := &identity{instanceID: document.InstanceID, region: cmp.Or(document.Region, s.Facts.Region)}
	o := s.readRole(ctx, client, id)
	if o.passed() {
		o = pass("%s, role %s", protocol, id.role).rulingOut("", imdsUnreachable)
		if s.Config.Environment.S3Endpoint == "" {
			o = o.rulingOut("", "cloud.no-credentials")
		}
	}
	o.identity = id
	return o
}

func (s *session) readRole(ctx context.Context, client *imds.Client, id *identity) outcome {
	roles, err := client.GetMetadata(ctx, &imds.GetMetadataInput{Path: "iam/security-credentials/"})
	if err == nil {
		defer roles.Content.Close()
		names, _ := io.ReadAll(io.LimitReader(roles.Content, 4096)) // a short read leaves no role
		id.role, _, _ = strings.Cut(strings.TrimSpace(string(names)), "\n")
	}
	if err != nil && replyIn(err).status != http.StatusNotFound {
		return fail(imdsUnreachable, "listing the instance's role: %v", err)
	}
	if id.role == "" {
		return fail("cloud.no-credentials", "no role: the instance has no instance profile, or its profile is empty")
	}
	id.credentials, err = ec2rolecreds.New(func(o *ec2rolecreds.Options) { o.Client = client }).Retrieve(ctx)
	if err != nil {
		return fail("cloud.no-credentials", "the role %s gives no credentials: %v", id.role, err)
	}
	if !id.credentials.HasKeys() {
		return fail("cloud.no-credentials", "the role %s gives credentials with no keys in them", id.role)
	}
	for _, secret := range []string{id.credentials.AccessKeyID, id.credentials.SecretAccessKey, id.credentials.SessionToken} {
		s.Secrets.Add(secret)
	}
	// The SDK hands out expired credentials without a word. Judge them by the service's clock, in case ours is the fault.
	if ahead, _ := s.clock.reading(); id.credentials.Expires.Before(time.Now().Add(-max(ahead, 0))) && !id.credentials.Expires.IsZero() {
		return fail("cloud.invalid-credentials", "the credentials of the role %s expired at %s", id.role, id.credentials.Expires.Format(time.RFC3339))
	}
	return pass("")
}
