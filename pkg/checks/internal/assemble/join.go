package assemble

import (
	"strings"

	"nodediag/internal/logline"
)

// pending is a message that later lines may continue.
type pending struct {
	Message
	active bool
	opening
	// sure holds the lines whose shape says that they continue it.
	sure []string
	size int
}

// A package manager's output is some dozens of lines. Past these limits the oldest lines go, since the reason is last.
const (
	maxContinuation      = 200
	maxContinuationBytes = 64 << 10
	// maxStack keeps the frames that name the program, and lets the rest of a crash go.
	maxStack = 24
)

// join takes a line from an origin, and passes on each message that is now whole.
func (a *Assembler) join(line *Line, from *origin, src *source) {
	if from.keys.Hides(line.Text) {
		return
	}
	if line.Systemd {
		src.previous = nil
		a.systemdLine(line, from, src)
		return
	}
	var k logline.Klog
	isKlog := k.Parse(line.Text)
	starts := isKlog || logline.StartsOtherRecord(line.Text)
	if !starts && line.Guessed && line.Identifier == "" && !a.options.Condensed && a.attributeByLead(line, from) {
		isKlog = k.Parse(line.Text)
		starts = isKlog || logline.StartsOtherRecord(line.Text)
	}
	if !isKlog && a.tookHeaderless(line, from, src, starts) {
		return
	}
	a.flush(from)
	src.previous = from
	if line.Guessed {
		a.guess(line, &k, from, src)
	}
	if !isKlog && line.Identifier == "" && starts && a.systemdLine(line, from, src) {
		return
	}
	if line.Guessed || line.Component == a.known.Nodeup {
		a.noteHook(k.Text)
	}
	p := &from.pending
	p.active, p.Line, p.Klog, p.opening = true, *line, k, openingOf(line, &k, starts)
	if !from.listed {
		from.listed, a.open = true, append(a.open, from)
	}
}

// tookHeaderless deals with a line that has no klog header, unless it begins a message.
func (a *Assembler) tookHeaderless(line *Line, from *origin, src *source, starts bool) bool {
	if a.tookFromHook(line, src) {
		return true
	}
	if isCommandLine(line.Text) {
		a.options.Discard(line.Text)
		return true
	}
	owner, bare := from, line.Identifier == "" && line.Unit == ""
	if bare && line.Guessed && !starts {
		if src.transcript.follow(line.Text); a.tookPrompt(line.Text, src) {
			a.Flush()
			return true
		}
	}
	if bare && !from.pending.takesMore() && src.previous != nil {
		owner = src.previous
	}
	p := &owner.pending
	if p.active && isUsageHeading(line.Text) {
		p.addUsageHeading(line.Text)
	}
	if starts || p.endsWith(line) || !p.takesMore() || line.PID != 0 && line.PID != p.PID || logline.HasEnvelope(line.Text) || p.endsAt(line.Text) {
		return false
	}
	a.extend(p, line, owner != from)
	return true
}

func (p *pending) takesMore() bool { return p.active && !p.standsAlone }

// endsWith reports whether a line is the program's last words. On the host, one after an error is more likely the
// output of a command that failed.
func (p *pending) endsWith(line *Line) bool {
	return p.active && p.Component.IsExitLine(line.Text) && !p.quotesOutput()
}

func (p *pending) quotesOutput() bool {
	return p.Component != nil && p.Component.HostOnly && p.Klog.Level != 0 && p.Klog.Level != 'I'
}

// addUsageHeading shows the line above a usage text for what it is: the complaint with which the program gave up.
func (p *pending) addUsageHeading(heading string) {
	if last := len(p.Followers) - 1; last >= 0 {
		p.Followers[last].Text += "\n" + heading
	} else {
		p.sure = append(p.sure, heading)
	}
}

func (a *Assembler) extend(p *pending, line *Line, unprefixed bool) {
	text := line.Text
	switch {
	case p.quotesAFile && (!line.Guessed && line.Component != a.known.Userdata || surelyContinues(text) || isUsageOrSetting(text) || unprefixed):
		a.options.Discard(text)
	case p.crash && isStackLine(text):
		if len(p.sure) < maxStack {
			p.sure = append(p.sure, text)
		}
	case (surelyContinues(text) && len(p.Followers) == 0 || p.Component.IsExitLine(text)) && !p.quotesAFile:
		if p.size += len(text); len(p.sure) < maxContinuation && p.size < maxContinuationBytes {
			p.sure = append(p.sure, text)
		}
	default:
		a.addFollower(p, line)
	}
}

func (a *Assembler) addFollower(p *pending, line *Line) {
	// A container's log is one program's.
	if line.Guessed && p.InContainer && !p.quotesAFile {
		line.Writer = p.Writer
	}
	if p.size += len(line.Text); len(p.Followers) >= maxContinuation || p.size >= maxContinuationBytes && len(p.Followers) > 0 {
		oldest := p.Followers[0]
		p.Followers, p.size = p.Followers[1:], p.size-len(oldest.Text)
		a.emitAlone(&oldest)
	}
	p.Followers = append(p.Followers, *line)
}

// flush passes on an origin's pending message.
func (a *Assembler) flush(from *origin) {
	p := &from.pending
	if !p.active {
		return
	}
	p.active = false
	if len(p.sure) > 0 {
		p.Text += "\n" + strings.Join(p.sure, "\n")
		p.Klog.Parse(p.Text)
	}
	if p.quotesAFile {
		a.options.Discard(p.Klog.Text)
		for i := range p.Followers {
			a.emitAlone(&p.Followers[i])
		}
	} else {
		a.emit(&p.Message)
	}
	// What stays must not hold on to a read buffer.
	if p.Text, p.Klog = "", (logline.Klog{}); len(p.sure)+len(p.Followers)+p.size > 0 {
		clear(p.sure)
		clear(p.Followers)
		p.sure, p.Followers, p.size = p.sure[:0], p.Followers[:0], 0
	}
}

func (a *Assembler) emitAlone(line *Line) {
	a.message.Line, a.message.Klog.Text = *line, line.Text
	a.emit(&a.message)
}
