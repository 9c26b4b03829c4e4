package binfile

import (
	"fmt"
	"time"

	"nodediag/pkg/journal/internal/record"
)

// Progress is how far a file has been read. The zero value is its start.
type Progress struct {
	next, previous int64
	// end is the offset at which a narrowed walk stops, or 0.
	end int64
	// passed counts the entries that a seek left out.
	read, lost, passed uint64
	lastSequence       uint64
	lastRealtime       uint64
	cutShort           bool
	damaged            bool
	hashTrusted        bool
	unverified         bool
	header             Header
}

// Done reports whether the file holds nothing that an earlier walk didn't read.
func (p *Progress) Done(header Header) bool {
	return p.next != 0 && header == p.header
}

func (p *Progress) atEnd() bool {
	return p.pastEnd(p.next) || p.header.valid && p.next >= p.header.tailObject && p.read+p.lost+p.passed >= p.header.entries
}

func (p *Progress) pastEnd(offset int64) bool { return p.end != 0 && offset >= p.end }

// noteTime takes an entry's time, which has no checksum. One far in the future would make every loop look long over.
func (p *Progress) noteTime(micros uint64) {
	if p.header.allows(micros) || p.read == 0 {
		p.lastRealtime = micros
	} else {
		p.damaged = true
	}
}

// Gap says what the walks so far could not read. Its text is empty if that is nothing.
func (p *Progress) Gap(name string) record.Gap {
	gap := record.Gap{}
	if p.header.valid && p.header.tailRealtime != 0 {
		// The header's time has no checksum either.
		if gap.Until = record.Micros(p.header.tailRealtime); p.lastRealtime > p.header.tailRealtime {
			gap.Until = time.Time{}
		}
	}
	switch {
	case p.next == 0 || p.header == Header{}:
	case !p.header.valid && p.read == 0:
		gap.Text = name + " is not a journal file, or is destroyed: read no entries"
	case !p.header.valid:
		gap.Text = fmt.Sprintf("%s has a damaged header: read %d entries", name, p.read)
	case p.cutShort:
		gap.Text = fmt.Sprintf("%s is cut short: read %d of %d entries", name, p.read, p.header.entries-p.passed)
	case p.damaged || p.unverified || p.lost > 0 || p.read+p.passed < p.header.entries:
		gap.Text = fmt.Sprintf("%s is damaged: read %d of %d entries", name, p.read, p.header.entries-p.passed)
	}
	return gap
}
