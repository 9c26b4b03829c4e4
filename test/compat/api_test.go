package compat_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

func TestMain(m *testing.M) {
	testkit.Isolate()
	os.Exit(m.Run())
}

// The release's functions and methods. A change to one stops this file from compiling.
var (
	_ func(...checks.RuleFile) (*checks.Catalog, error)                                         = checks.LoadCatalog
	_ func(*checks.Catalog) []checks.Cause                                                      = (*checks.Catalog).Causes
	_ func(*checks.Catalog, ...report.Node) report.Report                                       = (*checks.Catalog).Summarize
	_ func(context.Context, checks.Options, ...journal.Reader) report.Node                      = checks.Diagnose
	_ func(checks.Options) *checks.Diagnosis                                                    = checks.New
	_ func(context.Context, checks.Options, []journal.Entry, []byte) (*checks.Diagnosis, error) = checks.Restore
	_ func() *checks.Pseudonyms                                                                 = checks.NewPseudonyms
	_ func(*checks.Pseudonyms, *report.Report)                                                  = (*checks.Pseudonyms).Apply
	_ func(*checks.Pseudonyms) map[string]string                                                = (*checks.Pseudonyms).Key
	_ interface {
		Read(context.Context, journal.Reader) error
		Wants(string) bool
		Ignores(string, string) bool
		Entries() int
		AddGap(journal.Gap)
		Refresh(context.Context)
		Probe(context.Context)
		Upload(context.Context, string, []byte) error
		Report() report.Node
		Snapshot(*checks.Pseudonyms) (checks.Snapshot, error)
	} = (*checks.Diagnosis)(nil)

	_ func(io.Reader, journal.Options) journal.Reader = journal.Open
	_ func(fs.FS, journal.DirOptions) journal.Reader  = journal.OpenDirs
	_ journal.Reader                                  = ownLog(nil)

	_ func(io.Writer, report.Report) error                     = report.WriteJSON
	_ func(io.Writer, report.Report) error                     = report.WriteMarkdown
	_ func(io.Writer, report.Report, report.TextOptions) error = report.WriteText
	_ func(report.Status) int                                  = report.Status.ExitCode
	_ func(*report.Node) *report.Finding                       = (*report.Node).RootCause
	_ json.Marshaler                                           = report.CauseID("")
)

// Values that convert to no other type by themselves.
var (
	text   string
	texts  []string
	data   []byte
	yes    bool
	number int
	when   time.Time
	span   time.Duration
	id     report.CauseID
)

// The release's structs that could be compared, with their fields.
var _ = []bool{
	checks.Options{Name: text, Root: text, Live: yes, Network: yes, Booting: yes, Timeout: span, Catalog: &checks.Catalog{}, KeepLog: yes, Log: zap.NewNop()} == checks.Options{},
	checks.File{Name: text, Text: text} == checks.File{},
	*checks.NewPseudonyms() == checks.Pseudonyms{},
	map[checks.Catalog]bool{}[checks.Catalog{}],
	journal.Entry{Source: text, Time: when, YearGuessed: yes, Monotonic: span, Boot: text, Host: text, Unit: text, Identifier: text, PID: number, Message: text, Repeats: number} == journal.Entry{},
	journal.Gap{Text: text, Until: when} == journal.Gap{},
	journal.Options{Name: text, Modified: when, Growing: yes} == journal.Options{},
	report.Evidence{Source: text, Text: text} == report.Evidence{},
	report.Stage{Name: report.StageName(text), State: report.StageState(text)} == report.Stage{},
	report.Tested{Cause: id, Mentioning: text} == report.Tested{},
	report.Unit{Name: text, Active: text, Sub: text, Result: text, Restarts: number, Changed: when, Exited: when} == report.Unit{},
	report.TextOptions{Color: yes, Brief: yes} == report.TextOptions{},
}

// Its other structs.
var (
	_ = checks.RuleFile{Name: text, Data: data}
	_ = checks.Cause{ID: id, Title: text, Explanation: text, Fix: texts, Explains: texts, Example: text}
	_ = checks.Snapshot{Report: report.Report{}, Entries: []journal.Entry{}, State: data, Files: []checks.File{}, Unkept: number}
	_ = journal.DirOptions{Dirs: texts, Skip: func(_, _ string) bool { return yes }}
	_ = report.Report{Schema: number, Status: report.Status(text), Cause: id, Nodes: []report.Node{}, Gaps: texts}
	_ = report.Node{
		Name: text, Status: report.Status(text), Cause: id, Summary: text, Since: when, AsOf: when, WaitsFor: text, Pseudonyms: report.PseudonymSet(text),
		Facts: report.Facts{}, Findings: []report.Finding{}, Stages: []report.Stage{}, Probes: []report.Probe{}, Units: []report.Unit{}, Gaps: texts,
	}
	_ = report.Facts{
		KopsVersion: text, Cluster: text, Role: report.NodeRole(text), Cloud: text, Region: text, InstanceGroup: text, InstanceID: text, IAMRole: text,
		StateStore: text, Proxy: text, DNS: report.DNSMode(text), KubernetesVersion: text, OS: text, Runtime: text, Issuers: texts, TokenIssuers: texts,
	}
	_ = report.Finding{
		ID: id, Title: text, Role: report.Role(text), Count: number, First: when, Last: when, Subject: text, Explanation: text, ExplainedBy: id,
		Evidence: []report.Evidence{}, Fix: texts,
	}
	_ = report.Probe{Name: report.ProbeName(text), Result: report.Result(text), Cause: id, Detail: text, MS: int64(number), Advisory: yes, RulesOut: []report.Tested{}}
)

