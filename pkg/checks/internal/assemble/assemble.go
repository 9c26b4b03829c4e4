// Package assemble turns entries into whole messages, and says whose each is. It keeps a little state for each writer.
package assemble

import (
	"strings"

	"nodediag/internal/console"
	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/journal"
)

// Options configure an Assembler.
type Options struct {
	Catalog *catalog.Catalog
	// Emit takes each message of the boot, which is reused after it returns.
	Emit func(*Message)
	// Discard takes the lines that quote files, flags or commands. They mean nothing, but may name secrets.
	Discard func(text string)
	// Condensed says that each entry is a whole message, with its time settled.
	Condensed bool
}

// Assembler takes the entries of one node.
type Assembler struct {
	// Stretches are in the order that they began.
	Stretches []*Stretch
	Entries   int

	options Options
	known   *catalog.Known
	sources map[string]*source
	source  *source
	origins map[originKey]*origin
	recent  [64]*origin
	// open holds the origins that may have a message waiting for its continuation lines.
	open          []*origin
	units         []*bootUnit
	system, watch *Writer
	ignored       ignoredPrograms
	// message is reused for the lines that need no joining.
	message Message
}

// New returns an Assembler that has read nothing.
func New(options Options) *Assembler {
	known := &options.Catalog.Known
	return &Assembler{
		options: options, known: known, sources: map[string]*source{}, origins: map[originKey]*origin{},
		system: &Writer{Identifier: "systemd", Component: known.System, Systemd: true}, watch: &Writer{Identifier: console.Identifier, Watch: true},
	}
}

// Add takes the next entry.
func (a *Assembler) Add(e *journal.Entry) {
	a.Entries++
	if a.source == nil || e.Source != a.source.name {
		a.turnTo(e.Source)
	}
	src := a.source
	if a.place(e, src); e.Message == "" || e.Unit == "" && a.tookFromWatch(e, src) {
		return
	}
	from := a.originOf(e, src)
	if from.foreign {
		if from = a.reconsider(from, e, src); from == nil {
			src.previous = nil
			return
		}
	}
	src.last.Stretch.noteHost(e.Host)
	line := Line{src.last, from.writer, e.PID, e.Message, e.Repeats}
	a.join(&line, from, src)
	if a.options.Condensed {
		a.Flush()
	}
}

// tookFromWatch passes on a line that nodediag watch wrote on a serial console, and reports whether it was one.
func (a *Assembler) tookFromWatch(e *journal.Entry, src *source) bool {
	const prefix = console.Identifier + ": "
	text := e.Message
	switch {
	// A syslog has watch's own output, under a host's name, and with it the logs that watch went by.
	case e.Host != "":
		return false
	case e.Identifier == console.Identifier:
	case !logline.HasKlogHeader(e.Message) && strings.Contains(e.Message, prefix) && new(console.Scanner).Add(e.Message):
		_, text, _ = strings.Cut(e.Message, prefix)
	default:
		return false
	}
	a.emitAlone(&Line{src.last, a.watch, e.PID, text, e.Repeats})
	return true
}

// Flush ends the messages that were waiting for more lines.
func (a *Assembler) Flush() {
	for _, o := range a.open {
		a.flush(o)
		o.listed = false
	}
	a.open, a.message = a.open[:0], Message{}
}

func (a *Assembler) emit(m *Message) {
	if m.Component != nil && m.Component != a.known.System {
		s := m.At.Stretch
		if s.Components |= 1 << m.Component.Index; m.At.OwnTime && (!s.AheadOfNode.Known || m.At.ZoneGuessed) {
			s.noteClocks(m)
		}
	}
	a.options.Emit(m)
}
