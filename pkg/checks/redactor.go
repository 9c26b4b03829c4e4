package checks

import (
	"nodediag/internal/redact"
)

// Redactor cleans what several nodes say by what all of them know: one node's files may name a password, or a host,
// that another's log shows bare. Show it every node first. The zero value removes secrets and keeps identifiers.
type Redactor struct {
	// Pseudonyms, if set, is applied by Finish.
	Pseudonyms *Pseudonyms
	secrets    redact.Secrets
}

// Learn takes in the secrets that a node has shown. Call it after the node's Report.
func (r *Redactor) Learn(d *Diagnosis) { r.secrets.Merge(d.secrets) }

// Remove returns text without the secrets that it shows itself, or that any node has shown.
func (r *Redactor) Remove(text string) string { return r.secrets.Remove(text) }

// cleanedBy returns what makes a text fit for a report. Secrets go first: a cut one would not be known.
func cleanedBy(secrets *redact.Secrets) func(string) string {
	const maxText = 2000
	return func(text string) string { return redact.Shorten(secrets.Remove(text), maxText) }
}
