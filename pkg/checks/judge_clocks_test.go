package checks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

const (
	readyEvent = `"Recording event message for node" node="a" event="NodeReady"`

	mended   = "healthy: resolved cert.wrong-name x1"
	failing  = "stuck: cause cert.wrong-name x1"
	doubtful = "unknown: warning cert.wrong-name x1"
)

// savedOutOfOrder is one file that holds two logs of one boot, the first one first.
func savedOutOfOrder(first, then *testkit.Boot) scene {
	return savedLog(blankLog()).and("journal.log", first.Syslog()+then.Syslog())
}

// saved is texts with the given names: name, text, name, text.
func saved(namesAndTexts ...string) scene {
	s := savedLog(blankLog())
	for file := range slices.Chunk(namesAndTexts, 2) {
		s = s.and(file[0], file[1])
	}
	return s
}

// syslog gives lines the form of a syslog, which has neither a year nor a zone. Each is "15:04:05 program text", on the day of start.
func syslog(lines ...string) string { return dated("Mar 12 %s", lines...) }

// dated is syslog with another form of time. A line that starts with a dash is kept as it is.
func dated(layout string, lines ...string) string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if words := strings.SplitN(line, " ", 3); line[0] != '-' {
			lines[i] = fmt.Sprintf(layout+" node-a %s[900]: %s", words[0], words[1], words[2])
		}
	}
	return strings.Join(lines, "\n")
}

// klogAt is a message with the time that its program put in it.
func klogAt(clock, text string) string { return "E0312 " + clock + ".000000     900 x.go:1] " + text }

// joinedAt is the lines of a join, within one minute such as "09:00".
func joinedAt(minute string) []string {
	return []string{minute + ":00 nodeup nodeup version 1.30.0", minute + ":10 nodeup success", minute + ":30 kubelet " + readyEvent}
}

func withGaps(node report.Node) string {
	return testkit.Digest(node) + " " + strings.Join(node.Gaps, " ")
}

func TestFilesInDifferentZonesAreBroughtToOneClock(t *testing.T) {
	const utc, berlin = "2024-03-12T%s+0000", "2024-03-12T%s+0100"
	join := func(layout, minute string, more ...string) string {
		return dated(layout, append(joinedAt(minute), more...)...)
	}
	logrus := func(clock string) string {
		return `containerd time="2024-03-12T` + clock + `Z" level=info msg="serving"`
	}
	etcd := func(clock string) string { return syslog(clock + " etcd " + wrongName) }
	rulings{
		{"both have a zone", saved("a.log", join(utc, "09:00"), "b.log", dated(berlin, "09:59:00 etcd "+wrongName)), mended},
		{"both have one, and the error is later", saved("a.log", join(utc, "09:00"), "b.log", dated(berlin, "10:01:00 etcd "+wrongName)), failing},
		{"a klog header shows the node's zone", saved("a.log", join(utc, "09:00", "09:00:40 kubelet "+klogAt("18:00:40", "odd")), "b.log", etcd("17:59:00")), mended},
		{"and the error is later", saved("a.log", join(utc, "09:00", "09:00:40 kubelet "+klogAt("18:00:40", "odd")), "b.log", etcd("18:01:00")), failing},
		{"a pod's log is in UTC whatever the node's zone", saved("a.log", join(utc, "09:00", "09:00:40 kubelet "+klogAt("18:00:40", "odd")),
			"/var/log/pods/kube-system_kube-scheduler-a_1/kube-scheduler/0.log", klogAt("09:01:00", wrongName)), failing},
		{"a time in UTC within a line shows its file's zone", saved("a.log", join(utc, "09:00"), "b.log", syslog("17:58:00 "+logrus("08:58:00"), "17:59:00 etcd "+wrongName)), mended},
		{"and with a klog header, the node's", saved("a.log", join("Mar 12 %s", "20:00", "20:00:35 "+logrus("09:00:35"), "20:00:40 kubelet "+klogAt("18:00:40", "odd")), "b.log", etcd("18:01:00")), failing},
		{"and the error is earlier", saved("a.log", join("Mar 12 %s", "20:00", "20:00:35 "+logrus("09:00:35"), "20:00:40 kubelet "+klogAt("18:00:40", "odd")), "b.log", etcd("17:59:00")), mended},
		{"a file printed in the reader's zone", saved("a.log", join("Mar 12 %s", "09:00", "09:00:40 kubelet "+klogAt("09:00:40", "odd")), "b.log", syslog("17:59:00 kubelet "+klogAt("08:59:00", wrongName))), mended},
		{"the fuller file printed so", saved("a.log", join("Mar 12 %s", "04:00", "04:00:40 kubelet "+klogAt("09:00:40", "odd")), "b.log", etcd("08:59:00")), mended},
		{"no zone, and near the others", saved("a.log", join(utc, "09:00"), "b.log", etcd("09:10:00")), failing},
		{"hours after them", saved("a.log", join(utc, "09:00"), "b.log", etcd("12:00:00")), doubtful + " the times in b.log have no zone"},
		{"hours before them", saved("a.log", join(utc, "09:00"), "b.log", etcd("06:00:00")), doubtful + " the times in b.log have no zone"},
		{"further than any zone", saved("a.log", join(utc, "01:00"), "b.log", etcd("16:00:00")), failing},
		{"hours apart, and neither has a zone", saved("a.log", join("Mar 12 %s", "09:00"), "b.log", etcd("12:00:00")), failing},
		{"hours apart, and the node's zone is known", saved("a.log", join(utc, "09:00", "09:00:40 kubelet "+klogAt("09:00:40", "odd")), "b.log", etcd("12:00:00")), failing},
		{"hours apart, and the order doesn't matter", saved("a.log", dated(utc, "09:00:00 nodeup success"), "b.log", etcd("12:00:00")), failing + "; !zone"},
		{"another daemon's file raises no doubt", saved("a.log", join(utc, "09:00"), appPod, klogAt("12:00:00", "odd"), "b.log", etcd("09:10:00")), failing},
	}.say(t, withGaps)
}

