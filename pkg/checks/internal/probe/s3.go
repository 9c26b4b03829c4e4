package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"nodediag/pkg/report"
)

// store is the cluster's folder in the state store.
type store struct {
	client         *s3.Client
	bucket, prefix string
}

func (st *store) url(key string) string { return "s3://" + path.Join(st.bucket, st.prefix, key) }

// read uses GET, since the reply to a HEAD has no body to tell a denial from a wrong clock.
func (st *store) read(ctx context.Context, key string) ([]byte, error) {
	object, err := st.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &st.bucket, Key: aws.String(path.Join(st.prefix, key))})
	if err != nil {
		return nil, err
	}
	defer object.Body.Close()
	return io.ReadAll(io.LimitReader(object.Body, maxReply))
}

func (s *session) s3Client(region string, keys aws.Credentials) *s3.Client {
	config := s.sdkConfig("s3", region, keys)
	if endpoint := s.Config.Environment.S3Endpoint; endpoint != "" {
		if !strings.Contains(endpoint, "://") {
			endpoint = "https://" + endpoint
		}
		config.BaseEndpoint = &endpoint
	}
	return s3.NewFromConfig(config, func(o *s3.Options) {
		o.UsePathStyle = config.BaseEndpoint != nil
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	})
}

// nodeupConfigKey is where this node's nodeup config is stored, from 1.22.
func (s *session) nodeupConfigKey() string {
	role := strings.Replace(strings.ToLower(s.Config.Boot.InstanceGroupRole), "controlplane", "control-plane", 1)
	return path.Join("igconfig", role, s.Config.Boot.InstanceGroupName, "nodeupconfig.yaml")
}

// firstObject is what this node's nodeup reads first. Without a version, the boot config's fields tell the era.
func (s *session) firstObject() string {
	boot := &s.Config.Boot
	switch {
	case s.version.Within("", "1.21") || !s.version.Known() && boot.CloudProvider == "":
		return "cluster.spec"
	case s.version.Within("", "1.27") || !s.version.Known() && boot.ClusterName == "":
		return "cluster-completed.spec"
	}
	return s.nodeupConfigKey()
}

func probeS3(ctx context.Context, s *session) outcome {
	scheme, location, _ := strings.Cut(s.Config.Boot.ConfigBase, "://")
	env, st := s.Config.Environment, &store{}
	st.bucket, st.prefix, _ = strings.Cut(location, "/")
	switch {
	case s.Config.Boot.ConfigBase == "":
		return skip("this node's boot config has no ConfigBase, so it doesn't read the state store")
	case !slices.Contains([]string{"s3", "do", "hos", "scw", "linode"}, scheme) || scheme != "s3" && env.S3Endpoint == "":
		return skip("the state store is not S3")
	case env.S3Endpoint != "" && (env.S3Key == "" || env.S3Secret == ""):
		return fail("cloud.no-credentials", "S3_ENDPOINT is set, but S3_ACCESS_KEY_ID or S3_SECRET_ACCESS_KEY is not")
	case env.S3Endpoint != "":
		st.client = s.s3Client(cmp.Or(env.S3Region, "us-east-1"), aws.Credentials{AccessKeyID: env.S3Key, SecretAccessKey: env.S3Secret})
	default:
		id, why := s.instanceIdentity()
		if id == nil {
			return why
		}
		region, err := s.bucketRegion(ctx, id, st.bucket)
		if err != nil {
			return fail(s.causeOf("error loading Cluster: "+err.Error(), "statestore.unreachable"), "%v", err)
		}
		st.client = s.s3Client(region, id.credentials)
	}
	key := s.firstObject()
	if _, err := st.read(ctx, key); err != nil {
		return fail(s.causeOf("error fetching s3://: "+err.Error(), "statestore.unreachable"), "reading %s: %v", st.url(key), err)
	}
	o := pass("read %s", st.url(key)).rulingOut("", "statestore.region-lookup-denied", "statestore.unreachable").
		rulingOut(key, "statestore.access-denied", "statestore.not-found", "cloud.proxy-failed", "cloud.invalid-credentials", "cloud.no-credentials")
	o.store = st
	return o
}

func (s *session) locate(ctx context.Context, id *identity, bucket, askIn string) (string, error) {
	answer, err := s.s3Client(askIn, id.credentials).GetBucketLocation(ctx, &s3.GetBucketLocationInput{Bucket: &bucket})
	if err != nil {
		return "", err
	}
	return strings.Replace(cmp.Or(string(answer.LocationConstraint), "us-east-1"), "EU", "eu-west-1", 1), nil
}

var regionName = regexp.MustCompile(`<regionName>([a-z0-9-]+)</regionName>`)

// bucketRegion does nodeup's lookup and its fallback, and words a failure as nodeup does.
func (s *session) bucketRegion(ctx context.Context, id *identity, bucket string) (string, error) {
	home := cmp.Or(s.Config.Environment.Region, id.region, "us-east-1")
	region, first := s.locate(ctx, id, bucket, home)
	if first == nil {
		return region, nil
	}
	cause := s.causeOf("error fetching s3://: "+first.Error(), "")
	if cause != "statestore.access-denied" && cause != "config.invalid" {
		return "", fmt.Errorf("s3:GetBucketLocation on %s: %w", bucket, first)
	}
	denied := "s3:GetBucketLocation on " + bucket + " is refused"
	if s.version.Within("1.36", "") {
		answer, err := s.s3Client(home, id.credentials).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket})
		if reply := (*smithyhttp.ResponseError)(nil); errors.As(err, &reply) && reply.Response != nil && reply.Response.Response != nil {
			region = reply.Response.Header.Get("X-Amz-Bucket-Region")
		} else if err == nil {
			region = aws.ToString(answer.BucketRegion)
		}
		if region == "" {
			return "", fmt.Errorf("%s, and so is getting location for bucket by HeadBucket: %w", denied, cmp.Or(err, errors.New("did not return a bucket region")))
		}
		return region, nil
	}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded; charset=utf-8"}}
	regions, err := s.call(ctx, id, "ec2", header, "Action=DescribeRegions&Version=2016-11-15")
	if err != nil {
		return "", fmt.Errorf("%s, and listing AWS regions (ec2:DescribeRegions) fails: %w", denied, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, o := range inParallel(regionName.FindAllStringSubmatch(regions, 60), func(name []string) outcome {
		region, err := s.locate(ctx, id, bucket, name[1])
		if err != nil {
			return skip("")
		}
		cancel()
		return pass("%s", region)
	}) {
		if o.Result == report.Pass {
			return o.Detail, nil
		}
	}
	return "", fmt.Errorf("%s in every region: could not retrieve location for AWS bucket", denied)
}
