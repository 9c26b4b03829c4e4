package checks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// narrowings diagnoses a log as a journal, which is sought in, and as text, which is filtered.
func narrowings(t *testing.T, b *testkit.Boot) map[string]func(checks.Options) report.Node {
	tree, text := testkit.NewTree(t).Journal(b), b.Syslog()
	return map[string]func(checks.Options) report.Node{
		"journal": func(options checks.Options) report.Node {
			options.Root = tree.Dir
			return checks.Diagnose(t.Context(), options)
		},
		"text": func(options checks.Options) report.Node {
			return checks.Diagnose(t.Context(), options, journal.Open(strings.NewReader(text), journal.Options{Name: "saved.log", Modified: b.Now}))
		},
	}
}

func refusedFor(rounds int) *testkit.Boot {
	return begunLog().FailTask(rounds, testkit.BootstrapTask, testkit.STSRefusal)
}

func TestNarrowingPicksItsLinesAndSaysSo(t *testing.T) {
	b := refusedFor(20).Reboot().Start("1.30.0").Finish().Ready().Idle(minute).Reboot().Start("1.30.0").FailTask(30, testkit.BootstrapTask, testkit.NoRecord)
	const first, last = "stuck: cause bootstrap.sts-rejected", "stuck: cause bootstrap.dns-not-found"
	for form, diagnose := range narrowings(t, b) {
		for _, row := range []struct {
			options   checks.Options
			want, gap string
		}{
			{checks.Options{Boot: "0"}, last + " x30", "only boot 3 of 3"},
			{checks.Options{Boot: "-1"}, "healthy", "that boot is over"},
			{checks.Options{Boot: "1"}, first + " x20", "only boot 1 of 3"},
			{checks.Options{Boot: b.Entries[len(b.Entries)-1].Boot + "-2"}, first + " x20", "only boot 1 of 3"},
			{checks.Options{Boot: "1", Last: 45 * second}, first + " x5", "counts begin there"},
			{checks.Options{Last: 95 * second}, last + " x10", "counts begin there"},
			{checks.Options{Since: b.Now.Add(-25 * second)}, last + " x3", "--since: only the lines from 2024-03-12T09:"},
			{checks.Options{Since: b.Now.Add(second)}, "unknown", "--since"},
			{checks.Options{Boot: "-3"}, "unknown", "there is no boot -3: the logs show 3"},
		} {
			if node := diagnose(row.options); testkit.Digest(node) != row.want || !strings.Contains(fmt.Sprint(node.Gaps), row.gap) {
				t.Errorf("%s, %+v: got %s, gaps %q; want %s, %q", form, row.options, testkit.Digest(node), node.Gaps, row.want, row.gap)
			}
		}
	}
}

func TestNoCutMakesANodeHealthyOrStuck(t *testing.T) {
	for name, b := range map[string]*testkit.Boot{
		"a joined node's brief error": joinedLog().Idle(time.Hour).Loop(2, second, "kubelet", testkit.NoCNI),
		"a fault that has cleared":    refusedFor(5).Finish().Join().Idle(20 * minute),
		"a hook that failed early":    boot("1.35.0").FailHook("tune", "tune: not found").Idle(minute).Finish().Join().Idle(minute),
		"a late line of nodeup's":     begunLog().Ready().Info(minute, "nodeup", "a last line").Idle(time.Hour),
		"a script that ran again":     joinedLog().Reboot().Script(scriptBegan).Script(cloudInitDone).Idle(minute),
		"a loop":                      refusedFor(5),
	} {
		for form, diagnose := range narrowings(t, b) {
			whole := diagnose(checks.Options{})
			cuts := []checks.Options{{Boot: "0"}}
			for _, e := range b.Entries {
				cuts = append(cuts, checks.Options{Since: e.Time.Truncate(second)})
			}
			for _, options := range cuts {
				if cut := diagnose(options); cut.Status != report.Unknown && (cut.Status != whole.Status || cut.Cause != whole.Cause) {
					t.Errorf("%s as %s, %+v: %s, but the whole is %s", name, form, options, testkit.Digest(cut), testkit.Digest(whole))
				}
			}
			if all := diagnose(checks.Options{Last: 24 * time.Hour}); testkit.Digest(all) != testkit.Digest(whole) {
				t.Errorf("%s as %s: a window around all of it gives %s, not %s", name, form, testkit.Digest(all), testkit.Digest(whole))
			}
		}
	}
}

func TestACauseThatIsCutOffIsNamedWhereTheTextHasIt(t *testing.T) {
	b := boot("1.20.0").GossipRound().FailTask(10, testkit.BootstrapTask, noGossipName)
	if node := narrowings(t, b)["text"](checks.Options{Last: minute}); !strings.Contains(fmt.Sprint(node.Gaps), "the cause is gossip.no-private-ip") {
		t.Errorf("got %s, gaps %q", testkit.Digest(node), node.Gaps)
	}
}

func TestSinceCountsCrashesItselfAndGoesByTheClockOnALiveNode(t *testing.T) {
	b := testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.20.0").Repeat(20, func(b *testkit.Boot) { b.GossipRound() })
	diagnose := narrowings(t, b)["text"]
	if node := diagnose(checks.Options{Last: minute}); node.Cause != "gossip.no-private-ip" || node.RootCause().Count != 9 {
		t.Errorf("saved: %s", testkit.Digest(node))
	}
	if node := diagnose(checks.Options{Last: minute, Live: true}); testkit.Digest(node) != "unknown" {
		t.Errorf("live, an hour after the log's end: %s", testkit.Digest(node))
	}
}

func TestAnOldLoopGetsNoGraceFromACut(t *testing.T) {
	b := testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.30.0").FailTask(358, testkit.BootstrapTask, testkit.NoRecord)
	if node := narrowings(t, b)["text"](checks.Options{Last: 2 * minute, Live: true}); node.Cause != "bootstrap.dns-not-found" {
		t.Errorf("got %s", testkit.Digest(node))
	}
}

func TestLinesThatAreCutOffStillGiveTheirFacts(t *testing.T) {
	const download = `Downloading "https://github.com/containerd/containerd/releases/download/v1.7.16/containerd-1.7.16-linux-amd64.tar.gz"`
	b := begunLog().Nodeup("I http.go", download).FailTask(20, testkit.BootstrapTask, testkit.STSRefusal)
	diagnose := narrowings(t, b)["text"]
	for _, known := range []*report.Facts{nil, {KopsVersion: "1.29.0", InstanceGroup: "spot"}} {
		whole, cut := diagnose(checks.Options{Known: known}).Facts, diagnose(checks.Options{Known: known, Last: minute}).Facts
		if whole.Runtime != "containerd 1.7.16" || fmt.Sprint(cut) != fmt.Sprint(whole) {
			t.Errorf("knowing %+v: got %+v, but the whole gives %+v", known, cut, whole)
		}
	}
}
