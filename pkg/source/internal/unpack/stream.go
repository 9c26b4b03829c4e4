package unpack

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/pierrec/lz4/v4"
)

// blocks is content that is kept in memory, compressed.
type blocks struct {
	packed [][]byte
	size   int
}

const blockSize = 128 << 10

// scratch holds room for one block, compressed or not.
var scratch = sync.Pool{New: func() any { return new([2 * blockSize]byte) }}

// add takes at most blockSize bytes.
func (b *blocks) add(data []byte) {
	room := scratch.Get().(*[2 * blockSize]byte)
	defer scratch.Put(room)
	n, _ := lz4.CompressBlock(data, room[:], nil) // it fails only for want of room
	block := bytes.Clone(room[:n])
	b.packed, b.size = append(b.packed, block), b.size+len(block)
}

// replay reads blocks, and then whatever is to follow.
type replay struct {
	packed [][]byte
	buffer *[2 * blockSize]byte
	rest   []byte
	then   func([]byte) (int, error)
}

func (r *replay) Read(p []byte) (int, error) {
	if len(r.rest) == 0 && len(r.packed) == 0 {
		return r.then(p)
	}
	if len(r.rest) == 0 {
		if r.buffer == nil {
			r.buffer = scratch.Get().(*[2 * blockSize]byte)
		}
		n, _ := lz4.UncompressBlock(r.packed[0], r.buffer[:]) // it was compressed here
		r.rest, r.packed = r.buffer[:n], r.packed[1:]
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *replay) Close() error {
	if r.buffer != nil {
		scratch.Put(r.buffer)
	}
	*r = replay{then: atEnd}
	return nil
}

// maxKeptText is small, since only a log of several hosts is read twice. An archive always is.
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
	n, s.err = s.pipe.Read(p[:min(len(p), blockSize)])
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
