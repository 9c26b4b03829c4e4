// Package entrylist makes a log of entries that are at hand.
package entrylist

import (
	"context"
	"slices"

	"nodediag/pkg/journal"
)

// Reader is a journal.Reader that gives its Entries once.
type Reader struct{ Entries []journal.Entry }

// Read hands over a copy of each entry, and lets go of the list.
func (r *Reader) Read(_ context.Context, emit func(*journal.Entry)) error {
	for entry := range slices.Values(r.Entries) {
		emit(&entry)
	}
	r.Entries = nil
	return nil
}

// Gaps returns none.
func (*Reader) Gaps() []journal.Gap { return nil }
