package held

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestContentReadsBackInOrderAndAtAnyOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var c Content
	var want []byte
	for _, size := range []int{1, 0, blockSize, 100, 3*blockSize + 7} {
		piece := make([]byte, size)
		for i := range piece {
			piece[i] = byte(random.Uint32())
		}
		c.Append(piece)
		want = append(want, piece...)
	}
	r := c.Reader()
	c.Append([]byte("too late for the reader"))
	if err := iotest.TestReader(r, want); err != nil {
		t.Error(err)
	}
	for range 500 {
		at, got := random.IntN(len(want)), make([]byte, random.IntN(2*blockSize))
		if n, _ := r.ReadAt(got, int64(at)); !bytes.Equal(got[:n], want[at:min(len(want), at+len(got))]) {
			t.Fatalf("%d bytes at %d differ", len(got), at)
		}
	}
}

func TestFillSaysWhyItEnded(t *testing.T) {
	text := strings.Repeat("a line that compresses well\n", 10000)
	for _, test := range []struct {
		input io.Reader
		limit int
		size  int
		err   error
	}{
		{iotest.HalfReader(strings.NewReader(text)), len(text) / 50, len(text), io.EOF},
		{io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), len(text), len(text), io.ErrUnexpectedEOF},
		{strings.NewReader(text), 1, blockSize, nil},
	} {
		var c Content
		if err := c.Fill(test.input, test.limit); !errors.Is(err, test.err) || c.Reader().Size() != int64(test.size) {
			t.Errorf("held %d bytes and got %v, want %d and %v", c.Reader().Size(), err, test.size, test.err)
		}
	}
}
