package journal

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/pkg/journal/internal/binfile"
)

// dirReader follows journal directories.
type dirReader struct {
	fsys    fs.FS
	options DirOptions
	// files is keyed by the header's file id, which outlasts a rename, or by path if the header is unreadable.
	files    map[string]*file
	order    []*file
	unopened []Gap
	walker   *binfile.Walker
}

type openFile struct {
	fs.File
	path   string
	header binfile.Header
}

func (d *dirReader) Read(ctx context.Context, emit func(*Entry)) error {
	if d.files == nil {
		d.files, d.walker = map[string]*file{}, &binfile.Walker{Source: "journal", Skip: d.options.Skip}
		// A window may drop the lines of which the later ones are repeats.
		if d.options.Window == (Window{}) {
			d.walker.Routine = d.options.Routine
		}
	}
	d.unopened = nil
	// Opening every file first means that none is lost to a rename or a deletion during the read.
	var open []openFile
	for _, dir := range d.options.Dirs {
		open = d.openAll(open, dir, true)
	}
	defer func() {
		for _, f := range open {
			f.Close()
		}
	}()
	sortOldestFirst(open)
	begun := map[[16]byte]bool{}
	for _, f := range open {
		state := d.stateOf(f)
		// A clock that was set back must not leave a hole between one file and the next.
		if begun[f.header.SequenceID] {
			state.window.Since = time.Time{}
		}
		err := state.read(ctx, f.File.(io.ReaderAt), d.walker, emit)
		begun[f.header.SequenceID] = begun[f.header.SequenceID] || state.window.begun
		if state.failure != nil {
			if info, err := f.Stat(); err == nil {
				state.modified = info.ModTime()
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *dirReader) stateOf(f openFile) *file {
	key := string(f.header.FileID[:])
	if f.header.FileID == [16]byte{} {
		key = f.path
	} else if early := d.files[f.path]; early != nil {
		// It was first seen before journald had written its header.
		*early = file{}
	}
	if d.files[key] == nil {
		d.files[key] = &file{window: narrowing{Window: d.options.Window}}
		d.order = append(d.order, d.files[key])
	}
	d.files[key].name = path.Base(f.path)
	return d.files[key]
}

func (d *dirReader) openAll(open []openFile, dir string, descend bool) []openFile {
	children, err := fs.ReadDir(d.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.cannotOpen(dir, err)
	}
	for _, child := range children {
		name := path.Join(dir, child.Name())
		switch {
		case strings.HasPrefix(child.Name(), "user-"):
			// Login sessions have no part in a boot.
		case strings.HasSuffix(strings.TrimSuffix(name, "~"), ".journal"):
			if f, err := d.open(name); err == nil {
				open = append(open, f)
			} else {
				d.cannotOpen(name, err)
			}
		case descend && (child.IsDir() || child.Type() == fs.ModeSymlink):
			open = d.openAll(open, name, false)
		}
	}
	return open
}

func (d *dirReader) open(name string) (openFile, error) {
	f, err := d.fsys.Open(name)
	if err != nil {
		return openFile{}, err
	}
	data, ok := f.(io.ReaderAt)
	if !ok {
		f.Close()
		return openFile{}, errors.New("its file system can't read at an offset")
	}
	header, _ := binfile.ReadHeader(data) // the read reports a bad header
	return openFile{f, name, header}, nil
}

func (d *dirReader) cannotOpen(name string, err error) {
	d.unopened = append(d.unopened, Gap{Text: rootfs.Unreadable(name, err)})
}

// sortOldestFirst orders files by sequence number where they share a sequence, since the clock may have been wrong.
func sortOldestFirst(files []openFile) {
	sequenceStart := map[[16]byte]uint64{}
	for _, f := range files {
		sequenceStart[f.header.SequenceID] = max(sequenceStart[f.header.SequenceID], f.header.HeadRealtime)
	}
	slices.SortStableFunc(files, func(a, b openFile) int {
		// A new, empty file has sequence number 0, which the subtraction puts last.
		return cmp.Or(cmp.Compare(sequenceStart[a.header.SequenceID], sequenceStart[b.header.SequenceID]),
			cmp.Compare(a.header.HeadSequence-1, b.header.HeadSequence-1))
	})
}

func (d *dirReader) Gaps() []Gap {
	gaps := slices.Clone(d.unopened)
	for _, f := range d.order {
		gaps = append(gaps, f.gaps()...)
	}
	return gaps
}
