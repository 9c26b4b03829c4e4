package probe

import (
	"context"
	"errors"
	"syscall"
	"time"
)

// usualTries is as many as the more patient of nodeup's two AWS SDKs makes.
const usualTries = 4

// schedule says when a request is made again.
type schedule struct {
	tries int
	// pause follows the first failure, and doubles.
	pause time.Duration
	// patience is how long a silent try has before another starts beside it. It isn't cut off, as it may be merely slow.
	patience time.Duration
}

// spread fits some tries into the time that ctx has left.
func spread(ctx context.Context, tries int) schedule {
	return schedule{tries: tries, pause: timeLeft(ctx) >> (tries + 1), patience: timeLeft(ctx) / time.Duration(tries+1)}
}

func timeLeft(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline)
}

// within gives a step a part of the time that ctx has left.
func within(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(share*float64(timeLeft(ctx))))
}

// lastingError is a failure that another try would only repeat.
type lastingError struct{ error }

func (e lastingError) Unwrap() error { return e.error }

// persist calls try, with the try's number, until one succeeds or fails with a lastingError. If none does, it returns
// what the first one to end gave. Each try must end when its context does.
func persist[T any](ctx context.Context, plan schedule, try func(context.Context, int) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results, next := make(chan result, plan.tries), time.NewTimer(0)
	var first result
	for started, ended := 0, 0; ended == 0 || ended < started || started < plan.tries && ctx.Err() == nil; {
		select {
		case <-next.C:
			if started == plan.tries {
				continue
			}
			go func(n int) {
				var r result
				defer func() { results <- r }()
				defer recoverAs(func(bug error) { r.err = lastingError{bug} })
				r.value, r.err = try(ctx, n)
			}(started)
			started++
			next.Reset(plan.patience)
		case r := <-results:
			if r.err == nil || errors.As(r.err, &lastingError{}) {
				return r.value, r.err
			}
			if ended == 0 || hasNoRoute(first.err) {
				first = r
			}
			next.Reset(plan.pause << ended)
			ended++
		}
	}
	return first.value, first.err
}

// persistIn is persist with the usual schedule, for a try that has nothing to return.
func persistIn(ctx context.Context, try func(context.Context) error) error {
	_, err := persist(ctx, spread(ctx, usualTries), func(ctx context.Context, _ int) (struct{}, error) { return struct{}{}, try(ctx) })
	return err
}

// hasNoRoute reports an error that says little: the node doesn't use that address's family.
func hasNoRoute(err error) bool {
	return errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, syscall.EAFNOSUPPORT)
}
