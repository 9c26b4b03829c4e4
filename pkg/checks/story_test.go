package checks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func (s scene) tell(t *testing.T) report.Story {
	t.Helper()
	var redactor checks.Redactor
	return redactor.Timeline([]report.Story{redactor.Story(s.diagnose(t))}, nil).Nodes[0]
}

// outline puts a story in one line. An event that is not over ends in ">".
func outline(story report.Story) string {
	var events []string
	for _, e := range story.Events {
		words := e.Text
		switch {
		case e.Kind == report.LoopEvent:
			words = fmt.Sprintf("%s %s x%d", e.Role, e.ID, e.Count)
		case e.Suspect:
			words = fmt.Sprintf("suspect %s x%d", e.Text, e.Count)
		case e.Kind == report.ErrorEvent:
			words = fmt.Sprintf("error %s x%d", e.Text, e.Count)
		}
		if e.Ongoing {
			words += ">"
		}
		events = append(events, words)
	}
	return strings.TrimPrefix(strings.Join(events, ", "), "the log begins, ")
}

func TestWhatAStoryTells(t *testing.T) {
	t.Parallel()
	const begun = "the user-data script started, the script fetched nodeup, nodeup started, "
	fails := func(b *testkit.Boot, times int) *testkit.Boot { return b.Loop(times, minute, "kubelet", wrongName) }
	for _, row := range (rulings{
		{"no log", savedLog(blankLog()), ""},
		{"a sound boot, without its noise", amidNoise(finishedLog().Join()),
			begun + "nodeup finished, kubelet started, resolved cni.not-initialized x1, kubelet registered the node, the node became Ready"},
		{"a milestone once in each boot", savedLog(blankLog().Register().Register().Reboot().Register()), "kubelet registered the node, boot 2 of 2, kubelet registered the node"},
		{"but for the last change of readiness", savedLog(blankLog().Ready().Ready().NotReady().Ready()), "the node became Ready, the node became NotReady, the node became Ready"},
		{"systemd's word for nodeup's end", savedLog(blankLog().Tell(second, nodeupUnit, nodeupExited)), "nodeup finished"},
		{"loops in the order in which they began", savedLog(blankLog().FailTask(1, bootstrap, noGossipName).GossipRound()),
			"effect gossip.name-unresolved x2>, protokube started, cause gossip.no-private-ip x3>"},
		{"one loop for a cause's two writers", savedLog(fails(fails(blankLog(), 1).Loop(2, second, "etcd", wrongName), 2)), "cause cert.wrong-name x3>"},
		{"one in each boot", savedLog(fails(fails(blankLog(), 3).Reboot(), 2)), "resolved cert.wrong-name x3, boot 2 of 2, cause cert.wrong-name x2>"},
		{"whoever wrote it there", savedLog(fails(blankLog().Loop(3, second, "etcd", wrongName).Reboot(), 2)), "resolved cert.wrong-name x3, boot 2 of 2, cause cert.wrong-name x2>"},
		{"in however many files", saved("kubelet.log.1", syslog("09:00:00 kubelet "+wrongName), "kubelet.log", syslog("09:01:00 kubelet "+wrongName, "-- Reboot --", "09:05:00 kubelet "+wrongName)),
			"resolved cert.wrong-name x2, boot 2 of 2, cause cert.wrong-name x1>"},
		{"a hint is no loop in an earlier boot", savedLog(blankLog().Say("", "systemd-journald", 300, journalFull).Reboot().Loop(1, second, "kubelet", diskFull)), "boot 2 of 2, cause host.disk-full x1>"},
		{"lines that someone picked", pasted("the widget is idle"), "suspect the widget is idle x1"},
		{"but not beside a cause", pasted("the widget is idle", swapOn), "cause kubelet.swap-enabled x1>"},
		{"a milestone between two changes of readiness", savedLog(blankLog().Ready().Register().Ready()), "the node became Ready, kubelet registered the node"},
		{"and one around them", savedLog(blankLog().Register().NotReady().Ready().NotReady().Register()), "kubelet registered the node, the node became NotReady, the node became Ready, the node became NotReady"},
		{"rounds that only systemd has counted", savedLog(blankLog().Crashes(2, "kubelet", "F x.go] "+swapOn)).unit("kubelet.service", "activating auto-restart exit-code", second, 900),
			"cause kubelet.swap-enabled x900>"},
		{"a unit of which only systemd tells", savedLog(blankLog().Noise()).unit(tuneUnit, "failed failed exit-code", second, 0), "cause service.hook-failed x1>"},
		{"watch's verdict", savedLog(watchNames(blankLog(), "widget.bent")), "cause widget.bent x1>"},
		{"not what only a probe shows", savedLog(blankLog().Register()).fails("disk", "host.disk-full"), "kubelet registered the node"},
		{"not a hint that nothing backs", savedLog(blankLog().Nodeup("I s3context.go", `unable to get bucket location from region "eu-west-1"; scanning all regions: AccessDenied`)), "the log begins"},
		{"an unknown error that repeats", savedLog(blankLog().Loop(3, minute, "kubelet", bentWidget)), "suspect " + bentWidget + " x3>"},
		{"one that has stopped", savedLog(blankLog().Loop(3, second, "kubelet", bentWidget).Info(minute, "kubelet", "syncing")), "suspect " + bentWidget + " x3"},
		{"one that is over", savedLog(blankLog().Loop(3, second, "kubelet", bentWidget).Ready()), "error " + bentWidget + " x3, the node became Ready"},
		{"one in each boot", savedLog(says(says(blankLog(), "kubelet", "E", bentWidget).Reboot(), "kubelet", "E", bentWidget).Ready()),
			"error " + bentWidget + " x1, boot 2 of 2, error " + bentWidget + " x1, the node became Ready"},
		{"a warning while it is a suspect", savedLog(says(blankLog(), "kubelet", "W", bentWidget)), "suspect " + bentWidget + " x1"},
		{"and no longer", savedLog(says(blankLog(), "kubelet", "W", bentWidget).Ready()), "the node became Ready"},
		{"a line that a loop quotes stands once", savedLog(blankLog().Crashes(2, "kubelet", "E x.go] "+bentWidget)), "cause unit.crash-loop x2>"},
		{"with no times, the order of the lines", pasted(scriptBegan, noDownload, "Running nodeup"),

			"the user-data script started, resolved userdata.download-failed x1, the script fetched nodeup"},
	}) {
		if got := outline(row.scene.tell(t)); got != row.want {
			t.Errorf("%s:\n got %s\nwant %s", row.name, got, row.want)
		}
	}
}

