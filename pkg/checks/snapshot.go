package checks

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"nodediag/internal/redact"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// Snapshot is a diagnosis in a form that can be diagnosed again elsewhere. It holds no secret.
type Snapshot struct {
	Report report.Report
	// Entries are the boot's log, each loop folded to its first and last rounds.
	Entries []journal.Entry
	// State is JSON: the facts, the probes' results and the units' states.
	State []byte
	// Files are the node's config and network settings, by lists of allowed fields.
	Files []File
	// Unkept counts the distinct ordinary lines that there was no room for.
	Unkept int
}

// File is a named text.
type File struct{ Name, Text string }

// ShareSecrets makes each diagnosis remove the secrets that any of them has seen: one node's files may name a password
// that another's log shows bare. Call it once the logs are read, and before any Report.
func ShareSecrets(diagnoses ...*Diagnosis) {
	all := make([]*redact.Secrets, len(diagnoses))
	for i, d := range diagnoses {
		all[i] = d.secrets
	}
	redact.Share(all...)
}

// Snapshot returns the diagnosis as it stands. With a Pseudonyms, identifiers are replaced too.
func (d *Diagnosis) Snapshot(pseudonyms *Pseudonyms) (Snapshot, error) {
	var parts struct {
		Report  report.Report
		State   recording
		Files   []File
		Entries []journal.Entry
	}
	var unkept int
	parts.Entries, unkept = d.timeline.Fold()
	parts.State = d.state()
	if d.config != nil {
		for _, file := range d.config.Files(d.options.Live) {
			parts.Files = append(parts.Files, File(file))
		}
	}
	for _, entry := range parts.Entries {
		d.secrets.Learn(entry.Message)
	}
	redact.Strings(&parts, d.secrets.Remove)
	parts.Report = d.options.Catalog.Summarize(d.Report())
	if pseudonyms != nil && parts.State.Pseudonyms == "" {
		pseudonyms.add(&parts.Report.Nodes[0], d.timeline.Host)
		redact.Strings(&parts, pseudonyms.learn)
		pseudonyms.Apply(&parts.Report)
		redact.Strings(&parts.State, pseudonyms.names.Replace)
		redact.Strings(&parts.Files, pseudonyms.names.Replace)
		redact.Strings(&parts.Entries, pseudonyms.names.Replace)
		parts.State.Pseudonyms = pseudonyms.set
	}
	state, err := json.MarshalIndent(parts.State, "", "  ")
	return Snapshot{parts.Report, parts.Entries, state, parts.Files, unkept}, err
}

// Restore returns the diagnosis that a snapshot's Entries and State give under today's rules. It touches nothing.
func Restore(ctx context.Context, options Options, entries []journal.Entry, state []byte) (*Diagnosis, error) {
	recorded := &recording{}
	if err := json.Unmarshal(state, recorded); err != nil {
		return nil, fmt.Errorf("has a damaged record of the node's state: %w", err)
	}
	d := start(Options{Catalog: options.Catalog, Log: options.Log, KeepLog: options.KeepLog}, true, recorded.Hooks)
	d.recorded = recorded
	return d, d.Read(ctx, &entryList{entries})
}

type entryList struct{ entries []journal.Entry }

func (l *entryList) Read(_ context.Context, emit func(*journal.Entry)) error {
	for entry := range slices.Values(l.entries) {
		emit(&entry)
	}
	l.entries = nil
	return nil
}

func (l *entryList) Gaps() []journal.Gap { return nil }
