package awsapi

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Folder is what lies directly under a prefix in S3.
type Folder struct {
	Objects []Object
	client  *Client
	s3      *s3.Client
	bucket  string
}

// Object is a file in a Folder.
type Object struct {
	Key      string
	Modified time.Time
}

func (c *Client) s3In(region string) *s3.Client {
	return s3.NewFromConfig(c.config, func(o *s3.Options) {
		o.Region, o.Retryer, o.UsePathStyle = region, aws.NopRetryer{}, o.BaseEndpoint != nil
	})
}

// List reads a folder, whatever region its bucket is in. The prefix is empty or ends in a slash.
func (c *Client) List(ctx context.Context, bucket, prefix string) (*Folder, error) {
	f := &Folder{client: c, s3: c.s3In(c.Region()), bucket: bucket}
	err := f.list(ctx, prefix)
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && reply.Response != nil && f.Objects == nil {
		if home := reply.Response.Header.Get("X-Amz-Bucket-Region"); home != c.Region() && regionShape().MatchString(home) {
			f.s3 = c.s3In(home)
			err = f.list(ctx, prefix)
		}
	}
	return f, err
}

func (f *Folder) list(ctx context.Context, prefix string) error {
	pages := s3.NewListObjectsV2Paginator(f.s3, &s3.ListObjectsV2Input{Bucket: &f.bucket, Prefix: &prefix, Delimiter: aws.String("/")})
	for pages.HasMorePages() {
		err := f.client.retry(ctx, "s3:ListBucket", func() error {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return err
			}
			for _, object := range page.Contents {
				f.Objects = append(f.Objects, Object{aws.ToString(object.Key), aws.ToTime(object.LastModified)})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Get returns an object's content, up to a limit.
func (f *Folder) Get(ctx context.Context, key string, limit int64) (data []byte, err error) {
	err = f.client.retry(ctx, "s3:GetObject", func() error {
		object, err := f.s3.GetObject(ctx, &s3.GetObjectInput{Bucket: &f.bucket, Key: &key})
		if err != nil {
			return err
		}
		defer object.Body.Close()
		data, err = io.ReadAll(io.LimitReader(object.Body, limit))
		return err
	})
	return data, err
}
