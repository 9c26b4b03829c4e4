package binfile

import (
	"context"
	"io"
	"strings"

	"nodediag/pkg/journal/internal/record"
)

const (
	objectHeaderSize = 16
	objectData       = 1
	objectEntry      = 3
	lastObjectType   = 7

	entryItemsStart = 64
	// An entry has to fit the window. journald allows it 1024 fields, at 16 bytes each.
	maxEntrySize = windowSize - lookBehind
)

// Walker holds the buffers for reading files, one file at a time.
type Walker struct {
	// Source is given to every entry.
	Source string
	// Skip, if set, names the programs whose entries are left out. A boot's first and last entries come even so, for their times.
	Skip func(unit, identifier string) bool
	// Routine, if set, names the klog lines that may be left out when they repeat, and their process's next follows at once.
	Routine func(*record.Entry) bool

	*Progress
	layout
	skipping
	window window
	// walks numbers the walks. What the tables below hold counts only in the walk that put it there.
	walks       int64
	patterns    [1 << patternBits]pattern
	wordings    [1 << wordingBits]wording
	small       smallObjects
	cache       [1 << cacheBits]value
	cachedBytes int
	uncached    value
	// texts holds the messages that aren't cached, many to an allocation.
	texts strings.Builder

	lastEntry int64
	// vouchedFor is the offset of a message that needs no checksum: but for its header's numbers, it is one that had the right one.
	vouchedFor int64
	// boot is that of the last entry that was handed over. skipped is the offset of the last entry, if it wasn't.
	boot    bootID
	skipped int64
	entry   record.Entry
}

// Walk hands over the entries that the file has gained since progress, and advances it.
func (w *Walker) Walk(ctx context.Context, file io.ReaderAt, header Header, progress *Progress, emit func(*record.Entry)) error {
	w.begin(file, header, progress)
	defer w.handOverSkipped(emit)
	for {
		if ctx.Err() != nil {
			w.header = Header{} // not done
			return ctx.Err()
		}
		if w.hurry(emit); !w.step(emit) && (w.atEnd() || !w.resync(ctx)) {
			return ctx.Err()
		}
	}
}

func (w *Walker) begin(file io.ReaderAt, header Header, progress *Progress) {
	w.window.reset(file)
	w.small.reset()
	w.Progress, w.walks, w.boot, w.skipped, w.vouchedFor = progress, w.walks+1, bootID{}, 0, 0
	w.header, w.cutShort, w.layout = header, false, header.layout()
	w.lastEntry, w.next = w.next, max(w.next, header.size)
}

// step consumes one object. It returns false where no whole object stands.
func (w *Walker) step(emit func(*record.Entry)) bool {
	head := w.window.slide(w.next, objectHeaderSize)
	if head == nil || w.pastEnd(w.next) {
		return false
	}
	kind, size := head[0], le.Uint64(head[8:])
	if !isObject(kind, size) {
		return false
	}
	// Past the header's tail, journald may be half way through an object.
	if w.next > w.header.tailObject && w.atEnd() {
		return false
	}
	if kind == objectEntry {
		switch {
		case w.take(w.entryAt(w.next, size), emit):
			w.read++
		case w.atEnd():
			return false
		default:
			w.lost++
		}
	}
	w.previous, w.next = w.next, w.next+padded(size)
	return true
}

func isEntrySize(size uint64) bool { return size > entryItemsStart && size <= maxEntrySize }

func isObject(kind byte, size uint64) bool {
	return kind != 0 && kind <= lastObjectType && size >= objectHeaderSize && size <= 1<<32
}

func padded(size uint64) int64 { return int64(size+7) &^ 7 }

// resync finds the next whole entry. It starts just after the last good header, whose size may be what is wrong.
func (w *Walker) resync(ctx context.Context) bool {
	w.cutShort = w.window.slide(max(w.next, w.header.tailObject), objectHeaderSize) == nil ||
		w.window.slide(w.next, entryItemsStart) == nil
	for offset := max(w.previous+8, minHeaderSize); offset%windowSize != 0 || ctx.Err() == nil; offset += 8 {
		head := w.window.slide(offset, entryItemsStart)
		if head == nil || w.pastEnd(offset) {
			return false
		}
		if le.Uint64(head) != objectEntry || le.Uint64(head[16:]) == w.lastSequence {
			continue
		}
		size := le.Uint64(head[8:])
		found := w.isWhole(offset, size)
		if !found && !w.header.valid {
			w.layout = w.otherLayout()
			found = w.isWhole(offset, size)
		}
		if found && offset != w.next {
			w.next, w.damaged = offset, true
			return true
		}
	}
	return false
}
