package checks_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks/internal/verdict"
	"nodediag/pkg/report"
)

// rowStory is a scene in which a row of the judge's tables decides, and one as like it as can be in which it doesn't.
type rowStory struct{ decides, nearMiss scene }

func rowStories() map[string]rowStory {
	logs := func(decides, nearMiss *testkit.Boot) rowStory { return rowStory{savedLog(decides), savedLog(nearMiss)} }
	fails := func(b *testkit.Boot) *testkit.Boot { return b.Loop(3, 2*second, "kubelet", wrongName) }
	task := func() *testkit.Boot { return begunLog().FailTask(2, bootstrap, refused) }
	early := func() *testkit.Boot { return begunLog().FailEarly(2, regionDenied) }
	cni := func() *testkit.Boot { return finishedLog().Loop(1, second, "kubelet", testkit.NoCNI) }
	swap := func() *testkit.Boot { return dies(finishedLog(), 2, "kubelet", swapOn) }
	outage := func(b *testkit.Boot) *testkit.Boot { return b.Loop(20, 10*second, "kubelet", noAPI) }
	script := func() *testkit.Boot { return blankLog().Script(diskFull) }
	return map[string]rowStory{
		"rebooted":          logs(fails(finishedLog()).Reboot().Noise(), fails(finishedLog().Reboot())),
		"watch-moved-on":    logs(watchSays(early(), "STARTING"), watchSays(begunLog(), "STARTING").FailEarly(2, regionDenied)),
		"cleared-by-a-mark": logs(outage(finishedLog()).Register(), outage(finishedLog().Register())),
		"nodeup-finished":   logs(task().Finish(), finishedLog().FailTask(2, bootstrap, refused)),
		"nodeup-turned-away": logs(task().Wait(second).Nodeup("I client.go", turnedAway).Ready(),
			begunLog().Nodeup("I client.go", turnedAway).Ready().FailTask(2, bootstrap, refused)),
		"task-passed":           logs(task().Round(62).Round(63), task().Round(61).Round(61)),
		"tasks-began":           logs(early().Round(0), task().Round(0)),
		"nodeup-moved-on":       logs(task().FailTask(1, bootstrap, testkit.STSRefusal), task().FailTask(1, "Package/socat", dpkgLocked)),
		"script-got-past":       logs(script().Round(1), script().Idle(time.Hour)),
		"became-ready":          logs(fails(finishedLog()).Ready(), fails(joinedLog())),
		"program-came-back":     logs(swap().Info(2*minute, "kubelet", "syncing"), swap().Info(30*second, "kubelet", "syncing")),
		"died-otherwise":        logs(dies(swap(), 2, "kubelet", wrongName), swap().Loop(2, 10*second, "kubelet", wrongName)),
		"quiet-on-a-ready-node": logs(fails(joinedLog()).Idle(7*minute), fails(joinedLog()).Idle(5*minute)),
		"writer-went-on":        logs(fails(finishedLog()).Info(11*minute, "kubelet", "syncing"), fails(finishedLog()).Idle(11*minute)),

		"another-nodes-trouble": logs(blankLog().Info(second, "kops-controller", impersonation), begunLog().Nodeup("I client.go", turnedAway)),
		"parked":                logs(fails(parkedLog()), fails(finishedLog())),
		"nodeup-went-on":        logs(joinedLog().Wait(second).Nodeup("W volumes.go", noVolume), joinedLog().FailEarly(1, noVolume)),
		"not-the-boots-own":     logs(joinedLog().Say("", "kernel", 0, outOfMemory), finishedLog().Say("", "kernel", 0, outOfMemory)),
		"failed-once":           logs(joinedLog().Loop(1, minute, "protokube", channels), joinedLog().Loop(2, minute, "protokube", channels)),
		"paused":                logs(outage(joinedLog()).Idle(2*minute), outage(joinedLog()).Idle(minute)),
		"brief":                 logs(joinedLog().Loop(5, 10*second, "kubelet", noAPI), outage(joinedLog())),

		"watch-named-it": logs(watchNames(begunLog(), "kubelet.swap-enabled"), watchNames(swap().Ready(), "kubelet.swap-enabled")),
		"within-grace":   {liveNode(cni().Wait(minute)), liveNode(cni().Wait(time.Hour))},
		"writer-unknown": {pasted(diskFull), savedLog(blankLog().Loop(1, second, "kubelet", diskFull))},
		"only-probed":    {savedLog(begunLog()).fails("dns", "bootstrap.refused"), savedLog(task()).fails("dns", "bootstrap.refused")},
		"passed-over":    logs(begunLog().Nodeup("W volumes.go", noVolume), begunLog().FailEarly(1, noVolume)),
		"last-words":     logs(dies(finishedLog(), 2, "kubelet", bentWidget), swap()),
		"symptom-only":   logs(cni(), swap()),
		"exact":          logs(swap(), cni()),

		"start-left-out":     {savedLog(joinedLog().Idle(time.Hour)).lastOnly(minute), savedLog(joinedLog().Idle(time.Hour)).lastOnly(2 * time.Hour)},
		"not-a-node":         {savedLog(blankLog().Noise()).tree(false, false), savedLog(begunLog()).tree(false, false)},
		"order-unknown":      {savedOutOfOrder(fails(blankLog().Wait(time.Hour)), joinedLog()), savedOutOfOrder(joinedLog(), fails(blankLog().Wait(time.Hour)))},
		"cause-within-grace": {liveNode(cni()), savedLog(cni())},
		"has-a-cause":        logs(task(), task().Finish()),
		"joined-but-unread":  {savedLog(joinedLog()).gap(time.Time{}), savedLog(joinedLog()).gap(start)},
		"in-a-warm-pool":     logs(parkedLog(), begunLog().Nodeup("I command.go", warmPool)),
		"bastion":            {savedLog(finishedLog()).role(report.Bastion), savedLog(begunLog()).role(report.Bastion)},
		"joined":             logs(joinedLog(), joinedLog().NotReady()),
		"fault-cleared": {liveNode(task().Wait(time.Hour)).passes("kops-controller", "bootstrap.refused", ""),
			liveNode(task()).passes("kops-controller", "bootstrap.refused", "")},
		"moving":        {liveNode(finishedLog()), liveNode(finishedLog().Wait(time.Hour))},
		"nothing-shows": logs(finishedLog(), joinedLog()),
	}
}

