// Package progress shows one line of progress on a terminal, once the work has taken long enough to wonder about.
package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"nodediag/internal/redact"
)

const (
	quietStart = 500 * time.Millisecond
	interval   = 100 * time.Millisecond
)

// Line is safe for concurrent use. A nil Line shows nothing.
type Line struct {
	mu       sync.Mutex
	terminal *os.File
	timer    *time.Timer
	text     string
	shown    bool
}

// New returns nil unless file is a terminal.
func New(file *os.File) *Line {
	if !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	l := &Line{terminal: file}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = time.AfterFunc(quietStart, l.draw)
	return l
}

// Set replaces the text.
func (l *Line) Set(format string, args ...any) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = strings.ReplaceAll(redact.Printable(fmt.Sprintf(format, args...)), "\n", " ")
}

// Reading implements checks.Progress.
func (l *Line) Reading(source string, entries int) {
	l.Set("%d entries read, now from %s", entries, source)
}

func (l *Line) draw() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		fmt.Fprintf(l.terminal, "\r%.78s\x1b[K", l.text)
		l.shown = true
		l.timer.Reset(interval)
	}
}

// Done erases the line for good.
func (l *Line) Done() {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer = nil; l.shown {
		fmt.Fprint(l.terminal, "\r\x1b[K")
		l.shown = false
	}
}
