// Package awsapi makes the calls to AWS that `nodediag cluster` needs, with the operator's credentials.
//
// EC2, Auto Scaling and Systems Manager get signed posts, since the SDK's clients for them would add 7 MB to a binary
// that nodes download as they boot. A listing that fails returns the pages that it did read, with the error.
package awsapi

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go/logging"
	"go.uber.org/zap"

	"nodediag/internal/ec2host"
	"nodediag/internal/lazyre"
)

// Client is safe for concurrent use.
type Client struct {
	config aws.Config
	log    *zap.Logger
}

var regionShape = lazyre.New(`^[a-z]+(-[a-z0-9]+)+$`)

// New finds the region and the credentials as the AWS CLI does. An empty region or profile is the environment's.
func New(ctx context.Context, region, profile string, log *zap.Logger) (*Client, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(region), config.WithSharedConfigProfile(profile), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient()),
	}
	if ec2host.MetadataEndpoint("/") == "" {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	loaded, err := config.LoadDefaultConfig(ctx, options...)
	switch {
	case err != nil:
		return nil, fmt.Errorf("can't load the AWS profile or its credentials: %w", err)
	case loaded.Region == "":
		return nil, errors.New("no AWS region: give --region, or set AWS_REGION or the profile's region")
	case !regionShape().MatchString(loaded.Region):
		return nil, fmt.Errorf("%q is not an AWS region, such as eu-west-1", loaded.Region)
	}
	if _, err := loaded.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("no AWS credentials: give --profile, set AWS_ACCESS_KEY_ID, or run aws sso login\n%w", err)
	}
	return &Client{loaded, log}, nil
}

// Region returns the region that the calls go to.
func (c *Client) Region() string { return c.config.Region }

// Account returns the number of the account that the credentials belong to.
func (c *Client) Account(ctx context.Context) (string, error) {
	var answer struct {
		Account string `xml:"GetCallerIdentityResult>Account"`
	}
	err := c.query(ctx, sts, "GetCallerIdentity", nil, &answer)
	return answer.Account, err
}
