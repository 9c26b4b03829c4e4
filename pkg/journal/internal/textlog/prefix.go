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
	time       time.Time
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
	if len(line) > 10 && line[10] == 'T' {
		if p.time, rest, ok = c.full(line); ok {
			return p.parseAfterISOTime(rest), true
		}
	}
	if strings.HasPrefix(line, "[") {
		return p.parseBracketed(line)
	}
	if seconds, rest := logline.Number(line); len(line)-len(rest) == 10 && strings.HasPrefix(rest, ".") {
		part, rest := fraction(rest)
		p.kind, p.time = timePrefix, time.Unix(int64(seconds), int64(part)).UTC()
		return p.parseTag(rest, false), true
	}
	return line, false
}

func (p *prefix) parseAfterISOTime(rest string) string {
	if len(rest) >= 9 && (rest[:8] == " stdout " || rest[:8] == " stderr ") {
		p.kind, p.partial = containerPrefix, rest[8] == 'P'
		return rest[min(len(rest), 10):]
	}
	p.kind = timePrefix
	return p.parseTag(rest, false)
}

// parseBracketed reads the prefixes of dmesg, the console and `-o short-monotonic`.
func (p *prefix) parseBracketed(line string) (string, bool) {
	inside, rest, found := strings.Cut(line[1:], "]")
	if !found {
		return line, false
	}
	if status := strings.TrimSpace(inside); status == "OK" || status == "FAILED" || status == "DEPEND" {
		p.kind, p.identifier, p.pid = taggedPrefix, "systemd", 1
		return logline.TrimSpaces(rest), true
	}
	seconds, after := logline.Number(strings.TrimLeft(inside, " +"))
	if part, after := fraction(after); strings.Contains(inside, ".") && (after == "" || after[0] == ' ') {
		if !strings.Contains(inside, "+") {
			p.monotonic = time.Duration(seconds)*time.Second + part
		}
	} else if at, err := time.Parse(time.ANSIC, inside); err == nil {
		p.time = at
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
	return tag[0] != '[' && tag[0] != '"' && strings.IndexByte(tag, '=') < 0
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
