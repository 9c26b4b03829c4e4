package binfile

import (
	"io"
	"sort"
	"time"

	"nodediag/pkg/journal/internal/record"
)

const (
	objectEntryArray = 6
	arrayItemsStart  = 24
	// Each array is twice as long as the one before it, so a longer chain is a damaged one.
	maxArrays = 1024
	// maxBoots bounds the work on a file whose boots are interleaved.
	maxBoots = 4096
)

// index finds a file's entries by number, through its chain of entry arrays. Whatever doesn't add up marks it broken,
// and the caller walks the file instead.
type index struct {
	file     io.ReaderAt
	header   Header
	itemSize int64
	arrays   []array
	broken   bool
}

// array holds the offsets of the entries from number first on.
type array struct {
	items int64
	first int
}

// stamp is what an entry object says besides its fields.
type stamp struct {
	offset int64
	time   time.Time
	boot   string
}

// run is the entries of one boot, by their first and last numbers.
type run struct{ first, last int }

func newIndex(file io.ReaderAt, header Header) *index {
	x := &index{file: file, header: header, itemSize: int64(header.layout().arrayItemSize), broken: !header.valid || header.entries == 0 || header.entries > 1<<31}
	for offset, count := header.entryArray, 0; !x.broken && count < x.entries(); {
		head := x.read(offset, arrayItemsStart)
		size := le.Uint64(head[8:])
		x.broken = x.broken || head[0] != objectEntryArray || size <= arrayItemsStart || size > 1<<32 || len(x.arrays) == maxArrays
		x.arrays = append(x.arrays, array{offset + arrayItemsStart, count})
		offset, count = int64(le.Uint64(head[16:])), count+int(int64(size-arrayItemsStart)/x.itemSize)
	}
	return x
}

func (x *index) entries() int { return int(x.header.entries) }

func (x *index) read(offset, size int64) []byte {
	b := make([]byte, size, max(size, 8))
	if n, _ := x.file.ReadAt(b, offset); n < len(b) {
		x.broken = true
	}
	return b
}

func (x *index) at(number int) stamp {
	if x.broken {
		return stamp{}
	}
	a := x.arrays[sort.Search(len(x.arrays), func(i int) bool { return x.arrays[i].first > number })-1]
	offset := int64(le.Uint64(x.read(a.items+int64(number-a.first)*x.itemSize, x.itemSize)[:8]))
	object := x.read(offset, entryItemsStart)
	x.broken = x.broken || le.Uint64(object) != objectEntry || !x.header.allows(realtimeOf(object))
	return stamp{offset, record.Micros(realtimeOf(object)), bootOf(object).String()}
}

// search returns the first number in a run whose entry passes a test that all later ones pass too, or the one after the run.
func (x *index) search(r run, test func(stamp) bool) int {
	return r.first + sort.Search(r.last+1-r.first, func(i int) bool { return test(x.at(r.first + i)) })
}

func (x *index) boots() (runs []run) {
	for first, last := 0, x.entries()-1; first <= last && !x.broken; {
		next := last + 1
		if boot := x.at(first).boot; x.at(last).boot != boot {
			next = x.search(run{first + 1, last}, func(s stamp) bool { return s.boot != boot })
		}
		runs, first = append(runs, run{first, next - 1}), next
		x.broken = x.broken || len(runs) > maxBoots
	}
	return runs
}

// Outline returns the first and the last entry of each boot in a file, with no messages. It reports false if the file is
// too damaged to tell without a walk.
func (w *Walker) Outline(file io.ReaderAt, header Header) (entries []record.Entry, ok bool) {
	x := newIndex(file, header)
	runs := x.boots()
	w.begin(file, header, &Progress{})
	for _, r := range runs {
		for _, s := range [...]stamp{x.at(r.first), x.at(r.last)} {
			w.skipped, w.lastRealtime = s.offset, uint64(s.time.UnixMicro())
			w.handOverSkipped(func(e *record.Entry) { entries = append(entries, *e) })
		}
	}
	return entries, !x.broken && len(entries) == 2*len(runs)
}

// EndsBefore reports whether the header says that all of the file's entries are earlier than a time.
func (h *Header) EndsBefore(t time.Time) bool {
	// The times have no checksum, but they are each other's.
	return h.valid && h.entries > 0 && h.HeadRealtime != 0 && h.HeadRealtime <= h.tailRealtime && record.Micros(h.tailRealtime).Before(t)
}

// Seek returns the Progress from which a walk gives a boot's entries from a time on. "" stands for every boot. The walk
// gives others too if the file is damaged, or its boots are interleaved.
func Seek(file io.ReaderAt, header Header, boot string, since time.Time) Progress {
	x := newIndex(file, header)
	wanted := run{x.entries(), x.entries() - 1}
	for _, r := range x.boots() {
		if last := x.at(r.last); (boot == "" || last.boot == boot) && !last.time.Before(since) {
			wanted = run{min(wanted.first, x.search(r, func(s stamp) bool { return !s.time.Before(since) })), r.last}
		}
	}
	if boot == "" {
		wanted.last = x.entries() - 1
	}
	p := Progress{next: header.size, end: header.size, passed: header.entries - uint64(wanted.last+1-wanted.first)}
	if wanted.first <= wanted.last {
		p.next, p.end = x.at(wanted.first).offset, 0
	}
	if wanted.last+1 < x.entries() {
		p.end = x.at(wanted.last + 1).offset
	}
	if p.previous = p.next - 8; x.broken {
		return Progress{}
	}
	return p
}
