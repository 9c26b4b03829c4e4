package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/therootcompany/xz"

	"nodediag/pkg/bundle"
)

// A dump in a folder, as a .tar.gz, with a gzipped rotation in it, is four deep.
const (
	maxDepth   = 8
	maxMembers = 100000
	// An input may unpack to freeSize plus maxRatio times what has been read of it. A looping log compresses about 30 to 1.
	freeSize = 256 << 20
	maxRatio = 300
	// maxHeld bounds a zip file from a stream, and maxWindow a decompressor's memory.
	maxHeld   = 256 << 20
	maxWindow = 128 << 20
	sniffSize = 64 << 10
)

var (
	errTooDeep        = fmt.Errorf("is packed more than %d levels deep", maxDepth)
	errTooManyMembers = fmt.Errorf("has over %d files: the rest were not read", maxMembers)
	errTooLarge       = fmt.Errorf("it unpacks to over %d MiB and %d times its size", freeSize>>20, maxRatio)
)

// item is a file, or what is packed in one.
type item struct {
	name     string
	modified time.Time
	// folder identifies its node, and node names it, if the folder does.
	folder, node string
	depth        int
	budget       *budget
}

// budget is how much more may be unpacked from one file, over all its levels.
type budget struct{ left int64 }

type metered struct {
	io.Reader
	budget *budget
	// rate is what a byte adds to the budget: positive for the file itself, and -1 for what is unpacked.
	rate int64
}

func (m *metered) Read(p []byte) (int, error) {
	if m.rate < 0 && m.budget.left < 0 {
		return 0, errTooLarge
	}
	n, err := m.Reader.Read(p)
	m.budget.left += m.rate * int64(n)
	return n, err
}

// readItem tells by content what r is, and reads it.
func (l *loader) readItem(ctx context.Context, it item, r io.Reader) error {
	if it.depth > maxDepth {
		return errTooDeep
	}
	file, _ := r.(*os.File)
	if it.budget == nil {
		it.budget = &budget{freeSize}
		r = &metered{r, it.budget, maxRatio}
	}
	buffered := bufio.NewReaderSize(r, sniffSize)
	head, err := buffered.Peek(sniffSize)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	has := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	var inner io.Reader
	switch {
	case has("\x1f\x8b"):
		inner, err = gzip.NewReader(buffered)
	case has("\x28\xb5\x2f\xfd"):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(buffered, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1)); err == nil {
			defer decoder.Close()
		}
		inner = decoder
	case has("\xfd7zXZ\x00"):
		inner, err = xz.NewReader(buffered, maxWindow)
	case has("BZh") && len(head) > 10 && string(head[4:10]) == "1AY&SY":
		inner, err = bzip2.NewReader(buffered), nil
	case has("PK\x03\x04") || has("PK\x05\x06"):
		return l.readZip(ctx, it, file, buffered)
	case len(head) > 262 && string(head[257:262]) == "ustar":
		return l.readTar(ctx, it, tar.NewReader(buffered))
	case isReport(head):
		return l.readReports(buffered)
	default:
		// A journal file is read in place.
		if _, err := file.Seek(0, io.SeekStart); err == nil && has("LPKSHHRH") {
			return l.readLog(ctx, it, file)
		} else if err == nil {
			buffered.Reset(file)
		}
		return l.readLog(ctx, it, buffered)
	}
	if err != nil {
		return fmt.Errorf("can't be unpacked: %w", err)
	}
	it.depth++
	return l.readItem(ctx, it, &sticky{Reader: &metered{inner, it.budget, -1}})
}

// sticky repeats its first error, which a Peek would otherwise swallow.
type sticky struct {
	io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

// member reads one file of an archive.
func (l *loader) member(ctx context.Context, archive item, y *layout, name string, modified time.Time, r io.Reader) error {
	if l.members++; l.members > maxMembers {
		return errTooManyMembers
	}
	it, wanted := y.place(strings.TrimPrefix(path.Clean("/"+name), "/"))
	if it.node == "" && archive.node != "" {
		it.folder, it.node = archive.folder, archive.node
	}
	if it.modified, it.depth, it.budget = modified, archive.depth+1, archive.budget; wanted {
		l.complain(it.name, l.readItem(ctx, it, &sticky{Reader: r}))
	}
	return nil
}

func (l *loader) readTar(ctx context.Context, it item, archive *tar.Reader) error {
	before, y := l.entries(), newLayout(it.name)
	for first := true; ctx.Err() == nil; first = false {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return l.emptyUnless(before)
		case err != nil:
			return fmt.Errorf("is cut short or damaged: %w", err)
		case first && bundle.IsManifest(header.Name):
			diagnoses, err := bundle.Read(ctx, archive, l.options)
			l.Diagnoses = append(l.Diagnoses, diagnoses...)
			return err
		case header.Typeflag == tar.TypeReg:
			if err := l.member(ctx, it, y, header.Name, header.ModTime, archive); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) emptyUnless(before int) error {
	if l.entries() == before {
		return errNoLogs
	}
	return nil
}

func (l *loader) readZip(ctx context.Context, it item, file *os.File, r io.Reader) error {
	var data io.ReaderAt = file
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		held, _ := io.ReadAll(io.LimitReader(r, maxHeld)) // a zip that is cut short fails below
		if len(held) == maxHeld {
			return fmt.Errorf("is a zip file over %d MiB: give it as a file of its own", maxHeld>>20)
		}
		data, size = bytes.NewReader(held), int64(len(held))
	} else {
		it.budget.left += size * maxRatio
	}
	archive, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("is cut short or damaged: %w", err)
	}
	before, y := l.entries(), newLayout(it.name)
	for _, f := range archive.File {
		y.notice(f.Name)
	}
	for _, f := range archive.File {
		if !f.Mode().IsRegular() || ctx.Err() != nil {
			continue
		}
		content, err := f.Open()
		if err != nil {
			l.complain(path.Join(it.name, f.Name), err)
			continue
		}
		err = l.member(ctx, it, y, strings.ReplaceAll(f.Name, `\`, "/"), f.Modified, &metered{content, it.budget, -1})
		if content.Close(); err != nil || it.budget.left < 0 {
			return err
		}
	}
	return l.emptyUnless(before)
}
