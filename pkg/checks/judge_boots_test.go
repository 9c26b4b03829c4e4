package checks_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

func TestALogGivenTwiceChangesNoVerdict(t *testing.T) {
	holdsAlways(t, func(r *rapid.T) {
		log := play(start, drawPlot(r, rebootEpisode)).Syslog()
		wantSameVerdict(r, judgeFiles(t, logFile{"syslog", log}, logFile{"journal.log", log}), judgeFiles(t, logFile{"syslog", log}))
	})
}

func TestALogOfSeveralBootsSplitByUnitChangesNoVerdict(t *testing.T) {
	logSplitByUnit(t, rebootEpisode)
}
func TestALogOfSeveralBootsThatWasRotatedChangesNoVerdict(t *testing.T) { logRotated(t, rebootEpisode) }
func TestTheOrderOfFilesChangesNoJSON(t *testing.T)                     { filesInAnyOrder(t, wantSameJSON, rebootEpisode) }

var bootMarker = regexp.MustCompile(`(?m)^-- Boot \w+ --$`)

// withoutIDs marks reboots as journalctl did before it printed their ids.
func withoutIDs(files []logFile) []logFile {
	for i := range files {
		files[i].text = bootMarker.ReplaceAllString(files[i].text, "-- Reboot --")
	}
	return files
}

// exported replaces a unit's text with the journal's export form, in which each entry names its boot.
func exported(b *testkit.Boot, unit string) []logFile {
	var export strings.Builder
	for _, e := range b.Entries {
		if e.Unit == unit {
			testkit.WriteExport(&export, e)
		}
	}
	files := slices.DeleteFunc(unitFiles(b), func(f logFile) bool { return f.name == strings.TrimSuffix(unit, "service")+"log" })
	return append(files, logFile{"unit.export", export.String()})
}

func TestBootsBelongToTheNodeAndNotToAFile(t *testing.T) {
	t.Parallel()
	again := func(b *testkit.Boot) *testkit.Boot { return b.Wait(minute).Reboot().Start("1.30.0") }
	mended := func() *testkit.Boot {
		return again(begunLog().Info(second, "kubelet", "hello").FailTask(3, "Package/socat", dpkgLocked)).Finish().Ready()
	}
	relapsed := func() *testkit.Boot {
		return again(joinedLog()).FailTask(2, bootstrap, testkit.STSRefusal).Info(3*second, "kubelet", "syncing")
	}
	const well, refusal = "healthy: resolved package.locked x3", "stuck: cause bootstrap.sts-rejected x2"
	for name, test := range map[string]struct {
		boot *testkit.Boot
		want string
	}{
		"healthy after a reboot":                      {mended(), well},
		"stuck after a reboot":                        {relapsed(), refusal},
		"joined only before the reboot":               {joinedLog().Info(second, "containerd", "serving").Wait(minute).Reboot().Info(second, "containerd", "serving"), "unknown"},
		"Ready only before the reboot":                {again(joinedLog()).Finish(), "unknown"},
		"an old fault in an unmarked file":            {again(begunLog().Loop(2, minute, "etcd", diskFull)).FailTask(2, bootstrap, testkit.STSRefusal), refusal + ", resolved host.disk-full x2"},
		"an old crash loop in an unmarked file":       {again(begunLog().Crashes(3, "protokube", oddExit)).Finish(), "unknown"},
		"a file that begins after the reboot":         {again(begunLog()).Finish().Crashes(3, "kubelet", "F x.go] "+swapOn), "stuck: cause kubelet.swap-enabled x3"},
		"one file marks two reboots, and another one": {again(again(joinedLog()).Finish()).Info(second, "kubelet", "hello").FailEarly(2, regionDenied), "stuck: cause statestore.region-lookup-denied x2"},
		"each file marks a different reboot":          {again(finishedLog().Info(second, "etcd", "hello").Ready()).Finish().Ready().Wait(time.Hour).Reboot().Info(second, "etcd", "hello"), "unknown"},
		"the files end in the same second": {again(begunLog().Loop(1, second, "protokube", noAddress)).FailTask(2, bootstrap, noGossipName).Loop(1, 0, "protokube", noAddress),
			"stuck: cause gossip.no-private-ip x2, effect gossip.name-unresolved x2"},
	} {
		b := test.boot
		for form, files := range map[string][]logFile{
			"one file":                     {{"journal.log", b.Syslog()}},
			"markers with ids":             unitFiles(b),
			"markers without ids":          withoutIDs(unitFiles(b)),
			"the journal and its extracts": withoutIDs(append(unitFiles(b), logFile{"journal.log", b.Syslog()})),
			"an export beside text":        exported(b, nodeupUnit),
		} {
			// Without ids, two markers whose spans overlap are one reboot.
			if name == "each file marks a different reboot" && form == "markers without ids" {
				continue
			}
			for range 2 {
				slices.Reverse(files)
				if got := testkit.Digest(judgeFiles(t, files...)); got != test.want {
					t.Errorf("%s, %s, from %s on:\n got %s\nwant %s", name, form, files[0].name, got, test.want)
				}
			}
		}
	}
}

func TestAReaderNeedNotBeComparable(t *testing.T) {
	t.Parallel()
	node := checks.Diagnose(t.Context(), checks.Options{}, gappyLog{"one is torn"}, gappyLog{"two is torn"})
	if !slices.Equal(node.Gaps, []string{"one is torn", "two is torn"}) {
		t.Errorf("gaps: %q", node.Gaps)
	}
}

type gappyLog []string

func (gappyLog) Read(context.Context, func(*journal.Entry)) error { return nil }
func (g gappyLog) Gaps() []journal.Gap                            { return []journal.Gap{{Text: g[0]}} }

func TestTheSummaryGivesTheGraceTimeThatApplied(t *testing.T) {
	rulings{
		{"a rule's own", liveNode(finishedLog().Loop(1, minute, "kubelet", "failed to garbage collect required amount of images")), "5m"},
	}.say(t, summaryOf)
}
