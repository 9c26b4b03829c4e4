package binfile

import "nodediag/pkg/journal/internal/record"

// hurry is step without its doubts, for the whole objects that lie in the window and before the file's last.
func (w *Walker) hurry(emit func(*record.Entry)) {
	p, start := w.Progress, w.window.start
	last := min(start+int64(len(w.window.data))-objectHeaderSize, p.header.tailObject-1)
	if p.end != 0 {
		last = min(last, p.end-1)
	}
	// Taking an entry may move the window.
	for start <= p.next && p.next <= last && w.window.start == start {
		entry := w.passOver(int(last - start))
		if entry == nil || !w.take(p.next, entry, emit) {
			return
		}
		p.read++
		p.previous, p.next = p.next, p.next+padded(uint64(len(entry)))
	}
}

// passOver advances past other objects and skipped entries, and returns the next entry. It returns nil at an object that
// is in doubt, or that starts after the window's byte last. Most of a file goes through this loop, which makes no calls.
func (w *Walker) passOver(last int) (entry []byte) {
	p, start := w.Progress, w.window.start
	at, previous := int(p.next-start), int(p.previous-start)
	for at <= last {
		head := w.window.bytesAt(at)
		kind, size := head[0], le.Uint64(head[8:16])
		if !isObject(kind, size) {
			break
		}
		if payload := size - uint64(w.payloadStart); payload <= maxSmallPayload && kind == objectData {
			w.noteSmall(at, payload)
		} else if kind == objectEntry {
			if !isEntrySize(size) || at+int(size) > len(w.window.data) {
				break
			}
			if end := at + int(size); !w.isSkippedAgain(at, end) {
				entry = w.window.data[at:end]
				break
			}
			p.read, p.lastSequence, p.lastRealtime = p.read+1, le.Uint64(head[16:24]), le.Uint64(head[24:32])
			w.lastEntry, w.skipped = start+int64(at), start+int64(at)
		}
		previous, at = at, at+int(padded(size))
	}
	p.previous, p.next = start+int64(previous), start+int64(at)
	return entry
}