func TestALoopsEventSpansAllItsWriters(t *testing.T) {
	t.Parallel()
	b := blankLog().Loop(1, minute, "etcd", wrongName).Loop(3, minute, "kubelet", wrongName).Loop(1, minute, "etcd", wrongName)
	events := savedLog(b).and("kube-scheduler.log", wrongName).tell(t).Events
	if got := clockOf(events[0].Time, events[0].Until, events[1].Time, events[1].Until); got != "09:01 - 09:01 09:05" || events[1].Source != "kubelet.service" {
		t.Errorf("got %s in %+v", got, events)
	}
}

func TestALongStoryKeepsWhatMattersAndCountsTheRest(t *testing.T) {
	t.Parallel()
	const boots = 70
	b := blankLog().Repeat(boots-1, func(b *testkit.Boot) { b.Start("1.30.0").FailEarly(2, regionDenied).Wait(time.Hour).Reboot() })
	b.Start("1.30.0").FailTask(1, bootstrap, testkit.STSRefusal)
	for _, part := range widgetParts {
		says(b, "kubelet", "E", "the "+part+" is bent")
	}
	story := savedLog(b.Loop(3, second, "kubelet", "the spring is loose: permission denied")).tell(t)
	for _, want := range []string{"boot 51 of 70", "boot 70 of 70, the user-data script started, the script fetched nodeup, nodeup started, cause bootstrap.sts-rejected x1>", "suspect the spring"} {
		if !strings.Contains(outline(story), want) {
			t.Errorf("want %q in %s", want, outline(story))
		}
	}
	if strings.Contains(outline(story), "boot 50 of 70") {
		t.Errorf("an old boot has taken a recent one's room: %s", outline(story))
	}
	told := map[report.EventKind]int{}
	for _, e := range story.Events {
		told[e.Kind]++
	}
	left := story.LeftOut
	all := []int{told[report.BootEvent] + left.Boots, told[report.MilestoneEvent] + left.Milestones, told[report.LoopEvent] + left.Loops, told[report.ErrorEvent] + left.Errors}
	if want := []int{boots, 3 * boots, boots, len(widgetParts) + 1}; len(story.Events) != 60 || !slices.Equal(all, want) {
		t.Errorf("%d events, and in all %v, want %v", len(story.Events), all, want)
	}
}

