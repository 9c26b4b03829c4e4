package checks_test

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// The properties run the same cases every time, unless -rapid.seed asks for others.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// episode is a named part of a made-up boot.
type episode struct {
	name string
	play func(*testkit.Boot)
}

func (e episode) GoString() string { return e.name }

var faultEpisodes = []episode{
	{"region denied", func(b *testkit.Boot) { b.FailEarly(2, regionDenied) }},
	{"refused", func(b *testkit.Boot) { b.FailTask(3, bootstrap, refused) }},
	{"STS", func(b *testkit.Boot) { b.FailTask(2, bootstrap, testkit.STSRefusal) }},
	{"unknown task", func(b *testkit.Boot) { b.FailTask(2, "Widget/a", bentWidget) }},
	{"hook", hookRound},
	{"gossip", func(b *testkit.Boot) { b.GossipRound() }},
	{"swap", func(b *testkit.Boot) { b.Crashes(3, "kubelet", "F server.go] "+swapOn) }},
	{"runtime crashes", func(b *testkit.Boot) { b.Crashes(2, "containerd", oddExit) }},
	{"no API", func(b *testkit.Boot) { b.Loop(4, minute, "kubelet", noAPI) }},
	{"no CNI", func(b *testkit.Boot) { b.Loop(2, 5*second, "kubelet", testkit.NoCNI) }},
	{"disk", func(b *testkit.Boot) { b.Loop(1, second, "etcd", diskFull) }},
	{"quorum", func(b *testkit.Boot) { b.Loop(3, 10*second, "etcd", noQuorum) }},
	{"add-ons", func(b *testkit.Boot) { b.Loop(2, minute, "protokube", channels) }},
}

var progressEpisodes = []episode{
	{"finish", func(b *testkit.Boot) { b.Finish() }},
	{"join", func(b *testkit.Boot) { b.Finish().Join() }},
	{"register", func(b *testkit.Boot) { b.Register() }},
	{"not ready", func(b *testkit.Boot) { b.NotReady() }},
	{"kubelet goes on", func(b *testkit.Boot) { b.Info(13*minute, "kubelet", "syncing") }},
}

var rebootEpisode = episode{"reboot", func(b *testkit.Boot) { b.Reboot().Start("1.30.0") }}

// drawPlot draws what happens on a node.
func drawPlot(t *rapid.T, more ...episode) []episode {
	either := rapid.OneOf(rapid.SampledFrom(faultEpisodes), rapid.SampledFrom(slices.Concat(progressEpisodes, more)))
	return rapid.SliceOfN(either, 1, 6).Draw(t, "plot")
}

// play leaves two seconds between episodes, since text logs can't order two files' lines within one.
func play(from time.Time, plot []episode) *testkit.Boot {
	b := testkit.NewBoot(from).Start("1.30.0")
	for _, e := range plot {
		e.play(b.Wait(2 * second))
	}
	return b
}

// logFile is a saved text.
type logFile struct{ name, text string }

func (f logFile) GoString() string { return f.name }

func syslogOf(list []journal.Entry) string { return (&testkit.Boot{Entries: list}).Syslog() }

// unitFiles saves a log as journalctl -u does, in a file for each unit.
func unitFiles(b *testkit.Boot) []logFile {
	var units []string
	lines := map[string][]journal.Entry{}
	for _, e := range b.Entries {
		if lines[e.Unit] == nil {
			units = append(units, e.Unit)
		}
		lines[e.Unit] = append(lines[e.Unit], e)
	}
	var files []logFile
	for _, unit := range units {
		files = append(files, logFile{strings.TrimSuffix(unit, ".service") + ".log", syslogOf(lines[unit])})
	}
	return files
}

func judgeFiles(t *testing.T, files ...logFile) report.Node {
	var logs []journal.Reader
	for _, f := range files {
		logs = append(logs, text(f.name, f.text))
	}
	return checks.Diagnose(t.Context(), checks.Options{}, logs...)
}

func judgeLog(t *testing.T, list []journal.Entry) report.Node {
	return checks.Diagnose(t.Context(), checks.Options{}, &entries{list})
}

func wantSameVerdict(t *rapid.T, got, want report.Node) {
	if testkit.Digest(got) != testkit.Digest(want) {
		t.Fatalf("\n got %s\nwant %s", testkit.Digest(got), testkit.Digest(want))
	}
}

func wantSameJSON(t *rapid.T, got, want report.Node) {
	a, _ := json.Marshal(got)
	b, _ := json.Marshal(want)
	if len(a) == 0 || string(a) != string(b) {
		t.Fatalf("\n got %s\nwant %s", a, b)
	}
}

func holdsAlways(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	t.Parallel()
	rapid.Check(t, property)
}

func TestTheSameLogGivesTheSameJSON(t *testing.T) {
	holdsAlways(t, func(r *rapid.T) {
		b := play(start, drawPlot(r, rebootEpisode))
		wantSameJSON(r, judgeLog(t, b.Entries), judgeLog(t, b.Entries))
	})
}

func TestAShiftOfAllTimesChangesNoVerdict(t *testing.T) {
	holdsAlways(t, func(r *rapid.T) {
		plot := drawPlot(r, rebootEpisode)
		// Near midnight at the end of a month, a leap day or a year.
		day := rapid.SampledFrom([]time.Time{time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), time.Date(2023, 7, 1, 0, 0, 0, 0, time.UTC)})
		shifted := play(day.Draw(r, "midnight").Add(-time.Duration(rapid.IntRange(0, 900).Draw(r, "seconds before"))*second), plot)
		want := judgeLog(t, play(start, plot).Entries)
		wantSameVerdict(r, judgeLog(t, shifted.Entries), want)
		wantSameVerdict(r, judgeFiles(t, logFile{"syslog", shifted.Syslog()}), judgeFiles(t, logFile{"syslog", play(start, plot).Syslog()}))
	})
}

