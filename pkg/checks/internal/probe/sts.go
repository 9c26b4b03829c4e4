package probe

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

func probeSTS(ctx context.Context, s *session) outcome {
	id, why := s.instanceIdentity()
	if id == nil {
		return why
	}
	caller, err := sts.NewFromConfig(s.sdkConfig("sts", id.region, id.credentials, maxReply)).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	const notNeeded = "; only kops-controller calls STS, so this node can boot without it"
	if err == nil && aws.ToString(caller.Account) == "" || replyIn(err).status == http.StatusOK || errors.Is(err, errImpostor) {
		o := s.impostor("cloud.api-unreachable", "sts:GetCallerIdentity")
		o.Detail += notNeeded
		return o.advisory()
	}
	if err == nil {
		o := pass("account %s, %s", aws.ToString(caller.Account), cmp.Or(hostOf(endpointOverride("sts")), serviceHost("sts", id.region)))
		if s.Config.Environment.S3Endpoint == "" {
			o = o.rulingOut("", "cloud.invalid-credentials")
		}
		return o
	}
	switch cause := s.causeOf(err.Error(), "cloud.api-unreachable"); cause {
	case "cloud.invalid-credentials", "host.clock-skew":
		return fail(cause, "%v", err)
	default:
		return fail(cause, "%v%s", err, notNeeded).advisory()
	}
}
