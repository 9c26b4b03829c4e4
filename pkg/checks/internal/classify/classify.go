// Package classify says what each message means. It has no state but a cache.
package classify

import (
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
)

// Classifier is not safe for concurrent use.
type Classifier struct {
	catalog *catalog.Catalog
	known   *catalog.Known
	matcher *catalog.Matcher
	cache   cache
	// asNodeup maps a writer to the same with nodeup as its component.
	asNodeup map[*assemble.Writer]*assemble.Writer
	// These are reused from message to message.
	head  Event
	klog  logline.Klog
	parts []Event
	texts []string
}

// New returns a Classifier.
func New(c *catalog.Catalog) *Classifier {
	return &Classifier{catalog: c, known: &c.Known, matcher: c.NewMatcher(), asNodeup: map[*assemble.Writer]*assemble.Writer{}}
}

// Rest frees the cache, for a diagnosis that will be kept while others are made.
func (c *Classifier) Rest() {
	c.cache, c.head, c.klog, c.parts, c.texts = cache{}, Event{}, logline.Klog{}, nil, nil
}

// maxWrappedPieces keeps a run of unrelated lines from adding up to an error.
const maxWrappedPieces = 12

// Classify emits a message as one event or, unless the whole says more than its parts, as one for each of its lines.
// An event is reused after emit returns.
func (c *Classifier) Classify(m *assemble.Message, emit func(*Event)) {
	c.read(&m.Line, &m.Klog, &c.head)
	if len(m.Followers) == 0 {
		emit(&c.head)
		return
	}
	c.parts, c.texts = append(c.parts[:0], c.head), append(c.texts[:0], m.Text)
	named := !m.Guessed
	for i := range m.Followers {
		line := &m.Followers[i]
		c.parts, c.texts, named = append(c.parts, Event{}), append(c.texts, line.Text), named && !line.Guessed
		c.klog = logline.Klog{Text: line.Text}
		c.read(line, &c.klog, &c.parts[i+1])
	}
	if mayBeWhole := c.head.Failure.StopsNodeup() || len(c.parts) <= maxWrappedPieces+1 || logline.IsCrash(m.Text); mayBeWhole {
		c.tryWhole(m, named)
	}
	for i := range c.parts {
		emit(&c.parts[i])
	}
}

// tryWhole makes one event of the parts if they belong together.
func (c *Classifier) tryWhole(m *assemble.Message, named bool) {
	whole, separator := m.Line, "\n"
	if !named {
		separator = " " // more likely wrapped than printed that way
	}
	whole.Text = strings.Join(c.texts, separator)
	if joined := c.readAlone(&whole); belongTogether(&joined, c.parts, named) {
		c.parts = append(c.parts[:0], joined)
	}
}

func belongTogether(whole *Event, parts []Event, named bool) bool {
	head := &parts[0].Failure
	if head.StopsNodeup() {
		// A command's output ends with its own word on the same failure, and has the reason in between.
		endsAlike := head.Rule != nil && parts[len(parts)-1].Failure.Rule == head.Rule
		return named || head.Level() < catalog.Reason && (whole.Failure.Level() > head.Level() || endsAlike)
	}
	for i := range parts {
		if parts[i].Failure.Level() >= whole.Failure.Level() {
			return false
		}
	}
	return true
}

func (c *Classifier) readAlone(line *assemble.Line) (e Event) {
	k, _ := logline.ParseKlog(line.Text)
	c.read(line, &k, &e)
	return e
}

func (c *Classifier) read(line *assemble.Line, k *logline.Klog, e *Event) {
	e.Line, e.Stamp, e.KlogPID, e.Counter = *line, 0, 0, 0
	if e.Meaning, e.Fresh = c.meaning(line.Writer, k); e.byNodeup && e.Component != c.known.Nodeup {
		e.Writer = c.nodeupFor(e.Writer)
	}
	if k.Level != 0 && (e.Kind != Ordinary || e.UnitChange != NoChange) {
		e.Stamp, e.KlogPID = k.Stamp(), k.PID()
	}
	if e.UnitChange == RestartScheduled {
		e.Counter = counterIn(k.Text)
	}
}

func (c *Classifier) nodeupFor(w *assemble.Writer) *assemble.Writer {
	const maxWriters = 256
	if c.asNodeup[w] == nil {
		if len(c.asNodeup) >= maxWriters {
			clear(c.asNodeup)
		}
		c.asNodeup[w] = &assemble.Writer{Unit: w.Unit, Identifier: w.Identifier, Component: c.known.Nodeup, Guessed: w.Guessed}
	}
	return c.asNodeup[w]
}
