package probe

import (
	"context"
	"net/http"
	"sync"
	"time"

	"nodediag/pkg/report"
)

// Most AWS services refuse a signature that is five minutes off.
const maxSkew = 5 * time.Minute

// clockWatch compares this machine's clock with the Date of each reply that passes.
type clockWatch struct {
	mu sync.Mutex
	// ahead is the largest difference seen, and witness who showed it.
	ahead   time.Duration
	witness string
}

func (c *clockWatch) note(reply *http.Response) {
	date, err := http.ParseTime(reply.Header.Get("Date"))
	if err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if ahead := time.Since(date).Truncate(time.Second); c.witness == "" || ahead.Abs() > c.ahead.Abs() {
		c.ahead, c.witness = ahead, reply.Request.URL.Hostname()
	}
}

func (c *clockWatch) reading() (ahead time.Duration, witness string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ahead, c.witness
}

func probeClock(_ context.Context, s *session) outcome {
	ahead, witness := s.clock.reading()
	if witness == "" {
		if imds := s.outcomeOf("imds"); imds.Result == report.Skipped {
			return skip("%s", imds.Detail)
		}
		return skip("no reply from AWS had a date to compare with")
	}
	direction := "ahead of"
	if ahead < 0 {
		direction = "behind"
	}
	if ahead.Abs() > maxSkew {
		return fail("host.clock-skew", "the clock is %s %s %s", ahead.Abs(), direction, witness)
	}
	return pass("the clock is within %s of %s", ahead.Abs()+time.Second, witness).rulingOut("", "host.clock-skew")
}