func TestOtherDaemonsChangeNoVerdict(t *testing.T) {
	complaints := []string{diskFull, refused, wrongName, swapOn, noQuorum, "success", "panic: boom", `event="NodeReady"`}
	holdsAlways(t, func(r *rapid.T) {
		b := play(start, drawPlot(r, rebootEpisode))
		noisy := slices.Clone(b.Entries)
		for range 12 {
			at := rapid.IntRange(0, len(noisy)-1).Draw(r, "at")
			e := noisy[at]
			e.Identifier = rapid.SampledFrom([]string{"sshd", "node_exporter", "backup-agent"}).Draw(r, "daemon")
			e.Unit, e.PID, e.Message = e.Identifier+".service", 555, rapid.SampledFrom(complaints).Draw(r, "line")
			noisy = slices.Insert(noisy, at, e)
		}
		wantSameVerdict(r, judgeLog(t, noisy), judgeLog(t, b.Entries))
	})
}

func TestMoreOfAFaultNeverMakesANodeHealthier(t *testing.T) {
	worstFirst := []report.Status{report.Stuck, report.Unknown, report.Healthy}
	holdsAlways(t, func(r *rapid.T) {
		fault := rapid.SampledFrom(faultEpisodes).Draw(r, "fault")
		plot := append(drawPlot(r, rebootEpisode), fault)
		before, after := judgeLog(t, play(start, plot).Entries), judgeLog(t, play(start, append(plot, fault)).Entries)
		if slices.Index(worstFirst, after.Status) > slices.Index(worstFirst, before.Status) {
			r.Fatalf("%s became %s", testkit.Digest(before), testkit.Digest(after))
		}
	})
}

func TestAFailedProbeNeverMakesANodeHealthier(t *testing.T) {
	worstFirst := []report.Status{report.Stuck, report.Unknown, report.Healthy}
	causes := []report.CauseID{"host.disk-full", "cloud.imds-unreachable", "bootstrap.refused", "bootstrap.tls", "cert.expired", "apiserver.not-listening"}
	holdsAlways(t, func(r *rapid.T) {
		b := play(start, drawPlot(r, rebootEpisode))
		before, after := savedLog(b).judge(t), savedLog(b).fails("probe", rapid.SampledFrom(causes).Draw(r, "cause")).judge(t)
		if slices.Index(worstFirst, after.Status) > slices.Index(worstFirst, before.Status) {
			r.Fatalf("%s became %s", testkit.Digest(before), testkit.Digest(after))
		}
	})
}

func TestASnapshotGivesItsOwnVerdictAgain(t *testing.T) {
	holdsAlways(t, func(r *rapid.T) {
		d := checks.New(checks.Options{})
		testkit.Check(t, d.Read(t.Context(), logOf(play(start, drawPlot(r, rebootEpisode)))))
		snapshot, err := d.Snapshot(nil)
		testkit.Check(t, err)
		restored, err := checks.Restore(t.Context(), checks.Options{}, snapshot.Entries, snapshot.State)
		testkit.Check(t, err)
		wantSameVerdict(r, restored.Report(), d.Report())
	})
}

func logSplitByUnit(t *testing.T, more ...episode) {
	holdsAlways(t, func(r *rapid.T) {
		b := play(start, drawPlot(r, more...))
		wantSameVerdict(r, judgeFiles(t, rapid.Permutation(unitFiles(b)).Draw(r, "files")...), judgeFiles(t, logFile{"syslog", b.Syslog()}))
	})
}

// logRotated cuts a log between episodes, and gives the pieces in any order.
func logRotated(t *testing.T, more ...episode) {
	holdsAlways(t, func(r *rapid.T) {
		plot := drawPlot(r, more...)
		whole := play(start, plot).Syslog()
		cut := len(play(start, plot[:rapid.IntRange(0, len(plot)-1).Draw(r, "cut")]).Syslog())
		// A marker stands between two lines of one file.
		if lines := strings.SplitAfterN(whole[cut:], "\n", 3); strings.HasPrefix(lines[0], "-- Boot") {
			cut += len(lines[0] + lines[1])
		}
		files := rapid.Permutation([]logFile{{"syslog.1", whole[:cut]}, {"syslog", whole[cut:]}}).Draw(r, "files")
		wantSameVerdict(r, judgeFiles(t, files...), judgeFiles(t, logFile{"syslog", whole}))
	})
}

func filesInAnyOrder(t *testing.T, same func(*rapid.T, report.Node, report.Node), more ...episode) {
	holdsAlways(t, func(r *rapid.T) {
		files := unitFiles(play(start, drawPlot(r, more...)))
		same(r, judgeFiles(t, rapid.Permutation(files).Draw(r, "files")...), judgeFiles(t, files...))
	})
}

func TestALogSplitByUnitChangesNoVerdict(t *testing.T)    { logSplitByUnit(t) }
func TestALogThatWasRotatedChangesNoVerdict(t *testing.T) { logRotated(t) }
func TestTheOrderOfFilesChangesNoVerdict(t *testing.T)    { filesInAnyOrder(t, wantSameVerdict) }
