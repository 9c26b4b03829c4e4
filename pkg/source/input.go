package source

import (
	"context"
	"fmt"
	"io"
	"path"

	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/source/internal/unpack"
)

// input is a file that may be a log, or something else that gives entries.
type input struct {
	// name is the path as the user knows it, through any archives.
	name string
	// top is the folder or archive that it was found in, or "" for a file that was named.
	top  string
	file unpack.File
	// source replaces name as its entries' Source.
	source string
	// reader, if set, stands in for reading file as a log. Content is nil if there is no file.
	reader func(content io.Reader, d *checks.Diagnosis) journal.Reader
	// names are those of its host, where they are known from outside its lines; the first is the host's own.
	names []string
	// address is the host's private one, if names came from the API server.
	address string

	// shared is set where its group is several nodes', whose journal files are narrowed line by line.
	shared bool
	window journal.Window

	isFile, unpacked bool
	survey           *survey
}

func (in *input) isNamed() bool { return in.top == "" }
func (in *input) dir() string   { return path.Dir(in.name) }

// open returns the input's log. D, if not nil, is the one node that it is for.
func (in *input) open(d *checks.Diagnosis) (journal.Reader, io.Closer, error) {
	content := io.NopCloser(nil)
	if in.isFile {
		var err error
		if content, err = in.file.Open(); err != nil {
			return nil, nil, err
		}
	}
	// Lines that are narrowed one by one are read twice and must be the same both times, so no node may leave any out.
	if in.shared {
		d = nil
	}
	if in.window = (journal.Window{}); d != nil {
		in.window = d.Window()
	}
	var log journal.Reader
	if in.reader != nil {
		log = in.reader(content, d)
	} else {
		log = in.parse(content)
	}
	if in.names != nil {
		log = &observed{log, func(e *journal.Entry) { e.Host, e.Machine = in.names[0], in.address }}
	}
	return log, content, nil
}

func (in *input) parse(content io.Reader) journal.Reader {
	name := in.name
	if in.source != "" {
		name = in.source
	}
	return journal.Open(content, journal.Options{Name: name, Modified: in.file.Modified, Machines: true, Window: in.window})
}

// observed shows each entry of a log to a function, which may change it.
type observed struct {
	journal.Reader
	see func(*journal.Entry)
}

func (o *observed) Read(ctx context.Context, emit func(*journal.Entry)) error {
	return o.Reader.Read(ctx, func(e *journal.Entry) {
		o.see(e)
		emit(e)
	})
}

func (o *observed) String() string { return formOf(o.Reader) }

func formOf(log journal.Reader) string {
	if described, ok := log.(fmt.Stringer); ok {
		return described.String()
	}
	return "a journal"
}
