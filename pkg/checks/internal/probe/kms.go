package probe

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
)

func probeKMS(ctx context.Context, s *session) outcome {
	id, why := s.instanceIdentity()
	switch {
	case id == nil:
		return why
	case !s.releases.Surely(22, 35):
		return skip("only nodeup 1.22 to 1.35 calls KMS")
	case s.bootedAtUnknownVersion():
		return checkKMS(ctx, s, id).excused("this nodeup's version isn't known, and it may not call KMS")
	}
	return checkKMS(ctx, s, id)
}

func checkKMS(ctx context.Context, s *session, id *identity) outcome {
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {"TrentService.GenerateRandom"}}
	const envelope = "generating random seed"
	reply, err := s.call(ctx, id, "kms", header, `{"NumberOfBytes":64}`)
	if err != nil && !errors.Is(err, errImpostor) {
		return fail(s.causeOf(envelope+": "+err.Error(), "cloud.api-unreachable"), "kms:GenerateRandom: %v", err)
	}
	var random struct{ Plaintext []byte }
	if json.Unmarshal([]byte(reply), &random) != nil || random.Plaintext == nil {
		return s.impostor("cloud.api-unreachable", "kms:GenerateRandom")
	}
	return pass("GenerateRandom works").rulingOut(envelope, "cloud.api-denied", "cloud.api-unreachable", "cloud.proxy-failed", "cloud.throttled")
}
