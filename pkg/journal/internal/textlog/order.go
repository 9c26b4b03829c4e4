package textlog

import (
	"bytes"
	"encoding/gob"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"nodediag/pkg/journal/internal/record"
)

// order passes entries on oldest first. A log is in that order or its reverse, and is never sorted: a clock may step.
// The result of a query is in any order, and is sorted.
type order struct {
	name string
	emit func(*record.Entry)
	// shipped is set when a shipper carried the entries, and queried when they are a query's result.
	shipped, queried bool
	// One of these is set once the first entries have shown the order.
	asWritten, newestFirst, unordered bool

	held      []record.Entry
	heldBytes int
	// chunks are the entries before held, compressed.
	chunks     [][]byte
	chunkBytes int
	packer     *flate.Writer
	hasBoots   bool
	// cutAt is the time of the first entry that there was no room for.
	cutAt time.Time
	cut   bool
}

const (
	surveyEntries = 1000
	// A log is sorted a chunk at a time, but can be reversed in chunks of any size.
	sortedEntries, reversedEntries = 30000, 4000
	maxChunkText                   = 8 << 20
	// maxChunkBytes holds some millions of lines.
	maxChunkBytes = 96 << 20
)

func (o *order) add(e *record.Entry) {
	if o.asWritten {
		o.emit(e)
		return
	}
	if o.chunkBytes > maxChunkBytes {
		if !o.cut {
			o.cut, o.cutAt = true, e.Time
		}
		return
	}
	o.held, o.heldBytes, o.hasBoots = append(o.held, *e), o.heldBytes+len(e.Message), o.hasBoots || e.Boot != ""
	switch full := o.heldBytes > maxChunkText; {
	case !o.newestFirst && !o.unordered:
		if len(o.held) == surveyEntries || full {
			if o.survey(); o.asWritten {
				o.flush()
			}
		}
	case len(o.held) >= sortedEntries || len(o.held) >= reversedEntries && !o.unordered || full:
		chunk := o.compress(o.held)
		o.chunks, o.chunkBytes, o.held, o.heldBytes = append(o.chunks, chunk), o.chunkBytes+len(chunk), o.held[:0], 0
	}
}

// compress can't fail: an Entry has nothing that gob refuses, and a buffer takes every write.
func (o *order) compress(entries []record.Entry) []byte {
	var chunk bytes.Buffer
	if o.packer == nil {
		o.packer, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	o.packer.Reset(&chunk)
	_ = gob.NewEncoder(o.packer).Encode(entries)
	_ = o.packer.Close()
	return bytes.Clone(chunk.Bytes())
}

func decompress(chunk []byte) (entries []record.Entry) {
	_ = gob.NewDecoder(flate.NewReader(bytes.NewReader(chunk))).Decode(&entries) // it was encoded here
	return entries
}

func (o *order) survey() {
	// A program's own times are finer than syslog's, and may be in another zone.
	var carried, own trend
	scratch := newClock(time.Time{})
	untimed := false
	for i := range o.held {
		e := &o.held[i]
		at := e.Time
		if at.IsZero() && e.Monotonic != 0 {
			at = time.Unix(0, int64(e.Monotonic))
		}
		carried.add(at)
		own.add(scratch.ofMessage(e.Message).Time)
		untimed = untimed || at.IsZero()
	}
	// A single step back is as likely two pastes in a row, whose continuation lines must stay in place.
	backward := max(carried.backward, own.backward)
	o.newestFirst = backward > 2*max(carried.forward, own.forward) && (backward > 1 || !untimed)
	const moreThanAClockSteps = 3
	o.unordered = !untimed && (o.queried || o.shipped && min(carried.backward, carried.forward) >= moreThanAClockSteps)
	o.asWritten = !o.newestFirst && !o.unordered
}

// flush passes on all that is held.
func (o *order) flush() {
	if !o.asWritten && !o.newestFirst && !o.unordered {
		o.survey()
	}
	chunks := o.chunks
	if o.newestFirst {
		o.release(o.held)
		slices.Reverse(chunks)
	}
	for i, chunk := range chunks {
		chunks[i] = nil
		o.release(decompress(chunk))
	}
	if !o.newestFirst {
		o.release(o.held)
	}
	o.held, o.chunks = nil, nil
}

func (o *order) release(entries []record.Entry) {
	if o.newestFirst {
		// The command that printed the log stays above it.
		start := slices.IndexFunc(entries, func(e record.Entry) bool { return !isPrompt(&e) })
		slices.Reverse(entries[max(start, 0):])
	}
	if o.unordered {
		slices.SortStableFunc(entries, func(a, b record.Entry) int { return a.Time.Compare(b.Time) })
	}
	for i := range entries {
		// Lines before the first boot marker have no boot, which reads as an earlier one; here they are the latest.
		if o.newestFirst && o.hasBoots && entries[i].Boot == "" {
			entries[i].Boot = o.name + " boot 0"
		}
		o.emit(&entries[i])
	}
}

func isPrompt(e *record.Entry) bool {
	return e.Time.IsZero() && e.Identifier == "" && (strings.Contains(e.Message, "$ ") || strings.Contains(e.Message, "# "))
}

func (o *order) gaps() []record.Gap {
	if !o.cut {
		return nil
	}
	gap := record.Gap{Text: o.name + " is too long to be put in order, and its end was not read: save it oldest first"}
	if o.newestFirst {
		gap.Until = o.cutAt
	}
	return []record.Gap{gap}
}

// trend counts the steps that a series of times takes in each direction.
type trend struct {
	last              time.Time
	forward, backward int
}

func (t *trend) add(at time.Time) {
	switch {
	case at.IsZero():
		return
	case at.Before(t.last):
		t.backward++
	case at.After(t.last) && !t.last.IsZero():
		t.forward++
	}
	t.last = at
}
