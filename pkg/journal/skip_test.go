package journal_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
)

func chatter(b *testkit.Boot) { b.Wait(time.Second).Say("agent.service", "agent", 9, "chatter") }

func TestSkippedProgramsLeaveTheRestAndBothEndsOfEachBoot(t *testing.T) {
	b := sampleBoot().Repeat(50, chatter).Reboot().Repeat(50, chatter).Reboot().Start("1.21.1").Repeat(50, chatter)
	var want []journal.Entry
	for i, e := range b.Entries {
		// The first has to be read, to see whose it is.
		if e.Unit != "agent.service" || i == sampleBoot().Count || e.Boot != b.Entries[i-1].Boot {
			want = append(want, e)
		} else if e.Message = ""; i == len(b.Entries)-1 || e.Boot != b.Entries[i+1].Boot {
			want = append(want, e)
		}
	}
	r := journal.OpenDirs(rootfs.Root(testkit.NewTree(t).Journal(b).Dir), journal.DirOptions{
		Dirs: []string{"var/log/journal"}, Skip: func(unit, _ string) bool { return unit == "agent.service" },
	})
	if got := readAll(t, r); !slices.Equal(got, want) || r.Gaps() != nil {
		t.Errorf("read %d entries, want %d; gaps %v", len(got), len(want), r.Gaps())
	}
}

func TestASkippedUnitIsReadOnceSkipOrSystemdSaysSo(t *testing.T) {
	for subject, want := range map[string]int{"agent.service": 201, "hook.service": 201, "other.service": 1} {
		b := testkit.NewBoot(start).Repeat(200, chatter).Systemd(subject, "Starting it...").Repeat(200, chatter).Start("1.21.1")
		skipping, read := true, 0
		r := journal.OpenDirs(rootfs.Root(testkit.NewTree(t).Journal(b).Dir), journal.DirOptions{
			Dirs: []string{"var/log/journal"}, Skip: func(unit, _ string) bool { return skipping && unit == "agent.service" },
		})
		testkit.Check(t, r.Read(t.Context(), func(e *journal.Entry) {
			if skipping = skipping && e.Unit != "hook.service"; e.Message == "chatter" {
				read++
			}
		}))
		if read != want {
			t.Errorf("after a line about %s: read %d of its lines, want %d", subject, read, want)
		}
	}
}

func openFile(data []byte, options journal.DirOptions) journal.Reader {
	options.Dirs = []string{"."}
	return journal.OpenDirs(fstest.MapFS{"system.journal": {Data: data}}, options)
}

func TestAProcessIDThatComesAgainFarLaterIsRead(t *testing.T) {
	b := testkit.NewBoot(start)
	for i := range 3000 {
		b.Say([]string{"agent.service", "wanted.service"}[i/1500], "sh", 2+i%1500, fmt.Sprint("line ", i))
	}
	for _, compact := range []bool{false, true} {
		r := openFile(testkit.JournalFile(1, compact, testkit.Plain, b.Entries), journal.DirOptions{Skip: func(unit, _ string) bool { return unit == "agent.service" }})
		if got := readAll(t, r); len(got) > 1510 || !slices.Equal(got[len(got)-1500:], b.Entries[1500:]) {
			t.Errorf("compact %t: read %d entries, of which the last is %+v", compact, len(got), got[len(got)-1])
		}
	}
}

const routineWords = "nothing much has happened"

func routine(b *testkit.Boot) *testkit.Boot { return b.Kubelet("I sync.go", routineWords) }

func isRoutine(e *journal.Entry) bool {
	return e.Identifier == "kubelet" && strings.HasSuffix(e.Message, routineWords)
}

// routineLog has shown its routine line often enough for the next to be left out.
func routineLog() *testkit.Boot {
	return testkit.NewBoot(start).Repeat(600, func(b *testkit.Boot) { routine(b).Kubelet("W sync.go", "a warning") })
}

