package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nodediag/internal/nodename"
	"nodediag/internal/rootfs"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/source/internal/unpack"
)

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

// files returns the folder itself, since a tree on disk can tell more of a file than that it can't be opened.
func (s *site) files() fs.FS {
	if dir, onDisk := s.Folder.(unpack.Dir); onDisk {
		return dir.Root
	}
	return s.Folder
}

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
		if d == nil {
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
	head, err := file.Head(len(journalSignature))
	// One that a crash left empty or zeroed is the journal reader's to report.
	return err != nil || len(head) < len(journalSignature) || string(head) == journalSignature || head[0] == 0
}
