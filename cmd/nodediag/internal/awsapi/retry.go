package awsapi

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"go.uber.org/zap"
)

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
