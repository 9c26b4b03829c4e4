package binfile

import (
	"io"
	"slices"
)

const (
	windowSize = 128 << 10
	// lookBehind keeps the payloads that were written just before an entry in the same window as it.
	lookBehind = 4 << 10
	// typicalObject lets one read fetch an object's header and its payload.
	typicalObject = 256
)

// window serves the forward walk from one buffer, and reads the rare far-away object on its own.
type window struct {
	file  io.ReaderAt
	start int64
	data  []byte
	// far holds the bytes at farStart.
	farStart int64
	far      []byte
}

// slide returns size bytes at offset, or nil if the file ends first. It invalidates earlier results.
func (w *window) slide(offset int64, size int) []byte {
	if b := w.inside(offset, size); b != nil {
		return b
	}
	w.start = max(0, offset-lookBehind)
	n, _ := w.file.ReadAt(w.data[:windowSize], w.start) // a failed read is a short one, which the caller reports
	w.data = w.data[:n]
	return w.inside(offset, size)
}

// peek is slide without moving the window. Its result lasts until the next peek.
func (w *window) peek(offset int64, size int) []byte {
	if b := w.inside(offset, size); b != nil {
		return b
	}
	if offset != w.farStart || len(w.far) < size {
		w.far = slices.Grow(w.far[:0], max(size, typicalObject))
		n, _ := w.file.ReadAt(w.far[:max(size, typicalObject)], offset)
		if w.farStart, w.far = offset, w.far[:n]; n < size {
			return nil
		}
	}
	return w.far[:size]
}

func (w *window) reset(file io.ReaderAt) {
	w.file, w.data, w.far = file, slices.Grow(w.data[:0], windowSize), w.far[:0]
}

func (w *window) inside(offset int64, size int) []byte {
	at := offset - w.start
	if at < 0 || at > int64(len(w.data)-size) {
		return nil
	}
	return w.data[at : at+int64(size)]
}
