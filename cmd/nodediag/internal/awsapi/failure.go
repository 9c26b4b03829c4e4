package awsapi

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	"go.uber.org/zap"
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

const (
	firstWait, longestWait = 100 * time.Millisecond, 2 * time.Second
	// maxFaults is how many broken connections and server errors one call puts up with.
	maxFaults = 4
)

// retry tries a throttled call until ctx ends. The SDK's retryer gives up after three tries, or once its quota is spent,
// and so loses some of a large cluster's consoles.
func (c *Client) retry(ctx context.Context, action string, try func() error) error {
	var last error
	for wait, faults := firstWait, 0; ; wait = min(2*wait, longestWait) {
		err := try()
		c.log.Debug("called AWS", zap.String("action", action), zap.Bool("ok", err == nil), zap.Bool("throttled", isThrottled(err)))
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil && last != nil:
			return &Failure{action, last, ctx.Err()}
		case ctx.Err() != nil:
			return &Failure{action, err, ctx.Err()}
		case !isThrottled(err):
			if faults++; faults == maxFaults || !retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool() {
				return &Failure{Action: action, Err: err}
			}
		}
		last = err
		pause(ctx, wait/2+rand.N(wait))
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// withoutGone makes a call for some instances. One unknown id fails the whole call, so it then asks for each half.
func withoutGone(ids []string, call func(ids []string) error) error {
	switch err := call(ids); {
	case !IsGone(err):
		return err
	case len(ids) == 1:
		return nil
	}
	return errors.Join(withoutGone(ids[:len(ids)/2], call), withoutGone(ids[len(ids)/2:], call))
}
