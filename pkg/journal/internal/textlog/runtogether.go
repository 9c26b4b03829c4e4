package textlog

import (
	"strings"

	"nodediag/internal/logline"
)

// minRunTogether spares ordinary tagged lines the search: two lines in one are longer.
const minRunTogether = 120

// splitRunTogether cuts a message where a paste that lost its line breaks starts the next line.
// In a tagged log every line has a tag, so there a klog header alone is only being quoted.
func splitRunTogether(message string, inTagged bool) (first, rest string) {
	if inTagged && len(message) < minRunTogether && !strings.Contains(message, "]: ") {
		return message, ""
	}
	from := 1
	if logline.HasKlogHeader(message) {
		from = min(len(message), 30)
	}
	for {
		start, tagged := nextRecord(message, from)
		if start < 0 && inTagged {
			return splitAtLoneTag(message)
		}
		if start < 0 {
			return message, ""
		}
		if tagged || !inTagged {
			return strings.TrimRight(message[:start], " \t"), message[start:]
		}
		from = start + 15
	}
}

// nextRecord finds the first line start at or after from, by its hh:mm:ss. It returns -1 if there is none.
// Tagged is false for a program's own header.
func nextRecord(s string, from int) (start int, tagged bool) {
	for at := from; at < len(s); at++ {
		colon := strings.IndexByte(s[at:], ':')
		if colon < 0 {
			break
		}
		at += colon
		if at < 8 || at+6 > len(s) || s[at+3] != ':' || !logline.IsDigit(s[at-1]) || !logline.IsDigit(s[at+5]) {
			continue
		}
		if start = at - 8; start >= from && logline.HasKlogHeader(s[start:]) {
			return start, false
		}
		if start = at - 19; start >= from && strings.HasPrefix(s[start:], `time="20`) {
			return start, false
		}
		if start = taggedStart(s, at); start >= from {
			return start, true
		}
	}
	return -1, false
}

// taggedStart returns where a tagged line starts whose time has its first colon at the given index, or -1.
func taggedStart(s string, colon int) int {
	for _, start := range [...]int{colon - 9, colon - 8, colon - 13} {
		if start < 0 || s[start] != '2' && strings.Index(monthNames, s[start:start+3])%3 != 0 {
			continue
		}
		var p prefix
		var scratch clock
		if _, ok := p.parseAtStart(s[start:], &scratch); ok && p.kind == taggedPrefix && (p.pid > 0 || p.host != "") {
			return start
		}
	}
	return -1
}

// splitAtLoneTag cuts before a " program[pid]: " that has no time in front.
func splitAtLoneTag(message string) (first, rest string) {
	end := strings.Index(message, "]: ")
	start := strings.LastIndexByte(message[:max(end, 0)], ' ')
	if start <= 0 {
		return message, ""
	}
	name, pid, found := strings.Cut(message[start+1:end], "[")
	if _, after := logline.Number(pid); !found || after != "" || pid == "" || name == "" || strings.ContainsAny(name, `."=/`) {
		return message, ""
	}
	return message[:start], message[start+1:]
}
