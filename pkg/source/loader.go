package source

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
	"nodediag/pkg/source/internal/unpack"
)

// loader is one run. It lists the inputs (gather.go), sorts them into groups by where they lie (group.go), and reads
// one group at a time, which is one node unless its lines name several hosts (read.go, split.go).
type loader struct {
	options checks.Options
	visit   func(*checks.Diagnosis) error
	visited int
	cache   unpack.Cache
	pipes   []io.Closer
	// judge has read nothing. It says which pods have a part in a boot.
	judge *checks.Diagnosis

	// taken has the real paths of the files and trees on disk that are listed already.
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

// longAgo is the Until of a gap that can hide nothing.
var longAgo = time.Unix(1, 0)

func isHarmless(gap journal.Gap) bool { return gap.Until.Equal(longAgo) }
func isBlocking(gap journal.Gap) bool { return !isHarmless(gap) }

func gapOf(name string, err error) journal.Gap {
	return journal.Gap{Text: fmt.Sprintf("%s: %v", name, rootfs.Reason(err))}
}

// complain notes an input that could not be read and belongs to no node.
func (l *loader) complain(name string, err error) {
	if err != nil {
		l.gaps = append(l.gaps, gapOf(name, err))
		l.skip(name, rootfs.Reason(err).Error())
	}
}

// mention notes an input that was left out and can't hide a failure.
func (l *loader) mention(name, why string) {
	l.gaps = append(l.gaps, journal.Gap{Text: name + ": " + why, Until: longAgo})
	l.skip(name, why)
}

func (l *loader) skip(name, why string) {
	l.options.Log.Debug("skipped", safely("input", name), safely("why", why))
}

func safely(key, text string) zap.Field { return zap.Stringer(key, secretless(text)) }

// secretless is a text that loses its secrets when it is printed.
type secretless string

func (s secretless) String() string { return new(redact.Secrets).Remove(string(s)) }

const interrupted = "interrupted: the logs were not read to their end"

// takeGaps removes some of the gaps, and returns their texts in an order that doesn't depend on the inputs'.
func (l *loader) takeGaps(ctx context.Context, wanted func(journal.Gap) bool) (texts []string) {
	if ctx.Err() != nil && !l.toldInterrupted {
		l.gaps, l.toldInterrupted = append(l.gaps, journal.Gap{Text: interrupted}), true
	}
	for _, gap := range l.gaps {
		if wanted(gap) {
			texts = append(texts, secretless(gap.Text).String())
		}
	}
	l.gaps = slices.DeleteFunc(l.gaps, wanted)
	slices.SortFunc(texts, strings.Compare)
	return slices.Compact(texts)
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
