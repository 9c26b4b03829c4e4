// Package held keeps content in memory, compressed, for a stream that must be read again or at offsets.
package held

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/pierrec/lz4/v4"
)

const (
	// MaxSize bounds what is held whole. journald rotates its files at 128 MiB by default.
	MaxSize = 256 << 20
	// blockSize is what a read at any offset has to unpack.
	blockSize = 32 << 10
)

// scratch holds room for one block, compressed or not.
var scratch = sync.Pool{New: func() any { return new([2 * blockSize]byte) }}

// Content is what has been appended to it. The zero value is empty.
type Content struct {
	blocks []block
	size   int64
	packed int
}

type block struct {
	start  int64
	packed []byte
}

// Whole holds all of r, and reports false if that is MaxSize or more. What breaks off is held as far as it goes.
func Whole(r io.Reader) (*io.SectionReader, bool) {
	var c Content
	_ = c.Fill(io.LimitReader(r, MaxSize), math.MaxInt)
	return c.Reader(), c.size < MaxSize
}

// Packed returns the memory that it takes.
func (c *Content) Packed() int { return c.packed }

// Append adds bytes at the end.
func (c *Content) Append(p []byte) {
	room := scratch.Get().(*[2 * blockSize]byte)
	defer scratch.Put(room)
	for data := range slices.Chunk(p, blockSize) {
		n, _ := lz4.CompressBlock(data, room[:], nil) // it fails only for want of room
		c.blocks, c.size, c.packed = append(c.blocks, block{c.size, bytes.Clone(room[:n])}), c.size+int64(len(data)), c.packed+n
	}
}

// Fill appends r's content in whole blocks, until it ends or fails, or the content takes over limit bytes of memory.
// It returns the error that ended it, which is io.EOF at r's end, or nil at the limit.
func (c *Content) Fill(r io.Reader, limit int) (err error) {
	room := scratch.Get().(*[2 * blockSize]byte)
	defer scratch.Put(room)
	for err == nil && c.packed <= limit {
		filled := 0
		// io.ReadFull would not tell r's end from its breaking off.
		for err == nil && filled < blockSize {
			var n int
			n, err = r.Read(room[filled:blockSize])
			filled += n
		}
		c.Append(room[:filled])
	}
	return err
}

// Reader returns a reader of the content so far. It is not safe for concurrent use.
func (c *Content) Reader() *io.SectionReader {
	return io.NewSectionReader(&unpacker{blocks: c.blocks}, 0, c.size)
}

// unpacker keeps the last two blocks that it has unpacked: reads overlap, and some look back.
type unpacker struct {
	blocks []block
	recent [2]unpacked
}

type unpacked struct {
	start int64
	data  []byte
}

// ReadAt is given only offsets within the content.
func (u *unpacker) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		n += copy(p[n:], u.from(offset+int64(n)))
	}
	return n, nil
}

// from returns the rest of the block that holds an offset.
func (u *unpacker) from(offset int64) []byte {
	holds := func(b unpacked) bool { return b.start <= offset && offset < b.start+int64(len(b.data)) }
	if !holds(u.recent[0]) {
		u.recent[0], u.recent[1] = u.recent[1], u.recent[0]
	}
	b := &u.recent[0]
	if !holds(*b) {
		after, _ := slices.BinarySearchFunc(u.blocks, offset+1, func(b block, start int64) int { return cmp.Compare(b.start, start) })
		b.start, b.data = u.blocks[after-1].start, slices.Grow(b.data[:0], blockSize)[:blockSize]
		n, _ := lz4.UncompressBlock(u.blocks[after-1].packed, b.data) // it was compressed here
		b.data = b.data[:n]
	}
	return b.data[offset-b.start:]
}
