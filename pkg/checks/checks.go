// Package checks diagnoses a kOps node: entries and node facts in, a report out.
package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// Diagnose reads the logs, probes what the options allow, and returns the verdict with its secrets removed.
// Given no log, it reads those under Options.Root.
func Diagnose(ctx context.Context, options Options, logs ...journal.Reader) report.Node {
	d := New(options)
	defer d.Close()
	logs, err := d.narrowLogs(ctx, logs)
	if err != nil {
		d.AddGap(journal.Gap{Text: err.Error()})
		return d.Report()
	}
	if len(logs) == 0 {
		d.ReadTree(ctx)
	}
	for _, log := range logs {
		if err := d.Read(ctx, log); err != nil {
			d.AddGap(journal.Gap{Text: "a log " + err.Error()})
		}
	}
	d.Probe(ctx)
	return d.Report()
}

// Diagnosis is Diagnose in steps, for a log that grows. It is not safe for concurrent use.
type Diagnosis struct {
	options Options
	secrets *redact.Secrets
	log     *pipeline
	config  *node.Config
	tree    *treeLogs
	gaps    []journal.Gap
	// logGaps holds each log's own gaps as of its last read.
	logGaps   []logGaps
	observed  observations
	narrowing narrowing
	// recorded is set when the observations come from a snapshot.
	recorded *recording
}

type logGaps struct {
	log  journal.Reader
	gaps []journal.Gap
}

// New starts a diagnosis, and reads the node's files if there is a root.
func New(options Options) *Diagnosis { return start(options, false, nil) }

func start(options Options, condensed bool, hooks []string) *Diagnosis {
	options.Timeout, options.Log = cmp.Or(options.Timeout, DefaultTimeout), cmp.Or(options.Log, zap.NewNop())
	if options.Catalog == nil {
		options.Catalog = builtIn()
	}
	d := &Diagnosis{options: options, secrets: &redact.Secrets{}}
	if options.Root != "" {
		d.config = node.Load(rootfs.Root(options.Root), d.secrets)
		hooks = d.config.Hooks
	}
	d.log = newPipeline(options.Catalog.catalog, d.secrets, options.KeepLog, condensed)
	d.log.AddHooks(hooks)
	return d
}

// Read takes in what a log has gained since the last call. An error means that the log is unusable; its text reads on
// from the log's name. An interruption or a fault in a reader becomes a gap.
func (d *Diagnosis) Read(ctx context.Context, log journal.Reader) error {
	before, began := d.log.Entries, time.Now()
	err := readConcurrently(ctx, d.narrowing.apply(log), d.log, d.options.Progress)
	if bug := (*panicError)(nil); errors.As(err, &bug) {
		d.AddGap(journal.Gap{Text: fmt.Sprintf("a log was cut short after %d entries by %v", d.log.Entries-before, bug)})
		return nil
	}
	d.logGaps = slices.DeleteFunc(d.logGaps, func(g logGaps) bool { return sameReader(g.log, log) })
	if gaps := log.Gaps(); gaps != nil {
		d.logGaps = append(d.logGaps, logGaps{log, gaps})
	}
	if read := d.log.Entries - before; read > 0 {
		d.options.Log.Debug("read a log", zap.Int("entries", read), zap.Duration("took", time.Since(began)))
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		d.AddGap(journal.Gap{Text: "interrupted: the logs were not read to their end"})
		return nil
	}
	return err
}

// sameReader is false for a Reader that can't be compared. Such a one can't keep its place from one Read to the next.
func sameReader(a, b journal.Reader) bool { return reflect.ValueOf(a).Comparable() && a == b }

// Wants reports whether a log file is worth reading. An application pod's is not.
func (d *Diagnosis) Wants(path string) bool { return d.log.Wants(path) }

// Ignores reports whether a program has shown itself to have no part in the boot, for journal.DirOptions.Skip.
// Unlike the other methods, it may be called during a Read.
func (d *Diagnosis) Ignores(unit, identifier string) bool {
	return d.log.Ignores(unit, identifier)
}

// JournalOptions is what to open journal directories with, for Read. It leaves out what this diagnosis has no use for.
func (d *Diagnosis) JournalOptions(dirs ...string) journal.DirOptions {
	options := journal.DirOptions{Dirs: dirs, Skip: d.Ignores, Window: d.Window()}
	if c := d.options.Catalog.catalog; !d.options.KeepLog {
		// The reader has a goroutine, and so a classifier, of its own.
		classifier := classify.New(c)
		options.Routine = func(e *journal.Entry) bool {
			writer := assemble.OwnWriter(c, e)
			return writer != nil && classifier.IsRoutine(writer, e.Message)
		}
	}
	return options
}

// Entries returns how many entries have been read.
func (d *Diagnosis) Entries() int { return d.log.Entries }

// AddGap records a part of the log that the caller could not read. It keeps the node from passing for healthy, unless
// its Until is before the node joined.
func (d *Diagnosis) AddGap(gap journal.Gap) {
	if !slices.Contains(d.gaps, gap) {
		d.gaps = append(d.gaps, gap)
	}
}

// Report returns the verdict on what has been read and probed so far, with its secrets removed.
func (d *Diagnosis) Report() report.Node {
	state := d.state()
	result, rulings := d.judge(&state, d.log.record())
	result.Gaps, result.Pseudonyms = state.Gaps, state.Pseudonyms
	// The first pass only learns: a value that is named in one place may stand unnamed in an earlier one.
	redact.Strings(&result, func(text string) string {
		d.secrets.Learn(text)
		return text
	})
	redact.Strings(&result, cleanedBy(d.secrets))
	for _, ruling := range rulings {
		d.options.Log.Debug("ruled", zap.String("node", result.Name), zap.String("row", ruling.Row), zap.String("cause", string(ruling.Cause)), zap.String("why", d.secrets.Remove(ruling.Why)))
	}
	if result.Pseudonyms != "" {
		// The pseudonyms that went into the fixes are identifiers like any other.
		p := NewPseudonyms()
		p.add(&result, "")
		redact.Strings(&result, p.learn)
		p.useVariables(&result)
	}
	return result
}
