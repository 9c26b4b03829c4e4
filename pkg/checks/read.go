package checks

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"nodediag/pkg/journal"
)

const (
	batchEntries = 1024
	// batchBytes keeps a log of very long lines from filling memory with batches.
	batchBytes   = 256 << 10
	batchesAhead = 8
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

// readConcurrently reads a log on one core while the timeline takes it in on another.
func readConcurrently(ctx context.Context, log journal.Reader, p *pipeline, progress Progress) error {
	if runtime.GOMAXPROCS(0) == 1 {
		return readInTurn(ctx, log, p, progress)
	}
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

// readInTurn spares a lone core the copying of batches.
func readInTurn(ctx context.Context, log journal.Reader, p *pipeline, progress Progress) (err error) {
	defer catch(&err)
	defer p.endRead()
	entries, bytes := 0, 0
	return log.Read(ctx, func(e *journal.Entry) {
		p.Add(e)
		if entries, bytes = entries+1, bytes+len(e.Message); entries == batchEntries || bytes >= batchBytes {
			p.endBatch(e.Source, progress)
			entries, bytes = 0, 0
		}
	})
}

func (p *pipeline) endBatch(source string, progress Progress) {
	if p.timeline.Release(); progress != nil {
		progress.Reading(source, p.Entries)
	}
}

func drain(full <-chan *batch, p *pipeline, progress Progress) (err error) {
	defer catch(&err)
	for b := range full {
		for i := range b.count {
			p.Add(&b.entries[i])
		}
		if b.count > 0 {
			p.endBatch(b.entries[0].Source, progress)
		}
		clear(b.entries[:b.count])
		b.count, b.bytes = 0, 0
		batches.Put(b)
	}
	p.endRead()
	return nil
}
