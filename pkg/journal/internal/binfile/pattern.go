package binfile

import (
	"bytes"
	"slices"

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
	// writer has the two items that name the unit and the program.
	writer [2]item
	fields record.Fields
	// model is a recent entry whose last item was its message, and whose item before that was at modelItem. The same
	// process's next line differs from it only in the message.
	model     record.Entry
	modelItem int64
}

// item is a data object's offset, and where in an entry object it stands.
type item struct {
	at     int
	offset int64
}

// patternOf returns an entry's pattern and its further items, or nil if the pattern is damaged.
func (w *Walker) patternOf(offset int64, object []byte) (p *pattern, own []byte) {
	end := max(entryItemsStart, len(object)-ownItems*w.itemSize)
	if len(object)&(w.itemSize-1) != 0 {
		return nil, nil
	}
	p, shared := &w.patterns[slotOfPattern(object[end-16:end])], object[entryItemsStart:end]
	if (p.walk != w.walks || !bytes.Equal(p.items, shared)) && !w.learn(p, offset, shared) {
		return nil, nil
	}
	return p, object[end:]
}

func (w *Walker) learn(p *pattern, entry int64, items []byte) bool {
	*p = pattern{items: append(p.items[:0], items...)}
	for at := 0; at < len(items); at += w.itemSize {
		offset := w.itemAt(items[at:])
		v := w.valueAt(offset, entry)
		if v == nil {
			return false
		}
		p.fields[v.field] = v.text
		if i := slices.Index(record.WriterFields[:], v.field); i >= 0 {
			p.writer[i] = item{entryItemsStart + at, offset}
		}
	}
	p.walk = w.walks
	return true
}

// slotOfPattern goes by a pattern's last 16 bytes, whose items are the newest and so tell programs apart.
func slotOfPattern(last []byte) uint64 {
	return (le.Uint64(last)*golden + le.Uint64(last[8:])) * golden >> (64 - patternBits)
}

// decode fills w.entry from the entry at offset, but for its times, and reports whether its items are whole.
func (w *Walker) decode(offset int64, p *pattern, own []byte) bool {
	first := w.itemAt(own)
	if first == p.modelItem && first != 0 && len(own) == ownItems*w.itemSize {
		if v := w.valueAt(w.itemAt(own[w.itemSize:]), offset); v != nil && v.field == record.Message {
			w.entry = p.model
			w.entry.Message = v.text
			return true
		}
	}
	fields, last := p.fields, record.Ignored
	for at := 0; at < len(own); at += w.itemSize {
		v := w.valueAt(w.itemAt(own[at:]), offset)
		if v == nil {
			return false
		}
		fields[v.field], last = v.text, v.field
	}
	w.entry = record.Entry{Source: w.Source}
	if fields.Fill(&w.entry); last == record.Message && len(own) == ownItems*w.itemSize {
		p.model, p.modelItem = w.entry, first
		p.model.Message = "" // it would hold on to other messages' memory
	}
	return true
}

func (w *Walker) itemAt(items []byte) int64 {
	if w.itemSize == compactItemSize {
		return int64(le.Uint32(items))
	}
	return int64(le.Uint64(items))
}
