// Package textlog reads logs that are text: every form that journalctl prints, syslog, container logs and pastes.
// The form is told line by line, since one paste often holds several.
package textlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// Reader reads one text log.
type Reader struct {
	name    string
	head    []byte
	scanner scanner
	started bool
	layout  layout
	clock   clock
	emit    func(*record.Entry)

	// entry carries Source and Boot from line to line.
	entry   record.Entry
	reboots int
	// block is the multi-line form being read, if any.
	block block
	// statusUnit is the unit whose `systemctl status` header is being read.
	statusUnit string
	// partial is the start of a container's line that the runtime split.
	partial  string
	reversed []record.Entry
}

// NewReader reads head and then input. Modified dates lines that have no year.
func NewReader(head []byte, input io.Reader, name string, modified time.Time, growing bool) *Reader {
	return &Reader{
		name: name, head: head, clock: newClock(modified), entry: record.Entry{Source: name},
		scanner: scanner{input: input, growing: growing},
	}
}

// Read calls emit for each entry up to the input's current end.
func (r *Reader) Read(ctx context.Context, emit func(*record.Entry)) error {
	if !r.started {
		if err := r.scanner.start(r.head); err != nil {
			return err
		}
		r.started, r.layout = true, surveyLayout(r.scanner.rest, &r.clock)
		// Lines before the first boot marker have no boot, which reads as an earlier one; here they are the latest.
		if r.layout.newestFirst {
			r.entry.Boot = r.name + " boot 0"
		}
	}
	r.emit = emit
	if r.layout.newestFirst {
		r.emit = func(e *record.Entry) { r.holdReversed(e, emit) }
		defer r.releaseReversed(emit)
	}
	for count := 0; ; count++ {
		if count%4096 == 4095 && ctx.Err() != nil {
			return ctx.Err()
		}
		line, ok := r.scanner.line()
		if !ok {
			break
		}
		if r.block.kind == noBlock || !r.continueBlock(line) {
			r.physicalLine(line)
		}
	}
	if !r.scanner.growing {
		r.endBlock()
		r.containerLine("", time.Time{}, true)
	}
	if errors.Is(r.scanner.err, errUnbroken) {
		return errUnbroken
	}
	return nil
}

// Gaps lists what was cut or lost.
func (r *Reader) Gaps() []record.Gap {
	var gaps []record.Gap
	if n := r.scanner.cutLines; n > 0 {
		gaps = append(gaps, record.Gap{Text: fmt.Sprintf("%s: cut %d line(s) at %d MiB", r.name, n, maxLine>>20)})
	}
	if err := r.scanner.err; err != nil && r.started && !errors.Is(err, errUnbroken) {
		gaps = append(gaps, record.Gap{Text: fmt.Sprintf("%s is cut short: %v", r.name, err)})
	}
	return gaps
}

func (r *Reader) physicalLine(line string) {
	if r.layout.wrap.width > 0 {
		line = r.unwrap(line)
	}
	if isPlain(line) {
		r.line(line)
		return
	}
	// Straightening a typographic quote inside a JSON string would end the string.
	if strings.HasPrefix(line, "{") && r.jsonLine(withoutColour(line)) {
		return
	}
	// A lone carriage return is a line end in old files, and separates the updates of a progress bar.
	for piece := range strings.SplitSeq(line, "\r") {
		r.line(clean(piece))
	}
}

// line reads one cleaned line.
func (r *Reader) line(line string) {
	if r.layout.quoted {
		line = unquote(line)
	}
	for line != "" {
		if r.structured(line) {
			return
		}
		if strings.HasPrefix(line, "-- ") {
			if banner, rest, runOn := strings.Cut(line[2:], " --"); runOn && r.aside("--"+banner+" --") {
				line = logline.TrimSpaces(rest)
				continue
			}
		}
		var p prefix
		message := p.parse(line, &r.clock)
		if p.kind == noPrefix && !logline.HasKlogHeader(line) && r.aside(line) {
			return
		}
		message, line = splitRunTogether(message, p.kind == taggedPrefix)
		r.prefixed(&p, message)
	}
}

func (r *Reader) prefixed(p *prefix, message string) {
	if p.kind == containerPrefix {
		r.containerLine(message, p.time, !p.partial)
		return
	}
	e := &r.entry
	e.Time, e.Monotonic, e.Host, e.Identifier, e.PID, e.Unit = p.time, p.monotonic, p.host, p.identifier, p.pid, p.unit
	e.Message, e.Repeats = message, 0
	if p.kind == taggedPrefix {
		r.statusUnit = ""
		expandSyslog(e)
	}
	if e.Time.IsZero() {
		e.Time = r.clock.ofMessage(e.Message)
	}
	if e.YearGuessed = r.clock.guessing; e.Message != "" {
		r.emit(e)
	}
}

func (r *Reader) containerLine(text string, at time.Time, whole bool) {
	if len(r.partial) < maxLine {
		r.partial += text
	}
	if whole && r.partial != "" {
		text, r.partial = r.partial, ""
		if !isPlain(text) {
			text = clean(text)
		}
		r.prefixed(&prefix{time: at}, text)
	}
}
