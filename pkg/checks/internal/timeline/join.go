package timeline

import (
	"strings"

	"nodediag/internal/logline"
)

// pending is a message that later lines may continue.
type pending struct {
	active bool
	head   Line
	klog   logline.Klog
	// sure holds lines whose shape says that they continue the head; unsure holds lines that only follow it.
	sure   []string
	unsure []Line
	// muted is set for text that quotes files or usage: it holds secrets, and words that look like errors.
	muted bool
	size  int
	// texts and parts are settleWithUnsure's buffers.
	texts []string
	parts []meaning
}

// A package manager's output is some dozens of lines. Past these limits the oldest lines go, since the reason is last.
const (
	maxContinuation      = 200
	maxContinuationBytes = 64 << 10
)

func isMuted(text string) bool {
	return logline.HasAnyPrefix(text, "Built service manifest", "Field changed ",
		"Contents of /", "Usage:", "Usage of ", "unhandled os-release", "unhandled /etc/os-release", "FLAG: ",
		"Invalid certificate data", "key public material")
}

func isPanic(text string) bool { return logline.HasAnyPrefix(text, "panic: ", "fatal error: ") }

func surelyContinues(text string) bool {
	return text[0] == '\t' || text[0] == ' ' || logline.HasAnyPrefix(text, "caused by:", "status code:", "Output:", "E: ", "SharedCredsLoad",
		"EC2RoleRequestError", "For verbose messaging", `See "`, "See system logs", "goroutine ", "[signal ", "k8s.io/", "main.")
}

// isUsageOrSetting matches a line of a program's usage text, a unit file or os-release.
func isUsageOrSetting(text string) bool {
	key, _, isSetting := strings.Cut(text, "=")
	return text[0] == '[' || text[0] == '-' || strings.HasSuffix(text, "lags:") || isSetting && !strings.Contains(key, " ")
}

// join takes a line from an origin, and passes on each record that is now whole.
func (t *Timeline) join(line *Line, from *origin, src *source) {
	if from.keys.Hides(line.Text) {
		return
	}
	if from.systemd {
		src.previous = nil
		t.systemdLine(line, src)
		return
	}
	k, isKlog := logline.ParseKlog(line.Text)
	starts := isKlog || logline.StartsRecord(line.Text)
	if !isKlog && t.hookOutput(line, src) {
		return
	}
	owner := from
	if line.Identifier == "" && line.Unit == "" && !from.pending.active && src.previous != nil {
		owner = src.previous
	}
	if !starts && owner.pending.active && (line.PID == 0 || line.PID == owner.pending.head.PID) && !hasEnvelope(line.Text) {
		t.extend(&owner.pending, line, owner != from)
		return
	}
	t.flush(from)
	src.previous = from
	if line.guessed {
		t.guess(line, &k, from)
	}
	if !isKlog && line.Identifier == "" && starts && t.soundsLikeSystemd(line.Text) {
		t.systemdLine(line, src)
		return
	}
	t.noteServiceTask(line, k.Text)
	p := &from.pending
	p.active, p.head, p.klog, p.muted = true, *line, k, isMuted(k.Text)
	// A paste may begin in the middle of a usage text.
	if !isKlog && strings.HasPrefix(line.Text, "  ") && strings.HasPrefix(logline.TrimSpaces(line.Text), "-") {
		p.muted = true
	}
	if !isKlog && !p.muted && !isPanic(line.Text) && !hasEnvelope(line.Text) && line.Identifier == "" && !starts {
		t.flush(from)
	} else if !from.listed {
		from.listed, t.open = true, append(t.open, from)
	}
}

func (t *Timeline) extend(p *pending, line *Line, unprefixed bool) {
	text := line.Text
	switch {
	case p.muted && (!line.guessed && line.Component != t.known.userdata || surelyContinues(text) || isUsageOrSetting(text) || unprefixed):
		t.options.Secrets.Learn(text)
	case surelyContinues(text) && len(p.unsure) == 0 && !p.muted:
		if p.size += len(text); len(p.sure) < maxContinuation && p.size < maxContinuationBytes {
			p.sure = append(p.sure, text)
		}
	default:
		if p.size += len(text); len(p.unsure) >= maxContinuation || p.size >= maxContinuationBytes && len(p.unsure) > 0 {
			oldest := p.unsure[0]
			p.unsure, p.size = p.unsure[1:], p.size-len(oldest.Text)
			t.settle(&oldest)
		}
		p.unsure = append(p.unsure, *line)
	}
}

// flush settles an origin's pending record.
func (t *Timeline) flush(from *origin) {
	p := &from.pending
	if !p.active {
		return
	}
	p.active = false
	if len(p.sure) > 0 {
		p.head.Text += "\n" + strings.Join(p.sure, "\n")
		p.klog, _ = logline.ParseKlog(p.head.Text)
	}
	switch {
	case p.muted:
		t.options.Secrets.Learn(p.klog.Text)
		t.settleEach(p.unsure)
	case len(p.unsure) == 0:
		meaning := t.readParsed(&p.head, &p.klog)
		t.record(&p.head, &meaning)
	default:
		t.settleWithUnsure(p)
	}
	p.sure, p.unsure, p.size = p.sure[:0], p.unsure[:0], 0
}

func (t *Timeline) settleEach(lines []Line) {
	for i := range lines {
		t.settle(&lines[i])
	}
}

// settleWithUnsure joins the lines that followed a record only if the whole says more than the parts.
func (t *Timeline) settleWithUnsure(p *pending) {
	alone := t.readParsed(&p.head, &p.klog)
	whole := p.head
	texts, parts := p.texts[:0], p.parts[:0]
	texts = append(texts, whole.Text)
	named := !p.head.guessed
	bestPart := alone.priority()
	for i := range p.unsure {
		texts, named = append(texts, p.unsure[i].Text), named && !p.unsure[i].guessed
		if alone.envelope.kind == noEnvelope {
			parts = append(parts, t.read(&p.unsure[i]))
			bestPart = max(bestPart, parts[i].priority())
		}
	}
	p.texts, p.parts = texts, parts
	separator := "\n"
	if !named {
		separator = " " // more likely wrapped than printed that way
	}
	whole.Text = strings.Join(texts, separator)
	joined := t.read(&whole)
	better := joined.priority() > bestPart
	switch {
	case alone.envelope.kind != noEnvelope && (named || better && alone.priority() < exactPriority):
		t.record(&whole, &joined)
	case alone.envelope.kind == noEnvelope && better && (len(p.unsure) <= maxWrappedPieces || isPanic(whole.Text)):
		t.record(&whole, &joined)
	default:
		t.record(&p.head, &alone)
		for i := range parts {
			t.record(&p.unsure[i], &parts[i])
		}
		t.settleEach(p.unsure[len(parts):])
	}
}

// maxWrappedPieces keeps a run of unrelated lines from adding up to an error.
const maxWrappedPieces = 12

func (t *Timeline) settle(line *Line) {
	meaning := t.read(line)
	t.record(line, &meaning)
}
