// Package textlog reads logs that are text: every form that journalctl prints, syslog, container logs, exports and pastes.
// The form is told line by line, since one paste often holds several.
package textlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// Reader reads one text log.
type Reader struct {
	name     string
	head     []byte
	scanner  scanner
	started  bool
	machines bool
	layout   layout
	clock    clock
	order    order
	repeats  repeats
	// entry is reused from line to line.
	entry record.Entry

	// origin is what the heading, the label or the envelope around the current line says of it.
	origin origin
	// depth counts the labels and envelopes around the current line.
	// For a log that came as one string, it starts at ownDepth.
	depth, ownDepth int
	shipper         shipperClock
	boot            string
	reboots         int
	// block is the multi-line form being read, if any.
	block    block
	document document
	// statusUnit is the unit whose `systemctl status` header is being read.
	statusUnit string
	// partial is the start of a container's line that the runtime split.
	partial string
	// form is the first sign of what made the log.
	form string
	// lost says in what ways the text is only a part of the log.
	lost []string
}

// Options are those of journal.Open.
type Options struct {
	Name              string
	Modified          time.Time
	Growing, Machines bool
}

// NewReader reads head and then input.
func NewReader(head []byte, input io.Reader, options Options) *Reader {
	r := &Reader{
		name: options.Name, head: head, machines: options.Machines, clock: newClock(options.Modified),
		origin: origin{source: options.Name}, scanner: scanner{input: input, growing: options.Growing},
	}
	r.order = order{name: r.name, emit: r.repeats.add, asWritten: options.Growing}
	return r
}

// Read calls emit for each entry up to the input's current end.
func (r *Reader) Read(ctx context.Context, emit func(*record.Entry)) error {
	if !r.started {
		if err := r.scanner.start(r.head); err != nil {
			return err
		}
		r.started, r.layout = true, surveyLayout(&r.scanner, &r.clock)
	}
	if r.repeats.emit = emit; !r.machines {
		r.repeats.emit = func(e *record.Entry) {
			e.Machine = ""
			emit(e)
		}
	}
	defer r.repeats.flush()
	defer r.order.flush()
	read := r.readLines
	if r.layout.table != nil {
		read = r.readTable
	}
	if err := read(ctx); err != nil {
		return err
	}
	if !r.scanner.growing {
		r.endDocument()
		r.endBlock()
		r.containerLine("", stamp{}, true)
	}
	if errors.Is(r.scanner.err, errUnbroken) {
		return errUnbroken
	}
	return nil
}

func (r *Reader) readLines(ctx context.Context) error {
	for count := 1; ; count++ {
		if (count%4096 == 0 || r.scanner.inPieces) && ctx.Err() != nil {
			return ctx.Err()
		}
		line, ok := r.scanner.line()
		switch {
		case !ok:
			return nil
		case r.document.open && r.continueDocument(line):
		case r.scanner.inPieces:
			r.startDocument(line)
		case r.block.kind == noBlock || r.layout.label != nil || !r.continueBlock(line):
			r.physicalLine(line)
		}
	}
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
	for _, how := range r.lost {
		gaps = append(gaps, record.Gap{Text: r.name + " " + how})
	}
	return append(gaps, r.order.gaps()...)
}

func (r *Reader) lose(how string) {
	if !slices.Contains(r.lost, how) {
		r.lost = append(r.lost, how)
	}
}

// Form says in a few words what the text turned out to be.
func (r *Reader) Form() string {
	traits := append([]string{cmp.Or(r.form, "lines with no prefix")}, r.layout.traits()...)
	if r.order.newestFirst {
		traits = append(traits, "newest first")
	}
	if r.repeats.dropped > 0 {
		traits = append(traits, fmt.Sprintf("%d lines saved twice", r.repeats.dropped))
	}
	return strings.Join(traits, ", ")
}

func (r *Reader) noteForm(form string) {
	if r.form == "" {
		r.form = form
	}
}