func TestConstantsKeepTheirValues(t *testing.T) {
	got := fmt.Sprintln(report.Schema, checks.DefaultTimeout,
		[]report.Status{report.Stuck, report.Unknown, report.Starting, report.Healthy},
		[]int{report.Stuck.ExitCode(), report.Unknown.ExitCode(), report.Starting.ExitCode(), report.Healthy.ExitCode()},
		[]report.NodeRole{report.Worker, report.ControlPlane, report.APIServer, report.Bastion},
		[]report.DNSMode{report.Gossip, report.DNSNone},
		[]report.Role{report.Cause, report.Effect, report.Warning, report.Resolved},
		[]report.StageState{report.StageOK, report.StageFailed, report.StageBlocked, report.StageWaiting, report.StageNotReached, report.StageUnknown},
		[]report.Result{report.Pass, report.Fail, report.Skipped})
	const want = "1 10s [stuck unknown starting healthy] [1 3 3 0] [worker control-plane apiserver bastion] [gossip none] " +
		"[cause effect warning resolved] [ok failed blocked waiting not-reached unknown] [pass fail skipped]\n"
	if got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
}

// ownLog is a program's own Reader, which has only the release's methods.
type ownLog []journal.Entry

func (l ownLog) Read(_ context.Context, emit func(*journal.Entry)) error {
	for _, entry := range l {
		emit(&entry)
	}
	return nil
}

func (ownLog) Gaps() []journal.Gap { return nil }

func boot() *testkit.Boot {
	return testkit.NewBoot(time.Date(2024, 3, 12, 9, 0, 0, 0, time.UTC)).Start("1.30.0")
}

func TestAProgramDiagnosesInStepsAndWritesTheReport(t *testing.T) {
	const want = "stuck: cause bootstrap.sts-rejected x4"
	b := boot().FailTask(4, testkit.BootstrapTask, testkit.STSRefusal)
	files := os.DirFS(testkit.NewTree(t).Journal(b).Dir)
	for name, log := range map[string]journal.Reader{
		"its own reader": ownLog(b.Entries),
		"a text":         journal.Open(strings.NewReader(b.Syslog()), journal.Options{Name: "syslog", Modified: b.Now}),
		"a journal":      journal.OpenDirs(files, journal.DirOptions{Dirs: []string{"var/log/journal", "run/log/journal"}}),
	} {
		d := checks.New(checks.Options{Name: "node-a", KeepLog: true})
		testkit.Check(t, d.Read(t.Context(), log))
		d.Refresh(t.Context())
		d.Probe(t.Context())
		if node := d.Report(); testkit.Digest(node) != want || node.Name != "node-a" || node.RootCause().Count != 4 || d.Entries() != len(b.Entries) {
			t.Errorf("%s: %s, named %s, from %d entries", name, testkit.Digest(node), node.Name, d.Entries())
		}
		pseudonyms := checks.NewPseudonyms()
		snapshot, err := d.Snapshot(pseudonyms)
		testkit.Check(t, err)
		restored, err := checks.Restore(t.Context(), checks.Options{}, snapshot.Entries, snapshot.State)
		testkit.Check(t, err)
		if got := testkit.Digest(restored.Report()); got != want || len(pseudonyms.Key()) == 0 {
			t.Errorf("%s, restored: %s, with the pseudonyms %v", name, got, pseudonyms.Key())
		}
		var out bytes.Buffer
		for _, err := range []error{report.WriteJSON(&out, snapshot.Report), report.WriteMarkdown(&out, snapshot.Report), report.WriteText(&out, snapshot.Report, report.TextOptions{})} {
			testkit.Check(t, err)
		}
		if strings.Count(out.String(), "bootstrap.sts-rejected") < 3 || strings.Contains(out.String(), testkit.Host) {
			t.Errorf("%s, written:\n%s", name, &out)
		}
	}
}

func TestAProgramTellsWhyALogIsUnusable(t *testing.T) {
	for content, want := range map[string]error{"": journal.ErrEmpty, "\x7fELF" + strings.Repeat("\x00\x01\x02\xff", 500): journal.ErrBinary} {
		if err := journal.Open(strings.NewReader(content), journal.Options{}).Read(t.Context(), func(*journal.Entry) {}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
