package timeline

import (
	"strings"

	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/assemble"
)

// MaxLine bounds a stored line.
const MaxLine = 8 << 10

// held is a stored line. The next round will most likely replace it before it is worth a copy.
type held struct {
	assemble.Line
	sharesReadBuffer bool
}

func (h *held) seen() bool { return h.At.Sequence != 0 }

func (t *Timeline) hold(h *held, line *assemble.Line) {
	if h.Line = *line; !h.sharesReadBuffer {
		h.sharesReadBuffer, t.borrowed = true, append(t.borrowed, h)
	}
}

// advance holds a line unless the one that is held, from the same stretch, is later.
func (t *Timeline) advance(h *held, line *assemble.Line) {
	if h.At.Micros <= line.At.Micros || !h.seen() {
		t.hold(h, line)
	}
}

// Release copies the lines that still point into the readers' buffers, so that those can be freed.
func (t *Timeline) Release() {
	for _, h := range t.borrowed {
		h.Text, h.sharesReadBuffer = clone(h.Text), false
	}
	clear(t.borrowed)
	t.borrowed = t.borrowed[:0]
}

func clone(text string) string { return strings.Clone(redact.Shorten(text, MaxLine)) }
