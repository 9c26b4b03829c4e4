package textlog

import (
	"hash/maphash"
	"slices"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// repeats drops the lines that one file holds twice: a paste that repeats or overlaps itself. A second copy shows
// where the time steps back to a line that was seen, and lasts while the lines go on as they did then. A program that
// says the same thing twice in a second is no such copy.
type repeats struct {
	emit    func(*record.Entry)
	dropped int
	// seen has the hashes of the latest entries that were passed on, and boots where their boot changes.
	seen     []uint64
	boots    []bootStart
	host     string
	hostHash uint64
	// first is the hash of the log's first timed entry, whose copy is one even if the clock has stepped back since.
	first uint64
	// places indexes seen[:indexed]. A log whose time never steps back doesn't pay for it.
	places  map[uint64]int32
	indexed int
	// latest is the last time that was passed on, and sameTime where in seen its entries start.
	latest   int64
	sameTime int
	// next is the place in seen that a copy has reached, or 0.
	next int
	// untimed are the lines since the last timed one, which may turn out to be the start of a copy.
	untimed []record.Entry
	// The copy of a boot marker makes up a new boot, copyBoot, which is trueBoot.
	copyBoot, trueBoot string
}

type bootStart struct {
	place int
	boot  string
}

const (
	// window is how many lines back a copy is sure to be recognised.
	window     = 1 << 17
	maxUntimed = 64
)

var seed = maphash.MakeSeed()

func (r *repeats) hashOf(e *record.Entry) uint64 {
	const odd = 0x9e3779b97f4a7c15
	if e.Host != r.host || r.hostHash == 0 {
		r.host, r.hostHash = strings.Clone(e.Host), maphash.String(seed, e.Host)
	}
	hash := maphash.String(seed, e.Message)*odd + r.hostHash
	return ((hash*odd+uint64(e.Time.UnixMicro()))*odd+uint64(e.PID))*odd + uint64(len(e.Source))
}

func (r *repeats) add(e *record.Entry) {
	if r.next > 0 && r.next < len(r.seen) && r.seen[r.next] == r.hashOf(e) {
		r.drop(e)
		return
	}
	r.next = 0
	if e.Time.IsZero() {
		if r.untimed = append(r.untimed, *e); len(r.untimed) == maxUntimed {
			r.flush()
		}
		return
	}
	hash, at := r.hashOf(e), e.Time.UnixMicro()
	if place := r.find(e, hash, at); place >= 0 {
		for before := place - 1; before >= 0 && len(r.untimed) > 0 && r.seen[before] == r.hashOf(&r.untimed[len(r.untimed)-1]); before-- {
			r.untimed, r.dropped = r.untimed[:len(r.untimed)-1], r.dropped+1
		}
		r.next = place
		r.flush()
		r.drop(e)
		return
	}
	if len(r.untimed) > 0 {
		r.flush()
	}
	if at != r.latest {
		r.latest, r.sameTime = at, len(r.seen)
	}
	r.pass(e, hash)
}

// find returns the place in seen of the entry that e is a copy of, or -1.
func (r *repeats) find(e *record.Entry, hash uint64, at int64) int {
	switch {
	case r.first == 0:
		r.first = hash
		return -1
	case at < r.latest || at > r.latest && hash == r.first:
		return r.lookUp(hash)
	case at > r.latest:
		return -1
	}
	// Within one time, only a line with a finer time of its own can be told from an echo. systemd has none, and no echo.
	const nearby = 32
	from := len(r.seen)
	if logline.HasKlogHeader(e.Message) {
		from = max(r.sameTime, len(r.seen)-nearby)
	} else if e.Identifier == "systemd" {
		from--
	}
	if i := slices.Index(r.seen[from:], hash); i >= 0 {
		return from + i
	}
	return -1
}

func (r *repeats) lookUp(hash uint64) int {
	if r.places == nil {
		r.places = map[uint64]int32{}
	}
	for ; r.indexed < len(r.seen); r.indexed++ {
		if _, known := r.places[r.seen[r.indexed]]; !known {
			r.places[r.seen[r.indexed]] = int32(r.indexed)
		}
	}
	if place, found := r.places[hash]; found {
		return int(place)
	}
	return -1
}

// drop leaves out the copy of the entry at next.
func (r *repeats) drop(e *record.Entry) {
	r.next++
	r.dropped++
	r.copyBoot, r.trueBoot = e.Boot, ""
	if after, _ := slices.BinarySearchFunc(r.boots, r.next, func(b bootStart, place int) int { return b.place - place }); after > 0 {
		r.trueBoot = r.boots[after-1].boot
	}
}

func (r *repeats) pass(e *record.Entry, hash uint64) {
	switch len(r.seen) {
	case window / 16:
		r.seen = slices.Grow(r.seen, 2*window-len(r.seen))
	case 2 * window:
		r.forgetOlderHalf()
	}
	if e.Boot != "" && e.Boot == r.copyBoot {
		e.Boot = r.trueBoot
	}
	if n := len(r.boots); n == 0 || r.boots[n-1].boot != e.Boot {
		r.boots = append(r.boots, bootStart{len(r.seen), strings.Clone(e.Boot)})
	}
	r.seen = append(r.seen, hash)
	r.emit(e)
}

func (r *repeats) forgetOlderHalf() {
	r.seen = slices.Delete(r.seen, 0, window)
	r.places, r.indexed, r.sameTime, r.next = nil, 0, max(r.sameTime-window, 0), max(r.next-window, 0)
	for len(r.boots) > 1 && r.boots[1].place <= window {
		r.boots = r.boots[1:]
	}
	for i := range r.boots {
		r.boots[i].place -= window
	}
}

// flush passes on the lines that were waiting for a timed one.
func (r *repeats) flush() {
	for i := range r.untimed {
		r.pass(&r.untimed[i], r.hashOf(&r.untimed[i]))
	}
	r.untimed = r.untimed[:0]
}
