package binfile

import "nodediag/pkg/journal/internal/record"

const (
	// askEvery is how many of a program's entries are read on one "no" of Skip.
	askEvery = 64
	// Skip's answers may lag behind the entries that were handed over. systemd's line about a unit can change them, so
	// the unit is read for this many entries after it.
	maxLag      = 32 << 10
	maxSubjects = 1024
)

// skipping decides which entries are left out.
type skipping struct {
	// handed counts the entries that were handed over.
	handed int
	// subjects has that count as of systemd's last line about each unit, but for the latest, which is in subject.
	subjects  map[string]int
	subject   string
	subjectAt int
}

// answer is Skip's on a pattern. A "yes" stands until the next entry is handed over.
type answer struct {
	skip bool
	// mayBeRoutine says that its entries are worth a look for routine lines.
	mayBeRoutine bool
	until        int
}

func (s *skipping) note(e *record.Entry) {
	if s.handed++; e.Identifier != "systemd" {
		return
	}
	if e.Unit != s.subject {
		if s.subjects == nil || len(s.subjects) >= maxSubjects {
			s.subjects = map[string]int{}
		}
		s.subjects[s.subject], s.subject = s.subjectAt, e.Unit
	}
	s.subjectAt = s.handed
}

func (s *skipping) isRecentSubject(unit string) bool {
	at, known := s.subjects[unit]
	if unit == s.subject {
		at, known = s.subjectAt, true
	}
	return known && s.handed-at < maxLag
}

func (w *Walker) ask(p *pattern) {
	unit, identifier := p.writer[0].name, p.writer[1].name
	named := unit != "" && identifier != ""
	if w.Skip != nil && named && w.Skip(unit, identifier) && !w.isRecentSubject(unit) {
		p.answer = answer{skip: true, until: w.handed + 1}
	} else {
		p.answer = answer{mayBeRoutine: named && w.Routine != nil && w.handed >= routineAfter && identifier != "systemd", until: w.handed + askEvery}
	}
}

// skipAgain leaves out the entry at one of the window's bytes, and reports that, if its program has been skipped since the
// last entry was handed over and it has nothing else to say: no new boot, and no time that is in doubt.
func (w *Walker) skipAgain(at, size int) bool {
	head := w.window.bytesAt(at)[:]
	p := &w.patterns[slotOfPattern(w.window.bytesAt(at + size - ownItems*w.itemSize - 16)[:16])]
	if !p.skip || w.handed >= p.until || p.walk != w.walks || bootOf(head) != w.boot || realtimeOf(head) > w.header.tailRealtime || !w.isBy(&p.writer, at, size) {
		return false
	}
	offset := w.window.start + int64(at)
	w.read, w.lastSequence, w.lastRealtime, w.lastEntry, w.skipped = w.read+1, le.Uint64(head[16:]), realtimeOf(head), offset, offset
	return true
}
