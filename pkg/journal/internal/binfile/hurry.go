package binfile

import "nodediag/pkg/journal/internal/record"

// hurry is step without its doubts, for the whole objects that lie in the window and before the file's last.
func (w *Walker) hurry(emit func(*record.Entry)) {
	// Taking an entry may move the window.
	for start, last := w.window.start, w.lastInHurry(); start <= w.next && w.next <= last && w.window.start == start; {
		entry := w.passOver(int(last - start))
		if entry == nil || !w.take(entry, emit) {
			return
		}
		w.previous, w.next, w.read = w.next, w.next+padded(uint64(len(entry))), w.read+1
	}
}

// lastInHurry returns the last offset at which such an object can start.
func (w *Walker) lastInHurry() int64 {
	last := min(w.window.start+int64(len(w.window.data))-objectHeaderSize, w.header.tailObject-1)
	if w.end != 0 {
		return min(last, w.end-1)
	}
	return last
}

// passOver advances past other objects and skipped entries, and returns the next entry. It returns nil at an object that
// is in doubt, or that starts after the window's byte last.
func (w *Walker) passOver(last int) (entry []byte) {
	start := w.window.start
	at, previous := int(w.next-start), int(w.previous-start)
	for at <= last {
		head := w.window.bytesAt(at)
		kind, size := head[0], le.Uint64(head[8:16])
		if !isObject(kind, size) {
			break
		}
		if kind == objectEntry {
			if !isEntrySize(size) || at+int(size) > len(w.window.data) {
				break
			}
			if w.skipped == 0 || !w.skipAgain(at, int(size)) {
				entry = w.window.data[at : at+int(size)]
				break
			}
		} else if size-uint64(w.payloadStart) <= maxSmallPayload && isPlainData(head) {
			w.keepSmall(at, int(size))
		}
		previous, at = at, at+int(padded(size))
	}
	w.previous, w.next = start+int64(previous), start+int64(at)
	return entry
}