func TestTheReportsTimesAreOnOneClock(t *testing.T) {
	const inUTC = `17:58:00 containerd time="2024-03-12T08:58:00Z" level=info msg="serving"`
	rulings{
		{"UTC, where the log shows its zone", saved("a.log", syslog(inUTC, "18:00:00 etcd "+wrongName)), "09:00"},
		{"else the log's own", saved("a.log", syslog("18:00:00 etcd "+wrongName)), "18:00"},
		{"a clock that a reboot set back takes the earlier times with it", saved("a.log", syslog("12:00:00 etcd "+wrongName, "12:05:00 etcd hello", "-- Reboot --", "09:00:00 etcd hello")), "08:55"},
		{"one that goes on doesn't", saved("a.log", syslog("12:00:00 etcd "+wrongName, "-- Reboot --", "13:00:00 etcd hello")), "12:00"},
		{"nor a boot with no times", saved("a.log", syslog("12:00:00 etcd "+wrongName, "-- Reboot --")+"\nhello"), "12:00"},
		{"the zone holds for the file's other boots", saved("a.log", syslog("17:00:00 etcd "+wrongName, "-- Reboot --", inUTC)), "08:00"},
		{"a file with a zone wins over one without", saved("a.log", syslog("11:00:00 kubelet "+klogAt("18:00:00", wrongName), "11:00:01 kubelet hello"),
			"b.log", dated("2024-03-12T%s+0000", "08:00:00 kubelet "+klogAt("17:00:00", "odd"))), "09:00"},
	}.show(t, func(node report.Node) string { return clockOf(firstFinding(node).First) })
}

func TestAFileWithNoYearIsPutBesideTheOthers(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, stamp string
		// copied is the year of the file's modification time.
		copied, want int
	}{
		{"saved at the time", "Mar 12 08:59:00", 2024, 2024},
		{"copied years later", "Mar 12 08:59:00", 2027, 2024},
		{"with a clock that was years behind", "Mar 12 08:59:00", 2020, 2024},
		{"months earlier", "Jan 12 08:59:00", 2024, 2024},
		{"months later", "Nov 12 08:59:00", 2024, 2024},
		{"months earlier, and copied years later", "Jan 12 08:59:00", 2027, 2024},
		{"of another spell, years before", "Jan 12 08:59:00", 2021, 2021},
	} {
		// The file with no year is the fuller, and still gives way.
		lines := strings.Repeat(test.stamp+" node-a etcd[1]: "+wrongName+"\n", 20)
		yearless := journal.Open(strings.NewReader(lines), journal.Options{Name: "etcd.log", Modified: time.Date(test.copied, 12, 1, 0, 0, 0, 0, time.UTC)})
		withYear := text("old.log", "2019-03-12T09:00:00+0000 node-a kubelet[1]: "+swapOn+"\n")
		years := map[report.CauseID]int{}
		for _, f := range judgeReaders(t, yearless, logOf(finishedLog()), withYear).Findings {
			years[f.ID] = f.First.Year()
		}
		if years["cert.wrong-name"] != test.want || years["kubelet.swap-enabled"] != 2019 {
			t.Errorf("%s: got %v, want %d", test.name, years, test.want)
		}
	}
}

