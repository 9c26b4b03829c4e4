package textlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nodediag/internal/logline"
)

const (
	blockSize = 128 << 10
	// maxLine is twenty times journald's own limit, and holds a whole paste that lost its line breaks.
	maxLine = 1 << 20
	// maxUnbroken is where a file stops being a log with one long line.
	maxUnbroken = 64 << 20
)

// The reasons why an input is no log.
var (
	ErrEmpty    = errors.New("is empty")
	ErrBinary   = errors.New("is binary data, not a log")
	errUnbroken = fmt.Errorf("has %d MiB with no line break, so it is not a log", maxUnbroken>>20)
)

// scanner cuts a stream into lines that share one string a block, so that a line costs no allocation.
type scanner struct {
	input   io.Reader
	growing bool
	// ended spares a short input the buffer.
	ended  bool
	buffer []byte
	rest   string
	// lineEnd is a line feed, or a carriage return in a file that has only those.
	lineEnd byte
	// inPieces is set while a line of JSON that is over maxLine is handed out piece by piece.
	inPieces bool
	// skipped counts the bytes dropped from the current, overlong line.
	skipped  int
	cutLines int
	err      error
	held     string
	hasHeld  bool
}

// start reads the first block, and settles the encoding.
func (s *scanner) start(head []byte) error {
	first, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head), s.input), blockSize))
	s.err = err
	if order, wide := utf16Order(first); wide {
		decoder := unicode.UTF16(order, unicode.UseBOM).NewDecoder()
		s.input = transform.NewReader(io.MultiReader(bytes.NewReader(first), s.input), decoder)
		s.fillTo(blockSize)
	} else {
		s.rest, s.ended = strings.TrimPrefix(string(first), "\ufeff"), len(first) < blockSize && !s.growing
	}
	if s.lineEnd = '\n'; !s.growing && strings.Contains(s.rest, "\r") && !strings.Contains(strings.TrimSuffix(s.rest, "\n"), "\n") {
		s.lineEnd = '\r'
	}
	switch {
	case s.rest == "" && s.err != nil:
		return s.err
	case strings.TrimSpace(s.rest) == "" && len(first) < blockSize && !s.growing:
		return ErrEmpty
	case isBinary(s.rest):
		return ErrBinary
	}
	return nil
}

func utf16Order(data []byte) (unicode.Endianness, bool) {
	if len(data) < 4 {
		return unicode.LittleEndian, false
	}
	switch {
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// isBinary passes a text file with a hole of zeros in it, as a crash leaves.
func isBinary(sample string) bool {
	if strings.HasPrefix(sample, "__") {
		return false
	}
	var text, control, zero int
	for _, c := range []byte(sample) {
		switch {
		case c == 0:
			zero++
		case c < ' ' && c != 0x1b && (c < '\b' || c > '\r'):
			control++
		default:
			text++
		}
	}
	return control*25 > text || (zero > 0 && (control > 0 && zero > text || !strings.Contains(sample, "\n")))
}

// fill appends one read to rest, and reports whether it brought anything.
func (s *scanner) fill() bool {
	if s.err != nil || s.ended {
		return false
	}
	if s.buffer == nil {
		s.buffer = make([]byte, blockSize)
	}
	kept := 0
	if len(s.rest) < blockSize/2 {
		kept = copy(s.buffer, s.rest)
		s.rest = ""
	}
	n, err := io.ReadAtLeast(s.input, s.buffer[kept:], 1)
	s.rest += string(s.buffer[:kept+n])
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n > 0
}

// fillTo reads until rest has size bytes, or the input ends.
func (s *scanner) fillTo(size int) {
	for more := true; more && len(s.rest) < size; {
		more = s.fill()
	}
}

// line returns the next line without its line feed.
func (s *scanner) line() (string, bool) {
	if s.hasHeld {
		s.hasHeld = false
		return s.held, true
	}
	for searched := 0; ; {
		if i := strings.IndexByte(s.rest[searched:], s.lineEnd); i >= 0 {
			line := s.rest[:searched+i]
			s.rest = s.rest[searched+i+1:]
			return s.bounded(line), true
		}
		if len(s.rest) > maxLine && (s.inPieces || startsJSON(s.rest)) {
			piece := s.rest
			s.rest, s.inPieces = "", true
			return piece, true
		}
		if len(s.rest) > maxLine {
			s.skipped += len(s.rest) - maxLine
			s.rest = s.rest[:maxLine]
			if s.skipped+maxLine >= maxUnbroken {
				s.rest, s.err = "", errUnbroken
				return "", false
			}
		}
		searched = len(s.rest)
		if !s.fill() {
			if s.growing || s.rest == "" {
				return "", false
			}
			line := strings.TrimSuffix(s.rest, "\n")
			s.rest = ""
			return s.bounded(line), true
		}
	}
}

// unread makes line the next one again.
func (s *scanner) unread(line string) { s.held, s.hasHeld = line, true }

// bounded ends a line.
func (s *scanner) bounded(line string) string {
	if s.inPieces || len(line) > maxLine && startsJSON(line) {
		s.inPieces = false
		return line
	}
	return s.cutToLimit(line)
}

func startsJSON(line string) bool { return logline.HasAnyPrefix(line, `{"`, "[{", "[[") }

func (s *scanner) cutToLimit(line string) string {
	if s.skipped == 0 && len(line) <= maxLine {
		return line
	}
	s.skipped = 0
	s.cutLines++
	// Cutting at a space leaves no half of a secret, which redaction might not know.
	line = line[:min(len(line), maxLine)]
	return line[:max(strings.LastIndexByte(line, ' '), 0)]
}

// take returns the next n bytes, of which it keeps only enough to show that they are over maxLine.
func (s *scanner) take(n uint64) string {
	keep := int(min(n, maxLine+1))
	s.fillTo(keep)
	taken := s.rest[:min(keep, len(s.rest))]
	for n > uint64(len(s.rest)) {
		n -= uint64(len(s.rest))
		if s.rest = ""; !s.fill() {
			return taken
		}
	}
	s.rest = s.rest[n:]
	return taken
}
