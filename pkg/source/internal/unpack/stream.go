package unpack

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/s2"
)

// blocks is content that is kept in memory, compressed.
type blocks struct {
	packed [][]byte
	size   int
}

const blockSize = 128 << 10

func (b *blocks) add(data []byte) {
	block := bytes.Clone(s2.Encode(nil, data))
	b.packed, b.size = append(b.packed, block), b.size+len(block)
}

// replay reads blocks, and then whatever is to follow.
type replay struct {
	packed       [][]byte
	buffer, rest []byte
	then         func([]byte) (int, error)
}

func (r *replay) Read(p []byte) (int, error) {
	if len(r.rest) == 0 && len(r.packed) == 0 {
		return r.then(p)
	}
	if len(r.rest) == 0 {
		r.buffer, _ = s2.Decode(r.buffer[:cap(r.buffer)], r.packed[0]) // it was encoded here
		r.rest, r.packed = r.buffer, r.packed[1:]
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *replay) Close() error { return nil }

// maxKeptText holds about 100 MB of a log. Only a log of several hosts is read twice, but an archive always is.
const maxKeptText = 16 << 20

// ErrStreamTooLong reads on from a stream's name.
var ErrStreamTooLong = errors.New("is too long to be read twice from a pipe: save it to a file")

// stream keeps what a pipe has given, so that it can be read again.
type stream struct {
	pipe   io.Reader
	budget *budget
	kept   blocks
	limit  int
	err    error
}

// FromPipe returns a file that reads pipe once.
func FromPipe(pipe io.Reader) File {
	s := &stream{pipe: pipe, budget: newBudget(0), limit: maxKeptText}
	return File{open: s.open, budget: s.budget, stream: s}
}

func (s *stream) open() (io.ReadCloser, error) {
	if s.kept.size > s.limit {
		return nil, ErrStreamTooLong
	}
	return &replay{packed: s.kept.packed, then: s.read}, nil
}

func (s *stream) read(p []byte) (n int, err error) {
	if s.err != nil {
		return 0, s.err
	}
	n, s.err = s.pipe.Read(p)
	if s.budget.bytes += maxRatio * int64(n); n > 0 && s.kept.size <= s.limit {
		s.kept.add(p[:n])
	}
	if s.kept.size > s.limit {
		s.kept.packed = nil
	}
	return n, s.err
}

// keepWhole makes room for an archive.
func (f File) keepWhole() {
	if f.stream != nil {
		f.stream.limit = maxHeld
	}
}
