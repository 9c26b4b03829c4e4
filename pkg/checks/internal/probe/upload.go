package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"nodediag/pkg/report"
)

// Upload stores an object with the instance's own credentials, by the same route as the probes.
func Upload(ctx context.Context, target Target, bucket, key string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, target.Timeout)
	defer cancel()
	s := &session{Target: target, resolver: newResolver(target.Config.Root)}
	found := probeIMDS(ctx, s)
	if found.Result != report.Pass {
		return fmt.Errorf("no credentials: %s", found.Detail)
	}
	put := func(region string) error {
		config := s.sdkConfig("s3", region, found.identity.credentials)
		_, err := s3.NewFromConfig(config, func(o *s3.Options) {
			o.UsePathStyle, o.RequestChecksumCalculation = config.BaseEndpoint != nil, aws.RequestChecksumCalculationWhenRequired
		}).PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: bytes.NewReader(data)})
		return err
	}
	err := put(found.identity.region)
	if reply := (*smithyhttp.ResponseError)(nil); errors.As(err, &reply) && reply.Response != nil && reply.Response.Response != nil {
		if region := reply.Response.Header.Get("X-Amz-Bucket-Region"); region != "" && region != found.identity.region {
			return put(region)
		}
	}
	return err
}
