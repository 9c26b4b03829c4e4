package checks

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/journal"
)

var (
	bootLogs = []string{
		"var/log/cloud-init-output.log", "var/log/kube-apiserver.log*", "var/log/kube-controller-manager.log*", "var/log/kube-scheduler.log*",
		"var/log/kube-proxy.log*", "var/log/etcd*.log*", "var/log/aws-routed-eni/ipamd.log",
	}
	// Each of these is read only if the one before it gave nothing, since they hold the same lines.
	podLogs = []string{"var/log/pods/*_*_*/*/*.log", "var/log/containers/*.log"}
	// Without a journal, its lines are in syslog, or in what someone saved of it.
	syslogs = []string{
		"var/log/syslog.1", "var/log/syslog", "var/log/messages-*", "var/log/messages.1", "var/log/messages", "var/log/daemon.log",
		"var/log/journal.log", "var/log/journal.txt", "var/log/kops-configuration.log", "var/log/nodeup.log", "var/log/protokube.log",
		"var/log/containerd.log", "var/log/kubelet.log",
	}
)

// treeLogs reads the logs of a node's tree into a diagnosis.
type treeLogs struct {
	root      rootfs.Files
	diagnosis *Diagnosis
	journal   journal.Reader
	// hasJournal is set once the journal has given an entry.
	hasJournal bool
	// followed holds the open text logs, if the tree is being followed.
	followed map[string]*followedFile
	reads    int
}

type followedFile struct {
	file   *os.File
	reader journal.Reader
}

// NewInFiles is New for a node whose tree is no directory, such as one in an archive. Files stands in for Options.Root.
// It must resolve links as a chroot does, and its journal files must be io.ReaderAts.
func NewInFiles(ctx context.Context, options Options, files fs.FS) *Diagnosis {
	options.Root, options.Live, options.Follow = "", false, false
	d := New(options)
	d.config = &node.Config{Root: rootfs.Files{FS: files}}
	d.Refresh(ctx)
	return d
}

// ReadTree takes in the logs under Options.Root. With Options.Follow, each call takes in what they have gained.
func (d *Diagnosis) ReadTree(ctx context.Context) {
	if d.config == nil {
		return
	}
	if d.tree == nil {
		d.tree = newTreeLogs(d)
	}
	d.tree.read(ctx)
}

func newTreeLogs(d *Diagnosis) *treeLogs {
	t := &treeLogs{root: d.config.Root, diagnosis: d, hasJournal: d.narrowing.hasJournal}
	t.journal = journal.OpenDirs(t.root, d.JournalOptions("var/log/journal", "run/log/journal"))
	if d.options.Follow {
		t.followed = map[string]*followedFile{}
	}
	return t
}

func (t *treeLogs) read(ctx context.Context) {
	before := t.diagnosis.Entries()
	t.complain("the journal", t.diagnosis.Read(ctx, t.journal))
	t.hasJournal = t.hasJournal || t.diagnosis.Entries() > before
	names := t.glob(bootLogs...)
	if !t.hasJournal {
		names = append(t.glob(syslogs...), names...)
	}
	for _, pattern := range podLogs {
		if pods := t.glob(pattern); len(pods) > 0 {
			names = append(names, pods...)
			break
		}
	}
	for _, dir := range []string{"var/log", "var/log/pods"} {
		if _, err := fs.ReadDir(t.root, dir); errors.Is(err, fs.ErrPermission) {
			t.complain("/"+dir, err)
		}
	}
	for _, name := range names {
		// A rotated file that appears later holds lines that were read under its old name.
		rotated := !strings.HasSuffix(name, ".log") && strings.ContainsAny(name, ".-")
		if !isCompressed(name) && ctx.Err() == nil && (!rotated || t.reads == 0) && t.diagnosis.Wants(name) {
			t.complain("/"+name, t.readText(ctx, name))
		}
	}
	for name, f := range t.followed {
		if !slices.Contains(names, name) {
			f.file.Close()
			delete(t.followed, name)
		}
	}
	t.reads++
}

func isCompressed(name string) bool {
	return strings.HasSuffix(name, ".gz") || strings.HasSuffix(name, ".xz") || strings.HasSuffix(name, ".zst")
}

func (t *treeLogs) glob(patterns ...string) []string {
	var names []string
	for _, pattern := range patterns {
		// Matched as a literal, a file that can't be opened would go unreported.
		end := len(pattern) - 1
		if pattern[end] != '*' {
			pattern = pattern[:end] + "[" + pattern[end:] + "]"
		}
		names = append(names, t.root.Glob(pattern)...)
	}
	return names
}

func (t *treeLogs) complain(name string, err error) {
	if err == nil || errors.Is(err, journal.ErrEmpty) || errors.Is(err, fs.ErrNotExist) {
		return
	}
	t.diagnosis.AddGap(journal.Gap{Text: rootfs.Unreadable(name, err)})
}

func (t *treeLogs) readText(ctx context.Context, name string) error {
	opened, err := t.root.Open(name)
	if err != nil {
		return err
	}
	info, err := opened.Stat()
	if err != nil || info.IsDir() {
		opened.Close()
		return err
	}
	if t.followed == nil {
		defer opened.Close()
		return t.diagnosis.Read(ctx, journal.Open(opened, journal.Options{Name: "/" + name, Modified: info.ModTime()}))
	}
	file := opened.(*os.File)
	if old := t.followed[name]; old != nil {
		err := t.diagnosis.Read(ctx, old.reader)
		oldInfo, _ := old.file.Stat()
		if offset, _ := old.file.Seek(0, io.SeekCurrent); os.SameFile(oldInfo, info) && info.Size() >= offset {
			file.Close()
			return err
		}
		old.file.Close() // it was rotated or truncated
	}
	modified := info.ModTime()
	if info.Size() == 0 {
		modified = time.Time{}
	}
	reader := journal.Open(file, journal.Options{Name: "/" + name, Modified: modified, Growing: true})
	t.followed[name] = &followedFile{file, reader}
	return t.diagnosis.Read(ctx, reader)
}

// Close releases the files that Options.Follow keeps open.
func (d *Diagnosis) Close() {
	if d.tree == nil {
		return
	}
	for _, f := range d.tree.followed {
		f.file.Close()
	}
}
