package source

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"nodediag/pkg/journal"
)

// split reads a plan's inputs into their nodes, and hands each node over after its last input.
func (l *loader) split(ctx context.Context, p *plan) error {
	// Only streams are read again after an interruption, and they have ended.
	readCtx := ctx
	if ctx.Err() != nil {
		readCtx = context.WithoutCancel(ctx)
	}
	l.narrowAll(readCtx, p)
	for i, r := range p.readings {
		if len(p.targets[i]) == 0 {
			l.gaps = append(l.gaps, r.gaps...)
		}
		for targets := range slices.Chunk(p.targets[i], maxSideBySide) {
			for _, n := range targets {
				if n.diagnosis == nil {
					n.diagnosis = l.newNode(n.name)
				}
			}
			l.readFor(readCtx, p, r, targets)
			if err := l.finishWhole(ctx, targets); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxSideBySide bounds the memory for a log of many hosts, which is read once for each so many.
const maxSideBySide = 100

// finishWhole hands over those of the nodes that have just read their last input.
func (l *loader) finishWhole(ctx context.Context, nodes []*node) error {
	for _, n := range nodes {
		if n.unread--; n.unread > 0 || n.lacksBoot {
			continue
		}
		if err := l.finish(ctx, n, false); err != nil {
			return err
		}
		n.diagnosis = nil
	}
	return nil
}

func (l *loader) readFor(ctx context.Context, p *plan, r reading, targets []*node) {
	switch {
	case len(targets) == 0:
	case len(r.census.Hosts()) <= 1:
		l.logRead(l.readInto(ctx, targets[0].diagnosis, r.input, nil), targets[0].name)
	default:
		l.share(ctx, p, r, targets)
	}
}

// share reads one input into several nodes at once.
func (l *loader) share(ctx context.Context, p *plan, r reading, targets []*node) {
	began := time.Now()
	log, content, err := r.open(nil)
	if err != nil {
		l.complain(r.name, err)
		return
	}
	defer content.Close()
	done := make(chan struct{})
	feeds := map[*node]*feed{}
	var reads sync.WaitGroup
	for _, n := range targets {
		f := &feed{log: log, ready: make(chan struct{}), done: done}
		reads.Go(func() { _ = n.diagnosis.Read(ctx, f) }) // a feed never fails
		<-f.ready
		feeds[n] = f
	}
	owner := r.census.Router()
	l.complain(r.name, guarded(func() error {
		return log.Read(ctx, func(e *journal.Entry) {
			if f := feeds[p.ofHost[owner(e)]]; f != nil {
				f.pass(e)
			}
		})
	}))
	close(done)
	reads.Wait()
	for _, n := range targets {
		r.entries, r.took = feeds[n].entries, time.Since(began)
		l.logRead(r, n.name)
	}
}

// guarded makes a bug in a reader cost one log, and not the report.
func guarded(read func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("was cut short by nodediag's own error: %v", failure)
		}
	}()
	return read()
}

// feed is one node's share of a log. Its Read lends the node's emit to whoever reads the log, until that is done.
type feed struct {
	log         journal.Reader
	emit        func(*journal.Entry)
	entries     int
	ready, done chan struct{}
}

func (f *feed) Read(_ context.Context, emit func(*journal.Entry)) error {
	f.emit = emit
	close(f.ready)
	<-f.done
	return nil
}

func (f *feed) Gaps() []journal.Gap { return f.log.Gaps() }

// pass copies the texts: a quiet host's few lines would each keep a whole read buffer alive.
func (f *feed) pass(e *journal.Entry) {
	own := *e
	for _, text := range [...]*string{&own.Message, &own.Host, &own.Machine, &own.Boot, &own.Unit, &own.Identifier} {
		*text = strings.Clone(*text)
	}
	f.entries++
	f.emit(&own)
}
