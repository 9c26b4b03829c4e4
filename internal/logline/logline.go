// Package logline knows the shapes that programs give their own log lines, whatever carried them.
package logline

import (
	"strings"
	"time"
)

// Klog is a line with a glog or klog header: "W0914 09:08:06.561739    3739 executor.go:139] text".
type Klog struct {
	// Level is I, W, E or F, or 0 when a paste kept only "file.go:139] text".
	Level byte
	// Stamp is zero when Level is.
	Stamp Stamp
	PID   int
	File  string
	Text  string
}

// Stamp is a time of year with no year or zone, as the decimal digits mmddhhmmssuuuuuu.
type Stamp int64

// StampOf returns t's stamp to the second, the precision that every log form has.
func StampOf(t time.Time) Stamp {
	_, month, day := t.Date()
	hour, minute, second := t.Clock()
	return Stamp((((int(month)*100+day)*100+hour)*100+minute)*100+second) * 1e6
}

// Near returns the time that the stamp stands for, in the year that puts it nearest to t.
func (s Stamp) Near(t time.Time) time.Time {
	digits := int(s / 1e6)
	at := time.Date(t.Year(), time.Month(digits/1e8), digits/1e6%100, digits/1e4%100, digits/100%100, digits%100, 0, time.UTC)
	const halfYear = 183 * 24 * time.Hour
	return at.AddDate(int(t.Sub(at)/halfYear), 0, 0)
}

// LogrusTime returns the time at the start of a line of containerd or Docker, in UTC.
func LogrusTime(text string) (time.Time, bool) {
	rest, ok := strings.CutPrefix(text, `time="`)
	if !ok {
		return time.Time{}, false
	}
	at, err := time.Parse(time.RFC3339Nano, upTo(rest, `"`))
	return at.UTC(), err == nil
}

// HasKlogHeader reports whether s starts with a level, a date and a time.
func HasKlogHeader(s string) bool {
	return len(s) > 15 && s[5] == ' ' && s[8] == ':' && s[11] == ':' &&
		(s[0] == 'I' || s[0] == 'W' || s[0] == 'E' || s[0] == 'F') && IsDigit(s[1]) && IsDigit(s[4])
}

// ParseKlog splits a klog line. For any other line it returns false, with the whole line as Text.
func ParseKlog(s string) (Klog, bool) {
	if !HasKlogHeader(s) {
		return parsePlace(s)
	}
	end := strings.IndexByte(s[14:min(len(s), 160)], ']')
	if end < 0 {
		return Klog{Text: s}, false
	}
	end += 14
	seconds := (((pair(s[1], s[2])*100+pair(s[3], s[4]))*100+pair(s[6], s[7]))*100+pair(s[9], s[10]))*100 + pair(s[12], s[13])
	micros, rest := fraction(s[14:end])
	pid, rest := Number(TrimSpaces(rest))
	rest = TrimSpaces(rest)
	file := rest[:max(strings.LastIndexByte(rest, ':'), 0)]
	return Klog{s[0], Stamp(seconds*1e6 + micros), pid, file, strings.TrimPrefix(s[end+1:], " ")}, true
}

// fraction reads the six digits after a klog time's point, or as many as a paste has kept.
func fraction(s string) (micros int, rest string) {
	if len(s) > 7 && s[0] == '.' && s[7] == ' ' && IsDigit(s[6]) {
		return (pair(s[1], s[2])*100+pair(s[3], s[4]))*100 + pair(s[5], s[6]), s[7:]
	}
	micros, rest = Number(strings.TrimPrefix(s, "."))
	return micros % 1e6, rest
}

// parsePlace reads "main.go:141] text".
func parsePlace(s string) (Klog, bool) {
	end := strings.IndexByte(s[:min(len(s), 60)], ']')
	if end > 5 && IsDigit(s[end-1]) {
		place := TrimSpaces(s[:end])
		if file, _, ok := strings.Cut(place, ".go:"); ok && !strings.Contains(file, " ") {
			return Klog{File: place[:len(file)+3], Text: strings.TrimPrefix(s[end+1:], " ")}, true
		}
	}
	return Klog{Text: s}, false
}

var recordPrefixes = NewPrefixes(
	"time=", "level=", "ts=", `{"`, "== ", "nodeup version ", "protokube version ",
	"service installed", "Running nodeup", "All downloads failed", "Cloud-init v.", "Usage:", "Usage of ", "Flag --",
	"Starting ", "Started ", "Finished ", "Stopping ", "Stopped ", "Failed to start ", "Dependency failed for ",
)

// StartsRecord reports whether s begins a message, as opposed to continuing the one before it.
func StartsRecord(s string) bool {
	_, isKlog := ParseKlog(s)
	return isKlog || StartsOtherRecord(s)
}

// StartsOtherRecord is StartsRecord for a line that is known not to be klog's.
func StartsOtherRecord(s string) bool {
	if len(s) > 10 && s[0] == '2' && s[1] == '0' && (s[4] == '-' || s[4] == '/') && s[7] == s[4] {
		return true
	}
	return s == "success" || recordPrefixes.Start(s) || IsCrash(s) || UnitSubject(s) != ""
}

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		// Nearly every line differs in its first byte, which spares the call that compares the rest.
		if prefix == "" || len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// Number reads the decimal digits at the start of s and returns what follows them.
func Number(s string) (int, string) {
	n, i := 0, 0
	for ; i < len(s) && i < 18 && IsDigit(s[i]); i++ {
		n = n*10 + int(s[i]-'0')
	}
	return n, s[i:]
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// TrimSpaces drops leading spaces. It is on the path of every line, where strings.TrimLeft is too slow.
func TrimSpaces(s string) string {
	i := 0
	for i < len(s) && s[i] == ' ' {
		i++
	}
	return s[i:]
}

func pair(tens, ones byte) int { return int(tens-'0')*10 + int(ones-'0') }

// ShareInnerError reports whether two lines wrap the same error, as one failure's lines do on its way up a program.
func ShareInnerError(a, b string) bool {
	const telling = 20
	inner := func(text string) string {
		at := max(strings.LastIndex(text, `err="`), strings.LastIndex(text, `error="`))
		_, rest, _ := strings.Cut(text[max(at, 0):], `="`)
		if at < 0 {
			return ""
		}
		return upTo(rest, `"\`)
	}
	x, y := inner(a), inner(b)
	return len(x) >= telling && strings.Contains(b, x) || len(y) >= telling && strings.Contains(a, y)
}
