// Package binfile reads systemd's journal file format (https://systemd.io/JOURNAL_FILE_FORMAT/).
//
// It walks the objects in file order instead of following the entry arrays, so damage costs only the entries that it
// touches; the arrays only say where a narrowed walk starts and ends. It reads with pread: a mapped file raises
// SIGBUS when it shrinks, and counts as resident memory.
package binfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Signature starts every journal file.
const Signature = "LPKSHHRH"

const (
	minHeaderSize = 208
	maxHeaderSize = 4096

	flagKeyedHash = 1 << 2
	flagCompact   = 1 << 4
	// The other three known flags announce XZ, LZ4 and zstd payloads.
	knownFlags = 1<<5 - 1
)

// ErrUnknownFlag means that a newer systemd wrote the file with a feature that this reader lacks.
var ErrUnknownFlag = errors.New("uses a journal feature that nodediag doesn't know")

var le = binary.LittleEndian

// Header is the part of a file's header that the reader needs.
type Header struct {
	// FileID stays the same when journald renames the file.
	FileID [16]byte
	// SequenceID is shared by files whose sequence numbers can be compared.
	SequenceID   [16]byte
	HeadSequence uint64
	HeadRealtime uint64

	valid        bool
	flags        uint32
	size         int64
	tailObject   int64
	entries      uint64
	entryArray   int64
	tailRealtime uint64
}

// layout is what differs between a compact file and a regular one, whose entries' items have a hash after the offset.
type layout struct{ itemSize, arrayItemSize, payloadStart int }

const compactItemSize = 4

var compactLayout, regularLayout = layout{compactItemSize, 4, 72}, layout{16, 8, 64}

func (h *Header) layout() layout {
	if h.flags&flagCompact != 0 {
		return compactLayout
	}
	return regularLayout
}

func (l layout) otherLayout() layout {
	if l == compactLayout {
		return regularLayout
	}
	return compactLayout
}

// ReadHeader reads a file's header. A destroyed header is no error: the entries behind it may be whole.
func ReadHeader(file io.ReaderAt) (Header, error) {
	var b [minHeaderSize]byte
	if n, err := file.ReadAt(b[:], 0); n < len(b) {
		if errors.Is(err, io.EOF) {
			err = errors.New("is cut short inside its header")
		}
		return Header{}, err
	}
	h := Header{size: minHeaderSize}
	if string(b[:8]) != Signature {
		return h, nil
	}
	h.valid, h.flags = true, le.Uint32(b[12:])
	copy(h.FileID[:], b[24:])
	copy(h.SequenceID[:], b[72:])
	if size := le.Uint64(b[88:]); size >= minHeaderSize && size <= maxHeaderSize && size%8 == 0 {
		h.size = int64(size)
	}
	h.tailObject = int64(le.Uint64(b[136:]) & (1<<62 - 1))
	h.entries, h.HeadSequence = le.Uint64(b[152:]), le.Uint64(b[168:])
	h.entryArray = int64(le.Uint64(b[176:]))
	h.HeadRealtime, h.tailRealtime = le.Uint64(b[184:]), le.Uint64(b[192:])
	if unknown := h.flags &^ knownFlags; unknown != 0 {
		return h, fmt.Errorf("%w (incompatible flag %#x)", ErrUnknownFlag, unknown)
	}
	return h, nil
}

// allows reports whether an entry of the file can have a time.
func (h *Header) allows(micros uint64) bool {
	const day = 24 * 3600e6
	return !h.valid || micros <= max(h.HeadRealtime, h.tailRealtime)+day
}
