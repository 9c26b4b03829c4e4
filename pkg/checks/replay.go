package checks

import (
	"context"
	"slices"

	"nodediag/pkg/journal"
)

// replayed is a log that keeps the entries of its first Read, and gives them again at each later one.
type replayed struct {
	journal.Reader
	entries []journal.Entry
	err     error
	wasRead bool
}

func (r *replayed) Read(ctx context.Context, emit func(*journal.Entry)) error {
	if !r.wasRead {
		r.wasRead, r.err = true, r.Reader.Read(ctx, func(e *journal.Entry) { r.entries = append(r.entries, *e) })
	}
	for entry := range slices.Values(r.entries) {
		emit(&entry)
	}
	return r.err
}

// narrowLogs is Outline and Narrow for logs that can be read only once. It returns what to read in their place.
func (d *Diagnosis) narrowLogs(ctx context.Context, logs []journal.Reader) ([]journal.Reader, error) {
	if len(logs) == 0 || !d.options.Narrows() {
		return logs, d.NarrowTree(ctx)
	}
	outline, again := d.Outline(), make([]journal.Reader, len(logs))
	for i, log := range logs {
		again[i] = &replayed{Reader: log}
		_ = outline.Read(ctx, again[i]) // the second Read fails alike
	}
	return again, d.Narrow(outline)
}
