package assemble

import (
	"slices"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/journal"
)

// Stretch is a run of one source's entries with one boot and an unbroken clock.
type Stretch struct {
	Source string
	// Boot is as journal.Entry has it, or "" where the source doesn't tell.
	Boot string
	// Previous is the one before it in its source, or nil.
	Previous *Stretch
	// First and Last are the earliest and the latest entry.
	First, Last Place
	Entries     int
	Host        string
	// Foreign is set for a source with no part in the boot, and OfPod for a pod's log, whose clock is in UTC.
	Foreign, OfPod bool
	// Components has a bit, by their Index, for each that wrote in it.
	Components uint64
	// Jump is how far the clock moved from Previous to it. Stepped says that the clock is known to have been set:
	// otherwise it may be another log, saved into the same file.
	Jump    time.Duration
	Stepped bool
	// AheadOfNode and AheadOfUTC are how far its times are ahead of those that programs put in their own lines.
	AheadOfNode, AheadOfUTC Offset
}

// Offset is the difference between two time zones, if Known.
type Offset struct {
	By    time.Duration
	Known bool
	// FromUTC says that the time that it was measured from came with its zone.
	FromUTC bool
}

const (
	// Programs write a little out of order, and some logs are saved late.
	maxJitter = 30 * time.Second
	// stepWordsWithin is how many entries after a jump the time service or systemd has said that it set the clock.
	stepWordsWithin = 6
	// maxJumps bounds the stretches of a source that mixes many logs. maxStretches bounds what a hostile log can make up.
	maxJumps     = 64
	maxStretches = 20000
)

var stepWords = []string{
	"System clock was stepped", "Time jumped backwards", "Clock change detected", "Time has been changed", "step time server", "time reset ",
	"Initial clock synchronization to", "Initial synchronization to time server", "Backward time jump detected", "Forward time jump detected", "clock_step",
}

func saysStepped(message string) bool {
	return slices.ContainsFunc(stepWords, func(words string) bool { return strings.Contains(message, words) })
}

// noTime is the Micros of the zero Time.
var noTime = time.Time{}.UnixMicro()

// place advances a source to an entry, and begins a new stretch where the boot or the clock breaks.
func (a *Assembler) place(e *journal.Entry, src *source) {
	at, micros := &src.last, e.Time.UnixMicro()
	if at.Stretch != nil && src.isRightAfter(e, micros) {
		if at.Sequence, at.Uptime, at.OwnTime = a.Entries, e.Monotonic, micros != noTime; at.OwnTime {
			at.Time, at.Micros = e.Time, micros
		}
	} else {
		*at = a.placeAfterBreak(e, src)
	}
	s := at.Stretch
	if s.Entries++; at.OwnTime && s.First.Micros == noTime {
		s.First = *at
	}
	if s.Last.Micros <= at.Micros {
		s.Last = *at
	}
}

// isRightAfter holds for nearly every entry: it follows its source's last one closely by both clocks, or has neither.
func (src *source) isRightAfter(e *journal.Entry, micros int64) bool {
	const soon = maxJitter / 3
	last := &src.last
	if e.Boot != src.boot || e.Boot == "" && e.Identifier == "kernel" || last.Stretch.Jump != 0 {
		return false
	}
	if micros == noTime {
		return e.Monotonic == 0
	}
	return uint64(micros-last.Micros) <= uint64(soon/time.Microsecond) && (e.Monotonic-last.Uptime).Abs() <= soon &&
		e.YearGuessed == last.YearGuessed && e.ZoneGuessed == last.ZoneGuessed
}