func TestEveryStoryIsInOrderAndCountsAsTheReportDoes(t *testing.T) {
	holdsAlways(t, func(r *rapid.T) {
		s := savedLog(play(start, drawPlot(r)))
		events := s.tell(t).Events
		if !slices.IsSortedFunc(events, func(a, b report.Event) int { return a.Time.Compare(b.Time) }) {
			r.Fatalf("out of order: %+v", events)
		}
		events = slices.DeleteFunc(events, func(e report.Event) bool { return e.Kind != report.LoopEvent })
		findings := s.judge(t).Findings
		for _, f := range findings {
			if len(events) != len(findings) || !slices.ContainsFunc(events, func(e report.Event) bool { return e.ID == f.ID && e.Count == f.Count && e.Role == f.Role }) {
				r.Fatalf("%s %s x%d is not once in %+v", f.Role, f.ID, f.Count, events)
			}
		}
	})
}

func TestATimelineLosesTheSecretsThatAnyNodeNames(t *testing.T) {
	t.Parallel()
	const secret = "plumTart4711x"
	redactor := checks.Redactor{Pseudonyms: checks.NewPseudonyms()}
	var stories []report.Story
	for _, line := range []string{"the widget refuses " + secret + " from " + testkit.Host, "no widget for password=" + secret} {
		stories = append(stories, redactor.Story(savedLog(says(blankLog(), "kubelet", "E", line)).diagnose(t)))
	}
	told := fmt.Sprint(redactor.Timeline(stories, []string{"10.20.30.41.log is torn"}))
	if absent(t, told, []string{secret, testkit.Host, "10.20.30.41"}); !strings.Contains(told, "the widget refuses") {
		t.Errorf("got %s", told)
	}
}

func TestAStoryTellsTwelveErrorsTheSuspectsFirst(t *testing.T) {
	t.Parallel()
	b := blankLog()
	for _, part := range widgetParts {
		b.Loop(3, second, "kubelet", "the "+part+" is bent")
	}
	story := savedLog(says(b.Ready(), "kubelet", "W", "the spring is loose")).tell(t)
	if !strings.HasSuffix(outline(story), "the node became Ready, suspect the spring is loose x1") || story.LeftOut != (report.EventCounts{Errors: len(widgetParts) + 1 - 12}) {
		t.Errorf("left out %+v of %s", story.LeftOut, outline(story))
	}
	if last := story.Events[len(story.Events)-1]; !last.Until.IsZero() {
		t.Errorf("what happened once lasts until %s", last.Until)
	}
}

var widgetParts = strings.Fields("arm belt cog dial gear hinge knob lever pin rod shaft valve wheel yoke")

func TestWhatStillFailsOutlivesAnyNumberOfEarlierBoots(t *testing.T) {
	t.Parallel()
	b := blankLog().Repeat(30, func(b *testkit.Boot) {
		b.Start("1.30.0").FailEarly(1, regionDenied).Loop(1, second, "kubelet", swapOn).Loop(1, second, "etcd", noQuorum).Reboot()
	})
	b.Loop(1, second, "protokube", noAddress).FailTask(1, bootstrap, noGossipName).Register()
	got := outline(savedLog(b).tell(t))
	const earlier = "boot 30 of 31, the user-data script started, the script fetched nodeup, nodeup started, resolved statestore.region-lookup-denied x1"
	if !strings.HasSuffix(got, "boot 31 of 31, cause gossip.no-private-ip x1>, effect gossip.name-unresolved x1>, kubelet registered the node") || !strings.Contains(got, earlier) {
		t.Errorf("got %s", got)
	}
}
