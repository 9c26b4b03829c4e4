package probe

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"nodediag/pkg/checks/internal/node"
)

// signing is one of the ways in which releases of nodeup make their token.
type signing struct {
	global     bool
	withLength bool
}

func (how signing) String() string {
	host, length := "regional", "without"
	if how.global {
		host = "global"
	}
	if how.withLength {
		length = "with"
	}
	return "for " + host + " STS, " + length + " Content-Length"
}

// alternatives returns the signings that the release behind a refusal might accept. No other is tried, since it would
// leave a reason in the server's log that is not this node's.
func (how signing) alternatives(refusal answer, region string) []signing {
	var others []signing
	switch _, reason, _ := strings.Cut(refusal.body, "failed to verify token: "); {
	case refusal.status != http.StatusForbidden:
	// From 1.26 a server gives no reason, and each of those releases takes this.
	case reason == "", strings.Contains(reason, "content-length"):
		others = append(others, signing{withLength: true})
	case strings.Contains(reason, "from STS") && slices.Contains(globalRegions, region):
		others = append(others, signing{global: !how.global, withLength: true})
	}
	return slices.DeleteFunc(others, func(other signing) bool { return other == how })
}

// globalRegions are where the SDK of kOps up to 1.21.0 used the global STS endpoint.
var globalRegions = strings.Fields(`us-east-1 us-east-2 us-west-1 us-west-2 ca-central-1 sa-east-1 eu-west-1 eu-west-2 eu-west-3
	eu-central-1 eu-north-1 ap-south-1 ap-northeast-1 ap-southeast-1 ap-southeast-2`)

func (s *session) ownSigning(id *identity) signing {
	return signing{
		global:     s.version.Within("", "1.21.0") && slices.Contains(globalRegions, id.region),
		withLength: !s.releases.Surely(30, node.Latest),
	}
}

// maySign reports whether a node of unknown version could sign otherwise than ownSigning takes it to.
func (s *session) maySign(how signing) bool {
	return how.global && !s.version.Known() && s.releases.MayBe(0, 21)
}

// bootstrapToken signs a GetCallerIdentity that kops-controller will send. It is signed for the real STS host, whatever
// endpoint is overridden here, because the server picks its own.
func bootstrapToken(ctx context.Context, id *identity, how signing) (string, error) {
	const body = "Action=GetCallerIdentity&Version=2011-06-15"
	host, region := serviceHost("sts", id.region), id.region
	if how.global {
		host, region = "sts.amazonaws.com", "us-east-1"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+host+"/", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(safeRequest))
	request.Header.Set("X-Kops-Request-Sha", base64.RawStdEncoding.EncodeToString(sum[:]))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
	if err := sign(ctx, request, body, "sts", region, id.credentials); err != nil {
		return "", err
	}
	if how.withLength {
		request.Header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	headers, err := json.Marshal(request.Header)
	return base64.StdEncoding.EncodeToString(headers), err
}
