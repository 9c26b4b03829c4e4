package source

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/nodename"
	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// nodeDirs are in no tree but a node's or a sos report.
var nodeDirs = []string{"opt/kops", "var/cache/kubernetes-install", "sos_commands"}

// isTree reports whether a folder is a copy of a node's "/", as a sos report is too.
func isTree(s *site) bool {
	return s.has("var/log") || s.has("run/log/journal") || slices.ContainsFunc(nodeDirs, s.has)
}

var syslogs = []string{"var/log/syslog", "var/log/messages"}

// isLogServer reports whether a tree has other machines' logs, and is no node itself.
func (l *loader) isLogServer(ctx context.Context, s *site) bool {
	if slices.ContainsFunc(nodeDirs, s.has) {
		return false
	}
	files := rootfs.Files{FS: s}
	namesAHost := func(name string) bool { return nodename.IsAddress(strings.TrimSuffix(path.Base(name), ".log")) }
	return s.has("var/log/journal/remote") || slices.ContainsFunc(slices.Concat(files.Glob("var/log/*"), files.Glob("var/log/*/*")), namesAHost) ||
		slices.ContainsFunc(syslogs, func(name string) bool { return l.surveyIn(ctx, s, name).hosts > 1 })
}

func (l *loader) surveyIn(ctx context.Context, s *site, name string) *survey {
	file, err := s.File(name)
	if err != nil {
		return &survey{err: err}
	}
	return l.survey(ctx, &input{name: name, file: file, isFile: true})
}

// gatherTree lists a tree as a node, with the logs that were saved into it: sos's copies of the journal, and any at its top.
func (l *loader) gatherTree(s *site) {
	l.folders.use(s.top)
	if s.onDisk != "" && !l.take(s.onDisk) {
		return
	}
	g := &group{dir: s.name, tree: s}
	files := rootfs.Files{FS: s}
	for _, name := range slices.Concat(files.Glob("*"), files.Glob("sos_commands/*/journalctl*"), files.Glob("sos_strings/*/*journalctl*")) {
		if info, err := fs.Stat(s, name); err == nil && info.Mode().IsRegular() && !isClutter(name) {
			g.inputs = append(g.inputs, l.member(s, name)...)
		}
	}
	l.groups = append(l.groups, g)
}

// namesOfTree returns the names that a tree's node may have in logs that were given beside it.
func (l *loader) namesOfTree(ctx context.Context, s *site) []string {
	hostname, _ := rootfs.Files{FS: s}.ReadFile("etc/hostname") // the diagnosis reports what can't be read
	names := []string{folderName(s.name), strings.TrimSpace(string(hostname))}
	for _, name := range syslogs {
		names = append(names, l.surveyIn(ctx, s, name).names...)
	}
	return slices.DeleteFunc(names, nodename.IsPlaceholder)
}

func (l *loader) readTree(ctx context.Context, g *group, alone bool) error {
	options := l.options
	options.Name = g.name
	d := checks.NewInFiles(ctx, options, g.tree.files())
	if outline := d.Outline(); outline != nil {
		if l.readTreeInto(ctx, outline, g); !l.narrow(d, outline, g.dir) {
			return nil
		}
	}
	l.readTreeInto(ctx, d, g)
	d.Probe(ctx)
	if node := d.Report(); (node.Facts.Role == report.Bastion || nodename.IsBastion(node.Name)) && actsAsBastion(node) {
		l.leaveOutBastion(d, node.Name)
		return nil
	}
	return l.deliver(ctx, d, alone)
}

func (l *loader) readTreeInto(ctx context.Context, d *checks.Diagnosis, g *group) {
	began := time.Now()
	d.ReadTree(ctx)
	l.options.Log.Debug("read", safely("input", g.dir), zap.String("form", "a node's tree"), zap.Int("entries", d.Entries()), zap.Duration("took", time.Since(began)))
	for _, in := range g.inputs {
		// Of the tree's own files, only one whose lines are plainly a log's is read.
		if isUnder(in.name, g.dir) && !in.isNamed() && !hasBootName(in.name) && !l.survey(ctx, in).isLog {
			l.skip(in.name, "it is one of the node's own files")
			continue
		}
		for _, in := range l.admitAll(ctx, []*input{in}, gapsOn(d)) {
			l.logRead(l.readInto(ctx, d, in, nil), path.Base(g.dir))
		}
	}
}
