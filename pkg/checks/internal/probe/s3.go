package probe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"nodediag/internal/lazyre"
	"nodediag/pkg/checks/internal/node"
)

// store is the cluster's folder in the state store.
type store struct {
	client         *s3.Client
	bucket, prefix string
}

func (st *store) url(key string) string { return "s3://" + path.Join(st.bucket, st.prefix, key) }

// read uses GET, since the reply to a HEAD has no body to tell a denial from a wrong clock. It cuts an object
// off at maxObject.
func (st *store) read(ctx context.Context, key string) ([]byte, error) {
	object, err := st.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &st.bucket, Key: aws.String(path.Join(st.prefix, key))})
	if err != nil {
		return nil, err
	}
	defer object.Body.Close()
	return io.ReadAll(object.Body)
}

func (s *session) s3Client(region string, keys aws.Credentials, dualStack bool, limit int64) *s3.Client {
	config := s.sdkConfig("s3", region, keys, limit)
	if endpoint := s.Config.Environment.S3Endpoint; endpoint != "" {
		if !strings.Contains(endpoint, "://") {
			endpoint = "https://" + endpoint
		}
		config.BaseEndpoint = &endpoint
	}
	return newS3Client(config, dualStack)
}

func newS3Client(config aws.Config, dualStack bool) *s3.Client {
	return s3.NewFromConfig(config, func(o *s3.Options) {
		if dualStack && config.BaseEndpoint == nil {
			o.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
		}
		o.UsePathStyle = config.BaseEndpoint != nil
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	})
}

// nodeupConfigKey is where this node's nodeup config is stored, from 1.22.
func (s *session) nodeupConfigKey() string {
	role := strings.Replace(strings.ToLower(s.Config.Boot.InstanceGroupRole), "controlplane", "control-plane", 1)
	return path.Join("igconfig", role, s.Config.Boot.InstanceGroupName, "nodeupconfig.yaml")
}

// firstObject is what this node's nodeup reads first, or else what every release that it may be does read.
func (s *session) firstObject() string {
	switch {
	case s.releases.Surely(0, 21) || !s.version.Known() && s.Config.Boot.CloudProvider == "":
		return "cluster.spec"
	case s.releases.Surely(0, 27):
		return "cluster-completed.spec"
	}
	return s.nodeupConfigKey()
}

// dualStackFrom is the first release that calls S3 by its dual-stack name. A proxy or a private zone may treat the two
// names differently.
const dualStackFrom = 23

func probeS3(ctx context.Context, s *session) outcome {
	scheme, location, _ := strings.Cut(s.Config.Boot.ConfigBase, "://")
	bucket, prefix, _ := strings.Cut(location, "/")
	switch env := s.Config.Environment; {
	case s.Config.Boot.ConfigBase == "":
		return skip("this node's boot config has no ConfigBase, so it doesn't read the state store")
	case !slices.Contains([]string{"s3", "do", "hos", "scw", "linode"}, scheme) || scheme != "s3" && env.S3Endpoint == "":
		return skip("the state store is not S3")
	case env.S3Endpoint != "" && (env.S3Key == "" || env.S3Secret == ""):
		return fail("cloud.no-credentials", "S3_ENDPOINT is set, but S3_ACCESS_KEY_ID or S3_SECRET_ACCESS_KEY is not")
	case env.S3Endpoint != "":
		keys := aws.Credentials{AccessKeyID: env.S3Key, SecretAccessKey: env.S3Secret}
		return s.readFirstObject(ctx, &store{s.s3Client(cmp.Or(env.S3Region, "us-east-1"), keys, false, maxObject), bucket, prefix})
	}
	id, why := s.instanceIdentity()
	if id == nil {
		return why
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := inParallel(s.dualStackChoices(), func(dualStack bool) outcome {
		region, err := regionLookup{s, id, bucket}.find(ctx, dualStack)
		if errors.Is(err, errImpostor) {
			return s.impostor(storeUnreachable, "s3:GetBucketLocation on "+bucket)
		}
		if err != nil {
			return fail(s.causeOf("error loading Cluster: "+err.Error(), storeUnreachable), "%v", err)
		}
		o := s.readFirstObject(ctx, &store{s.s3Client(region, id.credentials, dualStack, maxObject), bucket, prefix})
		if o.passed() {
			cancel()
		}
		return o
	})
	return outcomes[max(0, slices.IndexFunc(outcomes, outcome.passed))]
}

// dualStackChoices says whether this nodeup calls the dual-stack name: yes, no, or possibly either.
func (s *session) dualStackChoices() []bool {
	if endpointOverride("s3") != "" {
		return []bool{false}
	}
	return slices.Compact([]bool{s.releases.MayBe(dualStackFrom, node.Latest), s.releases.Surely(dualStackFrom, node.Latest)})
}

const storeUnreachable = "statestore.unreachable"

// kopsDocument finds a top-level key of a Cluster or of a nodeup config. Parsing that much YAML can take hundreds of MiB.
var kopsDocument = lazyre.New(`(?mi)^\{?\s{0,4}"?(apiVersion|kind|metadata|spec|Assets|CAs|ClusterName|KeypairIDs|KubeletConfig|KubernetesVersion)"?:`)

func (s *session) readFirstObject(ctx context.Context, st *store) outcome {
	key := s.firstObject()
	object, err := st.read(ctx, key)
	switch {
	case errors.Is(err, errImpostor), strings.HasPrefix(http.DetectContentType(object), "text/xml"):
		return s.impostor(storeUnreachable, "reading "+st.url(key))
	case err != nil:
		return fail(s.causeOf("error fetching s3://: "+err.Error(), storeUnreachable), "reading %s: %v", st.url(key), err)
	case kopsDocument().Match(object), s.hasExpectedHash(object):
	case key == s.nodeupConfigKey() && s.Config.Boot.NodeupConfigHash != "":
		o := fail("config.hash-mismatch", "what came for %s is no nodeup config, and lacks the hash that this node expects", st.url(key))
		o.store = st
		return o
	default:
		return fail("config.invalid", "what came for %s (%d bytes) is no kOps config: the object is damaged, or something answers in the store's place", st.url(key), len(object))
	}
	o := pass("read %s", st.url(key)).rulingOut("", "statestore.region-lookup-denied", storeUnreachable).
		rulingOut(key, "statestore.access-denied", "statestore.not-found", "cloud.proxy-failed", "cloud.invalid-credentials", "cloud.no-credentials")
	o.store = st
	return o
}

func (s *session) hasExpectedHash(config []byte) bool {
	sum := sha256.Sum256(config)
	return base64.StdEncoding.EncodeToString(sum[:]) == s.Config.Boot.NodeupConfigHash
}
