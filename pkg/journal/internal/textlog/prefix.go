package textlog

import (
	"strings"
	"time"

	"nodediag/internal/logline"
)

type prefixKind uint8

const (
	noPrefix prefixKind = iota
	// timePrefix says when, but not who.
	timePrefix
	// taggedPrefix is journalctl's or syslog's, which names the program.
	taggedPrefix
	// containerPrefix is the CRI's "<time> stderr F".
	containerPrefix
)

// prefix is what the log's carrier put before a program's own line.
type prefix struct {
	kind       prefixKind
	time       stamp
	monotonic  time.Duration
	host       string
	identifier string
	unit       string
	pid        int
	partial    bool
}

// maxDecoration is how far into a line its prefix may start, after grep's file name or a line number.
const maxDecoration = 100

// parse fills p and returns the message.
func (p *prefix) parse(line string, c *clock) string {
	if logline.HasKlogHeader(line) {
		return line
	}
	if message, ok := p.parseAtStart(line, c); ok {
		return message
	}
	return p.parseDecorated(line, c)
}

// parseDecorated reads a line whose prefix has something in front of it, or has lost its start.
func (p *prefix) parseDecorated(line string, c *clock) string {
	head := line[:min(len(line), maxDecoration)]
	if start, tagged := nextRecord(head, 0); start > 0 && tagged {
		if message, ok := p.parseAtStart(line[start:], c); ok && p.kind == taggedPrefix {
			return message
		}
	}
	*p = prefix{}
	if message, ok := p.parseLoneTag(line, head); ok {
		return message
	}
	if indented := strings.TrimLeft(line, " \t"); logline.HasKlogHeader(indented) {
		return indented
	}
	return line
}

func (p *prefix) parseAtStart(line string, c *clock) (message string, ok bool) {
	var rest string
	if p.time, rest, ok = c.yearless(line); !ok {
		p.time, rest, ok = c.weekday(line)
	}
	if ok {
		p.kind = timePrefix
		return p.parseTag(rest, false), true
	}
	switch {
	case line == "":
	case line[0] == '[':
		return p.parseBracketed(line, c)
	case line[0] == '<':
		return p.parseForwarded(line, c)
	case logline.IsDigit(line[0]):
		return p.parseNumericTime(line, c)
	}
	return line, false
}

func (p *prefix) parseNumericTime(line string, c *clock) (string, bool) {
	if at, rest, ok := c.full(line); ok && line[10] == 'T' {
		p.time = at
		return p.parseAfterISOTime(rest), true
	} else if ok {
		return p.parseAfterSpacedTime(line, at, rest)
	}
	end := strings.IndexAny(line, " \t")
	if at, ok := sinceEpoch(line[:max(end, 0)]); ok && (end > 10 || line[end] == '\t') {
		p.kind, p.time = timePrefix, stamp{Time: at}
		return p.parseTag(line[end+1:], false), true
	}
	return line, false
}

// parseAfterSpacedTime takes "2024-03-02 09:00:01" for a prefix only where what follows shows it: many programs start
// their own lines that way.
func (p *prefix) parseAfterSpacedTime(line string, at stamp, rest string) (string, bool) {
	if message, tabbed := strings.CutPrefix(rest, "\t"); tabbed || logline.HasKlogHeader(logline.TrimSpaces(rest)) {
		p.kind, p.time = timePrefix, at
		return logline.TrimSpaces(message), true
	}
	if message := p.parseTag(rest, true); p.pid > 0 || p.identifier == "kernel" {
		p.time = at
		return message, true
	}
	*p = prefix{}
	return line, false
}

// parseForwarded reads syslog as it is sent: "<30>" before the usual line, or RFC 5424's
// "<30>1 time host program pid id [data] message".
func (p *prefix) parseForwarded(line string, c *clock) (string, bool) {
	_, rest := logline.Number(line[1:])
	if len(rest) == len(line)-1 || !strings.HasPrefix(rest, ">") {
		return line, false
	}
	fields := strings.SplitN(rest[1:], " ", 7)
	if len(fields) < 7 || fields[0] != "1" {
		if message, ok := p.parseAtStart(strings.TrimLeft(rest[1:], "< "), c); ok {
			return message, true
		}
		return line, false
	}
	p.time, _, _ = c.full(fields[1])
	p.kind, p.host = taggedPrefix, fields[2]
	if fields[3] != "-" && fields[3] != "" {
		p.setTag(fields[3]+"["+fields[4]+"]", false)
	}
	message := strings.TrimPrefix(fields[6], "-")
	for strings.HasPrefix(message, "[") {
		message = afterStructuredData(message)
	}
	// rsyslog keeps the space that followed the tag's colon.
	return strings.TrimPrefix(strings.TrimPrefix(message, " "), " "), true
}

