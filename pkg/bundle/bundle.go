// Package bundle writes and reads the archive that is attached to a ticket.
package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

const (
	// format changes only when an older reader would misread a bundle. Every later release reads every earlier format.
	format = 1

	folder       = "nodediag-bundle"
	manifestFile = "manifest.json"
	stateFile    = "state.json"
	entriesFile  = "log.jsonl"
)

// manifest is the first file of a bundle.
type manifest struct {
	Format   int       `json:"format"`
	Nodediag string    `json:"nodediag"`
	Created  time.Time `json:"created"`
	// Nodes are the folders that hold one node each.
	Nodes    []string `json:"nodes"`
	Included []string `json:"included"`
	Cut      []string `json:"cut"`
	Replaced []string `json:"replaced"`
}

// Options say how to make a bundle.
type Options struct {
	Catalog *checks.Catalog
	// Pseudonyms is nil to keep identifiers.
	Pseudonyms *checks.Pseudonyms
	Version    string
}

// Bundle is a finished archive, and the report in it.
type Bundle struct {
	Archive []byte
	Report  report.Report
}

// Make builds the archive in memory, so that a node with a full disk can still stream it.
func Make(diagnoses []*checks.Diagnosis, options Options) (Bundle, error) {
	m := manifest{
		Format: format, Nodediag: options.Version, Created: time.Now().UTC().Truncate(time.Second),
		Cut: []string{
			"the logs of every program that has no part in the boot",
			"the middle rounds of each loop: an entry's repeats field counts those that came just before it",
			"lines that quote files, units or flags, and every config field that isn't on the list of allowed ones",
		},
		Replaced: []string{"secrets, by [redacted]"},
	}
	if options.Pseudonyms != nil {
		m.Replaced = append(m.Replaced, "account ids, ARNs, instance ids, addresses, and cluster, domain, bucket and host names, by pseudonyms")
		// One node's log may name another.
		for _, d := range diagnoses[min(1, len(diagnoses)):] {
			early := options.Catalog.Summarize(d.Report())
			options.Pseudonyms.Apply(&early)
		}
	}
	var files []checks.File
	var nodes []report.Node
	for i, d := range diagnoses {
		snapshot, err := d.Snapshot(options.Pseudonyms)
		if err != nil {
			return Bundle{}, err
		}
		dir := fmt.Sprintf("nodes/%d", i+1)
		own, err := nodeFiles(dir, &snapshot)
		if err != nil {
			return Bundle{}, err
		}
		m.Nodes, nodes, files = append(m.Nodes, dir), append(nodes, snapshot.Report.Nodes...), append(files, own...)
		if snapshot.Unkept > 0 {
			m.Cut = append(m.Cut, fmt.Sprintf("%s: %d ordinary lines that there was no room for", dir, snapshot.Unkept))
		}
	}
	whole := options.Catalog.Summarize(nodes...)
	var markdown, asJSON strings.Builder
	if err := errors.Join(report.WriteMarkdown(&markdown, whole), report.WriteJSON(&asJSON, whole)); err != nil {
		return Bundle{}, err
	}
	archive, err := pack(&m, append([]checks.File{{Name: "report.md", Text: markdown.String()}, {Name: "report.json", Text: asJSON.String()}}, files...))
	return Bundle{archive, whole}, err
}

func nodeFiles(dir string, snapshot *checks.Snapshot) ([]checks.File, error) {
	var machine, human strings.Builder
	encoder := json.NewEncoder(&machine)
	encoder.SetEscapeHTML(false)
	for _, entry := range snapshot.Entries {
		if err := encoder.Encode(entry); err != nil {
			return nil, err
		}
		writeReadable(&human, &entry)
	}
	files := append([]checks.File{
		{Name: stateFile, Text: string(snapshot.State)}, {Name: entriesFile, Text: machine.String()}, {Name: "log.txt", Text: human.String()},
	}, snapshot.Files...)
	for i := range files {
		files[i].Name = path.Join(dir, files[i].Name)
	}
	return files, nil
}

func writeReadable(out *strings.Builder, e *journal.Entry) {
	if e.Repeats > 0 {
		fmt.Fprintf(out, "-- %d more like the next line --\n", e.Repeats)
	}
	if e.Message == "" {
		return
	}
	if !e.Time.IsZero() {
		out.WriteString(e.Time.Format("2006-01-02T15:04:05.000000Z07:00 "))
	}
	if program := cmp.Or(e.Identifier, e.Unit); program != "" {
		fmt.Fprintf(out, "%s[%d]: ", program, e.PID)
	}
	out.WriteString(e.Message + "\n")
}

func pack(m *manifest, files []checks.File) ([]byte, error) {
	for _, file := range files {
		m.Included = append(m.Included, file.Name)
	}
	listing, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, file := range append([]checks.File{{Name: manifestFile, Text: string(listing) + "\n"}}, files...) {
		header := tar.Header{Name: path.Join(folder, file.Name), Mode: 0o600, Size: int64(len(file.Text)), ModTime: m.Created}
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := archive.Write([]byte(file.Text)); err != nil {
			return nil, err
		}
	}
	err = errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}
