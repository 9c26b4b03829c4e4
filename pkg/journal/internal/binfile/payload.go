package binfile

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"nodediag/pkg/journal/internal/record"
)

const (
	// maxPayload is far above journald's 48 KiB limit on a line of standard output.
	maxPayload = 8 << 20

	compressedXZ   = 1 << 0
	compressedLZ4  = 1 << 1
	compressedZstd = 1 << 2

	// A larger cache is slower: it no longer fits the processor's, and the collector has to scan it.
	cacheBits      = 13
	maxCachedValue = 1024
	maxCachedBytes = 4 << 20
	// golden spreads offsets over a table.
	golden    = 0x9e3779b97f4a7c15
	textsSize = 32 << 10
)

var errPayload = errors.New("bad payload")

// value is a decoded data object. The journal stores a repeated payload once, so most come from the cache.
type value struct {
	// key is the offset, and in its top bits the number of the walk, so that no walk has to clear the cache.
	key   int64
	field record.Field
	text  string
}

// valueAt returns the data object at offset, for the entry that names it, or nil if it is damaged. The result lasts
// until the next call.
func (w *Walker) valueAt(offset, entry int64) *value {
	if offset < minHeaderSize || offset >= entry || offset%8 != 0 {
		return nil
	}
	// An object that came after the last entry can't be in the cache, whose slot would be slow to fetch.
	isNew := offset > w.lastEntry
	if !isNew {
		if slot, key := w.slotOf(offset); slot.key == key {
			return slot
		}
	}
	field, text, whole := w.load(offset)
	switch {
	case !whole:
		return nil
	// Most messages and timestamps are used once. One that is older than the last entry has shown that it repeats.
	case len(text) > maxCachedValue || isNew && (field == record.Message || field == record.Ignored):
		w.uncached.field, w.uncached.text = field, w.keep(text)
		return &w.uncached
	}
	slot, key := w.slotOf(offset)
	if w.cachedBytes += len(text) - len(slot.text); w.cachedBytes > maxCachedBytes {
		clear(w.cache[:])
		w.cachedBytes = len(text)
	}
	*slot = value{key, field, string(text)}
	return slot
}

func (w *Walker) slotOf(offset int64) (slot *value, key int64) {
	return &w.cache[uint64(offset)*golden>>(64-cacheBits)], offset ^ w.walks<<44
}

// load reads the data object at offset. Its text lasts until the next read.
func (w *Walker) load(offset int64) (field record.Field, text []byte, whole bool) {
	payload, hash := w.payloadAt(offset)
	field, text, isField := record.CutField(payload)
	// Until one hash has matched, the fault may be in the header's key and not in the payload.
	switch {
	case !isField:
		return field, nil, false
	case offset == w.vouchedFor:
	case w.header.hash(payload) == hash:
		w.hashTrusted = true
	case w.hashTrusted:
		return field, nil, false
	default:
		w.unverified = true
	}
	return field, text, true
}

func (w *Walker) keep(text []byte) string {
	if w.texts.Cap()-w.texts.Len() < len(text) {
		w.texts.Reset()
		w.texts.Grow(max(len(text), textsSize))
	}
	w.texts.Write(text)
	return w.texts.String()[w.texts.Len()-len(text):]
}

// isPlainData reports whether an object is data, with none of the flags of compression.
func isPlainData(head *[entryItemsStart]byte) bool { return le.Uint16(head[:]) == objectData }

func (w *Walker) payloadAt(offset int64) (payload []byte, hash uint64) {
	if offset < w.window.start {
		if o := w.small.find(offset); o != nil {
			return o.payload[:o.size], o.hash
		}
	}
	start := uint64(w.payloadStart)
	object := w.window.peek(offset, objectHeaderSize)
	if object == nil || object[0] != objectData {
		return nil, 0
	}
	size := le.Uint64(object[8:])
	if size <= start || size > maxPayload {
		return nil, 0
	}
	if size > uint64(len(object)) {
		if object = w.window.peek(offset, int(size)); object == nil {
			return nil, 0
		}
	}
	if payload = object[start:size]; object[1] != 0 {
		var err error
		if payload, err = decompress(object[1], payload); err != nil {
			return nil, 0
		}
	}
	return payload, le.Uint64(object[16:])
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxPayload))
})

func decompress(method byte, data []byte) ([]byte, error) {
	switch method {
	case compressedZstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return nil, err
		}
		return decoder.DecodeAll(data, nil)
	case compressedLZ4:
		if len(data) < 8 || le.Uint64(data) > maxPayload {
			return nil, errPayload
		}
		out := make([]byte, le.Uint64(data))
		n, err := lz4.UncompressBlock(data[8:], out)
		return out[:max(n, 0)], err
	case compressedXZ:
		reader, err := xz.ReaderConfig{DictCap: maxPayload}.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(reader, maxPayload))
	}
	return nil, errPayload
}
