package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nodediag/internal/rootfs"
	"nodediag/pkg/bundle"
	"nodediag/pkg/journal"
)

var errNoLogs = errors.New("holds no log")

// isTree reports whether a folder is a copy of a node's "/".
func isTree(dir string) bool {
	return slices.ContainsFunc([]string{"var/log", "run/log/journal", "opt/kops", "var/cache/kubernetes-install"}, rootfs.Root(dir).Exists)
}

func (l *loader) readFolder(ctx context.Context, dir string) error {
	before := l.entries()
	root := rootfs.Root(dir)
	layout := newLayout(filepath.ToSlash(dir))
	layout.isFolder = true
	var files []string
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, name)
		switch {
		case err != nil:
			l.complain(full, err)
		case ctx.Err() != nil:
			return fs.SkipAll
		case !entry.IsDir():
			if files = append(files, name); len(files) > maxMembers {
				return errTooManyMembers
			}
			layout.notice(name)
		case bundle.IsUnpacked(rootfs.Root(full)):
			diagnoses, err := bundle.ReadUnpacked(ctx, rootfs.Root(full), l.options)
			l.Diagnoses = append(l.Diagnoses, diagnoses...)
			l.complain(full, err)
			return fs.SkipDir
		case isTree(full):
			l.readTree(ctx, full, name != ".")
			return fs.SkipDir
		}
		return nil
	})
	// A node's journal has the most to say, so it goes before the files that repeat parts of it.
	slices.SortStableFunc(files, func(a, b string) int { return repeatsJournal(a) - repeatsJournal(b) })
	var journalDirs []string
	for _, name := range files {
		it, wanted := layout.place(name)
		switch folder := path.Dir(name); {
		case !wanted || ctx.Err() != nil:
		case strings.HasSuffix(strings.TrimSuffix(name, "~"), ".journal") && isJournalFile(root, name):
			if !slices.Contains(journalDirs, folder) {
				journalDirs = append(journalDirs, folder)
				d := l.node(it.folder, it.node, "")
				files := journal.OpenDirs(root, journal.DirOptions{Dirs: []string{folder}, Skip: d.Ignores})
				l.complain(it.name, d.Read(ctx, files))
			}
		default:
			l.complain(it.name, l.readMember(ctx, root, name, it))
		}
	}
	if err == nil && l.entries() == before && ctx.Err() == nil {
		return errNoLogs
	}
	return err
}

func isJournalFile(root rootfs.Root, name string) bool {
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 8)
	_, err = io.ReadFull(file, head)
	// One that a crash left empty or zeroed is the journal reader's to report.
	return err != nil || string(head) == "LPKSHHRH" || head[0] == 0
}

func repeatsJournal(name string) int {
	if strings.Contains(path.Base(name), "journal") {
		return 0
	}
	return 1
}

// entries grows with anything that has been taken in.
func (l *loader) entries() int {
	total := len(l.Reported) + len(l.Diagnoses)
	for _, d := range l.Diagnoses {
		total += d.Entries()
	}
	return total
}

func (l *loader) readTree(ctx context.Context, dir string, oneOfSeveral bool) {
	name := ""
	if oneOfSeveral {
		name = filepath.Base(dir)
	}
	d := l.node(dir, name, dir)
	d.ReadTree(ctx)
	d.Probe(ctx)
}

func (l *loader) readMember(ctx context.Context, root rootfs.Root, name string, it item) error {
	file, err := root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a link to a file that wasn't copied
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return err
	}
	it.modified, it.depth = info.ModTime(), 1
	return l.readItem(ctx, it, file.(*os.File))
}
