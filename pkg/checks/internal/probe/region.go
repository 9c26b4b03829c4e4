package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"nodediag/internal/lazyre"
	"nodediag/pkg/checks/internal/node"
)

// regionLookup is nodeup's search for the region that a bucket is in.
type regionLookup struct {
	*session
	id     *identity
	bucket string
}

// find does the lookup and each fallback that this nodeup may have, and words a failure as nodeup does.
func (l regionLookup) find(ctx context.Context, dualStack bool) (string, error) {
	home := l.s3Client(cmp.Or(l.Config.Environment.Region, l.id.region, "us-east-1"), l.id.credentials, dualStack, maxReply)
	region, first := l.locate(ctx, home)
	if first == nil {
		return region, nil
	}
	first = fmt.Errorf("s3:GetBucketLocation on %s: %w", l.bucket, first)
	if replyIn(first).status == 0 {
		return "", first
	}
	err := first
	if l.releases.MayBe(36, node.Latest) || l.bootedAtUnknownVersion() {
		region, err = l.byHead(ctx, home)
	}
	if err != nil && l.releases.MayBe(0, 35) {
		region, err = l.inEveryRegion(ctx)
	}
	switch cause := l.causeOf("error fetching s3://: "+first.Error(), ""); {
	case err == nil:
		return region, nil
	case cause == "statestore.access-denied" || cause == "config.invalid":
		return "", fmt.Errorf("s3:GetBucketLocation on %s is refused, and %w", l.bucket, err)
	}
	return "", first
}

var regionForm = lazyre.New(`^[\w-]{1,63}$`)

func (l regionLookup) locate(ctx context.Context, client *s3.Client) (string, error) {
	answer, err := client.GetBucketLocation(ctx, &s3.GetBucketLocationInput{Bucket: &l.bucket})
	if replyIn(err).status == http.StatusOK {
		return "", errImpostor
	}
	if err != nil {
		return "", err
	}
	switch region := string(answer.LocationConstraint); {
	case region == "":
		return "us-east-1", nil
	case region == "EU":
		return "eu-west-1", nil
	case regionForm().MatchString(region):
		return region, nil
	}
	return "", errImpostor
}

func (l regionLookup) byHead(ctx context.Context, client *s3.Client) (region string, err error) {
	answer, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &l.bucket})
	if region = replyIn(err).header.Get("X-Amz-Bucket-Region"); err == nil {
		region = aws.ToString(answer.BucketRegion)
	}
	if region == "" {
		return "", fmt.Errorf("so is getting location for bucket by HeadBucket: %w", cmp.Or(err, errors.New("did not return a bucket region")))
	}
	return region, nil
}

var regionName = lazyre.New(`<regionName>([a-z0-9-]+)</regionName>`)

const (
	// maxRegions is well above the number that AWS has.
	maxRegions = 60
	// maxLocation is small because every region's reply is decoded at once, and nested XML takes 100 times its size.
	maxLocation = 1 << 10
)

func (l regionLookup) inEveryRegion(ctx context.Context) (string, error) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded; charset=utf-8"}}
	regions, err := l.call(ctx, l.id, "ec2", header, "Action=DescribeRegions&Version=2016-11-15")
	if err != nil {
		return "", fmt.Errorf("listing AWS regions (ec2:DescribeRegions) fails: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	region := cmp.Or(inParallel(regionName().FindAllStringSubmatch(regions, maxRegions), func(name []string) string {
		// This is the one call that nodeup never makes to the dual-stack name.
		region, err := l.locate(ctx, l.s3Client(name[1], l.id.credentials, false, maxLocation))
		if err == nil {
			cancel()
		}
		return region
	})...)
	if region == "" {
		return "", errors.New("so it is in every region: could not retrieve location for AWS bucket")
	}
	return region, nil
}
