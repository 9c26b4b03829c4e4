package binfile

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"time"

	"nodediag/pkg/journal/internal/record"
)

const (
	objectHeaderSize = 16
	objectData       = 1
	objectEntry      = 3
	lastObjectType   = 7

	entryItemsStart = 64
	// journald allows 1024 fields an entry, at 16 bytes each.
	maxEntrySize = 64 << 10
)

// Progress is how far a file has been read. The zero value is its start.
type Progress struct {
	next, previous int64
	read, lost     uint64
	lastSequence   uint64
	lastRealtime   uint64
	cutShort       bool
	damaged        bool
	hashTrusted    bool
	unverified     bool
	header         Header
}

// Walker holds the buffers for reading files, one file at a time.
type Walker struct {
	// Skip, if set, names the programs whose entries are left out. A walk's last entry comes even so, for its time.
	Skip func(unit, identifier string) bool

	*Progress
	window      window
	compact     bool
	cache       [1 << cacheBits]value
	cachedBytes int
	uncached    value
	missing     []int64
	walks       int64
	// ignored has the offsets of recent fields that no entry needs, which are most of each entry's.
	ignored [1024]int64
	// texts holds the messages that aren't cached, many to an allocation.
	texts     strings.Builder
	lastEntry int64
	// fields and stamp are the last whole entry's. skipped says that it has not been handed over.
	fields  record.Fields
	stamp   stamp
	skipped bool
	entry   record.Entry
}

// stamp is what an entry object says besides its fields.
type stamp struct {
	monotonic uint64
	boot      [16]byte
}

// Done reports whether the file holds nothing that an earlier walk didn't read.
func (p *Progress) Done(header Header) bool {
	return p.next != 0 && header == p.header
}

// Walk hands over the entries that the file has gained since progress, and advances it.
func (w *Walker) Walk(ctx context.Context, file io.ReaderAt, header Header, progress *Progress, emit func(*record.Entry)) error {
	w.window.reset(file)
	clear(w.ignored[:])
	w.walks, w.lastEntry = w.walks+1, progress.next
	w.Progress = progress
	w.header, w.cutShort = header, false
	w.compact = header.flags&flagCompact != 0
	w.next, w.skipped = max(w.next, header.size), false
	defer func() {
		if w.skipped {
			w.handOver(emit)
		}
	}()
	for steps := 0; ; steps++ {
		if steps%4096 == 0 && ctx.Err() != nil {
			w.header = Header{} // not done
			return ctx.Err()
		}
		if !w.step(emit) && (w.atEnd() || !w.resync(ctx)) {
			return ctx.Err()
		}
	}
}

// step consumes one object. It returns false where no whole object stands.
func (w *Walker) step(emit func(*record.Entry)) bool {
	head := w.window.slide(w.next, objectHeaderSize)
	if head == nil {
		return false
	}
	kind, size := head[0], le.Uint64(head[8:])
	if kind == 0 || kind > lastObjectType || size < objectHeaderSize || size > 1<<32 {
		return false
	}
	// Past the header's tail, journald may be half way through an object.
	if w.header.valid && w.next > w.header.tailObject && w.read+w.lost >= w.header.entries {
		return false
	}
	if kind == objectEntry {
		switch {
		case w.decode(w.next, size):
			if w.read++; !w.skipped {
				w.handOver(emit)
			}
		case w.header.valid && w.next >= w.header.tailObject && w.read+w.lost >= w.header.entries:
			return false
		default:
			w.lost++
		}
	}
	w.previous, w.next = w.next, w.next+int64(size+7)&^7
	return true
}

func (w *Walker) atEnd() bool {
	return w.header.valid && w.next >= w.header.tailObject && w.read+w.lost >= w.header.entries
}

// resync finds the next whole entry. It starts just after the last good header, whose size may be what is wrong.
func (w *Walker) resync(ctx context.Context) bool {
	w.cutShort = w.window.slide(max(w.next, w.header.tailObject), objectHeaderSize) == nil ||
		w.window.slide(w.next, entryItemsStart) == nil
	for offset := max(w.previous+8, minHeaderSize); offset%windowSize != 0 || ctx.Err() == nil; offset += 8 {
		head := w.window.slide(offset, entryItemsStart)
		if head == nil {
			return false
		}
		if le.Uint64(head) != objectEntry || le.Uint64(head[16:]) == w.lastSequence {
			continue
		}
		sequence, size := w.lastSequence, le.Uint64(head[8:])
		found := w.decode(offset, size)
		if !found && !w.header.valid {
			w.compact = !w.compact
			found = w.decode(offset, size)
		}
		if found && offset != w.next {
			w.next, w.lastSequence, w.damaged = offset, sequence, true
			return true
		}
	}
	return false
}

// decode reads the entry object at offset, and reports whether it is whole.
func (w *Walker) decode(offset int64, size uint64) bool {
	if size <= entryItemsStart || size > maxEntrySize {
		return false
	}
	object := w.window.slide(offset, int(size))
	if object == nil {
		return false
	}
	var fields record.Fields
	if !w.readItems(offset, object[entryItemsStart:], &fields) {
		return false
	}
	// Who wrote an entry is known from the cache. What it says has still to be read, hashed and copied.
	skip := w.Skip != nil && w.Skip(fields.Writer())
	if skip {
		fields[record.Message] = ""
	} else if !w.loadMissing(&fields) {
		return false
	}
	w.fields, w.skipped = fields, skip
	w.lastSequence, w.lastEntry = le.Uint64(object[16:]), offset
	w.stamp = stamp{monotonic: le.Uint64(object[32:]), boot: [16]byte(object[40:56])}
	// Timestamps have no checksum. One far in the future would make every loop look long over.
	const day = 24 * 3600e6
	if micros := le.Uint64(object[24:]); !w.header.valid || micros <= max(w.header.HeadRealtime, w.header.tailRealtime)+day || w.read == 0 {
		w.lastRealtime = micros
	} else {
		w.damaged = true
	}
	return true
}

func (w *Walker) handOver(emit func(*record.Entry)) {
	w.fields.Fill(&w.entry)
	// The field has a checksum and the header's copy doesn't, but some writers leave the field out.
	if w.entry.Boot == "" {
		w.entry.Boot = hex.EncodeToString(w.stamp.boot[:])
	}
	w.entry.Time, w.entry.Monotonic = record.Micros(w.lastRealtime), time.Duration(w.stamp.monotonic)*time.Microsecond
	emit(&w.entry)
}

// Gap says what the walks so far could not read. Its text is empty if that is nothing.
func (p *Progress) Gap(name string) record.Gap {
	gap := record.Gap{}
	if p.header.valid && p.header.tailRealtime != 0 {
		// The header's time has no checksum either.
		if gap.Until = record.Micros(p.header.tailRealtime); p.lastRealtime > p.header.tailRealtime {
			gap.Until = time.Time{}
		}
	}
	switch {
	case p.next == 0 || p.header == Header{}:
	case !p.header.valid && p.read == 0:
		gap.Text = name + " is not a journal file, or is destroyed: read no entries"
	case !p.header.valid:
		gap.Text = fmt.Sprintf("%s has a damaged header: read %d entries", name, p.read)
	case p.cutShort:
		gap.Text = fmt.Sprintf("%s is cut short: read %d of %d entries", name, p.read, p.header.entries)
	case p.damaged || p.unverified || p.lost > 0 || p.read < p.header.entries:
		gap.Text = fmt.Sprintf("%s is damaged: read %d of %d entries", name, p.read, p.header.entries)
	}
	return gap
}
