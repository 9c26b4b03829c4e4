package testkit

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/dchest/siphash"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"nodediag/pkg/journal"
)

// JournalDir is where the made-up node's journal is, under its root.
const JournalDir = "var/log/journal/" + MachineID

// WriteWithSystemd has systemd-journal-remote write a journal under root. Its environment chooses the layout.
func WriteWithSystemd(root string, environment []string, produce func(write func(journal.Entry))) error {
	dir := filepath.Join(root, JournalDir)
	err := errors.Join(os.MkdirAll(dir, 0o755), os.MkdirAll(filepath.Join(root, "etc"), 0o755), os.WriteFile(filepath.Join(root, "etc/machine-id"), []byte(MachineID+"\n"), 0o644))
	if err != nil {
		return err
	}
	cmd := exec.Command("/lib/systemd/systemd-journal-remote", "--split-mode=none", "--output", filepath.Join(dir, "system.journal"), "-")
	cmd.Env, cmd.Stderr = append([]string{"SYSTEMD_LOG_LEVEL=err"}, environment...), os.Stderr
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("this needs systemd-journal-remote: %w", err)
	}
	buffered := bufio.NewWriter(pipe)
	produce(func(e journal.Entry) { WriteExport(buffered, e) })
	return errors.Join(buffered.Flush(), pipe.Close(), cmd.Wait())
}

// Compression is a data object's flag.
type Compression byte

// The compressions that journal files use.
const (
	Plain Compression = 0
	XZ    Compression = 1
	LZ4   Compression = 2
	Zstd  Compression = 4
)

// JournalFile lays entries out as a journal file, for tests that run without systemd and for compressions that it no
// longer writes. Files with one id and a growing list of entries are one file at different times.
func JournalFile(id byte, compact bool, compression Compression, entries []journal.Entry) []byte {
	const headerSize, keyedFlag, compactFlag = 256, 4, 16
	w := &fileWriter{compact: compact, compression: compression, data: make([]byte, headerSize), offsets: map[string]uint64{}}
	copy(w.data, "LPKSHHRH")
	flags := keyedFlag | map[Compression]uint32{XZ: 1, LZ4: 2, Zstd: 8}[compression]
	if compact {
		flags |= compactFlag
	}
	le.PutUint32(w.data[12:], flags)
	w.data[24], w.data[72] = id, 1
	machine, _ := hex.DecodeString(MachineID)
	copy(w.data[40:], machine)
	// journalctl wants both hash tables to exist, though it needs neither to list the entries.
	w.put(104, w.object(4, 0, make([]byte, 64))+16, 64)
	w.put(120, w.object(5, 0, make([]byte, 64))+16, 64)
	const capacity = 4096
	array := w.object(6, 0, make([]byte, 8+8*capacity))
	first := uint64(id) << 20
	for i, e := range entries {
		w.setItem(array+24, i, w.entry(first+uint64(i), e))
	}
	w.put(88, headerSize, uint64(len(w.data)-headerSize))
	w.put(136, w.tail, w.objects, uint64(len(entries)), first+uint64(len(entries))-1, first, array)
	if len(entries) > 0 {
		last := entries[len(entries)-1]
		w.put(184, uint64(entries[0].Time.UnixMicro()), uint64(last.Time.UnixMicro()), uint64(last.Monotonic.Microseconds()))
	}
	return w.data
}

var le = binary.LittleEndian

type fileWriter struct {
	compact       bool
	compression   Compression
	data          []byte
	offsets       map[string]uint64
	tail, objects uint64
}

func (w *fileWriter) put(at uint64, values ...uint64) {
	for i, value := range values {
		le.PutUint64(w.data[at+uint64(8*i):], value)
	}
}

func (w *fileWriter) setItem(start uint64, index int, offset uint64) {
	if w.compact {
		le.PutUint32(w.data[start+uint64(4*index):], uint32(offset))
	} else {
		w.put(start+uint64(8*index), offset)
	}
}

func (w *fileWriter) object(kind, flags byte, body []byte) uint64 {
	w.tail, w.objects = uint64(len(w.data)), w.objects+1
	w.data = append(le.AppendUint64(append(w.data, kind, flags, 0, 0, 0, 0, 0, 0), uint64(16+len(body))), body...)
	w.data = append(w.data, make([]byte, -len(w.data)&7)...)
	return w.tail
}

func (w *fileWriter) entry(sequence uint64, e journal.Entry) uint64 {
	boot, _ := hex.DecodeString(e.Boot)
	body := le.AppendUint64(le.AppendUint64(le.AppendUint64(nil, sequence), uint64(e.Time.UnixMicro())), uint64(e.Monotonic.Microseconds()))
	body = le.AppendUint64(append(body, boot...), sequence)
	fields := Fields(e)
	hashOf := func(field string) uint64 { return siphash.Hash(le.Uint64(w.data[24:]), 0, []byte(field)) }
	for _, field := range fields {
		if w.offsets[field] == 0 {
			links := make([]byte, 48, 56)
			if le.PutUint64(links, hashOf(field)); w.compact {
				links = links[:56]
			}
			method, payload := w.compress([]byte(field))
			w.offsets[field] = w.object(1, byte(method), append(links, payload...))
		}
	}
	// journald lists an entry's objects in the order of the file.
	slices.SortFunc(fields, func(a, b string) int { return cmp.Compare(w.offsets[a], w.offsets[b]) })
	for _, field := range fields {
		if w.compact {
			body = le.AppendUint32(body, uint32(w.offsets[field]))
		} else {
			body = le.AppendUint64(le.AppendUint64(body, w.offsets[field]), hashOf(field))
		}
	}
	return w.object(3, 0, body)
}

var zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithSingleSegment(true))

// compress leaves short payloads plain, as journald does.
func (w *fileWriter) compress(payload []byte) (Compression, []byte) {
	switch {
	case len(payload) < 200:
	case w.compression == Zstd:
		return Zstd, zstdEncoder.EncodeAll(payload, nil)
	case w.compression == LZ4:
		block := make([]byte, lz4.CompressBlockBound(len(payload)))
		if n, err := lz4.CompressBlock(payload, block, nil); err == nil && n > 0 {
			return LZ4, append(le.AppendUint64(nil, uint64(len(payload))), block[:n]...)
		}
	case w.compression == XZ:
		var out bytes.Buffer
		if writer, err := (xz.WriterConfig{DictCap: 1 << 12, NoCheckSum: true}).NewWriter(&out); err == nil {
			if _, err := writer.Write(payload); errors.Join(err, writer.Close()) == nil {
				return XZ, out.Bytes()
			}
		}
	}
	return Plain, payload
}
