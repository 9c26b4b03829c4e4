package binfile

import (
	"encoding/hex"
	"time"

	"nodediag/pkg/journal/internal/record"
)

// take hands over the entry object that the walk is at, unless it is left out, and reports whether it is whole. It may
// first advance to a later entry of the same size.
func (w *Walker) take(object []byte, emit func(*record.Entry)) bool {
	if len(object) < entryItemsStart {
		return false
	}
	sameBoot := bootOf(object) == w.boot
	if !sameBoot && w.skipped != 0 {
		w.handOverSkipped(emit)
		return w.take(w.entryAt(w.next, uint64(len(object))), emit)
	}
	p := w.patternOf(w.next, object)
	if p == nil {
		return false
	}
	if w.handed >= p.until {
		w.ask(p)
	}
	var unsettled *wording
	answered := sameBoot && (p.skip || p.mayBeRoutine) && w.isBy(&p.writer, int(w.next-w.window.start), len(object))
	skip := answered && p.skip
	if answered && !skip {
		object, unsettled = w.passRoutine(p, object)
	}
	if !skip && !w.decode(w.next, p, object) {
		return false
	}
	if unsettled != nil {
		w.settle(unsettled, p)
	}
	w.lastSequence, w.lastEntry, w.skipped = le.Uint64(object[16:]), w.next, w.next
	if w.noteTime(realtimeOf(object)); !skip {
		w.handOver(object, emit)
	}
	return true
}

// bootID is two numbers, which compare faster than their bytes.
type bootID struct{ low, high uint64 }

func (b bootID) String() string {
	return hex.EncodeToString(le.AppendUint64(le.AppendUint64(nil, b.low), b.high))
}

func bootOf(entry []byte) bootID     { return bootID{le.Uint64(entry[40:]), le.Uint64(entry[48:])} }
func realtimeOf(entry []byte) uint64 { return le.Uint64(entry[24:]) }

func (w *Walker) entryAt(offset int64, size uint64) []byte {
	if !isEntrySize(size) {
		return nil
	}
	return w.window.slide(offset, int(size))
}

func (w *Walker) isWhole(offset int64, size uint64) bool {
	object := w.entryAt(offset, size)
	if object == nil {
		return false
	}
	p := w.patternOf(offset, object)
	return p != nil && w.decode(offset, p, object)
}

// handOverSkipped passes on the last entry, with no message, if it was left out.
func (w *Walker) handOverSkipped(emit func(*record.Entry)) {
	offset := w.skipped
	if w.skipped = 0; offset == 0 {
		return
	}
	if head := w.window.slide(offset, objectHeaderSize); head != nil && w.isWhole(offset, le.Uint64(head[8:])) {
		w.entry.Message = ""
		w.handOver(w.window.slide(offset, entryItemsStart), emit)
	}
}

func (w *Walker) handOver(object []byte, emit func(*record.Entry)) {
	w.boot, w.skipped = bootOf(object), 0
	// The field has a checksum and the object's copy doesn't, but some writers leave the field out.
	if w.entry.Boot == "" {
		w.entry.Boot = w.boot.String()
	}
	w.entry.Time, w.entry.Monotonic = record.Micros(w.lastRealtime), time.Duration(le.Uint64(object[32:]))*time.Microsecond
	w.note(&w.entry)
	emit(&w.entry)
}
