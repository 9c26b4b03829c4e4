// Package unpack reads compressed files and archives in place, and as often as needed, without writing to disk.
package unpack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"nodediag/pkg/internal/held"
)

// The limits of one input.
const (
	// A dump in a folder, as a .tar.gz, with a gzipped rotation in it, is four deep.
	MaxDepth   = 8
	MaxMembers = 100000
	// An input may unpack to freeSize plus maxRatio times its size. A looping log compresses about 30 to 1.
	freeSize = 256 << 20
	maxRatio = 300
	// maxWindow bounds a decompressor's memory.
	maxWindow = 128 << 20
)

// ErrTooManyMembers reads on from the name of a folder or an archive.
var ErrTooManyMembers = fmt.Errorf("has over %d files: the rest were not read", MaxMembers)

var (
	errTooDeep  = fmt.Errorf("is packed more than %d levels deep", MaxDepth)
	errTooLarge = fmt.Errorf("it unpacks to over %d MiB and %d times its size", freeSize>>20, maxRatio)
)

type opener = func() (io.ReadCloser, error)

// File is content that can be read from its start more than once.
type File struct {
	Modified time.Time
	// Turn is the file's number in the order in which a large archive is best read, or 0.
	Turn int

	open   opener
	depth  int
	budget *budget
	stream *stream
}

// New returns a file of the given size that open reads.
func New(size int64, modified time.Time, open func() (io.ReadCloser, error)) File {
	return File{Modified: modified, open: open, budget: newBudget(size)}
}

// Open reads the file from its start. For a file on disk the result is an *os.File.
func (f File) Open() (io.ReadCloser, error) { return f.open() }

// IsStream reports whether the content comes through a pipe.
func (f File) IsStream() bool { return f.stream != nil }

// Head returns up to size bytes from the start. Damage further in is left for a whole read to meet.
func (f File) Head(size int) ([]byte, error) {
	content, err := f.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	head, err := io.ReadAll(io.LimitReader(content, int64(size)))
	if len(head) > 0 {
		return head, nil
	}
	return nil, err
}

// Unpack takes off each layer of compression, which it tells by content. If an archive is left, it returns that as a
// folder, with an error too if a part of it is lost.
func (f File) Unpack(ctx context.Context, cache *Cache) (File, Folder, error) {
	const tarHeader = 512
	for ; f.depth <= MaxDepth; f.depth++ {
		head, err := f.Head(tarHeader)
		switch decompress := decompressorFor(head); {
		case err != nil:
			return f, nil, err
		case decompress != nil:
			f.open = f.budget.metered(decompressed(f.open, decompress))
		case bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06")):
			folder, err := readZip(f)
			return f, folder, err
		case len(head) > 262 && string(head[257:262]) == "ustar":
			folder, err := readTar(ctx, f, cache)
			return f, folder, err
		case bytes.HasPrefix(head, []byte("7z\xbc\xaf")) || bytes.HasPrefix(head, []byte("Rar!\x1a")):
			return f, nil, errors.New("is a 7z or RAR archive: unpack it first")
		default:
			return f, nil, nil
		}
	}
	return f, nil, errTooDeep
}

// hold reads all of something that is wanted at offsets. What is cut short is held as far as it goes.
func hold(open opener) (*io.SectionReader, error) {
	content, err := open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data, fits := held.Whole(content)
	if !fits {
		return nil, fmt.Errorf("is over %d MiB: unpack it, and give it as a file of its own", held.MaxSize>>20)
	}
	return data, nil
}
