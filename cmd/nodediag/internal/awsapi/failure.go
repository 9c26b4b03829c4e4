package awsapi

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
)

// Failure is a call that failed for good. Every error of a call is one.
type Failure struct {
	// Action is IAM's name for the call, such as "ec2:GetConsoleOutput". AWS's own message may lack it.
	Action string
	// Err is the last answer, and ended the context's error if it cut the tries short.
	Err, ended error
}

func (f *Failure) Unwrap() error { return f.Err }

func (f *Failure) Error() string {
	reason := f.Err.Error()
	if refused, ok := errors.AsType[smithy.APIError](f.Err); ok {
		reason = refused.ErrorCode() + ": " + refused.ErrorMessage()
	}
	switch {
	case errors.Is(f.ended, context.Canceled):
		return f.Action + " was interrupted"
	case f.ended != nil && isThrottled(f.Err):
		return fmt.Sprintf("%s was still throttled at --timeout (%s)", f.Action, reason)
	case f.ended != nil:
		return f.Action + " was unfinished at --timeout"
	case hasCode(f.Err, "UnauthorizedOperation", "AccessDenied", "AccessDeniedException"):
		return fmt.Sprintf("%s was denied (%s)", f.Action, reason)
	}
	return fmt.Sprintf("%s failed (%s)", f.Action, reason)
}

func hasCode(err error, codes ...string) bool {
	refused, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(codes, refused.ErrorCode())
}

// IsRejected reports whether AWS turned down the credentials themselves, and not only the action.
func IsRejected(err error) bool {
	return hasCode(err, "AuthFailure", "InvalidClientTokenId", "ExpiredToken", "RequestExpired", "SignatureDoesNotMatch", "InvalidAccessKeyId")
}

// IsGone reports whether an instance has vanished since it was listed.
func IsGone(err error) bool { return hasCode(err, "InvalidInstanceID.NotFound", "InvalidInstanceId") }

func isThrottled(err error) bool {
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}
