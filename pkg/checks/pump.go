package checks

import (
	"context"
	"fmt"
	"sync"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/journal"
)

const (
	batchEntries = 1024
	// batchBytes keeps a log of very long lines from filling memory with batches.
	batchBytes   = 256 << 10
	batchesAhead = 16
)

var batches = sync.Pool{New: func() any { return new(make([]journal.Entry, 0, batchEntries)) }}

// panicError is a bug in nodediag, which costs the rest of one log and not the report.
type panicError struct{ description string }

func (e *panicError) Error() string { return "nodediag's own error: " + e.description }

func catch(err *error) {
	if failure := recover(); failure != nil {
		*err = &panicError{fmt.Sprint(failure)}
	}
}

// pump reads a log on one core while the timeline takes it in on another: the two halves cost about the same.
func pump(ctx context.Context, log journal.Reader, t *timeline.Timeline) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	full := make(chan *[]journal.Entry, batchesAhead)
	var readErr error
	go func() {
		batch, size := batches.Get().(*[]journal.Entry), 0
		defer func() {
			full <- batch
			close(full)
		}()
		defer catch(&readErr)
		readErr = log.Read(ctx, func(e *journal.Entry) {
			*batch, size = append(*batch, *e), size+len(e.Message)
			if len(*batch) == batchEntries || size >= batchBytes {
				full <- batch
				batch, size = batches.Get().(*[]journal.Entry), 0
			}
		})
	}()
	if err := drain(full, t); err != nil {
		stop()
		for range full { // lets the reader finish
		}
		return err
	}
	return readErr
}

func drain(full <-chan *[]journal.Entry, t *timeline.Timeline) (err error) {
	defer catch(&err)
	for batch := range full {
		for i := range *batch {
			t.Add(&(*batch)[i])
		}
		t.Release()
		clear(*batch)
		*batch = (*batch)[:0]
		batches.Put(batch)
	}
	t.Flush()
	t.Release()
	return nil
}
