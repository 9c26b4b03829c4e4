package bundle_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"nodediag/internal/testkit"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

// failing returns a node whose nodeup fails with the given words.
func failing(t *testing.T, name, words string) *checks.Diagnosis {
	d := checks.New(checks.Options{Name: name, KeepLog: true})
	line := `W0423 15:02:11.000000 700 executor.go:139] error running task "Widget/a" (9m59s remaining to succeed): ` + words + "\n"
	testkit.Check(t, d.Read(t.Context(), journal.Open(strings.NewReader(line), journal.Options{Name: "kops-configuration.log"})))
	return d
}

// unpack returns an archive's files, and their names in order.
func unpack(t *testing.T, archive []byte) (fstest.MapFS, []string) {
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	testkit.Check(t, err)
	files, names := fstest.MapFS{}, []string{}
	for r := tar.NewReader(unpacked); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, names
		}
		testkit.Check(t, err)
		data, err := io.ReadAll(r)
		testkit.Check(t, err)
		name := strings.TrimPrefix(header.Name, "nodediag-bundle/")
		files[name], names = &fstest.MapFile{Data: data}, append(names, name)
	}
}

func made(t *testing.T, options bundle.Options, nodes ...*checks.Diagnosis) []byte {
	b, err := bundle.Make(nodes, options)
	testkit.Check(t, err)
	return b.Archive
}

func TestWhatALaterNodeNamesIsRemovedFromAnEarlierOne(t *testing.T) {
	files, _ := unpack(t, made(t, bundle.Options{Pseudonyms: checks.NewPseudonyms()},
		failing(t, "a", "mauvegiraffe was refused by numbatix"), failing(t, "b", "Get https://me:mauvegiraffe@numbatix:8200/: EOF")))
	for name, file := range files {
		if text := string(file.Data); strings.Contains(text, "mauvegiraffe") || strings.Contains(text, "numbatix") {
			t.Errorf("%s has %s", name, text)
		}
	}
	if text := string(files["nodes/1/log.txt"].Data); !strings.Contains(text, "[redacted] was refused by name-") {
		t.Error(text)
	}
}

func TestTheManifestComesFirstAndListsEveryOtherFile(t *testing.T) {
	files, names := unpack(t, made(t, bundle.Options{}, failing(t, "a", "EOF"), failing(t, "b", "EOF")))
	var manifest struct{ Included []string }
	testkit.Check(t, json.Unmarshal(files[names[0]].Data, &manifest))
	if names[0] != "manifest.json" || !slices.Equal(manifest.Included, names[1:]) {
		t.Errorf("it lists %v of %v", manifest.Included, names)
	}
}

func TestNodesComeBackInTheirOrder(t *testing.T) {
	var nodes []*checks.Diagnosis
	for i := range 11 {
		nodes = append(nodes, failing(t, fmt.Sprint("n", i), "EOF"))
	}
	again, err := bundle.Read(t.Context(), bytes.NewReader(made(t, bundle.Options{}, nodes...)), checks.Options{})
	testkit.Check(t, err)
	if !slices.EqualFunc(again, nodes, func(a, b *checks.Diagnosis) bool { return a.Report().Name == b.Report().Name }) {
		t.Errorf("%d nodes came back, or in another order", len(again))
	}
}

func TestAGapIsCleanedAndOutlastsTheBundle(t *testing.T) {
	builder := bundle.NewBuilder(bundle.Options{Pseudonyms: checks.NewPseudonyms()})
	testkit.Check(t, builder.Add(failing(t, "a", "password=mauvegiraffe")))
	builder.AddGap("dump/10.20.30.40/mauvegiraffe: permission denied")
	b, err := builder.Finish(t.Context())
	testkit.Check(t, err)
	nodes, err := bundle.Read(t.Context(), bytes.NewReader(b.Archive), checks.Options{})
	if text := fmt.Sprint(err); len(nodes) != 1 || !strings.HasSuffix(text, "/[redacted]: permission denied") || strings.Contains(text, "20.30.40") {
		t.Errorf("%d nodes, and %v", len(nodes), err)
	}
}

func TestThereIsNoBundleOfNothingOrAfterAnInterruption(t *testing.T) {
	builder := bundle.NewBuilder(bundle.Options{})
	if _, err := builder.Finish(t.Context()); err == nil {
		t.Error("a bundle of no node")
	}
	testkit.Check(t, builder.Add(failing(t, "a", "EOF")))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if b, err := builder.Finish(ctx); !errors.Is(err, context.Canceled) || b.Archive != nil {
		t.Errorf("%d bytes, and %v", len(b.Archive), err)
	}
}

func TestDamageIsNamedAndCostsOnlyWhatFollowsIt(t *testing.T) {
	archive := made(t, bundle.Options{}, failing(t, "a", "EOF"), failing(t, "b", "EOF"))
	for _, c := range []struct {
		file, text, want string
		nodes            int
	}{
		{"manifest.json", "{", "damaged manifest", 0},
		{"manifest.json", `{"format": 2, "nodes": ["nodes/1"]}`, "needs a newer nodediag", 0},
		{"manifest.json", `{"format": 1, "nodes": ["nodes/1", "nodes/3"]}`, "nodes/3 is missing", 1},
		{"nodes/2/log.jsonl", "{", "damaged log in nodes/2", 1},
		{"nodes/2/state.json", "[", "damaged record", 1},
	} {
		files, _ := unpack(t, archive)
		files[c.file].Data = []byte(c.text)
		if nodes, err := bundle.ReadUnpacked(t.Context(), files, checks.Options{}); len(nodes) != c.nodes || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with %s as %s: %d nodes, and %v", c.file, c.text, len(nodes), err)
		}
	}
	for _, data := range [][]byte{[]byte("a log"), archive[:len(archive)/2]} {
		if _, err := bundle.Read(t.Context(), bytes.NewReader(data), checks.Options{}); err == nil {
			t.Errorf("%d bytes passed for a bundle", len(data))
		}
	}
}
