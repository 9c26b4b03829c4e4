package bundle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// Options say how to make a bundle.
type Options struct {
	// Catalog defaults to the built-in rules.
	Catalog *checks.Catalog
	// Pseudonyms is nil to keep identifiers.
	Pseudonyms *checks.Pseudonyms
	// Version names the program that makes the bundle.
	Version string
}

// Bundle is a finished archive, and the report in it. It is in memory, so that a node with a full disk can still stream it.
type Bundle struct {
	Archive []byte
	Report  report.Report
}

// Make bundles diagnoses. They hold more of their logs if they were made with checks.Options.KeepLog.
func Make(diagnoses []*checks.Diagnosis, options Options) (Bundle, error) {
	b := NewBuilder(options)
	for _, d := range diagnoses {
		if err := b.Add(d); err != nil {
			return Bundle{}, err
		}
	}
	return b.Finish(context.Background())
}

// Builder is Make in steps, for more nodes than fit in memory together.
type Builder struct {
	options  Options
	redactor checks.Redactor
	drafts   []draft
	gaps     []string
	packer   *gzip.Writer
}

// draft is a node that waits for the last one, which may name a secret that this one shows bare. Its entries wait compressed.
type draft struct {
	checks.Snapshot
	packedEntries []byte
}

// NewBuilder returns a Builder with no nodes.
func NewBuilder(options Options) *Builder {
	return &Builder{options: options, redactor: checks.Redactor{Pseudonyms: options.Pseudonyms}, packer: gzip.NewWriter(nil)}
}

// Add takes in a node as it stands, and keeps no hold on d.
func (b *Builder) Add(d *checks.Diagnosis) error {
	snapshot, err := b.redactor.Draft(d)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	b.packer.Reset(&packed)
	if err := errors.Join(encodeEntries(b.packer, snapshot.Entries), b.packer.Close()); err != nil {
		return err
	}
	snapshot.Entries = nil
	b.drafts = append(b.drafts, draft{snapshot, bytes.Clone(packed.Bytes())})
	return nil
}

// AddGap records an input that could not be read. A bundle with a gap is never healthy, now or when it is read again.
func (b *Builder) AddGap(text string) { b.gaps = append(b.gaps, text) }

// Finish returns the bundle, or ctx's error and no part of one.
func (b *Builder) Finish(ctx context.Context) (Bundle, error) {
	if len(b.drafts) == 0 {
		return Bundle{}, errors.New("there is no node to bundle")
	}
	m, whole, err := b.describe()
	if err != nil {
		return Bundle{}, err
	}
	var markdown, asJSON strings.Builder
	if err := errors.Join(report.WriteMarkdown(&markdown, whole), report.WriteJSON(&asJSON, whole)); err != nil {
		return Bundle{}, err
	}
	archive, err := startArchive(m)
	if err != nil {
		return Bundle{}, err
	}
	err = archive.add("", checks.File{Name: markdownFile, Text: markdown.String()}, checks.File{Name: jsonFile, Text: asJSON.String()})
	for i := 0; i < len(b.drafts) && err == nil; i++ {
		err = errors.Join(ctx.Err(), b.writeNode(archive, m.Nodes[i], b.drafts[i]))
	}
	if err = errors.Join(err, archive.close()); err != nil {
		return Bundle{}, err
	}
	return Bundle{archive.out.Bytes(), whole}, nil
}

// describe returns what stands first in the archive. None of it needs the nodes' entries.
func (b *Builder) describe() (*manifest, report.Report, error) {
	m := newManifest(b.options)
	var nodes []report.Node
	for i, d := range b.drafts {
		snapshot, err := b.redactor.Finish(d.Snapshot)
		if err != nil {
			return nil, report.Report{}, err
		}
		dir := fmt.Sprintf("nodes/%d", i+1)
		m.Nodes, nodes = append(m.Nodes, dir), append(nodes, snapshot.Report.Nodes...)
		for _, file := range nodeFiles(&snapshot, "") {
			m.Included = append(m.Included, path.Join(dir, file.Name))
		}
		if snapshot.Unkept > 0 {
			m.Cut = append(m.Cut, fmt.Sprintf("%s: %d ordinary lines that there was no room for", dir, snapshot.Unkept))
		}
	}
	whole, err := b.summarize(nodes)
	m.Gaps = whole.Gaps
	return m, whole, err
}

func (b *Builder) summarize(nodes []report.Node) (whole report.Report, err error) {
	catalog := b.options.Catalog
	if catalog == nil {
		if catalog, err = checks.LoadCatalog(); err != nil {
			return whole, err
		}
	}
	var unread report.Report
	for _, gap := range b.gaps {
		unread.Gaps = append(unread.Gaps, b.redactor.Remove(gap))
	}
	if b.options.Pseudonyms != nil {
		b.options.Pseudonyms.Apply(&unread)
	}
	whole = catalog.Summarize(nodes...)
	whole.Gaps, whole.Version = unread.Gaps, report.Version(b.options.Version)
	if len(whole.Gaps) > 0 && whole.Status == report.Healthy {
		whole.Status = report.Unknown
	}
	return whole, nil
}

func newManifest(options Options) *manifest {
	m := &manifest{
		Format: format, Nodediag: options.Version, Created: time.Now().UTC().Truncate(time.Second),
		Included: []string{markdownFile, jsonFile},
		Cut: []string{
			"the logs of every program that has no part in the boot",
			"the middle rounds of each loop: an entry's repeats field counts those that came just before it",
			"lines that quote files, units or flags, and every config field that isn't on the list of allowed ones",
		},
		Replaced: []string{"secrets, by [redacted]"},
	}
	if options.Pseudonyms != nil {
		m.Replaced = append(m.Replaced, "account ids, ARNs, instance ids, addresses, and cluster, domain, bucket and host names, by pseudonyms")
	}
	return m
}

func (b *Builder) writeNode(archive *archive, dir string, d draft) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(d.packedEntries))
	if err != nil {
		return err
	}
	if d.Entries, err = decodeEntries(unpacked); err != nil {
		return err
	}
	snapshot, err := b.redactor.Finish(d.Snapshot)
	if err != nil {
		return err
	}
	var entries strings.Builder
	if err := encodeEntries(&entries, snapshot.Entries); err != nil {
		return err
	}
	return archive.add(dir, nodeFiles(&snapshot, entries.String())...)
}

func nodeFiles(snapshot *checks.Snapshot, encodedEntries string) []checks.File {
	return append([]checks.File{
		{Name: stateFile, Text: string(snapshot.State)}, {Name: entriesFile, Text: encodedEntries}, {Name: readableFile, Text: readable(snapshot.Entries)},
	}, snapshot.Files...)
}