// saidBy returns a scene's report, and the sentences that -v logs for a row.
func saidBy(t *testing.T, row string, s scene) (node report.Node, sentences []string) {
	t.Helper()
	core, logged := observer.New(zap.DebugLevel)
	s.options.Log = zap.New(core)
	node = s.judge(t)
	for _, entry := range logged.FilterField(zap.String("row", row)).All() {
		why, _ := entry.ContextMap()["why"].(string)
		sentences = append(sentences, why)
	}
	return node, sentences
}

func TestEveryRowDecidesAStoryAndNotItsNearMiss(t *testing.T) {
	t.Parallel()
	stories, rows := rowStories(), verdict.Rows()
	if len(stories) != len(rows) {
		t.Errorf("%d stories for the %d rows", len(stories), len(rows))
	}
	for _, row := range rows {
		t.Run(row, func(t *testing.T) {
			story, found := stories[row]
			if !found {
				t.Fatal("the row has no story")
			}
			node, sentences := saidBy(t, row, story.decides)
			wantCoherent(t, node)
			// A stuck node's summary is about nodeup's retries.
			if sentences == nil || row != "has-a-cause" && !strings.Contains(node.Summary+whyOf(node), sentences[0]) {
				t.Errorf("it says %q, and the report of %s says %q", sentences, testkit.Digest(node), node.Summary+whyOf(node))
			}
			if node, sentences = saidBy(t, row, story.nearMiss); sentences != nil {
				t.Errorf("it decides the near miss, %s: %q", testkit.Digest(node), sentences)
			}
		})
	}
}

func whyOf(node report.Node) string {
	var all []string
	for _, f := range node.Findings {
		all = append(all, string(f.ID)+": "+strings.Join(f.Why, " "))
	}
	return strings.Join(all, "\n")
}

func TestAFindingSaysWhyItHasItsRole(t *testing.T) {
	gossip := func() *testkit.Boot {
		return begunLog().Loop(1, second, "protokube", noAddress).FailTask(1, bootstrap, noGossipName)
	}
	cni := func() *testkit.Boot { return finishedLog().Loop(1, second, "kubelet", testkit.NoCNI) }
	two := func() *testkit.Boot {
		return finishedLog().Loop(1, second, "kubelet", swapOn).Loop(1, second, "kubelet", tokenRejected)
	}
	rulings{
		{"what it explains, and follows from", savedLog(gossip()), "It explains gossip.name-unresolved; It follows from gossip.no-private-ip; !ranks before; !earlier in the boot"},
		{"one that explains nothing", savedLog(cni()), "!It explains; !ranks before; !only a warning"},
		{"the boot's order settles a tie", savedLog(two()), "earlier in the boot than auth.token-rejected; kubelet.swap-enabled ranks before it"},
		{"and only a tie", savedLog(finishedLog().Loop(1, second, "kubelet", swapOn).FailTask(1, "Widget/a", bentWidget)), "ranks before it; !earlier in the boot"},
		{"a node that isn't stuck has no cause", liveNode(cni()), "only a warning while the node is starting"},
		{"one loop is brief, and another is not", savedLog(joinedLog().Loop(1, second, "kube-scheduler", noAPI).Loop(5, minute, "kubelet", noAPI)), "!for a moment"},
		{"a hook that recovered", savedLog(begunLog().FailHook("tune", "x").Tell(second, tuneUnit, "Finished Kops Hook tune.")), "tune.service is no longer failing"},
		{"a probe shows it", savedLog(begunLog()).fails("disk", "host.disk-full"), "disk probe shows it now; !doesn't depend"},
		{"a probe shows what the boot doesn't need", savedLog(joinedLog()).fails("s3", "statestore.access-denied"), "s3 probe fails; doesn't depend"},
		{"a probe clears it", liveNode(begunLog().FailEarly(1, regionDenied).Wait(time.Hour)).passes("s3", "statestore.region-lookup-denied", ""), "s3 probe; now passes"},
		{"a silence", savedLog(begunLog().Idle(time.Hour)), "never came"},
		{"a network agent's death is a cause of its own", savedLog(dies(finishedLog(), 1, "calico-node", bentWidget)), "names a reason"},
		{"nodeup's unknown error is no death", savedLog(begunLog().FailEarly(1, bentWidget)), "but not why"},
		{"a death by a known symptom", savedLog(dies(finishedLog(), 1, scheduler, noAPI)), "but not why"},
	}.say(t, whyOf)
}

func TestNoReasonIsGivenTwiceOrEmpty(t *testing.T) {
	t.Parallel()
	node := savedLog(finishedLog().Loop(1, second, "kubelet", wrongName).Loop(1, second, "etcd", wrongName).Reboot().Loop(1, second, "kubelet", swapOn)).judge(t)
	for _, f := range node.Findings {
		if len(f.Why) != 1 || slices.Contains(f.Why, "") {
			t.Errorf("%s: %q", f.ID, f.Why)
		}
	}
}
