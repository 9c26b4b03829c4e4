package source

import (
	"cmp"
	"context"
	"io"
	"sync"

	"go.uber.org/zap"

	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
	"nodediag/pkg/source/internal/unpack"
)

// loader is one run. It lists the inputs (gather.go, walk.go), sorts them into groups by where they lie (group.go),
// picks the logs among them (admit.go), and reads one group at a time, which is one node unless its lines name several
// hosts (read.go, split.go).
type loader struct {
	options checks.Options
	visit   func(*checks.Diagnosis) error
	visited int
	cache   unpack.Cache
	pipes   []io.Closer
	// judge has read nothing. It says which pods have a part in a boot.
	judge *checks.Diagnosis

	// taken has what is listed already: files and trees on disk by their real paths, and folders of journal files.
	taken    map[string]bool
	inputs   []*input
	groups   []*group
	folders  folders
	cluster  cluster
	restored []*checks.Diagnosis
	reported []report.Node
	// bastions are kept in case there is no other node.
	bastions []*checks.Diagnosis
	gaps     []journal.Gap
	// toldInterrupted is set once a gap says so.
	toldInterrupted bool
}

func newLoader(options checks.Options, visit func(*checks.Diagnosis) error) *loader {
	options.Name, options.Root, options.Live, options.Network, options.Follow = "", "", false, false, false
	options.Log = cmp.Or(options.Log, zap.NewNop())
	if options.Progress != nil {
		options.Progress = &lockedProgress{Progress: options.Progress}
	}
	return &loader{options: options, visit: visit, judge: checks.New(options), taken: map[string]bool{}}
}

// lockedProgress is for the nodes that read one file side by side.
type lockedProgress struct {
	checks.Progress
	mu sync.Mutex
}

func (p *lockedProgress) Reading(source string, entries int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Progress.Reading(source, entries)
}

func (l *loader) close() {
	l.cache.Close()
	for _, pipe := range l.pipes {
		pipe.Close()
	}
}

// deliver hands a node over. The first one carries the gaps that can hide nothing, and a lone one all of them.
func (l *loader) deliver(ctx context.Context, d *checks.Diagnosis, alone bool) error {
	for _, text := range l.takeGaps(ctx, isHarmless) {
		d.AddGap(journal.Gap{Text: text, Until: longAgo})
	}
	if alone {
		for _, text := range l.takeGaps(ctx, isBlocking) {
			d.AddGap(journal.Gap{Text: text})
		}
	}
	l.visited++
	return l.visit(d)
}

func (l *loader) diagnose(ctx context.Context) error {
	l.group(ctx)
	if l.options.Narrows() && len(l.restored)+len(l.reported) > 0 {
		return errFolded
	}
	sources := len(l.restored) + len(l.reported) + len(l.groups)
	for _, d := range l.restored {
		if err := l.deliver(ctx, d, sources == 1); err != nil {
			return err
		}
	}
	l.restored = nil
	for i, g := range l.groups {
		if err := l.readGroup(ctx, g, sources == 1); err != nil {
			return err
		}
		l.groups[i] = nil
	}
	if l.visited+len(l.reported) > 0 {
		return nil
	}
	for _, d := range l.bastions {
		if err := l.deliver(ctx, d, len(l.bastions) == 1); err != nil {
			return err
		}
	}
	return nil
}
