package logline

import (
	"strings"
	"time"
)

// Klog is a line with a glog or klog header: "W0914 09:08:06.561739    3739 executor.go:139] text".
type Klog struct {
	// Level is I, W, E or F, or 0 when a paste kept only "file.go:139] text".
	Level byte
	File  string
	Text  string
	// numbers is the header up to File. Few lines need them, so they are read on demand.
	numbers string
}

const (
	// These are where the parts of klog's header end. A paste may have lost the fraction or the padding.
	secondsEnd, fractionEnd, pidEnd = 14, 21, 29
	maxKlogHeader                   = 160
	// KlogNumbers is the length of a whole header's level, time and process id.
	KlogNumbers = pidEnd + 1
)

// HasKlogHeader reports whether s starts with a level, a date and a time.
func HasKlogHeader[Text string | []byte](s Text) bool {
	return len(s) > 15 && s[5] == ' ' && s[8] == ':' && s[11] == ':' &&
		(s[0] == 'I' || s[0] == 'W' || s[0] == 'E' || s[0] == 'F') && IsDigit(s[1]) && IsDigit(s[4])
}

// HasWholeKlogHeader reports whether a line starts as klog wrote it, with all of its padding.
func HasWholeKlogHeader(line []byte) bool { return isPadded(line) && HasKlogHeader(line) }

func isPadded[Text string | []byte](s Text) bool {
	return len(s) > KlogNumbers && s[fractionEnd] == ' ' && s[pidEnd] == ' ' && IsDigit(s[pidEnd-1])
}

// ParseKlog splits a klog line. For any other line it returns false, with the whole line as Text.
func ParseKlog(s string) (k Klog, isKlog bool) {
	isKlog = k.Parse(s)
	return k, isKlog
}

// Parse is ParseKlog in place.
func (k *Klog) Parse(s string) bool {
	if !HasKlogHeader(s) {
		return k.parsePlace(s)
	}
	end := strings.IndexByte(s[:min(len(s), maxKlogHeader)], ']')
	if end < secondsEnd {
		*k = Klog{Text: s}
		return false
	}
	start := KlogNumbers
	if end <= start || !isPadded(s) || s[start] == ' ' {
		_, _, place := cutNumbers(s[secondsEnd:end])
		start = end - len(place)
	}
	colon := end
	for colon > start && s[colon] != ':' {
		colon--
	}
	if end++; end < len(s) && s[end] == ' ' {
		end++
	}
	k.Level, k.numbers, k.File, k.Text = s[0], s[:start], s[start:colon], s[end:]
	return true
}

// cutNumbers reads what follows a header's seconds: the fraction, or as much of it as a paste has kept, and the process id.
func cutNumbers(s string) (micros, pid int, place string) {
	micros, s = Number(strings.TrimPrefix(s, "."))
	pid, s = Number(TrimSpaces(s))
	return micros % 1e6, pid, TrimSpaces(s)
}

// PID returns the header's process id, or 0 if there is no header.
func (k *Klog) PID() int {
	s, end := k.numbers, len(k.numbers)
	if end == KlogNumbers && s[fractionEnd] == ' ' {
		pid, _ := Number(TrimSpaces(s[fractionEnd:]))
		return pid
	}
	_, pid, _ := cutNumbers(s[min(secondsEnd, end):])
	return pid
}

// Stamp returns the header's time, or 0 if there is no header.
func (k *Klog) Stamp() Stamp {
	s := k.numbers
	if len(s) < secondsEnd {
		return 0
	}
	pair := func(at int) int { return int(s[at]-'0')*10 + int(s[at+1]-'0') }
	micros, _, _ := cutNumbers(s[secondsEnd:min(len(s), fractionEnd)])
	return Stamp(((((pair(1)*100+pair(3))*100+pair(6))*100+pair(9))*100+pair(12))*1e6 + micros)
}

// parsePlace reads "main.go:141] text".
func (k *Klog) parsePlace(s string) bool {
	end := strings.IndexByte(s[:min(len(s), 60)], ']')
	if end > 5 && IsDigit(s[end-1]) {
		place := TrimSpaces(s[:end])
		if file, _, ok := strings.Cut(place, ".go:"); ok && !strings.Contains(file, " ") {
			*k = Klog{File: place[:len(file)+3], Text: strings.TrimPrefix(s[end+1:], " ")}
			return true
		}
	}
	*k = Klog{Text: s}
	return false
}

// Stamp is a time of year with no year or zone, as the decimal digits mmddhhmmssuuuuuu.
type Stamp int64

// StampOf returns t's stamp to the second, the precision that every log form has.
func StampOf(t time.Time) Stamp {
	_, month, day := t.Date()
	hour, minute, second := t.Clock()
	return Stamp((((int(month)*100+day)*100+hour)*100+minute)*100+second) * 1e6
}

// Stamper is StampOf for the times in UTC of a long log. It works a date out once an hour.
type Stamper struct {
	hour  int64
	stamp Stamp
}

// StampOf returns t's stamp.
func (s *Stamper) StampOf(t time.Time) Stamp {
	seconds := t.Unix() - s.hour
	if s.stamp == 0 || seconds < 0 || seconds >= 3600 {
		hour := t.Truncate(time.Hour)
		s.hour, s.stamp, seconds = hour.Unix(), StampOf(hour), t.Unix()-hour.Unix()
	}
	return s.stamp + Stamp(seconds/60*100+seconds%60)*1e6
}

// Near returns the time that the stamp stands for, in the year that puts it nearest to t.
func (s Stamp) Near(t time.Time) time.Time {
	digits := int(s / 1e6)
	at := time.Date(t.Year(), time.Month(digits/1e8), digits/1e6%100, digits/1e4%100, digits/100%100, digits%100, 0, time.UTC)
	const halfYear = 183 * 24 * time.Hour
	return at.AddDate(int(t.Sub(at)/halfYear), 0, 0)
}
