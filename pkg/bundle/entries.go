package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"nodediag/pkg/journal"
)

func encodeEntries(w io.Writer, entries []journal.Entry) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for i := range entries {
		if err := encoder.Encode(&entries[i]); err != nil {
			return err
		}
	}
	return nil
}

func decodeEntries(r io.Reader) ([]journal.Entry, error) {
	var entries []journal.Entry
	for decoder := json.NewDecoder(r); ; {
		var entry journal.Entry
		if err := decoder.Decode(&entry); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
}

// readable writes entries for a person, much as journalctl would.
func readable(entries []journal.Entry) string {
	var out strings.Builder
	for _, e := range entries {
		if e.Repeats > 0 {
			fmt.Fprintf(&out, "-- %d more like the next line --\n", e.Repeats)
		}
		if e.Message == "" {
			continue
		}
		if !e.Time.IsZero() {
			out.WriteString(e.Time.Format("2006-01-02T15:04:05.000000Z07:00 "))
		}
		if program := cmp.Or(e.Identifier, e.Unit); program != "" {
			fmt.Fprintf(&out, "%s[%d]: ", program, e.PID)
		}
		out.WriteString(e.Message + "\n")
	}
	return out.String()
}
