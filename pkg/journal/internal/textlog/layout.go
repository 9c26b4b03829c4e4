package textlog

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// layout is what only several lines together reveal.
type layout struct {
	// newestFirst is the order of `journalctl -r`.
	newestFirst bool
	// quoted is set when lines are in Markdown's quote marks or backticks.
	quoted bool
	// wrapWidth is the width of the terminal that broke the lines, or 0.
	wrapWidth int
}

const (
	surveyLines  = 1000
	minWrapWidth = 40
	maxWrapWidth = 400
)

func surveyLayout(sample string, c clock) layout {
	lines := strings.SplitN(sample, "\n", surveyLines+1)
	lines = lines[:min(len(lines), surveyLines)]
	var l layout
	// A program's own times are finer than syslog's, and may be in another zone.
	var carried, own trend
	untimed := false
	for i, line := range lines {
		if !isPlain(line) {
			line = clean(line)
		}
		lines[i] = line
		if bare := unquote(line); bare != line && bare != "" {
			l.quoted, line = true, bare
		}
		at, message := carrierTime(line, &c)
		ownTime := c.ofMessage(message)
		carried.add(at)
		own.add(ownTime)
		untimed = untimed || at.IsZero() && ownTime.IsZero() && line != "" && !strings.HasPrefix(line, "--")
	}
	// A single step back is as likely two pastes in a row, whose continuation lines must stay in place.
	backward := max(carried.backward, own.backward)
	l.newestFirst = backward > 2*max(carried.forward, own.forward) && (backward > 1 || !untimed)
	l.wrapWidth = surveyWidth(lines)
	return l
}

// trend counts the steps that a series of times takes in each direction.
type trend struct {
	last              time.Time
	forward, backward int
}

func (t *trend) add(at time.Time) {
	switch {
	case at.IsZero():
		return
	case at.Before(t.last):
		t.backward++
	case at.After(t.last) && !t.last.IsZero():
		t.forward++
	}
	t.last = at
}

func carrierTime(line string, c *clock) (at time.Time, message string) {
	if _, value, ok := strings.Cut(line, "__REALTIME_TIMESTAMP"); ok {
		micros, _ := logline.Number(strings.TrimLeft(value, `=": `))
		return record.Micros(uint64(micros)), ""
	}
	var p prefix
	message = p.parse(line, c)
	if p.monotonic != 0 {
		return time.Unix(0, int64(p.monotonic)), message
	}
	return p.time, message
}

var commonWidths = []int{60, 72, 80, 100, 120, 132, 160, 200}

// surveyWidth looks for lines that end at one column and go on in the next line.
func surveyWidth(lines []string) int {
	width := 0
	for _, line := range lines {
		width = max(width, utf8.RuneCountInString(line))
	}
	if width < minWrapWidth || width > maxWrapWidth {
		return 0
	}
	// One long line that repeats ends at one column too, so the lines must differ by more than their numbers.
	broken := map[string]bool{}
	for i, line := range lines[:len(lines)-1] {
		if utf8.RuneCountInString(line) == width && continuesLine(lines[i+1]) {
			broken[strings.Map(dropDigit, line)] = true
		}
	}
	if len(broken) >= 2 || len(broken) == 1 && slices.Contains(commonWidths, width) {
		return width
	}
	return 0
}

func dropDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

func continuesLine(next string) bool {
	if next == "" || strings.HasPrefix(next, "\t") || strings.HasPrefix(next, "```") || strings.HasPrefix(next, "-- ") {
		return false
	}
	var p prefix
	var scratch clock
	if _, ok := p.parseAtStart(next, &scratch); ok {
		return false
	}
	_, isKlog := logline.ParseKlog(next)
	return !logline.HasKlogHeader(next) && (isKlog || !logline.StartsRecord(next))
}

// unwrap joins the pieces of a line that a terminal broke.
func (r *Reader) unwrap(line string) string {
	line = strings.TrimSuffix(line, "\r")
	for piece := line; utf8.RuneCountInString(clean(piece)) == r.layout.wrapWidth && len(line) < maxLine; line += piece {
		next, ok := r.scanner.line()
		if !ok {
			break
		}
		if piece = strings.TrimSuffix(next, "\r"); !continuesLine(clean(piece)) {
			r.scanner.unread(next)
			break
		}
	}
	return line
}

// reversedChunk bounds the memory for a newest-first log. Entries of different chunks are ordered by their times.
const reversedChunk = 20000

func (r *Reader) holdReversed(e *record.Entry, emit func(*record.Entry)) {
	// Ending a chunk at a line that starts a message keeps that message's other lines with it.
	r.reversed = append(r.reversed, *e)
	if n := len(r.reversed); n >= 2*reversedChunk || n >= reversedChunk && logline.StartsRecord(e.Message) {
		r.releaseReversed(emit)
	}
}

func (r *Reader) releaseReversed(emit func(*record.Entry)) {
	for i := range slices.Backward(r.reversed) {
		emit(&r.reversed[i])
	}
	r.reversed = r.reversed[:0]
}