func TestARoutineLineIsLeftOutOnlyWhereItsProcessGoesOnAtOnce(t *testing.T) {
	warning := func(b *testkit.Boot) { b.Kubelet("W sync.go", "another warning") }
	for name, test := range map[string]struct {
		lines   func(*testkit.Boot)
		leftOut int
	}{
		"before a warning": {func(b *testkit.Boot) { warning(routine(b)) }, 1},
		"three in a row":   {func(b *testkit.Boot) { routine(routine(routine(b))) }, 2},
		"at the end":       {func(b *testkit.Boot) { routine(b) }, 0},
		"before a continuation": {func(b *testkit.Boot) {
			routine(b).Say("kubelet.service", "kubelet", 1930, "\tand this, which is long enough to hold a header")
		}, 0},
		"before another process":    {func(b *testkit.Boot) { routine(b).Klog("kubelet", 1931, "W sync.go", "a warning") }, 0},
		"before another program":    {func(b *testkit.Boot) { warning(routine(b).Noise()) }, 0},
		"before a reboot":           {func(b *testkit.Boot) { warning(routine(b).Reboot()) }, 0},
		"as a boot's first":         {func(b *testkit.Boot) { warning(routine(b.Reboot())) }, 0},
		"as a warning":              {func(b *testkit.Boot) { warning(b.Kubelet("W sync.go", routineWords)) }, 0},
		"with one letter different": {func(b *testkit.Boot) { warning(b.Kubelet("I sinc.go", routineWords)) }, 0},
		"by another program":        {func(b *testkit.Boot) { b.Repeat(9, func(b *testkit.Boot) { b.Nodeup("I sync.go", routineWords) }) }, 0},
	} {
		b := routineLog()
		from, before := b.Now, b.Count
		test.lines(b)
		for _, compact := range []bool{false, true} {
			r := openFile(testkit.JournalFile(1, compact, testkit.Plain, b.Noise().Entries), journal.DirOptions{Routine: isRoutine})
			got := slices.DeleteFunc(readAll(t, r), func(e journal.Entry) bool { return !e.Time.After(from) })
			if want := b.Entries[before+test.leftOut:]; !slices.Equal(got, want) || r.Gaps() != nil {
				t.Errorf("%s, compact %t: got %+v, gaps %v", name, compact, got, r.Gaps())
			}
		}
	}
}

func TestRoutineLinesStayInAShortJournalAndInAWindow(t *testing.T) {
	all := routineLog().Entries
	for name, test := range map[string]struct {
		entries []journal.Entry
		window  journal.Window
	}{"short": {all[:1000], journal.Window{}}, "in a window": {all, journal.Window{Since: start}}} {
		r := openFile(testkit.JournalFile(1, true, testkit.Plain, test.entries), journal.DirOptions{Routine: isRoutine, Window: test.window})
		if got := readAll(t, r); !slices.Equal(got, test.entries) {
			t.Errorf("%s: read %d of %d", name, len(got), len(test.entries))
		}
	}
}

func TestDamageAmongLinesThatAreLeftOutCostsNoOtherEntry(t *testing.T) {
	b := routineLog().Repeat(20, func(b *testkit.Boot) {
		routine(routine(b)).Kubelet("W sync.go", "a warning").Repeat(3, chatter)
	}).Start("1.21.1")
	whole := testkit.JournalFile(1, true, testkit.Plain, b.Entries)
	wanted := func(data []byte, options journal.DirOptions) ([]journal.Entry, bool) {
		r := openFile(data, options)
		return slices.DeleteFunc(readAll(t, r)[900:], func(e journal.Entry) bool { return !strings.HasPrefix(e.Message, "W") }), r.Gaps() != nil
	}
	sparing := journal.DirOptions{Routine: isRoutine, Skip: func(unit, _ string) bool { return unit == "agent.service" }}
	from := bytes.Index(whole, []byte(b.Entries[1260].Message))
	for at := from; at < from+1400; at += 4 {
		data := bytes.Clone(whole)
		if data[at] ^= 0x11; at%12 == 0 {
			clear(data[at : at+200])
		}
		want, _ := wanted(data, journal.DirOptions{})
		// A line whose damage is only in its header's numbers is read, where a checksum would lose it.
		got, hasGap := wanted(data, sparing)
		if slices.ContainsFunc(want, func(e journal.Entry) bool { return !slices.Contains(got, e) }) || len(got) < 170 && !hasGap ||
			slices.ContainsFunc(got, func(e journal.Entry) bool { return !strings.HasSuffix(e.Message, " sync.go:123] a warning") }) {
			t.Fatalf("at %d: read %d warnings, and %d when nothing is left out; a gap: %t", at-from, len(got), len(want), hasGap)
		}
	}
}

