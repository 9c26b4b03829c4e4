package probe

import (
	"bytes"
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"nodediag/pkg/checks/internal/node"
)

// Upload stores an object with the instance's own credentials, by the same route as the probes.
func Upload(ctx context.Context, target Target, bucket, key string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, target.Timeout)
	defer cancel()
	s := newSession(target)
	found := probeIMDS(ctx, s)
	if !found.passed() {
		return fmt.Errorf("no credentials: %s", found.Detail)
	}
	put := func(region string) error {
		config := s.sdkConfig("s3", region, found.identity.credentials, maxReply)
		// The SDK's own retries, unlike the probes', never send a large body twice at once.
		config.HTTPClient = clientOf(s.nodeupsRoute(maxReply))
		config.Retryer = func() aws.Retryer { return retry.AddWithMaxBackoffDelay(retry.NewStandard(), target.Timeout/20) }
		_, err := newS3Client(config, s.releases.MayBe(dualStackFrom, node.Latest)).PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: bytes.NewReader(data)})
		return err
	}
	err := put(found.identity.region)
	if region := replyIn(err).header.Get("X-Amz-Bucket-Region"); region != "" && region != found.identity.region {
		return put(region)
	}
	return err
}
