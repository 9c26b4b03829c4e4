package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"time"

	"nodediag/pkg/journal/internal/binfile"
)

// maxHeldFile bounds a journal file from a pipe or an archive. journald rotates at 128 MiB by default.
const maxHeldFile = 256 << 20

// file is the reading state of one journal file.
type file struct {
	name     string
	progress binfile.Progress
	// handedOver is set once journalctl has been given the file, which happens only once.
	handedOver bool
	// modified bounds the time of what is lost, where the header can't.
	modified time.Time
	failure  error
}

func (f *file) read(ctx context.Context, data io.ReaderAt, walker *binfile.Walker, emit func(*Entry)) error {
	header, err := binfile.ReadHeader(data)
	switch {
	case errors.Is(err, binfile.ErrUnknownFlag):
		if !f.handedOver {
			f.handedOver = true
			if failure := readWithJournalctl(ctx, data, emit); failure != nil {
				f.failure = fmt.Errorf("%w, and journalctl failed: %w", err, failure)
			}
		}
		return ctx.Err()
	case err != nil:
		f.failure = err
		return ctx.Err()
	case f.progress.Done(header):
		return nil
	}
	f.failure = nil
	return walker.Walk(ctx, data, header, &f.progress, emit)
}

func (f *file) gaps() []Gap {
	if f.failure != nil {
		return []Gap{{Text: fmt.Sprintf("%s %v", f.name, f.failure), Until: f.modified}}
	}
	if gap := f.progress.Gap(f.name); gap.Text != "" {
		return []Gap{gap}
	}
	return nil
}

// loneFile is a journal file that was given by itself.
type loneFile struct {
	file
	data io.ReaderAt
}

// newLoneFile takes a stream from which the signature has been read.
func newLoneFile(name string, rest io.Reader) (*loneFile, error) {
	if data, ok := rest.(io.ReaderAt); ok {
		head := make([]byte, len(binfile.Signature))
		if _, err := data.ReadAt(head, 0); err == nil && string(head) == binfile.Signature {
			return &loneFile{file{name: name}, data}, nil
		}
	}
	held := bytes.NewBufferString(binfile.Signature)
	// A stream that breaks off is a file that is cut short, which the walk reports.
	if n, _ := held.ReadFrom(io.LimitReader(rest, maxHeldFile)); n == maxHeldFile {
		return nil, fmt.Errorf("is a journal file over %d MiB: unpack it first", maxHeldFile>>20)
	}
	return &loneFile{file{name: name}, bytes.NewReader(held.Bytes())}, nil
}

func (l *loneFile) Read(ctx context.Context, emit func(*Entry)) error {
	// The files of one folder are one journal, which never repeats an entry.
	source := path.Join(path.Dir(l.name), "journal")
	return l.read(ctx, l.data, new(binfile.Walker), func(e *Entry) {
		e.Source = source
		emit(e)
	})
}

func (l *loneFile) Gaps() []Gap { return l.gaps() }
