package checks

import (
	"context"
	"fmt"
	"sync"

	"nodediag/pkg/journal"
)

const (
	batchEntries = 1024
	// batchBytes keeps a log of very long lines from filling memory with batches.
	batchBytes   = 256 << 10
	batchesAhead = 16
)

// batch has its count inside it: slice headers would lie side by side, and the two cores would fight over them.
type batch struct {
	count, bytes int
	entries      [batchEntries]journal.Entry
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// panicError is a bug in nodediag, which costs the rest of one log and not the report.
type panicError struct{ description string }

func (e *panicError) Error() string { return "nodediag's own error: " + e.description }

func catch(err *error) {
	if failure := recover(); failure != nil {
		*err = &panicError{fmt.Sprint(failure)}
	}
}

// readConcurrently reads a log on one core while the timeline takes it in on another: the two halves cost about the same.
func readConcurrently(ctx context.Context, log journal.Reader, p *pipeline, progress Progress) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	full := make(chan *batch, batchesAhead)
	var readErr error
	go func() {
		b := batches.Get().(*batch)
		defer func() {
			full <- b
			close(full)
		}()
		defer catch(&readErr)
		readErr = log.Read(ctx, func(e *journal.Entry) {
			b.entries[b.count] = *e
			if b.count, b.bytes = b.count+1, b.bytes+len(e.Message); b.count == batchEntries || b.bytes >= batchBytes {
				full <- b
				b = batches.Get().(*batch)
			}
		})
	}()
	if err := drain(full, p, progress); err != nil {
		stop()
		for range full { // lets the reader finish
		}
		return err
	}
	return readErr
}

func drain(full <-chan *batch, p *pipeline, progress Progress) (err error) {
	defer catch(&err)
	for b := range full {
		for i := range b.count {
			p.Add(&b.entries[i])
		}
		p.timeline.Release()
		if progress != nil && b.count > 0 {
			progress.Reading(b.entries[0].Source, p.Entries)
		}
		clear(b.entries[:b.count])
		b.count, b.bytes = 0, 0
		batches.Put(b)
	}
	p.endRead()
	return nil
}
