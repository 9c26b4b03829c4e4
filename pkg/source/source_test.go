package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"nodediag/internal/testkit"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
	"nodediag/pkg/source/internal/unpack"
)

func compress(t testing.TB, method, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	var err error
	switch method {
	case "zstd":
		w, err = zstd.NewWriter(&out)
	case "xz":
		w, err = xz.NewWriter(&out)
	}
	testkit.Check(t, err)
	_, err = io.WriteString(w, text)
	testkit.Check(t, errors.Join(err, w.Close()))
	return out.String()
}

// pack lays files out in a folder, and returns its path and the same files as a tar and a zip.
func pack(t testing.TB, files map[string]string) (dir, asTar, asZip string) {
	tree := testkit.Tree{}
	if len(files) < 1000 {
		tree = testkit.NewTree(t)
		testkit.Check(t, os.RemoveAll(tree.Path("etc")))
	}
	var tarred, zipped bytes.Buffer
	tarWriter, zipWriter := tar.NewWriter(&tarred), zip.NewWriter(&zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if tree.Dir != "" {
			tree.Put(name, files[name])
		}
		testkit.Check(t, tarWriter.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		member, err := zipWriter.CreateHeader(&zip.FileHeader{Name: name})
		testkit.Check(t, err)
		_, err = io.WriteString(io.MultiWriter(tarWriter, member), files[name])
		testkit.Check(t, err)
	}
	testkit.Check(t, errors.Join(tarWriter.Close(), zipWriter.Close()))
	return tree.Dir, tarred.String(), zipped.String()
}

func saved(t testing.TB, content string) string {
	return testkit.NewTree(t).Put("input", content).Path("input")
}

func digest(ctx context.Context, paths ...string) string {
	got, err := Diagnose(ctx, checks.Options{}, paths...)
	if err != nil {
		return err.Error()
	}
	lines := got.Gaps
	for _, node := range got.Nodes {
		lines = append(append(lines, node.Name+" "+testkit.Digest(node)), node.Gaps...)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func refusals() *testkit.Boot {
	return testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.21.1").FailTask(4, testkit.BootstrapTask, testkit.STSRefusal)
}

const refused = " stuck: cause bootstrap.sts-rejected x4"

func TestPackingIsToldByContent(t *testing.T) {
	for _, log := range []string{refusals().Syslog(), string(testkit.JournalFile(1, true, testkit.Zstd, refusals().Entries))} {
		dir, asTar, asZip := pack(t, map[string]string{"logs/a.journal": log, "logs/b.png": "\x89PNG\x00\x00\x01\x02", "logs/empty": ""})
		paths := []string{dir}
		for _, content := range []string{log, compress(t, "gzip", log), compress(t, "zstd", log), compress(t, "xz", log), asTar, asZip, compress(t, "xz", asTar), compress(t, "gzip", asZip)} {
			paths = append(paths, saved(t, content))
		}
		for i, path := range paths {
			if got := digest(t.Context(), path); got != testkit.Host+refused {
				t.Errorf("form %d: %s", i, got)
			}
		}
	}
}

func TestADumpIsOneNodeForEachFolder(t *testing.T) {
	var cat strings.Builder
	for _, e := range refusals().Entries {
		if e.Unit == "kops-configuration.service" {
			cat.WriteString(e.Message + "\n")
		}
	}
	dir, asTar, asZip := pack(t, map[string]string{
		"dump/10.20.30.40/journal.log": refusals().Syslog(), "dump/10.20.30.40/kops-configuration.log": cat.String(), "dump/10.20.30.40/kubelet.log": "",
		"dump/10.20.30.40/containerd/config.toml": "no space left on device", "dump/10.20.30.41/journal.log": "",
		"dump/i-0aaaaaaaaaaaaaaaa/etcd.log.1.gz": compress(t, "gzip", "error running etcd: unknown etcd version v3.1.1\n"),
		"dump/cluster-info/shop/a/b.log":         "x509: certificate has expired",
	})
	const want = "10.20.30.40 stuck: effect bootstrap.sts-rejected x4\n10.20.30.41 unknown\ni-0aaaaaaaaaaaaaaaa stuck: cause etcd.version-unsupported x1"
	for _, path := range []string{dir, saved(t, compress(t, "gzip", asTar)), saved(t, asZip)} {
		if got := digest(t.Context(), path); got != want {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestBadInputIsNamedWithItsCause(t *testing.T) {
	log := refusals().Syslog()
	deep := log
	for range unpack.MaxDepth + 1 {
		deep = compress(t, "gzip", deep)
	}
	many := map[string]string{"a.log": log}
	for i := range unpack.MaxMembers {
		many[fmt.Sprint(i, ".key")] = ""
	}
	_, crowded, _ := pack(t, many)
	tree := testkit.NewTree(t)
	testkit.Check(t, errors.Join(syscall.Mkfifo(tree.Path("fifo"), 0o600), os.Symlink("loop", tree.Path("loop"))))
	long := compress(t, "gzip", strings.Repeat(log, 200))
	for path, want := range map[string]string{
		tree.Path("absent"): "absent: no such file", tree.Path("fifo"): "fifo: is empty", tree.Path("loop"): "too many levels", "/dev/zero": "not a regular file",
		t.TempDir(): "holds no log", saved(t, ""): "input: is empty", saved(t, "\x00\x01\x02\x03"): "is binary", saved(t, deep): "levels deep",
		saved(t, crowded): "over 100000 files", saved(t, long[:len(long)/2]): "cut short", saved(t, "PK\x03\x04"): "cut short or damaged",
		saved(t, `{"schema": 1, "nodes": [`): "damaged JSON report", saved(t, `{"schema": 9, "nodes": []}`): "schema 9",
		saved(t, compress(t, "gzip", strings.Repeat(compress(t, "gzip", strings.Repeat(strings.Repeat("a", 1<<16)+"\n", 256)), 100))): "unpacks to over",
	} {
		if got := digest(t.Context(), path); !strings.Contains(got, want) {
			t.Errorf("got %.300s, want %s", got, want)
		}
	}
}

func TestReportsAreMergedAlsoFromSystemsManager(t *testing.T) {
	var text strings.Builder
	testkit.Check(t, report.WriteJSON(&text, report.Report{Schema: report.Schema, Nodes: []report.Node{{Name: "a", Status: report.Healthy}}}))
	wrapped := fmt.Sprintf(`{"InstanceId": "i-1", "StandardOutputContent": %q} {"InstanceId": "i-2", "StandardOutputContent": "", "StandardErrorContent": "no curl"}`, text.String())
	if got := digest(t.Context(), saved(t, "\ufeff$ nodediag -o json\n```json\n"+text.String()+"```\n"), saved(t, wrapped)); got != "Systems Manager brought back no report: no curl\na healthy\na healthy\ni-2 unknown" {
		t.Error(got)
	}
}

func TestACommandThatBroughtNoReportSaysWhy(t *testing.T) {
	for fields, want := range map[string]string{
		`""`:                               "the command printed none",
		`"", "StandardErrorContent": "\n"`: "the command printed none",
		`"", "StandardErrorContent": "no curl\n"`: "no curl",
		`"{\"schema\": 1"`:                        "is a damaged JSON report: unexpected EOF",
	} {
		nodes, err := ParseReports(strings.NewReader(`{"InstanceId": "i-1", "StandardOutputContent": ` + fields + "}"))
		if err != nil || len(nodes) != 1 || nodes[0].Summary != "Systems Manager brought back no report: "+want {
			t.Errorf("%s: %+v, %v", fields, nodes, err)
		}
	}
}

// The files in testdata were written by a release, and every later one must read them whole. Never regenerate them.
func TestStoredFormatsStillOpen(t *testing.T) {
	for _, name := range []string{"testdata/bundle-format-1.tar.gz", "testdata/report-schema-1.json"} {
		if got := digest(t.Context(), name); !strings.HasSuffix(got, " stuck: cause gossip.no-private-ip x9, effect gossip.name-unresolved x3") || strings.Contains(got, "\n") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAnInterruptionKeepsWhatWasRead(t *testing.T) {
	path := testkit.NewTree(t).Path("fifo")
	testkit.Check(t, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	testkit.Check(t, err)
	defer pipe.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		// The write returns only once more than a pipe's worth has been taken.
		_, _ = pipe.WriteString(refusals().Syslog() + strings.Repeat("\n", 1<<20))
		interrupt()
	}()
	if got := digest(ctx, path); !strings.Contains(got, refused) || strings.Count(got, "interrupted") != 1 {
		t.Error(got)
	}
}

func FuzzArchive(f *testing.F) {
	catalog, err := checks.LoadCatalog()
	testkit.Check(f, err)
	builder := bundle.NewBuilder(bundle.Options{Catalog: catalog})
	_, err = Visit(f.Context(), checks.Options{}, builder.Add, saved(f, refusals().Syslog()))
	testkit.Check(f, err)
	made, err := builder.Finish(f.Context())
	testkit.Check(f, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(made.Archive))
	testkit.Check(f, err)
	bare, err := io.ReadAll(unpacked)
	testkit.Check(f, err)
	_, asTar, asZip := pack(f, map[string]string{"node1/journal.log": "success\n"})
	for _, seed := range []string{string(bare), asTar, asZip, compress(f, "xz", "a\n"), compress(f, "zstd", "a\n"), `{"schema":1,"nodes":[{"status":"stuck","cause":"a.b"}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Diagnose(t.Context(), checks.Options{}, saved(t, string(data)))
		if err != nil {
			return
		}
		var out strings.Builder
		testkit.Check(t, errors.Join(report.WriteText(&out, r, report.TextOptions{}), report.WriteMarkdown(&out, r)))
		if strings.Contains(out.String(), "own error") || strings.Contains(out.String(), "\x1b") {
			t.Error(out.String())
		}
	})
}

func TestAChattyUnitThatTurnsOutToBeAHookIsQuoted(t *testing.T) {
	b := testkit.NewBoot(time.Now()).Repeat(600, func(b *testkit.Boot) { b.Say("tune.service", "bash", 9, "working") })
	tree := testkit.NewTree(t).Journal(b.Start("1.35.0"))
	d := checks.New(checks.Options{Root: tree.Dir, Follow: true})
	defer d.Close()
	if d.ReadTree(t.Context()); !d.Ignores("tune.service", "bash") {
		t.Error("the unit is still being read")
	}
	for range 2 {
		tree.Journal(b.FailHook("tune", "tune: not found"))
		d.ReadTree(t.Context())
	}
	if node := d.Report(); node.Cause != "service.hook-failed" || node.RootCause().Evidence[0].Text != "tune: not found" {
		t.Errorf("%+v", node.Findings)
	}
}

func TestAFolderOfJournalFilesIsSoughtIn(t *testing.T) {
	b := testkit.NewBoot(time.Now()).Start("1.21.1").FailTask(700, testkit.BootstrapTask, testkit.STSRefusal)
	data := testkit.JournalFile(1, true, testkit.Plain, b.Entries)
	// A reader that only filtered would meet this damage.
	data[bytes.Index(data, []byte(b.Entries[999].Message))] ^= 1
	folder := testkit.NewTree(t).Put("saved/system.journal", string(data)).Path("saved")
	for last, want := range map[time.Duration]int{0: 700, 55 * time.Second: 6} {
		r, err := Diagnose(t.Context(), checks.Options{Last: last}, folder)
		testkit.Check(t, err)
		if node := r.Nodes[0]; node.RootCause().Count != want || strings.Contains(fmt.Sprint(node.Gaps), "damaged") != (last == 0) {
			t.Errorf("the last %s: %s, gaps %v", last, testkit.Digest(node), node.Gaps)
		}
	}
}
