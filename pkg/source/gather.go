package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"nodediag/internal/nodename"
	"nodediag/internal/rootfs"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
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

// take reports whether a path on disk is met for the first time.
func (l *loader) take(realPath string) bool {
	isNew := !l.taken[realPath]
	l.taken[realPath] = true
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

// site is a folder, with the name that the user knows it by.
type site struct {
	unpack.Folder
	name string
	// top is the name of the folder or archive that was given.
	top string
	// onDisk is its real path, or "" in an archive.
	onDisk string
}

func (s *site) within(dir string) *site {
	inner := &site{s.Within(dir), path.Join(s.name, dir), s.top, ""}
	if s.onDisk != "" {
		inner.onDisk = filepath.Join(s.onDisk, dir)
	}
	return inner
}

func (s *site) has(name string) bool { return rootfs.Files{FS: s.files()}.Exists(name) }

// gatherArchive reads an archive as the folder that it was made of, whether or not it has that as its top folder.
func (l *loader) gatherArchive(ctx context.Context, name string, archive unpack.Folder) {
	s := &site{Folder: archive, name: name, top: name}
	for !isTree(s) {
		entries, _ := fs.ReadDir(s, ".") // an archive's listing is in memory
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isClutter(e.Name()) })
		if len(entries) != 1 || !entries[0].IsDir() || entries[0].Name() == "pods" || entries[0].Name() == "containers" {
			break
		}
		s = s.within(entries[0].Name())
		s.top = s.name
	}
	l.gatherFolder(ctx, s)
}

func (l *loader) gatherFolder(ctx context.Context, s *site) {
	l.folders.tops = append(l.folders.tops, s.name)
	var members []*input
	count := 0
	err := fs.WalkDir(s, ".", func(name string, entry fs.DirEntry, err error) error {
		switch count++; {
		case count > unpack.MaxMembers:
			return unpack.ErrTooManyMembers
		case ctx.Err() != nil:
			return fs.SkipAll
		case err != nil:
			l.complain(path.Join(s.name, name), err)
		case entry.IsDir():
			return l.enter(ctx, s.within(name), name == ".")
		case !isClutter(entry.Name()):
			members = append(members, l.member(s, name)...)
		}
		return nil
	})
	l.complain(s.name, err)
	slices.SortStableFunc(members, func(a, b *input) int { return cmp.Compare(a.file.Turn, b.file.Turn) })
	for _, in := range members {
		// A file that is named as a log is looked into when its node's turn comes, which spares an archive a pass.
		if in.isFile && !hasLogName(in.name) && ctx.Err() == nil {
			l.gatherFile(ctx, in)
		} else {
			l.inputs = append(l.inputs, in)
		}
	}
}

// enter returns fs.SkipDir for a folder that is read as a whole, or not at all.
func (l *loader) enter(ctx context.Context, s *site, isTop bool) error {
	switch base := path.Base(s.name); {
	case !isTop && isClutter(base):
	case bundle.IsUnpacked(s) || s.has("manifest.json") && bundle.IsManifest(path.Join(base, "manifest.json")):
		if s.onDisk == "" || l.take(s.onDisk) {
			diagnoses, err := bundle.ReadUnpacked(ctx, s, l.options)
			l.restored = append(l.restored, diagnoses...)
			l.complain(s.name, err)
		}
		l.folders.use(s.top)
	case isTree(s) && !l.isLogServer(ctx, s):
		l.gatherTree(s)
	default:
		if nodename.IsAddress(base) {
			l.folders.addresses = append(l.folders.addresses, s)
		}
		return nil
	}
	return fs.SkipDir
}

// member lists one file of a folder. The journal files of one directory are one input.
func (l *loader) member(s *site, name string) []*input {
	in := &input{name: path.Join(s.name, name), top: s.top, isFile: true}
	if s.onDisk != "" && !l.take(filepath.Join(s.onDisk, name)) {
		l.folders.use(s.top)
		return nil
	}
	var err error
	if in.file, err = s.File(name); err != nil {
		l.cannotOpen(s, name, err)
		return nil
	}
	if !strings.HasSuffix(strings.TrimSuffix(name, "~"), ".journal") || !isJournalFile(in.file) {
		return []*input{in}
	}
	dir := path.Dir(name)
	if strings.HasPrefix(path.Base(name), "user-") || l.taken["journal "+path.Join(s.name, path.Dir(dir))] || !l.take("journal "+path.Join(s.name, dir)) {
		return nil
	}
	in.name, in.isFile = path.Join(s.name, dir, "journal"), false
	in.reader = func(_ io.Reader, d *checks.Diagnosis) journal.Reader {
		// Lines that are narrowed one by one, or shared out among nodes, are read twice and must be the same both times.
		if d == nil || in.shared {
			return journal.OpenDirs(s, journal.DirOptions{Dirs: []string{dir}})
		}
		return journal.OpenDirs(s, d.JournalOptions(dir))
	}
	return []*input{in}
}

// cannotOpen makes a gap of any file but a device, or a link to something that is no log or is there by another name.
func (l *loader) cannotOpen(s *site, name string, err error) {
	full := path.Join(s.name, name)
	isLink := errors.Is(err, fs.ErrNotExist)
	switch info, _ := fs.Stat(s, name); {
	case info != nil && info.IsDir():
	case isLink && path.Base(path.Dir(full)) == "containers" && s.has(path.Join(path.Dir(name), "../pods")):
	case (isLink || errors.Is(err, rootfs.ErrSpecialFile)) && !mayBeALog(full):
		l.skip(full, "it is no regular file")
	case isLink:
		l.complain(full, errors.New("is a link to a file that is not in the folder"))
	default:
		l.complain(full, err)
	}
}

func isJournalFile(file unpack.File) bool {
	const signature = "LPKSHHRH"
	head, err := file.Head(len(signature))
	// One that a crash left empty or zeroed is the journal reader's to report.
	return err != nil || len(head) < len(signature) || string(head) == signature || head[0] == 0
}
