package input

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nodediag/internal/bundle"
	"nodediag/internal/rootfs"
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
				l.complain(it.name, d.Read(ctx, counting(files, folder, l.progress)))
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
	NewTree(dir, d, false, l.progress).Read(ctx)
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

// layout tells which node each file of a folder or archive belongs to.
type layout struct {
	top      string
	isFolder bool
	// nodeFolders have shown by their files that they are nodes.
	nodeFolders map[string]bool
}

func newLayout(top string) *layout { return &layout{top: top, nodeFolders: map[string]bool{}} }

var (
	// dumpFiles are the names that `kops toolbox dump` gives each node's logs.
	dumpFiles   = []string{"journal.log", "kops-configuration.log", "kubelet.log", "protokube.log", "cloud-init-output.log", "kern.log", "containerd.log"}
	addressOrID = regexp.MustCompile(`^(\d+\.\d+\.\d+\.\d+|[0-9a-f]*:[0-9a-f:]+|i-[0-9a-f]{8,}[\w.-]*|ip-\d+-[\w.-]*)$`)
	hostLike    = regexp.MustCompile(addressOrID.String() + `|^(node|master|worker|control-plane)(s?[-\d][^_]*)?$`)
	notALog     = regexp.MustCompile(`(^|/)(cluster-info|\.git|__MACOSX)/|(^|/)(\._.*|user-\d.*\.journal~?|etchosts|sysctls|modules|kubeconfig|token|.*audit.*|user-data\.txt.*|` +
		`(iptables-\w+|ip-(routes|rules|link)|netstat|nftables-ruleset)\.log|.*\.(toml|ya?ml|conf|manifest|service|key|crt|pem|csv))$`)
)

func (y *layout) notice(name string) {
	if slices.Contains(dumpFiles, path.Base(name)) && !strings.Contains(name, "var/log/") {
		y.nodeFolders[path.Dir(name)] = true
	}
}

// place returns a file's item, or false for one that is no log.
func (y *layout) place(name string) (item, bool) {
	y.notice(name)
	it := item{name: path.Join(y.top, name), folder: y.top + "/"}
	dir := path.Dir(name)
	if before, _, inTree := strings.Cut("/"+name, "/var/log/"); inTree {
		dir = cmp.Or(strings.TrimPrefix(before, "/"), ".")
		y.nodeFolders[dir] = true
	}
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if y.nodeFolders[dir] || hostLike.MatchString(path.Base(dir)) && !strings.Contains(dir, "pods/") {
			it.folder, it.node = path.Join(y.top, dir), path.Base(dir)
			break
		}
	}
	if base := path.Base(y.top); it.node == "" && y.isFolder && addressOrID.MatchString(base) {
		it.node = base
	}
	return it, !notALog.MatchString(name)
}
