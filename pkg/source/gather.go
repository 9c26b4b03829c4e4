package source

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"nodediag/internal/rootfs"
	"nodediag/pkg/source/internal/clusterinfo"
	"nodediag/pkg/source/internal/unpack"
)

const stdinName = "standard input"

// gather lists what the paths hold. Folders go first, so that a file which is also named counts as theirs.
func (l *loader) gather(ctx context.Context, paths []string) {
	var files []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if info, err := os.Stat(name); err == nil && info.IsDir() && name != "-" {
			top := filepath.ToSlash(filepath.Clean(name))
			l.gatherFolder(ctx, &site{unpack.Dir{Root: rootfs.Root(name)}, top, top, realPath(name)})
		} else {
			files = append(files, name)
		}
	}
	for _, name := range files {
		in := &input{name: filepath.ToSlash(name), isFile: true}
		var err error
		if name == "-" {
			in.name, in.file = stdinName, l.pipe(ctx, os.Stdin)
		} else if !l.take(realPath(name)) {
			l.skip(name, "it was given twice")
			continue
		} else if in.file, err = l.openNamed(ctx, name); err != nil {
			l.complain(name, err)
			continue
		}
		l.gatherFile(ctx, in)
	}
}

func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	return absolute
}

// take reports whether a key of taken is met for the first time.
func (l *loader) take(key string) bool {
	isNew := !l.taken[key]
	l.taken[key] = true
	return isNew
}

func (l *loader) openNamed(ctx context.Context, name string) (unpack.File, error) {
	// Opened this way, a pipe that nobody writes to is empty instead of endless.
	open := func() (io.ReadCloser, error) { return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) }
	switch info, err := os.Stat(name); {
	case err != nil:
		return unpack.File{}, err
	case info.Mode().IsRegular():
		return unpack.New(info.Size(), info.ModTime(), open), nil
	case info.Mode().Type() != fs.ModeNamedPipe:
		return unpack.File{}, rootfs.ErrSpecialFile
	}
	fifo, err := open()
	if err != nil {
		return unpack.File{}, err
	}
	l.pipes = append(l.pipes, fifo)
	return l.pipe(ctx, fifo.(*os.File)), nil
}

// pipe lets an interruption end a read that waits.
func (l *loader) pipe(ctx context.Context, file *os.File) unpack.File {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		start, _ := file.Seek(0, io.SeekCurrent) // a regular file has a place
		return unpack.New(info.Size(), info.ModTime(), func() (io.ReadCloser, error) {
			return io.NopCloser(io.NewSectionReader(file, start, info.Size()-start)), nil
		})
	}
	r, w := io.Pipe()
	l.pipes = append(l.pipes, r)
	go func() {
		stop := context.AfterFunc(ctx, func() { w.Close() })
		defer stop()
		_, err := io.Copy(w, file)
		w.CloseWithError(err)
	}()
	return unpack.FromPipe(r)
}

// gatherFile tells by content what a file is.
func (l *loader) gatherFile(ctx context.Context, in *input) {
	file, archive, err := in.file.Unpack(ctx, &l.cache)
	in.file, in.unpacked = file, true
	if l.complain(in.name, err); archive != nil {
		l.gatherArchive(ctx, in.name, archive)
	}
	if err != nil || archive != nil {
		return
	}
	head, err := file.Head(headSize)
	switch {
	case err != nil:
		l.complain(in.name, err)
	case isReport(head):
		l.complain(in.name, l.readReports(in))
	case clusterinfo.IsPrinted(head):
		l.gatherPrintedCluster(in)
	case isListOfObjects(in.name) && l.gatherObjects(in):
	default:
		l.inputs = append(l.inputs, in)
	}
}