// mixedLog has runs of lines by programs that share units, names, process ids and words.
func mixedLog(random *rand.Rand) *testkit.Boot {
	b := testkit.NewBoot(start)
	for b.Count < 6000 {
		unit, program, pid := fmt.Sprint("u", random.IntN(3), ".service"), fmt.Sprint("p", random.IntN(2)), 2+random.IntN(2)
		for range 1 + random.IntN(6) {
			header := fmt.Sprintf("%s %7d sync.go:1] ", b.Now.Format("0102 15:04:05.000000"), pid)
			lines := []string{"I" + header + routineWords, "I" + header + routineWords, "I" + header + "something has happened", "W" + header + routineWords, "the same", header}
			b.Say(unit, program, pid, lines[random.IntN(len(lines))])
		}
		if random.IntN(200) == 0 {
			b.Reboot()
		}
	}
	return b
}

func TestOnlyWhatWasAskedForIsLeftOut(t *testing.T) {
	options := journal.DirOptions{
		Dirs: []string{"."},
		Skip: func(unit, program string) bool { return unit == "u0.service" && program == "p0" },
		Routine: func(e *journal.Entry) bool {
			return e.Unit == "u1.service" && e.Identifier == "p1" && e.Message[0] == 'I' && strings.HasSuffix(e.Message, routineWords)
		},
	}
	for seed := range uint64(20) {
		all := mixedLog(rand.New(rand.NewPCG(seed, 0))).Entries
		r := journal.OpenDirs(fstest.MapFS{
			"system@1.journal": {Data: testkit.JournalFile(1, seed%2 == 0, testkit.Plain, all[:3000])},
			"system.journal":   {Data: testkit.JournalFile(2, seed%4 < 2, testkit.Plain, all[3000:])},
		}, options)
		got, skipped := readAll(t, r), 0
		for i, e := range all {
			isSkipped, isEnd := options.Skip(e.Unit, e.Identifier), i == 0 || i == len(all)-1 || all[i-1].Boot != e.Boot || all[i+1].Boot != e.Boot
			switch next := all[min(i+1, len(all)-1)]; {
			case len(got) > 0 && (got[0] == e || isSkipped && got[0].Time.Equal(e.Time)):
				got = got[1:]
			case isSkipped && !isEnd:
				skipped++
			case isEnd || !options.Routine(&e) || next.Unit != e.Unit || next.Identifier != e.Identifier || next.PID != e.PID || !strings.ContainsAny(next.Message[:1], "IW"):
				t.Fatalf("seed %d: entry %d is missing: %+v", seed, i, e)
			}
		}
		if len(got) > 0 || skipped < 500 || r.Gaps() != nil {
			t.Fatalf("seed %d: %d entries were made up, and %d skipped; gaps %v", seed, len(got), skipped, r.Gaps())
		}
	}
}

func TestATimeFarInTheFutureIsDamageAlsoInASkippedEntry(t *testing.T) {
	for _, skip := range []bool{false, true} {
		for ahead, damaged := range map[time.Duration]bool{time.Hour: false, testkit.Year: true} {
			all := sampleBoot().Repeat(9, chatter).Entries
			odd := &all[len(all)-4]
			odd.Time = odd.Time.Add(ahead)
			r := openFile(testkit.JournalFile(1, true, testkit.Plain, all), journal.DirOptions{Skip: func(unit, _ string) bool { return skip && unit == odd.Unit }})
			taken := slices.ContainsFunc(readAll(t, r), func(e journal.Entry) bool { return e.Time.Equal(odd.Time) })
			if (r.Gaps() != nil) != damaged || taken != (!damaged && !skip) {
				t.Errorf("%s ahead, skipped %t: taken %t, gaps %v", ahead, skip, taken, r.Gaps())
			}
		}
	}
}