func TestAStepOfTheClockKeepsTheOrderOfTheLines(t *testing.T) {
	file := func(before []string, after ...string) scene {
		return saved("syslog", syslog(slices.Concat(before, after)...))
	}
	early := func(program string) []string { return []string{"12:00:00 " + program + " " + wrongName} }
	const stepped = "08:59:59 chronyd System clock was stepped by -10800.0 seconds"
	// A journal has the time since the boot too, which no step changes.
	journalled := func(step time.Duration, b *testkit.Boot, then func(*testkit.Boot) *testkit.Boot) scene {
		from := len(b.Entries)
		for i := range then(b).Entries[from:] {
			b.Entries[from+i].Time = b.Entries[from+i].Time.Add(step)
		}
		return savedLog(b)
	}
	fails := func(b *testkit.Boot) *testkit.Boot { return b.Loop(1, second, "kubelet", wrongName) }
	rulings{
		{"back, by the time service's word", file(append(early("kubelet"), stepped), joinedAt("09:00")...), mended},
		{"back, with no word", file(early("kubelet"), joinedAt("09:00")...), doubtful + " the times in syslog go backwards"},
		{"back, and the order doesn't matter", file(early("kubelet"), "09:00:00 kubelet hello"), failing + "; !backwards"},
		{"another program's log in the same paste", file(early("etcd"), joinedAt("09:00")...), failing},
		{"a few seconds back is no step", file([]string{"09:00:40 kubelet " + wrongName}, "09:00:20 nodeup success", "09:00:30 kubelet "+readyEvent), failing},
		{"forward, by the time service's word", file(append(joinedAt("09:00"), "09:01:00 kubelet "+wrongName), "12:00:00 chronyd System clock was stepped by 10739.0 seconds"), failing},
		{"forward, with no word, is a silence", file(append(joinedAt("09:00"), "09:01:00 kubelet "+wrongName), "12:00:00 chronyd Selected source 10.0.0.2"), mended},
		{"a journal, back", journalled(-time.Hour, fails(finishedLog()), (*testkit.Boot).Ready), mended},
		{"a journal, forward", journalled(time.Hour, fails(joinedLog()), (*testkit.Boot).Noise), failing},
		{"a machine that starts with its clock behind", file(append(joinedAt("12:00"), "-- Reboot --"), "09:00:00 kubelet "+wrongName), failing},
	}.say(t, withGaps)
}

func TestASyslogShowsARebootByTheKernelsFirstLine(t *testing.T) {
	const banner = "kernel [    0.000000] Linux version 6.8.0-1021-aws (buildd@example) #23"
	after := func(line string) scene {
		return saved("syslog", syslog(append(joinedAt("09:00"), "09:05:00 "+line)...))
	}
	rulings{
		{"the join is an earlier boot's", after(banner), "unknown"},
		{"not by another of its lines", after("kernel [  300.000000] eth0: link up"), "healthy"},
		{"not by another program's words", after("inventory Linux version 6.8.0"), "healthy"},
		{"not where only cloud-init has written", saved("syslog", syslog("09:00:00 cloud-init "+noDownload, "09:00:01 "+banner)), "stuck: cause userdata.download-failed x1"},
		{"a fault before it is over", saved("syslog", syslog("09:00:00 kubelet "+wrongName, "09:01:00 "+banner)), "unknown: resolved cert.wrong-name x1"},
	}.hold(t)
}

