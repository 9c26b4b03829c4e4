package checks

import (
	"context"
	"encoding/json"
	"fmt"

	"nodediag/internal/redact"
	"nodediag/pkg/internal/entrylist"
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

// Snapshot returns the diagnosis as it stands. With a Pseudonyms, identifiers are replaced too.
func (d *Diagnosis) Snapshot(pseudonyms *Pseudonyms) (Snapshot, error) {
	redactor := Redactor{Pseudonyms: pseudonyms}
	draft, err := redactor.Draft(d)
	if err != nil {
		return Snapshot{}, err
	}
	return redactor.Finish(draft)
}

// contents are the parts of a snapshot that hold text.
type contents struct {
	State   recording
	Files   []File
	Entries []journal.Entry
}

// Draft learns from a node, and returns its snapshot with real names, and without the secrets that it knows itself.
// The diagnosis is not needed afterwards.
func (r *Redactor) Draft(d *Diagnosis) (Snapshot, error) {
	var c contents
	var unkept int
	c.Entries, unkept = d.log.condensedLog()
	c.State = d.state()
	if d.config != nil {
		for _, file := range d.config.Files(d.options.Live) {
			c.Files = append(c.Files, File(file))
		}
	}
	whole := d.options.Catalog.Summarize(d.Report())
	// A value that is named in one place may stand unnamed in an earlier one, so Finish looks again.
	redact.Strings(&c, d.secrets.Remove)
	r.Learn(d)
	if p := r.Pseudonyms; p != nil && c.State.Pseudonyms == "" {
		p.add(&whole.Nodes[0], d.log.record().Host)
		p.learnReport(&whole)
		redact.Strings(&c, p.learn)
	}
	state, err := json.Marshal(c.State)
	return Snapshot{whole, c.Entries, state, c.Files, unkept}, err
}

// Finish returns a draft without the secrets of any node, and with pseudonyms. It leaves the draft as it is.
func (r *Redactor) Finish(draft Snapshot) (Snapshot, error) {
	c := contents{Files: draft.Files, Entries: draft.Entries}
	if err := json.Unmarshal(draft.State, &c.State); err != nil {
		return Snapshot{}, err
	}
	redact.Strings(&c, r.secrets.RemoveKnown)
	redact.Strings(&draft.Report, r.secrets.RemoveKnown)
	if p := r.Pseudonyms; p != nil && c.State.Pseudonyms == "" {
		for i := range draft.Report.Nodes {
			p.replaceNode(&draft.Report.Nodes[i])
		}
		redact.Strings(&c, p.names.Replace)
		c.State.Pseudonyms = p.set
	}
	state, err := json.MarshalIndent(c.State, "", "  ")
	return Snapshot{draft.Report, c.Entries, state, c.Files, draft.Unkept}, err
}

// Restore returns the diagnosis that a snapshot's Entries and State give under today's rules. It touches nothing.
func Restore(ctx context.Context, options Options, entries []journal.Entry, state []byte) (*Diagnosis, error) {
	recorded := &recording{}
	if err := json.Unmarshal(state, recorded); err != nil {
		return nil, fmt.Errorf("has a damaged record of the node's state: %w", err)
	}
	d := start(Options{Catalog: options.Catalog, Log: options.Log, KeepLog: options.KeepLog}, true, recorded.Hooks)
	d.recorded = recorded
	return d, d.Read(ctx, &entrylist.Reader{Entries: entries})
}
