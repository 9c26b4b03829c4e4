package binfile

import (
	"bytes"
	"encoding/hex"
	"time"

	"nodediag/pkg/journal/internal/record"
)

const (
	// ownItems is how many of an entry's last items are read each time. journald lists the newest objects last, and
	// those are the message and the process id.
	ownItems    = 2
	patternBits = 8
)

// pattern is the start of an entry's list of items, which a program repeats from line to line, and what it says.
type pattern struct {
	walk  int64
	items []byte
	answer
	fields record.Fields
}

// take hands over the entry object at offset unless its program is skipped, and reports whether it is whole.
func (w *Walker) take(offset int64, object []byte, emit func(*record.Entry)) bool {
	if object == nil {
		return false
	}
	sameBoot := bootOf(object) == w.boot
	if !sameBoot && w.skipped != 0 {
		w.handOverSkipped(emit)
		return w.take(offset, w.entryAt(offset, uint64(len(object))), emit)
	}
	p, own := w.patternOf(offset, object)
	if p == nil {
		return false
	}
	if w.handed >= p.until {
		w.ask(p)
	}
	skip := sameBoot && p.skip
	if !skip && !w.readFields(offset, p, own) {
		return false
	}
	w.lastSequence, w.lastEntry, w.skipped = le.Uint64(object[16:]), offset, offset
	w.noteTime(realtimeOf(object))
	if !skip {
		w.handOver(object, emit)
	}
	return true
}

func bootOf(entry []byte) [16]byte   { return [16]byte(entry[40:56]) }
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
	p, own := w.patternOf(offset, object)
	return p != nil && w.readFields(offset, p, own)
}

func (w *Walker) itemSize() int {
	if w.compact {
		return 4
	}
	return 16
}

// patternOf returns an entry's pattern and its further items, or nil if the pattern is damaged.
func (w *Walker) patternOf(offset int64, object []byte) (p *pattern, own []byte) {
	items, size := object[entryItemsStart:], w.itemSize()
	if len(items)&(size-1) != 0 {
		return nil, nil
	}
	shared := items[:max(0, len(items)-ownItems*size)]
	p = &w.patterns[slotOfPattern(shared)]
	if (p.walk != w.walks || !bytes.Equal(p.items, shared)) && !w.learn(p, offset, shared) {
		return nil, nil
	}
	return p, items[len(shared):]
}

func (w *Walker) learn(p *pattern, offset int64, items []byte) bool {
	*p = pattern{items: append(p.items[:0], items...)}
	if w.readItems(offset, items, &p.fields) {
		p.walk = w.walks
	}
	return p.walk != 0
}

// slotOfPattern goes by the last items, which are the newest and so tell programs apart.
func slotOfPattern(items []byte) uint64 {
	if len(items) < 16 {
		return 0
	}
	last := items[len(items)-16:]
	return (le.Uint64(last)*golden + le.Uint64(last[8:])) * golden >> (64 - patternBits)
}

func (w *Walker) readFields(offset int64, p *pattern, own []byte) bool {
	w.fields = p.fields
	return w.readItems(offset, own, &w.fields)
}

// readItems fills in the fields that an entry's items point to, and reports whether they are whole.
func (w *Walker) readItems(entry int64, items []byte, fields *record.Fields) bool {
	for size := w.itemSize(); len(items) > 0; items = items[size:] {
		offset := int64(le.Uint32(items))
		if !w.compact {
			offset = int64(le.Uint64(items))
		}
		if offset <= 0 || offset >= entry {
			return false
		}
		v := w.valueAt(offset)
		if v == nil {
			return false
		}
		fields[v.field] = v.text
	}
	return true
}

// noteTime takes an entry's time, which has no checksum. One far in the future would make every loop look long over.
func (w *Walker) noteTime(micros uint64) {
	if w.header.allows(micros) || w.read == 0 {
		w.lastRealtime = micros
	} else {
		w.damaged = true
	}
}

func (h *Header) allows(micros uint64) bool {
	const day = 24 * 3600e6
	return !h.valid || micros <= max(h.HeadRealtime, h.tailRealtime)+day
}

// handOverSkipped passes on the last entry, with no message, if it was left out.
func (w *Walker) handOverSkipped(emit func(*record.Entry)) {
	offset := w.skipped
	if w.skipped = 0; offset == 0 {
		return
	}
	if head := w.window.slide(offset, objectHeaderSize); head != nil && w.isWhole(offset, le.Uint64(head[8:])) {
		w.fields[record.Message] = ""
		w.handOver(w.window.slide(offset, entryItemsStart), emit)
	}
}

func (w *Walker) handOver(object []byte, emit func(*record.Entry)) {
	w.fields.Fill(&w.entry)
	w.boot, w.skipped = bootOf(object), 0
	// The field has a checksum and the object's copy doesn't, but some writers leave the field out.
	if w.entry.Boot == "" {
		w.entry.Boot = hex.EncodeToString(w.boot[:])
	}
	w.entry.Time, w.entry.Monotonic = record.Micros(w.lastRealtime), time.Duration(le.Uint64(object[32:]))*time.Microsecond
	w.note(&w.entry)
	emit(&w.entry)
}
