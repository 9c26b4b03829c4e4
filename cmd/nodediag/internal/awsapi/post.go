package awsapi

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// maxAnswer holds a page of a thousand instances several times over.
const maxAnswer = 64 << 20

type service struct {
	// name is in the host, the signature and IAM's actions; id is in the settings for endpoints.
	name, id string
	version  string
}

var (
	ec2         = service{"ec2", "EC2", "2016-11-15"}
	autoScaling = service{"autoscaling", "Auto Scaling", "2011-01-01"}
	sts         = service{"sts", "STS", "2011-06-15"}
	ssm         = service{name: "ssm", id: "SSM"}
)

// endpoint follows the SDK's order: the environment before the profile, and in each the service's own setting first.
func (c *Client) endpoint(ctx context.Context, s service) string {
	domain := "amazonaws.com"
	if strings.HasPrefix(c.Region(), "cn-") {
		domain += ".cn"
	}
	public := "https://" + s.name + "." + c.Region() + "." + domain
	if ignore, _, _ := config.GetIgnoreConfiguredEndpoints(ctx, c.config.ConfigSources); ignore {
		return public
	}
	var inEnvironment, inProfile string
	for _, source := range c.config.ConfigSources {
		switch source := source.(type) {
		case config.EnvConfig:
			inEnvironment, _, _ = source.GetServiceBaseEndpoint(ctx, s.id)
		case config.SharedConfig:
			inProfile, _, _ = source.GetServiceBaseEndpoint(ctx, s.id)
		}
	}
	return cmp.Or(inEnvironment, os.Getenv("AWS_ENDPOINT_URL"), inProfile, aws.ToString(c.config.BaseEndpoint), public)
}

// query makes a call in the protocol of forms and XML.
func (c *Client) query(ctx context.Context, s service, action string, parameters url.Values, answer any) error {
	form := url.Values{"Action": {action}, "Version": {s.version}}
	maps.Copy(form, parameters)
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded; charset=utf-8"}}
	return c.retry(ctx, s.name+":"+action, func() error {
		body, err := c.post(ctx, s, header, []byte(form.Encode()))
		if err != nil {
			return err
		}
		return xml.Unmarshal(body, answer)
	})
}

// invoke makes a call to Systems Manager, which speaks JSON.
func (c *Client) invoke(ctx context.Context, action string, question, answer any) error {
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {"AmazonSSM." + action}}
	return c.retry(ctx, "ssm:"+action, func() error {
		body, err := json.Marshal(question)
		if err != nil {
			return err
		}
		if body, err = c.post(ctx, ssm, header, body); err != nil {
			return err
		}
		return json.Unmarshal(body, answer)
	})
}

func (c *Client) post(ctx context.Context, s service, header http.Header, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.endpoint(ctx, s), "/")+"/", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	keys, err := c.config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	request.Header = header.Clone()
	sum := sha256.Sum256(body)
	if err := v4.NewSigner().SignHTTP(ctx, keys, request, hex.EncodeToString(sum[:]), s.name, c.Region(), time.Now()); err != nil {
		return nil, err
	}
	reply, err := c.config.HTTPClient.Do(request)
	if err != nil {
		return nil, &smithyhttp.RequestSendError{Err: err}
	}
	defer reply.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(reply.Body, maxAnswer))
	switch {
	case err != nil:
		return nil, &smithyhttp.RequestSendError{Err: err}
	case reply.StatusCode != http.StatusOK:
		return nil, &smithyhttp.ResponseError{Response: &smithyhttp.Response{Response: reply}, Err: refusal(reply.StatusCode, answer)}
	}
	return answer, nil
}

// refusal reads an error in any of the three services' forms. A proxy's page is none of them, and leaves only the status.
func refusal(status int, body []byte) error {
	type detail struct{ Code, Message string }
	var answer struct {
		EC2     detail `xml:"Errors>Error" json:"-"`
		Query   detail `xml:"Error" json:"-"`
		Type    string `xml:"-" json:"__type"`
		Message string `xml:"-"`
	}
	if xml.Unmarshal(body, &answer) != nil && json.Unmarshal(body, &answer) != nil {
		return &smithy.GenericAPIError{Code: fmt.Sprintf("HTTP %d", status), Message: http.StatusText(status)}
	}
	found := cmp.Or(answer.EC2, answer.Query, detail{answer.Type[strings.LastIndexByte(answer.Type, '#')+1:], answer.Message})
	return &smithy.GenericAPIError{Code: cmp.Or(found.Code, fmt.Sprintf("HTTP %d", status)), Message: found.Message}
}

// paged calls read with each page's token, until there is none. A page can be empty and still have one.
func paged(read func(token string) (next string, err error)) error {
	for token := ""; ; {
		next, err := read(token)
		if err != nil || next == "" || next == token {
			return err
		}
		token = next
	}
}

// eachPage gives take each page of a listing, until it returns no token.
func eachPage[Page any](ctx context.Context, c *Client, s service, action string, form url.Values, take func(Page) (next string)) error {
	return paged(func(token string) (string, error) {
		if token != "" {
			form.Set("NextToken", token)
		}
		var page Page
		if err := c.query(ctx, s, action, form, &page); err != nil {
			return "", err
		}
		return take(page), nil
	})
}

// numbered adds values to a form as a list.
func numbered(form url.Values, name string, values ...string) url.Values {
	for i, value := range values {
		form.Set(fmt.Sprintf("%s.%d", name, i+1), value)
	}
	return form
}