func (r *Reader) physicalLine(line string) {
	if r.layout.wrap.width > 0 {
		r.line(r.unwrap(line))
		return
	}
	if isPlain(line) {
		r.labelledLine(r.layout.bare(line))
		return
	}
	// Straightening a typographic quote inside a JSON string would end the string.
	if line = withoutColour(strings.TrimSuffix(line, "\r")); logline.HasAnyPrefix(line, "{", "[") && r.json(line) {
		return
	}
	// A lone carriage return is a line end in old files, and separates the updates of a progress bar.
	for piece := range strings.SplitSeq(line, "\r") {
		r.labelledLine(r.layout.bare(clean(piece)))
	}
}

// line reads one cleaned line.
func (r *Reader) line(line string) {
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
		message, handled := r.unprefix(&p, line)
		if handled {
			return
		}
		message, line = splitRunTogether(message, p.kind == taggedPrefix)
		r.prefixed(&p, message)
	}
}

// unprefix fills p and returns the message, unless the line is dealt with already.
func (r *Reader) unprefix(p *prefix, line string) (message string, handled bool) {
	if logline.HasKlogHeader(line) {
		return line, false
	}
	message, found := p.parseAtStart(line, &r.clock)
	switch {
	case p.kind == timePrefix && r.depth < maxDepth:
		r.afterTime(p.time, message)
		return "", true
	case found:
		return message, false
	case r.toolLine(line):
		return "", true
	}
	message = p.parseDecorated(line, &r.clock)
	return message, p.kind == noPrefix && r.aside(line)
}

func (r *Reader) prefixed(p *prefix, message string) {
	if p.kind == containerPrefix {
		r.noteForm("a container's log")
		r.containerLine(message, p.time, !p.partial)
		return
	}
	e, o := &r.entry, &r.origin
	e.Source, e.Boot, e.Host, e.Machine = o.source, r.boot, cmp.Or(p.host, o.host), o.machine
	e.Monotonic, e.Identifier, e.PID, e.Unit = p.monotonic, p.identifier, p.pid, p.unit
	e.Message, e.Repeats = message, 0
	if p.kind == taggedPrefix {
		r.noteForm("journalctl's or syslog's lines")
		r.statusUnit = ""
		expandSyslog(e)
		if e.Unit == "" && e.Identifier == "systemd" && strings.HasPrefix(message, "Failed at step ") {
			e.Unit = r.unitNotSpawned(message)
		}
	}
	at := p.time
	if !o.at.IsZero() {
		at = r.shipper.reconcile(at, o.at)
	}
	r.emit(at)
}

// emit passes on r.entry, at the given time or else at its message's own.
func (r *Reader) emit(at stamp) {
	e := &r.entry
	if at.IsZero() {
		at = r.clock.ofMessage(e.Message)
	}
	if e.Time, e.YearGuessed, e.ZoneGuessed = at.Time, at.yearGuessed, at.zoneGuessed; e.Message != "" {
		r.order.add(e)
	}
}

// unitNotSpawned finds whose program systemd 219 could not run. Its line gives only the path, and the next one the unit.
func (r *Reader) unitNotSpawned(message string) string {
	next, _, _ := strings.Cut(r.scanner.rest, "\n")
	if before, _, found := strings.Cut(next, ": main process exited"); found && strings.HasSuffix(before, ".service") {
		return before[strings.LastIndexByte(before, ' ')+1:]
	}
	_, spawned, _ := strings.Cut(message, " spawning ")
	if program, _, found := strings.Cut(spawned, ": "); found {
		return path.Base(program) + ".service"
	}
	return ""
}

func (r *Reader) containerLine(text string, at stamp, whole bool) {
	if len(r.partial) <= maxLine {
		r.partial += text
	}
	if whole && r.partial != "" {
		text, r.partial = r.scanner.cutToLimit(r.partial), ""
		r.prefixed(&prefix{time: at}, clean(text))
	}
}
