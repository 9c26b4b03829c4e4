// Package source diagnoses what people saved: files, folders, archives, bundles and JSON reports.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// Saved is what a set of saved inputs holds.
type Saved struct {
	Diagnoses []*checks.Diagnosis
	// Reported are the nodes of JSON reports, which come without their logs.
	Reported []report.Node
	// Gaps are the inputs that could not be read, unless there is only one node to put them on.
	Gaps []string
}

// loader gathers a Saved.
type loader struct {
	Saved
	options checks.Options
	// nodes maps a node's folder to its diagnosis. Files that were named one by one share the folder "".
	nodes    map[string]*checks.Diagnosis
	problems []journal.Gap
	members  int
}

// longAgo is the Until of a gap that can hide nothing.
var longAgo = time.Unix(1, 0)

// ReadSaved reads files, folders and archives; "-" is standard input. It fails only if none of them could be read.
func ReadSaved(ctx context.Context, paths []string, options checks.Options) (Saved, error) {
	l := &loader{options: options, nodes: map[string]*checks.Diagnosis{}}
	for i, path := range paths {
		if ctx.Err() == nil && !slices.Contains(paths[:i], path) {
			if path == "-" {
				path = stdinName
			}
			l.complain(path, l.readPath(ctx, path))
		}
	}
	if loose := l.nodes[""]; loose != nil && loose.Entries() == 0 && len(l.problems) > 0 {
		l.Diagnoses = slices.DeleteFunc(l.Diagnoses, func(d *checks.Diagnosis) bool { return d == loose })
	}
	if ctx.Err() != nil {
		l.problems = append(l.problems, journal.Gap{Text: "interrupted: the logs were not read to their end"})
	}
	var failures []error
	for _, problem := range l.problems {
		failures = append(failures, errors.New(problem.Text))
		if len(l.Diagnoses) == 1 && len(l.Reported) == 0 {
			l.Diagnoses[0].AddGap(problem)
		} else {
			l.Gaps = append(l.Gaps, problem.Text)
		}
	}
	if len(l.Diagnoses)+len(l.Reported) == 0 {
		return Saved{}, errors.Join(failures...)
	}
	return l.Saved, nil
}

const stdinName = "standard input"

func (l *loader) complain(name string, err error) {
	if err == nil {
		return
	}
	gap := journal.Gap{Text: fmt.Sprintf("%s: %v", name, rootfs.Reason(err))}
	if errors.Is(err, journal.ErrEmpty) {
		gap.Until = longAgo
	}
	l.problems = append(l.problems, gap)
}

func (l *loader) readPath(ctx context.Context, path string) error {
	if path == stdinName {
		return l.readStream(ctx, item{name: path}, os.Stdin)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return l.readFolder(ctx, path)
	case !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeNamedPipe:
		return rootfs.ErrSpecialFile
	}
	// Opened this way, a pipe that nobody writes to is empty instead of endless.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return l.readStream(ctx, item{name: filepath.ToSlash(path), modified: info.ModTime()}, file)
}

// readStream lets an interruption end a read that waits on a pipe.
func (l *loader) readStream(ctx context.Context, it item, file *os.File) error {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return l.readItem(ctx, it, file)
	}
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		_, err := io.Copy(w, file)
		w.CloseWithError(err)
	}()
	defer context.AfterFunc(ctx, func() { w.Close() })()
	return l.readItem(ctx, it, r)
}

func (l *loader) node(folder, name, root string) *checks.Diagnosis {
	if l.nodes[folder] == nil {
		options := l.options
		options.Name, options.Root = name, root
		l.nodes[folder] = checks.New(options)
		l.Diagnoses = append(l.Diagnoses, l.nodes[folder])
	}
	return l.nodes[folder]
}

// readLog reads a log into its node. A node in a folder or archive comes into being with its first real log.
func (l *loader) readLog(ctx context.Context, it item, r io.Reader) error {
	isNew := l.nodes[it.folder] == nil
	d := l.node(it.folder, it.node, "")
	var err error
	if d.Wants(it.name) || it.depth == 0 {
		err = d.Read(ctx, journal.Open(r, journal.Options{Name: it.name, Modified: it.modified}))
	}
	if it.depth == 0 || it.folder == "" {
		return err
	}
	if isNew && d.Entries() == 0 && it.node == "" && (err != nil || !d.Wants(it.name)) {
		l.Diagnoses = l.Diagnoses[:len(l.Diagnoses)-1]
		delete(l.nodes, it.folder)
	}
	// A failed command leaves an empty file in a dump, and /var/log has binary files.
	if errors.Is(err, journal.ErrEmpty) || errors.Is(err, journal.ErrBinary) && !strings.Contains(path.Base(it.name), ".journal") {
		return nil
	}
	return err
}
