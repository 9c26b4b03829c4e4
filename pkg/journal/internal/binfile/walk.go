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
	lastTime       time.Time
	cutShort       bool
	damaged        bool
	hashTrusted    bool
	unverified     bool
	header         Header
}

// Walker holds the buffers for reading files, one file at a time.
type Walker struct {
	// Skip, if set, names the programs whose entries are wanted only for their times.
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
	entry     record.Entry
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
	w.next = max(w.next, header.size)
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
			w.read++
			emit(&w.entry)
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

// decode fills w.entry from the entry object at offset.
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
	fields.Fill(&w.entry)
	// The field has a checksum and the header's copy doesn't, but some writers leave the field out.
	if w.entry.Boot == "" {
		w.entry.Boot = hex.EncodeToString(object[40:56])
	}
	w.lastSequence, w.lastEntry = le.Uint64(object[16:]), offset
	w.entry.Monotonic = time.Duration(le.Uint64(object[32:])) * time.Microsecond
	// Timestamps have no checksum. One far in the future would make every loop look long over.
	const day = 24 * 3600e6
	if micros := le.Uint64(object[24:]); !w.header.valid || micros <= max(w.header.HeadRealtime, w.header.tailRealtime)+day || w.read == 0 {
		w.lastTime = record.Micros(micros)
	} else {
		w.damaged = true
	}
	w.entry.Time = w.lastTime
	return true
}

// Gap says what the walks so far could not read. Its text is empty if that is nothing.
func (p *Progress) Gap(name string) record.Gap {
	gap := record.Gap{}
	if p.header.valid && p.header.tailRealtime != 0 {
		// The header's time has no checksum either.
		if gap.Until = record.Micros(p.header.tailRealtime); p.lastTime.After(gap.Until) {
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