func TestALineOfAFileWithNoMarkerIsPlacedByItsTime(t *testing.T) {
	const earlier, current = "unknown: resolved cert.wrong-name x1", failing
	marked := func(before, after string) string {
		return syslog(before+" kubelet hello", "-- Reboot --", after+" kubelet hello")
	}
	// The machine rebooted at some time between 09:00 and 11:00.
	beside := func(lines ...string) scene {
		return saved("kubelet.log", marked("09:00:00", "11:00:00"), "etcd.log", syslog(lines...))
	}
	fails, hello := " etcd "+wrongName, " etcd hello"
	rulings{
		{"before the marker's span", beside("08:59:00" + fails), earlier},
		{"after it", beside("08:00:00"+hello, "11:00:00"+fails), current},
		{"within it, in a file that begins nearer its start", beside("09:30:00" + fails), earlier},
		{"nearer its end", beside("10:30:00" + fails), current},
		{"in a file that began before it", beside("08:00:00"+hello, "10:59:00"+fails), earlier},
		{"and goes on after it, just ahead of its end", beside("08:00:00"+hello, "10:59:00"+fails, "11:00:01"+hello), current},
		{"well ahead of its end", beside("08:00:00"+hello, "10:55:00"+fails, "11:00:01"+hello), earlier},
		{"a file that begins in a short span and goes on", saved("kubelet.log", marked("09:00:00", "09:08:00"), "etcd.log", syslog("09:01:00"+fails, "09:08:01"+hello)), current},
		{"and one that doesn't", saved("kubelet.log", marked("09:00:00", "09:08:00"), "etcd.log", syslog("09:01:00"+fails)), earlier},
		{"one that began before a short span", saved("kubelet.log", marked("09:00:00", "09:08:00"), "etcd.log", syslog("08:59:00"+hello, "09:01:00"+fails, "09:08:01"+hello)), earlier},
		{"one that begins early in a long span and goes on", beside("09:30:00"+fails, "11:00:01"+hello), earlier},
		{"at the start of a short span", saved("kubelet.log", marked("09:00:00", "09:01:00"), "etcd.log", syslog("08:59:50"+fails, "09:01:01"+hello)), earlier},
		{"a sharper marker narrows the span", beside("10:30:00"+fails).and("containerd.log", strings.ReplaceAll(marked("10:40:00", "10:45:00"), "kubelet", "containerd")), earlier},
		{"a line with no time is as late as it can be", saved("kubelet.log", marked("09:00:00", "11:00:00"), "etcd.log", wrongName), current},
		{"a file's own marker outranks its times", saved("kubelet.log", marked("09:00:00", "09:05:00"), "etcd.log", syslog("08:00:00"+hello, "-- Reboot --", "09:01:00"+fails)), current},
		{"on either side", saved("kubelet.log", marked("09:00:00", "09:05:00"), "etcd.log", syslog("09:04:00"+fails, "-- Reboot --", "09:30:00"+hello)), earlier},
		{"and where there are no times", saved("etcd.log", wrongName+"\n-- Reboot --\nhello"), earlier},
		{"as for a boot of no times", saved("etcd.log", wrongName+"\n"+bootMarked("a")+"\nhello", "kubelet.log", "hello\n"+bootMarked("a")+"\nhello"), earlier},
		{"another log below the last boot's goes by its time", saved("all.log", syslog("09:00:00 kubelet hello", bootMarked("b"), "11:00:00 kubelet hello", "08:00:00"+fails)), earlier},
		{"not where the clock was set", saved("all.log", syslog("09:00:00 kubelet hello", bootMarked("b"), "11:00:00 kubelet hello", "08:00:00 chronyd System clock was stepped", "08:00:01"+fails)), current},
		{"long after the span", saved("kubelet.log", marked("09:00:00", "09:08:00"), "etcd.log", syslog("08:00:00"+hello, "09:30:00"+fails)), current},
	}.hold(t)
}

func bootMarked(digit string) string { return "-- Boot " + strings.Repeat(digit, 32) + " --" }

