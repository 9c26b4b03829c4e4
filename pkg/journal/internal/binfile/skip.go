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
	skip  bool
	until int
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
	// A name that is missing may be among the entry's own items.
	unit, identifier := p.fields.Writer()
	if w.Skip != nil && unit != "" && identifier != "" && w.Skip(unit, identifier) && !w.isRecentSubject(unit) {
		p.answer = answer{true, w.handed + 1}
	} else {
		p.answer = answer{false, w.handed + askEvery}
	}
}