func afterStructuredData(s string) string {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case ']':
			return s[i+1:]
		}
	}
	return ""
}

func (p *prefix) parseAfterISOTime(rest string) string {
	if len(rest) >= 9 && (rest[:8] == " stdout " || rest[:8] == " stderr ") {
		p.kind, p.partial = containerPrefix, rest[8] == 'P'
		return rest[min(len(rest), 10):]
	}
	p.kind = timePrefix
	return p.parseTag(strings.TrimPrefix(rest, "\t"), false)
}

// parseBracketed reads the prefixes of dmesg, the console, `-o short-monotonic` and build servers.
func (p *prefix) parseBracketed(line string, c *clock) (string, bool) {
	inside, rest, found := strings.Cut(line[1:], "]")
	if !found {
		return line, false
	}
	if status := strings.TrimSpace(inside); status == "OK" || status == "FAILED" || status == "DEPEND" {
		p.kind, p.identifier, p.pid = taggedPrefix, "systemd", 1
		return logline.TrimSpaces(rest), true
	}
	if at, after, ok := c.full(inside); ok && after == "" {
		p.kind, p.time = timePrefix, at
		return p.parseTag(rest, true), true
	}
	seconds, after := logline.Number(strings.TrimLeft(inside, " +"))
	if part, after := fraction(after); strings.Contains(inside, ".") && (after == "" || after[0] == ' ') {
		if !strings.Contains(inside, "+") {
			p.monotonic = time.Duration(seconds)*time.Second + part
		}
	} else if at, err := time.Parse(time.ANSIC, inside); err == nil {
		p.time = stamp{Time: at, zoneGuessed: true}
	} else {
		return line, false
	}
	message := p.parseTag(rest, true)
	if p.kind != taggedPrefix {
		p.kind, p.identifier = taggedPrefix, "kernel"
	}
	return message, true
}

// parseTag reads "host program[pid]: ", where host and pid may be missing.
// The kernel's own lines look much like that, so after a bracketed time a tag needs its pid.
func (p *prefix) parseTag(s string, needPID bool) string {
	s = logline.TrimSpaces(s)
	host, rest := "", s
	for range 2 {
		word, after := rest, ""
		if space := strings.IndexByte(rest, ' '); space >= 0 {
			word, after = rest[:space], rest[space+1:]
		}
		if len(word) > 1 && word[len(word)-1] == ':' {
			if !p.setTag(word[:len(word)-1], needPID) {
				break
			}
			p.host = host
			return after
		}
		// A time inside JSON or quotes is followed by no host.
		if logline.HasKlogHeader(rest) || strings.IndexByte(word, '"') >= 0 {
			break
		}
		host, rest = word, after
	}
	return s
}

func (p *prefix) setTag(tag string, needPID bool) bool {
	name, pid := tag, 0
	if open := strings.IndexByte(tag, '['); open > 0 && tag[len(tag)-1] == ']' {
		name = tag[:open]
		pid, _ = logline.Number(tag[open+1:])
	} else if !isBareTag(tag) || needPID && tag != "kernel" && tag != "cloud-init" {
		return false
	}
	if name[0] == '/' {
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	p.kind, p.identifier, p.pid = taggedPrefix, name, pid
	// Between fork and exec, systemd's child reports as "(name)".
	if name != "" && name[0] == '(' {
		p.identifier = "systemd"
	}
	// `-o with-unit` prints the unit in the program's place.
	if strings.HasSuffix(name, ".service") || name == "init.scope" {
		p.identifier, p.unit = "", name
		if pid == 1 {
			p.identifier = "systemd"
		}
	}
	return true
}

// isBareTag tells a program's name from a message's first word, as in "panic: ".
func isBareTag(tag string) bool {
	switch tag {
	case "error", "Error", "panic", "fatal", "warning", "Warning", "Output", "Usage", "by", "E", "W", "code", "err", "defined":
		return false
	}
	return tag[0] != '[' && tag[0] != '"' && strings.IndexByte(tag, '=') < 0 && !strings.HasSuffix(tag, ".service")
}

// parseLoneTag reads a line whose time was cut off or mangled, by its "program[pid]: ".
func (p *prefix) parseLoneTag(line, head string) (string, bool) {
	end := strings.Index(head, "]: ")
	if end < 3 || !logline.IsDigit(head[end-1]) || strings.ContainsAny(head[:end], `"=`) || strings.Contains(head[:end], ".go:") {
		return line, false
	}
	start := strings.LastIndexAny(head[:end], " \t`:") + 1
	if strings.IndexByte(head[start:end], '[') < 1 || !p.setTag(head[start:end+1], true) {
		return line, false
	}
	return line[end+3:], true
}