func TestWhichMarkersAreOneReboot(t *testing.T) {
	t.Parallel()
	const plain = "-- Reboot --"
	// file is a log of one program, with a line at each of the minutes between its markers.
	file := func(parts ...string) string {
		for i, part := range parts {
			if part[0] != '-' {
				parts[i] = part + ":00 kubelet hello"
			}
		}
		return syslog(parts...)
	}
	two := func(a, b string) scene { return saved("a.log", a, "b.log", b) }
	export := func(list []journal.Entry) string {
		var out strings.Builder
		for _, e := range list {
			testkit.WriteExport(&out, e)
		}
		return out.String()
	}
	late := blankLog().Loop(5, second, "kubelet", wrongName).Wait(time.Hour).Reboot().Wait(5*minute).Loop(5, second, "kubelet", wrongName)
	for _, row := range (rulings{
		{"spans that overlap", two(file("09:00", plain, "09:10"), file("09:05", plain, "09:20")), "09:00 09:10"},
		{"the wider span is later", two(file("09:00", plain, "09:10"), file("09:15", plain, "09:40")), "09:00 09:10 09:40"},
		{"it is earlier", two(file("10:00", plain, "10:10"), file("09:00", plain, "09:40")), "09:00 09:40 10:10"},
		{"spans that overlap, with two ids", two(file("09:00", bootMarked("a"), "09:10"), file("09:05", bootMarked("b"), "09:20")), "09:00 09:10 09:20"},
		{"an id on the narrower alone", two(file("09:00", bootMarked("a"), "09:10"), file("09:05", plain, "09:20")), "09:00 09:10"},
		{"spans apart, with one id", two(file("09:00", bootMarked("a"), "09:10"), file("09:15", bootMarked("a"), "09:40")), "09:00 09:10"},
		{"on the wider alone", two(file("09:00", plain, "09:10"), file("09:05", bootMarked("a"), "09:20")), "09:00 09:10"},
		{"a span over two reboots is the later", two(file("09:00", plain, "09:01", "10:00", plain, "10:09"), file("08:00", plain, "10:01")), "08:00 09:01 10:01"},
		{"whichever is sharper", two(file("09:00", plain, "09:20", "10:00", plain, "10:09"), file("08:00", plain, "10:01")), "08:00 09:20 10:01"},
		{"files that hold one boot each", two(export(late.Entries[:5]), export(late.Entries[5:])), "09:00 10:05"},
		{"a journal knows when the machine started", savedLog(late), "09:00 10:00"},
	}) {
		var starts []time.Time
		for _, e := range row.scene.tell(t).Events {
			if e.Kind == report.BootEvent {
				starts = append(starts, e.Time)
			}
		}
		if got := clockOf(starts...); got != row.want {
			t.Errorf("%s: got %s, want %s", row.name, got, row.want)
		}
	}
}

func TestALoopThatLiesInSeveralFiles(t *testing.T) {
	rounds := func(line string, minutes ...string) string {
		for i := range minutes {
			minutes[i] += ":00 " + line
		}
		return syslog(minutes...)
	}
	at := func(minutes ...string) string { return rounds("kubelet "+wrongName, minutes...) }
	const retry = "nodeup got error running nodeup (will retry in 30s): " + bentWidget
	two := func(a, b string) scene { return saved("kubelet.log.1", a, "kubelet.log", b) }
	rulings{
		{"one after the other", two(at("09:00", "09:01"), at("09:02", "09:03", "09:04")), "x5 09:00 09:00 09:04"},
		{"with a pause between them", two(at("09:00", "09:01"), at("09:30", "09:31")), "x4 09:00 09:30 09:31"},
		{"with a pause in the second", two(at("09:00", "09:01"), at("09:02", "09:30")), "x4 09:00 09:30 09:30"},
		{"nodeup's own waits are no pause", two(rounds(retry, "09:00", "09:01"), rounds(retry, "09:30", "09:31")), "x4 09:00 09:00 09:31"},
		{"they share a round", two(at("09:00", "09:01", "09:02"), at("09:02", "09:03", "09:04")), "x5 09:00 09:00 09:04"},
		{"one is a part of the other", two(at("09:01", "09:02"), at("09:00", "09:01", "09:02", "09:03")), "x4 09:00 09:00 09:03"},
		{"one has only the first and the last", two(at("09:01", "09:02", "09:03"), at("09:00", "09:04")), "x5 09:00 09:00 09:04"},
		{"one is a copy with no times", two(wrongName+"\n"+wrongName, at("09:00", "09:01")), "x2 09:00 09:00 09:01"},
		{"a shorter copy with no times", two(at("09:00", "09:01", "09:02"), wrongName), "x3 09:00 09:00 09:02"},
		{"the shorter goes on after the other", two(at("09:00", "09:01", "09:02"), at("09:02", "09:03")), "x4 09:00 09:00 09:03"},
		{"the two span the same time", two(at("09:00", "09:02"), at("09:00", "09:01", "09:02")), "x3 09:00 09:00 09:02"},
	}.show(t, func(node report.Node) string {
		f := firstFinding(node)
		return fmt.Sprintf("x%d %s", f.Count, clockOf(f.First, node.Since, f.Last))
	})
}
