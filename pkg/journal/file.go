package journal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"nodediag/pkg/internal/held"
	"nodediag/pkg/journal/internal/binfile"
)

// file is the reading state of one journal file.
type file struct {
	name     string
	progress binfile.Progress
	window   narrowing
	// handedOver is set once journalctl has been given the file, which happens only once.
	handedOver bool
	outlined   bool
	// modified bounds the time of what is lost, where the header can't.
	modified time.Time
	failure  error
}

func (f *file) read(ctx context.Context, data io.ReaderAt, walker *binfile.Walker, emit func(*Entry)) error {
	defer f.window.flush(emit)
	emit = f.window.around(emit)
	header, err := binfile.ReadHeader(data)
	switch {
	case errors.Is(err, binfile.ErrUnknownFlag):
		if !f.handedOver {
			f.handedOver = true
			if failure := readWithJournalctl(ctx, data, walker.Source, emit); failure != nil {
				f.failure = fmt.Errorf("%w, and journalctl failed: %w", err, failure)
			}
		}
		return ctx.Err()
	case err != nil:
		f.failure = err
		return ctx.Err()
	case f.progress.Done(header) || !f.seek(data, header, walker, emit):
		return nil
	}
	f.failure = nil
	return walker.Walk(ctx, data, header, &f.progress, emit)
}

// seek goes to the window of a file that has not been begun, and reports whether that leaves anything to walk.
func (f *file) seek(data io.ReaderAt, header binfile.Header, walker *binfile.Walker, emit func(*Entry)) bool {
	switch w := f.window.Window; {
	case w == Window{} || f.progress != binfile.Progress{}:
	case f.outlined:
		return false
	case w.Outline:
		entries, ok := walker.Outline(data, header)
		for i := 0; ok && i < len(entries); i++ {
			emit(&entries[i])
		}
		f.outlined = ok
		return !ok
	case header.EndsBefore(w.Since):
		return false
	default:
		f.progress = binfile.Seek(data, header, w.Boot, w.Since)
	}
	return true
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
func newLoneFile(options Options, rest io.Reader) (*loneFile, error) {
	state := file{name: options.Name, window: narrowing{Window: options.Window}}
	if data, ok := rest.(io.ReaderAt); ok {
		head := make([]byte, len(binfile.Signature))
		if _, err := data.ReadAt(head, 0); err == nil && string(head) == binfile.Signature {
			return &loneFile{state, data}, nil
		}
	}
	// A stream that breaks off is a file that is cut short, which the walk reports.
	data, fits := held.Whole(io.MultiReader(strings.NewReader(binfile.Signature), rest))
	if !fits {
		return nil, fmt.Errorf("is a journal file over %d MiB: unpack it first", held.MaxSize>>20)
	}
	return &loneFile{state, data}, nil
}

func (l *loneFile) Read(ctx context.Context, emit func(*Entry)) error {
	// The files of one folder are one journal, which never repeats an entry.
	return l.read(ctx, l.data, &binfile.Walker{Source: path.Join(path.Dir(l.name), "journal")}, emit)
}

func (l *loneFile) Gaps() []Gap { return l.gaps() }
