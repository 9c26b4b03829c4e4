// Package watch follows a boot, and gets the verdict off a node that nobody can log in to.
package watch

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
	"go.uber.org/zap"

	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// Options configure a watch.
type Options struct {
	Checks    checks.Options
	Console   string
	ReportDir string
	// Upload is an s3://bucket/prefix, or "".
	Upload string
	// MetricsFile is for node_exporter's textfile collector, and OnChange a program to tell of each change. Either may be "".
	MetricsFile, OnChange string
	// Pseudonyms is nil to keep identifiers. SaveMapping, if set, is called after each bundle, which may have added to them.
	Pseudonyms  *checks.Pseudonyms
	SaveMapping func() error
	MaxWait     time.Duration
	Version     string
	// Complain tells the operator of an output that failed. The watch goes on.
	Complain func(error)
}

const (
	pollEvery    = 2 * time.Second
	refreshEvery = 30 * time.Second
	// settleTime is how long a node must be healthy before the watch ends.
	settleTime = 2 * time.Minute
	// A failure that a boot gets over by itself lasts a round or two.
	announceAfter       = 30 * time.Second
	announceAfterRounds = 3
	remindEvery         = 30 * time.Minute
	saveEvery           = 5 * time.Minute
	// A thousand stuck nodes at the longest wait make about one request a second.
	firstProbeWait, longestProbeWait = 30 * time.Second, 15 * time.Minute
)

// watcher is the state of one watch.
type watcher struct {
	Options
	diagnosis *checks.Diagnosis
	outputs   *outputs
	listener  *listener
	node      report.Node
	// changed is when the status or the cause last changed.
	changed, refreshed, saved, announced time.Time
	announcedCause                       report.CauseID
	// owesAllClear is set while the console's last word is not that the node has joined.
	owesAllClear bool
	probes       backoff
}

// backoff spaces the probes further and further apart, at random so that nodes that booted together spread out.
type backoff struct {
	next time.Time
	wait time.Duration
}

func (b *backoff) due(now time.Time) bool {
	if now.Before(b.next) {
		return false
	}
	b.wait = min(max(2*b.wait, firstProbeWait), longestProbeWait)
	b.next = now.Add(b.wait + rand.N(b.wait/2))
	return true
}

// Run watches until the node has joined, MaxWait is up or ctx ends, and returns the last report.
func Run(ctx context.Context, options Options) report.Report {
	options.Checks.Booting, options.Checks.KeepLog, options.Checks.Follow = true, true, true
	w := &watcher{Options: options, diagnosis: checks.New(options.Checks)}
	w.outputs = &outputs{Options: &w.Options, diagnosis: w.diagnosis, started: time.Now().UTC()}
	defer w.diagnosis.Close()
	// A reboot keeps the console, and with it the verdict of the watch that left the login message.
	w.owesAllClear = w.outputs.hasLoginMessage()
	w.listener = startListener(options.OnChange, options.Complain)
	defer w.listener.stop()
	notify(daemon.SdNotifyReady)
	defer notify(daemon.SdNotifyStopping)
	giveUp := time.After(options.MaxWait)
	for {
		w.diagnosis.ReadTree(ctx)
		if w.step(ctx, time.Now()) {
			return w.finish(ctx)
		}
		select {
		case <-time.After(pollEvery):
		case <-ctx.Done():
			return w.finish(ctx)
		case <-giveUp:
			w.diagnosis.ReadTree(ctx)
			w.step(ctx, time.Now())
			if w.node.Status != report.Healthy && (w.node.Cause == "" || w.announcedCause != w.node.Cause) {
				w.announce(ctx, time.Now())
			}
			return w.finish(ctx)
		}
	}
}

func notify(state string) {
	_, _ = daemon.SdNotify(false, state) // the watch is of use without systemd too
}

// step judges the node, acts on the verdict, and reports whether the watch is over.
func (w *watcher) step(ctx context.Context, now time.Time) bool {
	changed := w.judge(ctx, now)
	if changed {
		w.changed = now
		w.Checks.Log.Debug("the verdict changed", zap.String("status", string(w.node.Status)), zap.String("cause", string(w.node.Cause)))
		notify(strings.TrimSpace("STATUS=" + string(w.node.Status) + " " + string(w.node.Cause)))
		w.outputs.loginMessage(&w.node)
	}
	if changed || now.Sub(w.saved) >= saveEvery {
		w.outputs.save(w.report())
		w.saved = now
	}
	if changed || w.refreshed.Equal(now) {
		w.outputs.metrics(&w.node, now)
	}
	if changed {
		w.listener.tell(w.report())
	}
	lasted := now.Sub(w.changed)
	if !w.node.Since.IsZero() {
		lasted = max(lasted, w.node.AsOf.Sub(w.node.Since))
	}
	if w.hasNews(now, lasted) {
		w.announce(ctx, now)
	}
	return w.node.Status == report.Healthy && lasted >= settleTime
}

// judge brings the verdict up to date, and reports whether its status or its cause has changed.
func (w *watcher) judge(ctx context.Context, now time.Time) bool {
	if now.Sub(w.refreshed) >= refreshEvery {
		w.diagnosis.Refresh(ctx)
		w.refreshed = now
	}
	before := w.node
	w.node = w.diagnosis.Report()
	// The files may be half a minute old, and a new cause's fix is written from them.
	if w.node.Cause != before.Cause && !w.refreshed.Equal(now) {
		w.diagnosis.Refresh(ctx)
		w.refreshed, w.node = now, w.diagnosis.Report()
	}
	inDoubt := w.node.Status == report.Unknown && before.Status == report.Unknown && now.Sub(w.changed) > settleTime
	if (w.node.Status == report.Stuck || inDoubt) && w.probes.due(now) {
		w.diagnosis.Probe(ctx)
		w.node = w.diagnosis.Report()
	}
	return w.node.Status != before.Status || w.node.Cause != before.Cause
}

// hasNews reports whether the console should hear of a verdict that has lasted so long.
func (w *watcher) hasNews(now time.Time, lasted time.Duration) bool {
	cause := w.node.RootCause()
	if cause == nil {
		return w.node.Status == report.Healthy && w.owesAllClear
	}
	return (lasted >= announceAfter || cause.Count >= announceAfterRounds) && (w.node.Cause != w.announcedCause || now.Sub(w.announced) >= remindEvery)
}

func (w *watcher) report() report.Report { return w.Checks.Catalog.Summarize(w.node) }

func (w *watcher) announce(ctx context.Context, now time.Time) {
	w.announced, w.announcedCause, w.owesAllClear = now, w.node.Cause, w.node.Status != report.Healthy
	w.outputs.announce(w.report())
	w.outputs.upload(ctx, &w.node)
}

func (w *watcher) finish(ctx context.Context) report.Report {
	if ctx.Err() == nil {
		w.node = w.diagnosis.Report()
	}
	w.outputs.save(w.report())
	w.outputs.metrics(&w.node, time.Now())
	return w.report()
}
