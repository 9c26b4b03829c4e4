package unpack

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	securejoin "github.com/cyphar/filepath-securejoin"
)

// archive is the list of an archive's members, whatever their order in it.
type archive struct {
	file File
	// members are keyed by their paths, which start with a slash.
	members map[string]*member
	// inTurn is set if reading a member out of its turn may mean unpacking all before it.
	inTurn bool
	// held is the one member that is being read at offsets.
	held        *member
	heldContent *io.SectionReader
}

// member implements fs.FileInfo.
type member struct {
	name     string
	mode     fs.FileMode
	size     int64
	modified time.Time
	link     string
	turn     *int
	open     opener
	children map[string]*member
}

func (m *member) Name() string       { return m.name }
func (m *member) Size() int64        { return m.size }
func (m *member) Mode() fs.FileMode  { return m.mode }
func (m *member) ModTime() time.Time { return m.modified }
func (m *member) IsDir() bool        { return m.mode.IsDir() }
func (m *member) Sys() any           { return nil }

func newArchive(file File) *archive {
	return &archive{file: file, members: map[string]*member{"/": {name: ".", mode: fs.ModeDir, children: map[string]*member{}}}}
}

// add lists a member and the folders above it. A later one of the same name replaces an earlier, as in unpacking.
func (a *archive) add(name string, m member) error {
	const longestPath = 4096
	name = path.Clean("/" + name)
	if old := a.members[name]; old != nil && old.IsDir() {
		return nil
	}
	if a.file.budget.members--; a.file.budget.members < 0 {
		return ErrTooManyMembers
	}
	if len(name) > longestPath {
		return syscall.ENAMETOOLONG
	}
	if err := a.add(path.Dir(name), member{mode: fs.ModeDir}); err != nil {
		return err
	}
	if m.name = path.Base(name); m.IsDir() {
		m.children = map[string]*member{}
	}
	a.members[name], a.members[path.Dir(name)].children[m.name] = &m, &m
	return nil
}

// Lstat and Readlink let securejoin follow links.
func (a *archive) Lstat(name string) (os.FileInfo, error) {
	if m := a.members[path.Clean(name)]; m != nil {
		return m, nil
	}
	return nil, fs.ErrNotExist
}

func (a *archive) Readlink(name string) (string, error) { return a.members[path.Clean(name)].link, nil }

// archiveFolder implements Folder.
type archiveFolder struct {
	archive *archive
	dir     string
}

func (f archiveFolder) Within(dir string) Folder {
	return archiveFolder{f.archive, path.Join(f.dir, dir)}
}

func (f archiveFolder) Open(name string) (fs.File, error) {
	resolved, err := securejoin.SecureJoinVFS(f.dir, name, f.archive)
	if m := f.archive.members[resolved]; m != nil {
		return &openMember{member: m, archive: f.archive}, nil
	}
	if err == nil {
		err = syscall.ENOENT
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: err}
}

func (f archiveFolder) File(name string) (File, error) {
	info, err := statFile(f, name)
	if err != nil {
		return File{}, err
	}
	m, outer := info.(*member), f.archive.file
	file := File{Modified: m.modified, Turn: outer.Turn, open: m.open, depth: outer.depth + 1, budget: outer.budget}
	if f.archive.inTurn && file.Turn == 0 {
		file.Turn = *m.turn
	}
	return file, nil
}

// openMember implements fs.ReadDirFile and io.ReaderAt.
type openMember struct {
	*member
	archive *archive
	content io.ReadCloser
	listed  int
}

func (o *openMember) Stat() (fs.FileInfo, error) { return o.member, nil }

func (o *openMember) Read(p []byte) (n int, err error) {
	if !o.mode.IsRegular() {
		return 0, fs.ErrInvalid
	}
	if o.content == nil {
		if o.content, err = o.open(); err != nil {
			return 0, err
		}
	}
	return o.content.Read(p)
}

// ReadAt holds one member at a time. A journal's reader first reads all files' headers, which needs none held.
func (o *openMember) ReadAt(p []byte, offset int64) (int, error) {
	const header = 1024
	a := o.archive
	switch {
	case !o.mode.IsRegular():
		return 0, fs.ErrInvalid
	case a.held == o.member:
	case offset == 0 && len(p) <= header:
		head, err := File{open: o.open}.Head(len(p))
		if err == nil && len(head) < len(p) {
			err = io.EOF
		}
		return copy(p, head), err
	default:
		a.held, a.heldContent = nil, nil
		content, err := hold(o.open)
		if err != nil {
			return 0, err
		}
		a.held, a.heldContent = o.member, content
	}
	return a.heldContent.ReadAt(p, offset)
}

func (o *openMember) ReadDir(count int) ([]fs.DirEntry, error) {
	if !o.IsDir() {
		return nil, syscall.ENOTDIR
	}
	children := slices.SortedFunc(maps.Values(o.children), func(a, b *member) int { return strings.Compare(a.name, b.name) })[o.listed:]
	if count > 0 && len(children) == 0 {
		return nil, io.EOF
	}
	if count > 0 {
		children = children[:min(count, len(children))]
	}
	o.listed += len(children)
	entries := make([]fs.DirEntry, len(children))
	for i, child := range children {
		entries[i] = fs.FileInfoToDirEntry(child)
	}
	return entries, nil
}

func (o *openMember) Close() error {
	if o.archive.held == o.member {
		o.archive.held, o.archive.heldContent = nil, nil
	}
	if o.content == nil {
		return nil
	}
	return o.content.Close()
}
