// Package logline knows the shapes that programs give their own log lines, whatever carried them.
package logline

import (
	"strings"
	"time"
)

// LogrusTime returns the time at the start of a line of containerd or Docker, in UTC.
func LogrusTime(text string) (time.Time, bool) {
	rest, ok := strings.CutPrefix(text, `time="`)
	if !ok {
		return time.Time{}, false
	}
	at, err := time.Parse(time.RFC3339Nano, upTo(rest, `"`))
	return at.UTC(), err == nil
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
