package binfile

import "nodediag/pkg/journal/internal/record"

// writer is the items that name a unit and a program, as record.WriterFields lists them. Where they are among an entry's
// own items, it has those of the last entry that was decoded.
type writer [2]struct {
	// at is where the item stands in an entry object.
	at     int
	offset int64
	name   string
}

// isBy reports whether the entry at one of the window's bytes has a writer's items.
func (w *Walker) isBy(by *writer, at, size int) bool {
	return max(by[0].at, by[1].at) < size &&
		w.itemAt(w.window.bytesAt(at + by[0].at)[:]) == by[0].offset && w.itemAt(w.window.bytesAt(at + by[1].at)[:]) == by[1].offset
}

// noteWriter takes an item for a part of the pattern's writer, if it is one. A new writer is asked about anew.
func (p *pattern) noteWriter(field record.Field, text string, at int, offset int64) {
	for i := range p.writer {
		if item := &p.writer[i]; field == record.WriterFields[i] && (item.at != at || item.offset != offset) {
			item.at, item.offset, item.name, p.answer = at, offset, text, answer{}
		}
	}
}
