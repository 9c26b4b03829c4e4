package binfile

import (
	"bytes"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

const (
	// routineAfter is how many entries are handed over before a routine line is left out: a short log is read whole.
	routineAfter           = 1000
	wordingBits            = 11
	minWording, maxWording = 16, 512
)

// wording is what a klog line says besides its header's numbers.
type wording struct {
	// hash is set when the words first come, and the rest when they come again, which spares unique lines a copy.
	hash uint64
	walk int64
	// level and words are from a line that matched its checksum.
	level byte
	words string
	// routine holds for one writer, whose names are at the offsets unit and program.
	routine       bool
	unit, program int64
}

// passRoutine advances past an entry of p's, and those after it, for as long as each is routine and its process's next
// klog line follows at once. It returns the entry that it stops at, and its wording if that is still to be settled.
func (w *Walker) passRoutine(p *pattern, entry []byte) (stop []byte, unsettled *wording) {
	for line := w.newKlogLineOf(entry); len(line) >= logline.KlogNumbers+minWording && len(line) <= maxWording; {
		words := line[logline.KlogNumbers:]
		hash := sampleOf(words)
		slot := &w.wordings[hash>>(64-wordingBits)]
		settled := slot.walk == w.walks
		if !settled || slot.level != line[0] || slot.words != string(words) {
			if slot.hash == hash && !settled {
				return entry, slot
			}
			if slot.hash != hash && (!settled || !slot.routine) {
				*slot = wording{hash: hash}
			}
			break
		}
		w.vouchedFor = w.itemAt(entry[len(entry)-w.itemSize:])
		if !slot.routine || slot.unit != p.writer[0].offset || slot.program != p.writer[1].offset {
			break
		}
		previous, offset, next := w.nextOfProcess(entry)
		if line = w.newKlogLineOf(next); line != nil {
			w.previous, w.next, w.read, entry = previous, offset, w.read+1, next
		}
	}
	return entry, nil
}

// sampleOf hashes a few of the words. Of two wordings that it takes for one, the later is read as any line is.
func sampleOf(words []byte) uint64 {
	end := len(words) - 8
	return (((le.Uint64(words[8:])+uint64(end))*golden+le.Uint64(words[end/2:]))*golden + le.Uint64(words[end:])) * golden
}

// newKlogLineOf returns an entry's last item, unchecked, if that is a new message in the window, with a whole klog header.
func (w *Walker) newKlogLineOf(entry []byte) []byte {
	if entry == nil {
		return nil
	}
	offset := w.itemAt(entry[len(entry)-w.itemSize:])
	if offset <= max(w.lastEntry, w.window.start) || offset >= w.window.start+int64(len(w.window.data)) {
		return nil
	}
	at := int(offset - w.window.start)
	head := w.window.bytesAt(at)
	size := le.Uint64(head[8:])
	if !isPlainData(head) || size > uint64(len(w.window.data)-at) || int(size) < w.payloadStart {
		return nil
	}
	if message, found := record.CutMessage(w.window.data[at+w.payloadStart : at+int(size)]); found && logline.HasWholeKlogHeader(message) {
		return message
	}
	return nil
}

// nextOfProcess returns the entry after the one that the walk is at, if it is in the window and differs only in its last
// item. It also returns its offset, and that of the object before it.
func (w *Walker) nextOfProcess(entry []byte) (previous, offset int64, next []byte) {
	last, shared := w.lastInHurry(), len(entry)-w.itemSize
	for previous, offset = w.next, w.next+padded(uint64(len(entry))); offset <= last; {
		at := int(offset - w.window.start)
		head := w.window.bytesAt(at)
		kind, size := head[0], le.Uint64(head[8:])
		if kind == objectEntry && size == uint64(len(entry)) && at+len(entry) <= len(w.window.data) {
			if next = w.window.data[at : at+len(entry)]; bootOf(next) == w.boot && bytes.Equal(next[entryItemsStart:shared], entry[entryItemsStart:shared]) {
				return previous, offset, next
			}
		}
		if kind == objectEntry || !isObject(kind, size) {
			break
		}
		previous, offset = offset, offset+padded(size)
	}
	return 0, 0, nil
}

// settle fills in a wording from the entry of p's that has just been checked and decoded.
func (w *Walker) settle(slot *wording, p *pattern) {
	line := w.entry.Message
	slot.walk, slot.level, slot.words = w.walks, line[0], strings.Clone(line[logline.KlogNumbers:])
	slot.routine, slot.unit, slot.program = line[0] == 'I' && w.Routine(&w.entry), p.writer[0].offset, p.writer[1].offset
}
