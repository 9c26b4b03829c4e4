package checks_test

import (
	"fmt"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func firstFinding(node report.Node) report.Finding {
	if len(node.Findings) == 0 {
		return report.Finding{}
	}
	return node.Findings[0]
}

func TestACountIsRoundsAndNotLines(t *testing.T) {
	twice := func(gap time.Duration, level string, pid int) scene {
		return savedLog(finishedLog().Klog("kubelet", 1930, "E x.go", wrongName).Wait(gap).Klog("kubelet", pid, level+" x.go", wrongName))
	}
	const once, two = "stuck: cause cert.wrong-name x1", "stuck: cause cert.wrong-name x2"
	rulings{
		{"a burst of lines", twice(second/2, "E", 1930), once},
		{"lines over a second apart", twice(2*second, "E", 1930), two},
		{"lines of two processes", twice(second/2, "E", 1931), two},
		{"two tasks in each round", savedLog(begunLog().Repeat(3, func(b *testkit.Boot) { b.FailTask(1, "Package/a", dpkgLocked).FailTask(1, "Package/b", dpkgLocked) })), "stuck: cause package.locked x3"},
		{"one exit in three wordings", savedLog(finishedLog().Crashes(4, "kubelet", oddExit)), "stuck: cause unit.crash-loop x4"},
	}.hold(t)
}

func TestAFindingsSubjectAndTimes(t *testing.T) {
	rulings{
		{"a task", savedLog(begunLog().FailTask(12, "Package/socat", dpkgLocked)), "Package/socat 09:00 09:02"},
		{"a task's unit", savedLog(begunLog().FailTask(1, hookTask, hookError)), "sync-etcd-internal.service 09:00 09:00"},
		{"a unit that is down", savedLog(finishedLog().Crashes(30, "kubelet", "F x.go] "+swapOn)), "kubelet.service 09:00 09:01"},
		{"a program", savedLog(finishedLog().Loop(3, minute, "etcd", noQuorum)), "etcd 09:01 09:03"},
		{"the louder of two programs, and both their times", savedLog(finishedLog().Loop(1, minute, "etcd", wrongName).Loop(3, minute, "kubelet", wrongName)), "kubelet 09:01 09:04"},
		{"all its spells", savedLog(finishedLog().Loop(2, time.Hour, "etcd", noQuorum)), "etcd 10:00 11:00"},
		{"of two that die, the earlier in the boot", savedLog(dies(dies(finishedLog(), 3, scheduler, bentWidget), 1, "etcd", "the spring is loose")), "etcd 09:00 09:00"},
		{"the program that fails, not a louder hint", savedLog(finishedLog().Repeat(5, func(b *testkit.Boot) { b.Say("", "systemd-journald", 300, journalFull) }).Loop(1, second, "kubelet", diskFull)), "kubelet 09:00 09:00"},
		{"a hang", savedLog(finishedLog().Tell(minute, tuneUnit, "Starting Kops Hook tune...").Idle(time.Hour)), "tune.service 09:01 09:01"},
	}.show(t, func(node report.Node) string {
		f := firstFinding(node)
		return f.Subject + " " + clockOf(f.First, f.Last)
	})
}

func TestWhatAFindingQuotes(t *testing.T) {
	const fellBack = `unable to get bucket location from region "eu-west-1"; scanning all regions: AccessDenied: Access Denied`
	hook := func(output string) *testkit.Boot { return finishedLog().FailHook("tune", output) }
	rulings{
		{"the last round, with its writer", savedLog(finishedLog().Loop(1, minute, "kubelet", diskFull+" (1)").Loop(1, minute, "kubelet", diskFull+" (2)")), "kubelet.service; (2); !(1); !x.go"},
		{"and an earlier one in other words", savedLog(finishedLog().Loop(1, minute, "kubelet", diskFull+" (one)").Loop(1, minute, "kubelet", diskFull+" (two)")), "(two); (one)"},
		{"three tasks' errors", savedLog(begunLog().FailTask(4, "File//a", diskFull).FailTask(3, "File//b", diskFull).FailTask(2, "File//c", diskFull).FailTask(1, "File//d", diskFull)), "File//a; File//b; File//c; !File//d"},
		{"one of two programs that say the same", savedLog(finishedLog().Loop(2, minute, "etcd", diskFull+" (1)").Loop(1, minute, "kubelet", diskFull+" (2)")), "(1); !(2)"},
		{"the exact words before the louder", savedLog(finishedLog().Loop(5, minute, "protokube", channels).Loop(3, minute, "protokube", "error running kubectl").Loop(1, minute, "protokube", "field is immutable")), "[{protokube.service error running kubectl} {protokube.service field is immutable} {protokube.service error applying channel"},
		{"a hook's last output and its exit", savedLog(hook("one\ntwo\nthree\nfour")), "!one; two; four; status=127"},
		{"of its last run", savedLog(hook("earlier").Wait(minute).FailHook("tune", "later")), "later; !earlier"},
		{"nodeup's word on a hook, for its exit", savedLog(begunLog().Repeat(2, hookRound)), "jq: not found; error doing systemd restart; !status=127"},
		{"an unknown crash's last complaint and its exit", savedLog(finishedLog().Crashes(2, "kubelet", "I a.go] hello", oddExit, "I a.go] closing")), "odd; status=1/FAILURE; !closing; !hello"},
		{"its last line, with no complaint", savedLog(finishedLog().Crashes(2, "kubelet", "I a.go] hello", "I a.go] closing")), "closing; !hello"},
		{"its exit, beside vague words", savedLog(finishedLog().Crashes(2, "kubelet", "F a.go] failed to run Kubelet: odd")), "odd; status=1/FAILURE"},
		{"a known crash's reason alone", savedLog(finishedLog().Crashes(2, "kubelet", "F a.go] "+swapOn, oddExit)), "swap; !odd; !status=1"},
		{"also where it is no last word", savedLog(finishedLog().Crashes(2, "kubelet", "E a.go] "+swapOn, oddExit)), "swap; !odd"},
		{"last words alone", savedLog(finishedLog().Crashes(2, "kubelet", "F a.go] "+bentWidget, oddExit)), "bent; !odd"},
		{"tasks that differ only in a number", savedLog(begunLog().FailTask(1, "File//1", diskFull).FailTask(1, "File//2", diskFull)), "File//1; File//2"},
		{"not the output of a hook that recovered", savedLog(hook("earlier").Tell(second, tuneUnit, "Finished Kops Hook tune.").FailHook("audit", "later")), "later; !earlier"},
		{"whichever has the first name", savedLog(hook("later").FailHook("audit", "earlier").Tell(second, "audit.service", "Finished Kops Hook audit.")), "later; !earlier"},
		{"systemd's state", liveNode(finishedLog()).unit(tuneUnit, "failed failed exit-code", time.Hour, 4), "systemd; tune.service; exit-code; 4 restarts"},
		{"a probe's detail beside the log", liveNode(finishedLog().Loop(1, second, "kubelet", diskFull)).fails("disk", "host.disk-full"), "no space; disk probe; as probed"},
		{"the last words before a stall", savedLog(begunLog().Nodeup("I http.go", "Downloading the moon").Idle(time.Hour)), "the moon"},
		{"both denied calls of a region lookup", savedLog(begunLog().Nodeup("I s3context.go", fellBack).FailEarly(1, regionDenied)), "Unable to list AWS regions; unable to get bucket location"},
		{"neither for another fault", savedLog(begunLog().Nodeup("I s3context.go", fellBack).FailEarly(1, noAsset)), "!bucket location"},
		{"a failure's own words before a hint", savedLog(finishedLog().Say("", "systemd-journald", 300, "Failed to create new system journal: No space left on device").Loop(1, minute, "kubelet", diskFull)), "[{kubelet.service"},
		{"a hook's output, where nodeup alone says that it still fails", savedLog(begunLog().Repeat(1, hookRound).Tell(second, "sync-etcd-internal.service", "Started Kops Hook sync-etcd-internal.").FailTask(1, hookTask, hookError)), "jq: not found"},
	}.say(t, func(node report.Node) string { return fmt.Sprint(firstFinding(node).Evidence) })
}

func TestAFixNamesTheUnitThatWroteTheError(t *testing.T) {
	rulings{
		{"the journal gives it", savedLog(finishedLog().Say("docker.service", "dockerd", 7, "panic: boom")), "docker.service"},
		{"the program's name does", savedLog(finishedLog().Say("", "dockerd", 7, "panic: boom")), "docker.service"},
		{"another of the component's", savedLog(finishedLog().Say("", "containerd", 7, "panic: boom")), "containerd.service; !docker.service"},
	}.say(t, func(node report.Node) string { return fmt.Sprint(firstFinding(node).Fix) })
}
