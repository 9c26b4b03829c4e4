package unpack

import (
	"errors"
	"io"

	"nodediag/pkg/internal/held"
)

// maxKeptText is small, since only a log of several hosts is read twice. An archive always is.
const maxKeptText = 16 << 20

// ErrStreamTooLong reads on from a stream's name.
var ErrStreamTooLong = errors.New("is too long to be read twice from a pipe: save it to a file")

// stream keeps what a pipe has given, so that it can be read again.
type stream struct {
	pipe   io.Reader
	budget *budget
	// kept is nil once it has passed limit.
	kept  *held.Content
	limit int
	err   error
}

// FromPipe returns a file that reads pipe once.
func FromPipe(pipe io.Reader) File {
	s := &stream{pipe: pipe, budget: newBudget(0), kept: &held.Content{}, limit: maxKeptText}
	return File{open: s.open, budget: s.budget, stream: s}
}

func (s *stream) open() (io.ReadCloser, error) {
	if s.kept == nil {
		return nil, ErrStreamTooLong
	}
	return io.NopCloser(io.MultiReader(s.kept.Reader(), s)), nil
}

// Read goes on where the pipe was left.
func (s *stream) Read(p []byte) (n int, err error) {
	if s.err != nil {
		return 0, s.err
	}
	n, s.err = s.pipe.Read(p)
	if s.budget.bytes += maxRatio * int64(n); s.kept != nil {
		if s.kept.Append(p[:n]); s.kept.Packed() > s.limit {
			s.kept = nil
		}
	}
	return n, s.err
}

// keepWhole makes room for an archive.
func (f File) keepWhole() {
	if f.stream != nil {
		f.stream.limit = held.MaxSize
	}
}
