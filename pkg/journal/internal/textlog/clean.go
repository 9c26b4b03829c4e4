package textlog

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// isPlain reports whether s is printable ASCII throughout, eight bytes at a time.
func isPlain(s string) bool {
	const ones = 0x0101010101010101
	data := unsafe.Slice(unsafe.StringData(s), len(s))
	const step = 32
	if len(data) < step {
		return !slices.ContainsFunc(data, func(c byte) bool { return c < ' ' || c >= 0x80 })
	}
	signs := func(b []byte) uint64 {
		word := binary.LittleEndian.Uint64(b)
		return word | (word - ones*' ')
	}
	var seen uint64
	for at := 0; at < len(data); at += step {
		b := (*[step]byte)(data[min(at, len(data)-step):])
		seen |= signs(b[:]) | signs(b[8:]) | signs(b[16:]) | signs(b[24:])
	}
	return seen&(ones*0x80) == 0
}

var escapeSequence = lazyre.New(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[()][A-Z0-9]|[=>M78])`)

var typography = strings.NewReplacer(
	"“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "\u00a0", " ", "\u202f", " ", "–", "--", "—", "--",
	"\ufeff", "", "\u200b", "", "\x00", "", "\x1e", "", "\x1a", "", "\r", "",
	// The same quotes from a file saved as Windows-1252.
	"\u0093", `"`, "\u0094", `"`, "\u0091", "'", "\u0092", "'",
)

// clean undoes what terminals, editors and web forms do to a line.
func clean(s string) string {
	if s = withoutColour(s); isPlainButForTabs(s) {
		return s
	}
	return typography.Replace(latin1IfNotUTF8(s))
}

func isPlainButForTabs(s string) bool {
	for piece := range strings.SplitSeq(s, "\t") {
		if !isPlain(piece) {
			return false
		}
	}
	return true
}

func withoutColour(s string) string {
	if strings.IndexByte(s, 0x1b) < 0 {
		return s
	}
	return escapeSequence().ReplaceAllString(s, "")
}

func latin1IfNotUTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	runes := make([]rune, len(s))
	for i := range len(s) {
		runes[i] = rune(s[i])
	}
	return string(runes)
}

// unquote drops Markdown's quote marks, and the backticks around a line.
func unquote(s string) string {
	for strings.HasPrefix(logline.TrimSpaces(s), ">") {
		s = strings.TrimPrefix(logline.TrimSpaces(s)[1:], " ")
	}
	if strings.HasPrefix(s, "`") {
		s = strings.Trim(s, "` ")
	}
	return s
}

var syslogEscapes = strings.NewReplacer("#011", "\t", "#012", "\n", "#015", "", "#033", "\x1b")

// expandSyslog undoes rsyslog's escapes and its folding of repeated lines.
func expandSyslog(e *record.Entry) {
	if i := strings.IndexByte(e.Message, '#'); i >= 0 && strings.Contains(e.Message[i:], "#0") {
		e.Message = clean(syslogEscapes.Replace(e.Message))
	}
	if rest, ok := strings.CutPrefix(e.Message, "message repeated "); ok {
		times, rest := logline.Number(rest)
		if rest, ok = strings.CutPrefix(rest, " times: [ "); ok && times > 0 {
			e.Message, e.Repeats = strings.TrimSuffix(rest, "]"), times-1
		}
	}
}
