// Package journal reads logs into entries: systemd's journal files, and the text forms that people save or paste.
package journal

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"nodediag/pkg/journal/internal/binfile"
	"nodediag/pkg/journal/internal/record"
	"nodediag/pkg/journal/internal/textlog"
)

// Entry is one log line: Source, Time, Monotonic, Boot, Host, Unit, Identifier, PID, Message and Repeats.
// A field that the log doesn't give is zero.
type Entry = record.Entry

// Gap is a part of a log that could not be read: its Text says which, and Until how late the lost entries can be.
type Gap = record.Gap

// The errors for input that is no log. Their texts read on from the input's name.
var (
	ErrEmpty  = textlog.ErrEmpty
	ErrBinary = textlog.ErrBinary
)

// Reader is a log.
type Reader interface {
	// Read calls emit for each entry that no earlier call has read. The entry is reused after emit returns.
	// An error means that the log is unusable, or that ctx ended; lesser damage goes to Gaps.
	Read(ctx context.Context, emit func(*Entry)) error
	// Gaps lists what could not be read so far.
	Gaps() []Gap
}

// DirOptions describe a journal to OpenDirs.
type DirOptions struct {
	// Dirs are read with their subdirectories. One that is missing is no error.
	Dirs []string
	// Skip, if set, names programs whose entries may be left out, or come with no message, which saves reading them.
	// It is called on the goroutine that calls Read.
	Skip func(unit, identifier string) bool
	// Window narrows what is read.
	Window Window
	// Routine, if set, is asked whether an informational klog line tells nothing when it comes again. In a long journal with
	// no Window, such a line's repeats may be left out where the same process's next klog line follows at once, and the
	// time and process id in a repeated klog line are not held against the file's checksum. It is called as Skip is.
	Routine func(*Entry) bool
}

// OpenDirs reads the system journal files in fsys, oldest first. Each Read follows rotation and finds new files.
func OpenDirs(fsys fs.FS, options DirOptions) Reader {
	return &dirReader{fsys: fsys, options: options}
}

// Options describe a stream to Open.
type Options struct {
	// Name becomes the entries' Source.
	Name string
	// Modified dates lines that have no year. Zero means now.
	Modified time.Time
	// Growing holds back an unfinished last line until a later Read.
	Growing bool
	// Machines fills Entry.Machine where a text gives it.
	Machines bool
	// Window narrows a journal file.
	Window Window
}

// Open reads one log, whose form it tells from the content. A journal file that isn't an io.ReaderAt is held in memory.
// The Reader is a fmt.Stringer that names the form.
func Open(r io.Reader, options Options) Reader {
	return &streamReader{input: r, options: options}
}

type streamReader struct {
	input   io.Reader
	options Options
	Reader
}

func (s *streamReader) Read(ctx context.Context, emit func(*Entry)) error {
	if s.Reader == nil {
		if err := s.detect(); err != nil {
			return err
		}
	}
	return s.Reader.Read(ctx, emit)
}

func (s *streamReader) Gaps() []Gap {
	if s.Reader == nil {
		return nil
	}
	return s.Reader.Gaps()
}

// String says which form the log has turned out to have.
func (s *streamReader) String() string {
	if text, isText := s.Reader.(*textlog.Reader); isText {
		return text.Form()
	}
	return "a journal file"
}

func (s *streamReader) detect() error {
	head := make([]byte, len(binfile.Signature))
	n, err := io.ReadFull(s.input, head)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	if string(head) != binfile.Signature {
		o := &s.options
		s.Reader = textlog.NewReader(head[:n], s.input, textlog.Options{Name: o.Name, Modified: o.Modified, Growing: o.Growing, Machines: o.Machines})
		return nil
	}
	file, err := newLoneFile(s.options, s.input)
	if err == nil {
		s.Reader = file
	}
	return err
}
