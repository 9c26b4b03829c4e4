package checks_test

import (
	"fmt"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

// watchSays logs a verdict of nodediag watch, as it stands on a console.
func watchSays(b *testkit.Boot, verdict string) *testkit.Boot {
	from := len(b.Entries)
	b.Wait(2*second).Say("", "nodediag", 0, verdict)
	for i := range b.Entries[from:] {
		b.Entries[from+i].Host = ""
	}
	return b
}

func watchNames(b *testkit.Boot, cause report.CauseID) *testkit.Boot {
	return watchSays(b, "STUCK for 5m   node-a\nCause    What watch saw    ["+string(cause)+"]")
}

func TestWatchsLastVerdictOnAConsoleIsBelieved(t *testing.T) {
	const swap = "stuck: cause kubelet.swap-enabled x1"
	download := func() *testkit.Boot { return blankLog().Script(noDownload) }
	rulings{
		{"it names a cause", savedLog(watchNames(blankLog(), "kubelet.swap-enabled")), swap},
		{"one that this release lacks", savedLog(watchNames(blankLog(), "widget.bent")), "stuck: cause widget.bent x1"},
		{"a later verdict replaces it", savedLog(watchNames(watchNames(blankLog(), "widget.bent"), "kubelet.swap-enabled")), swap},
		{"a later one with no cause too", savedLog(watchSays(watchNames(blankLog(), "widget.bent"), "STARTING")), "unknown"},
		{"its healthy is no proof of now", savedLog(watchSays(blankLog(), "HEALTHY   node-a")), "unknown"},
		{"in a syslog, the log speaks for itself", savedLog(blankLog().Say("", "nodediag", 0, "STUCK\nCause    Bent    [widget.bent]")), "unknown"},
		{"the log shows that the node has joined", savedLog(watchNames(finishedLog(), "widget.bent").Ready()), "healthy"},
		{"it outranks the console's other lines", savedLog(watchNames(download(), "kubelet.swap-enabled")), swap + ", warning userdata.download-failed x1"},
		{"even those that could explain it", savedLog(watchNames(download(), "apiserver.not-listening")), "stuck: cause apiserver.not-listening x1, warning userdata.download-failed x1"},
		{"with no cause, it ends the errors before it", savedLog(watchSays(download(), "STARTING")), "unknown: resolved userdata.download-failed x1"},
		{"not those after it", savedLog(watchSays(blankLog(), "STARTING").Script(noDownload)), "stuck: cause userdata.download-failed x1"},
		{"the script's end alone is nodeup's", savedLog(blankLog().Script("nodeup version 1.30.0\n" + scriptEnded).Ready()), "healthy"},
		{"but not on a console", savedLog(watchSays(blankLog().Script("nodeup version 1.30.0\n"+scriptEnded), "STARTING").Ready()), "unknown"},
	}.hold(t)
}

func TestAConsolesVerdictKeepsItsDetails(t *testing.T) {
	whole := pasted(
		"[  61.204311] cloud-init[640]: "+scriptEnded,
		"nodediag: STUCK for 5m   node-a, worker in a1.example.com, kOps 1.30.0",
		"nodediag: Cause    kubelet refuses to run    [kubelet.swap-enabled]",
		"[  361.000000] audit: type=1400 apparmor=DENIED",
		"nodediag:          kubelet.service failed 1,204 times since 09:00:00, last 3s ago:",
		"nodediag:          | swap is on",
		"nodediag: Fix      1. Turn it off.")
	rulings{
		{"a whole verdict", whole, "node-a worker a1.example.com 1.30.0; kubelet.service x1204; [{nodediag watch swap is on}]"},
		{"with no quotation, its title is the evidence", savedLog(watchNames(blankLog(), "widget.bent")), "[{nodediag watch What watch saw}]; Follow the fix"},
		{"its words come before the log's", savedLog(watchNames(blankLog().Script(noDownload), "userdata.download-failed")), "[{nodediag watch What watch saw} {cloud-final"},
		{"and a probe's after them", savedLog(blankLog().Script(noDownload)).fails("dns", "userdata.download-failed"), "[{cloud-final; {dns probe as probed}]"},
		{"with no cause, the summary says where to go", savedLog(watchSays(blankLog(), "HEALTHY   node-a")), "on this console is healthy; sudo nodediag"},
	}.say(t, func(n report.Node) string {
		f := firstFinding(n)
		return fmt.Sprintln(n.Name, n.Facts.Role, n.Facts.Cluster, n.Facts.KopsVersion, f.Subject, fmt.Sprint("x", f.Count), f.Evidence, f.Fix, n.Summary)
	})
}

func TestTheMachinesAgeIsHeldAgainstAGraceTime(t *testing.T) {
	cni := func(minutes int) *testkit.Boot { return finishedLog().Loop(minutes, minute, "kubelet", testkit.NoCNI) }
	rulings{
		{"younger", pasted(testkit.NoCNI).upFor(4 * minute), "starting: warning cni.not-initialized x1"},
		{"older", pasted(testkit.NoCNI).upFor(6 * minute), "stuck: cause cni.not-initialized x1"},
		{"of no known age", pasted(testkit.NoCNI), "stuck: cause cni.not-initialized x1"},
		{"the age counts, and not the log's times", savedLog(cni(20)).upFor(4 * minute), "starting: warning cni.not-initialized x20"},
		{"an error that no boot shows", pasted(swapOn).upFor(second), "stuck: cause kubelet.swap-enabled x1"},
		{"watch has waited already", savedLog(watchNames(blankLog(), "cni.not-initialized")).upFor(4 * minute), "stuck: cause cni.not-initialized x1"},
	}.hold(t)
}

func TestAnInstallersEndOnAConsoleIsNotNodeups(t *testing.T) {
	script := func(prefix string) scene {
		return pasted(prefix+"cloud-init[640]: nodeup version 1.30.0", prefix+"cloud-init[640]: "+scriptEnded)
	}
	rulings{
		{"in a syslog", script(start.Format(time.Stamp) + " node-a "), "nodeup finished"},
		{"on a console", script("[   61.204311] "), "!nodeup finished; installed nodeup's unit"},
	}.say(t, summaryOf)
}
