package binfile

import (
	"io"
	"slices"
)

const (
	windowSize = 64 << 10
	// lookBehind keeps the payloads that were written just before an entry in the same window as it.
	lookBehind = 1 << 10
	// typicalObject lets one read fetch an object's header and its payload.
	typicalObject = 256
)

// window serves the forward walk from one buffer, and reads the rare far-away object on its own.
type window struct {
	file  io.ReaderAt
	start int64
	// data is the part of buffer that was read.
	data   []byte
	buffer [windowSize + entryItemsStart]byte
	far    []byte
}

// slide returns size bytes at offset, or nil if the file ends first. It invalidates earlier results.
func (w *window) slide(offset int64, size int) []byte {
	if b := w.inside(offset, size); b != nil {
		return b
	}
	w.start = max(0, offset-lookBehind)
	n, _ := w.file.ReadAt(w.buffer[:windowSize], w.start) // a failed read is a short one, which the caller reports
	w.data = w.buffer[:n]
	return w.inside(offset, size)
}

// bytesAt returns the window's bytes from an index on, with no check: those past data are stale.
func (w *window) bytesAt(index int) *[entryItemsStart]byte {
	index &= windowSize - 1
	return (*[entryItemsStart]byte)(w.buffer[index : index+entryItemsStart])
}

// peek returns at least size bytes at offset without moving the window, or nil. They last until the next peek.
func (w *window) peek(offset int64, size int) []byte {
	if w.holds(offset, size) {
		return w.data[offset-w.start:]
	}
	return w.readFar(offset, size)
}

func (w *window) readFar(offset int64, size int) []byte {
	w.far = slices.Grow(w.far[:0], max(size, typicalObject))
	if n, _ := w.file.ReadAt(w.far[:max(size, typicalObject)], offset); n >= size {
		return w.far[:n]
	}
	return nil
}

func (w *window) reset(file io.ReaderAt) {
	w.file, w.data = file, nil
}

func (w *window) holds(offset int64, size int) bool {
	at := offset - w.start
	return at >= 0 && at <= int64(len(w.data)-size)
}

func (w *window) inside(offset int64, size int) []byte {
	if !w.holds(offset, size) {
		return nil
	}
	return w.data[offset-w.start:][:size]
}
