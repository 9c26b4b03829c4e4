package binfile

import (
	"bytes"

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
	writer writer
	fields record.Fields
	// model is the last entry, with no message. If that was its last item, modelItem is the offset of the one before it:
	// the same process's next line has the same, and differs only in its message.
	model     record.Entry
	modelItem int64
}

// ownStart returns where an entry object's own items start.
func (w *Walker) ownStart(object []byte) int {
	return max(entryItemsStart, len(object)-ownItems*w.itemSize)
}

// patternOf returns nil if an entry's pattern is damaged.
func (w *Walker) patternOf(offset int64, object []byte) *pattern {
	if len(object)&(w.itemSize-1) != 0 {
		return nil
	}
	end := w.ownStart(object)
	p, items := &w.patterns[slotOfPattern(object[end-16:end])], object[entryItemsStart:end]
	if p.walk != w.walks || !bytes.Equal(p.items, items) {
		if *p = (pattern{items: append(p.items[:0], items...)}); !w.readItems(offset, object[:end], entryItemsStart, p, &p.fields) {
			return nil
		}
		p.walk = w.walks
	}
	return p
}

// slotOfPattern goes by a pattern's last 16 bytes, whose items are the newest and so tell programs apart.
func slotOfPattern(last []byte) uint64 {
	return (le.Uint64(last)*golden + le.Uint64(last[8:])) * golden >> (64 - patternBits)
}

// decode fills w.entry, but for its times, from the entry object at offset, and reports whether its items are whole.
func (w *Walker) decode(offset int64, p *pattern, object []byte) bool {
	start, last := w.ownStart(object), len(object)-w.itemSize
	first, v := w.itemAt(object[start:]), w.valueAt(w.itemAt(object[last:]), offset)
	if v == nil {
		return false
	}
	field, text := v.field, v.text
	if likeModel := first != 0 && first == p.modelItem && field == record.Message; !likeModel {
		fields := p.fields
		if !w.readItems(offset, object[:last], start, p, &fields) {
			return false
		}
		p.noteWriter(field, text, last, w.itemAt(object[last:]))
		if p.modelItem = 0; field == record.Message && start < last {
			p.modelItem = first
		}
		fields[field] = text
		text, fields[record.Message] = fields[record.Message], ""
		fields.Fill(&p.model)
	}
	w.entry = p.model
	w.entry.Source, w.entry.Message = w.Source, text
	return true
}

// readItems fills in the fields that an entry's items from start on point to, and reports whether they are whole.
func (w *Walker) readItems(entry int64, object []byte, start int, p *pattern, fields *record.Fields) bool {
	for at := start; at < len(object); at += w.itemSize {
		offset := w.itemAt(object[at:])
		v := w.valueAt(offset, entry)
		if v == nil {
			return false
		}
		fields[v.field] = v.text
		p.noteWriter(v.field, v.text, at, offset)
	}
	return true
}

func (w *Walker) itemAt(items []byte) int64 {
	if w.itemSize == compactItemSize {
		return int64(le.Uint32(items))
	}
	return int64(le.Uint64(items))
}