func (a *Assembler) placeAfterBreak(e *journal.Entry, src *source) Place {
	at := src.last
	if at.Sequence, at.Uptime, at.OwnTime = a.Entries, e.Monotonic, !e.Time.IsZero(); at.OwnTime {
		at.Time, at.YearGuessed, at.ZoneGuessed = e.Time, e.YearGuessed, e.ZoneGuessed
	}
	at.Micros = at.Time.UnixMicro()
	switch {
	case at.Stretch == nil || e.Boot != src.boot:
		src.boot = strings.Clone(e.Boot)
		a.begin(src, &at, src.boot)
	case e.Boot == "" && a.saysRebooted(e, src):
		a.begin(src, &at, src.name+" boot at "+at.Time.String())
	case at.OwnTime && !a.options.Condensed || e.Monotonic != 0:
		a.followClock(e, src, &at)
	}
	return at
}

// saysRebooted finds the reboots of a syslog, which has no markers.
func (a *Assembler) saysRebooted(e *journal.Entry, src *source) bool {
	if e.Identifier != "kernel" || !strings.Contains(e.Message, "Linux version ") {
		return false
	}
	a.Flush() // a message counts for its stretch once it is whole
	return src.last.Stretch.Components&^a.earlyComponents() != 0
}

// earlyComponents can have lines in a syslog ahead of the kernel's first.
func (a *Assembler) earlyComponents() uint64 {
	return 1<<a.known.Kernel.Index | 1<<a.known.Userdata.Index
}

func (a *Assembler) followClock(e *journal.Entry, src *source, at *Place) {
	last := &src.last
	if last.Time.IsZero() || last.YearGuessed != at.YearGuessed || last.ZoneGuessed != at.ZoneGuessed || src.jumps >= maxJumps {
		return
	}
	jump, timed := at.Time.Sub(last.Time), at.OwnTime && last.OwnTime && at.Uptime >= last.Uptime && last.Uptime != 0 && e.Boot != ""
	if timed {
		jump -= at.Uptime - last.Uptime
	}
	if jump < -maxJitter || jump > maxJitter && (timed || saysStepped(e.Message)) {
		src.jumps++
		if a.begin(src, at, last.Stretch.Boot) {
			at.Stretch.Jump, at.Stretch.Stepped = jump, timed
		}
	}
	if s := at.Stretch; s.Jump != 0 && s.Entries < stepWordsWithin && saysStepped(e.Message) {
		s.Stepped = true
	}
}

func (a *Assembler) begin(src *source, at *Place, boot string) bool {
	if len(a.Stretches) >= maxStretches && at.Stretch != nil {
		return false
	}
	a.Flush()
	s := &Stretch{Source: src.name, Boot: boot, Previous: at.Stretch, Foreign: src.foreign, OfPod: src.ofPod}
	if at.Stretch = s; !at.OwnTime && s.Previous != nil && s.Previous.Boot != boot {
		at.Time, at.Micros = time.Time{}, noTime // another boot's time would be a false one
	}
	s.First, s.Last, a.Stretches = *at, *at, append(a.Stretches, s)
	return true
}

func (s *Stretch) noteHost(host string) {
	if host != "" && host != s.Host && (s.Host == "" || host != "localhost") {
		s.Host = strings.Clone(host)
	}
}

// noteClocks compares a line's time with the one that its program put in it. A host's klog has the node's own zone.
func (s *Stretch) noteClocks(m *Message) {
	switch {
	case !m.Component.HostOnly:
	case !s.AheadOfNode.Known && m.Klog.Level != 0:
		s.AheadOfNode = zoneOffset(m.At.Time.Sub(m.Klog.Stamp().Near(m.At.Time)))
		s.AheadOfNode.FromUTC = !m.At.ZoneGuessed
	case !s.AheadOfUTC.Known && m.At.ZoneGuessed && m.Klog.Level == 0:
		if own, ok := logline.LogrusTime(m.Text); ok {
			s.AheadOfUTC = zoneOffset(m.At.Time.Sub(logline.StampOf(own).Near(m.At.Time)))
		}
	}
}

// zoneOffset takes a difference for that of two zones if it is a whole number of quarter hours.
func zoneOffset(difference time.Duration) Offset {
	const widest = 26 * time.Hour
	by := difference.Round(15 * time.Minute)
	return Offset{By: by, Known: (difference-by).Abs() < maxJitter && by.Abs() <= widest}
}
