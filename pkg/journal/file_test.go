package journal_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
)

var start = time.Date(2024, 3, 12, 9, 0, 0, 0, time.UTC)

func sampleBoot() *testkit.Boot {
	return testkit.NewBoot(start).Start("1.21.1").FailTask(20, testkit.BootstrapTask, testkit.STSRefusal).Reboot().GossipRound()
}

func readAll(t testing.TB, r journal.Reader) []journal.Entry {
	t.Helper()
	var entries []journal.Entry
	testkit.Check(t, r.Read(context.Background(), func(e *journal.Entry) { entries = append(entries, *e) }))
	return entries
}

func openBytes(data []byte) journal.Reader {
	return journal.Open(bytes.NewReader(data), journal.Options{Name: "system.journal"})
}

func openTree(tree testkit.Tree) journal.Reader {
	return journal.OpenDirs(rootfs.Root(tree.Dir), journal.DirOptions{Dirs: []string{"var/log/journal", "run/log/journal"}})
}

func TestEveryLayoutAndCompression(t *testing.T) {
	want := sampleBoot().Entries
	for _, compact := range []bool{false, true} {
		for _, compression := range []testkit.Compression{testkit.Plain, testkit.XZ, testkit.LZ4, testkit.Zstd} {
			data := testkit.JournalFile(1, compact, compression, want)
			// A pipe can't be read at an offset.
			for _, r := range []journal.Reader{openBytes(data), journal.Open(io.MultiReader(bytes.NewReader(data)), journal.Options{})} {
				if got := readAll(t, r); !slices.Equal(got, want) || r.Gaps() != nil {
					t.Errorf("compact %t, compression %d: read %d of %d, gaps %v", compact, compression, len(got), len(want), r.Gaps())
				}
			}
		}
	}
}

func TestAReadResumesAcrossAppendsRotationAndDeletion(t *testing.T) {
	all, tree := sampleBoot().Entries, testkit.NewTree(t)
	r := openTree(tree)
	put := func(name string, id byte, entries []journal.Entry) {
		tree.Put(testkit.JournalDir+"/"+name, string(testkit.JournalFile(id, true, testkit.Plain, entries)))
	}
	expect := func(want []journal.Entry) {
		t.Helper()
		if got := readAll(t, r); !slices.Equal(got, want) || r.Gaps() != nil {
			t.Fatalf("read %d entries, want %d; gaps %v", len(got), len(want), r.Gaps())
		}
	}
	expect(nil)
	put("system.journal", 1, nil)
	expect(nil)
	put("system.journal", 1, all[:10])
	expect(all[:10])
	expect(nil)
	put("system@0001.journal~", 1, all[:30])
	put("system.journal", 2, all[30:40])
	expect(all[10:40])
	testkit.Check(t, os.Remove(tree.Path(testkit.JournalDir+"/system@0001.journal~")))
	put("system.journal", 2, all[30:])
	expect(all[40:])
}

func TestAFileThatShrinksOrVanishesDuringTheRead(t *testing.T) {
	b := testkit.NewBoot(start).FailTask(780, "File//a", "some reason")
	for name, harm := range map[string]func(string) error{"deleted": os.Remove, "cut": func(path string) error { return os.Truncate(path, 600<<10) }} {
		tree := testkit.NewTree(t).Journal(b)
		r, read := openTree(tree), 0
		testkit.Check(t, r.Read(t.Context(), func(*journal.Entry) {
			if read++; read == 1 {
				testkit.Check(t, harm(tree.Path(testkit.JournalDir+"/system.journal")))
			}
		}))
		if whole := read == len(b.Entries); whole != (name == "deleted") || whole != (r.Gaps() == nil) || read < 1000 {
			t.Errorf("%s: read %d of %d, gaps %v", name, read, len(b.Entries), r.Gaps())
		}
	}
}

func TestDamageCostsOnlyWhatItTouchesAndIsReported(t *testing.T) {
	want := sampleBoot().Entries
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 1500 {
		data := testkit.JournalFile(1, round%2 == 0, testkit.Plain, want)
		// The last quarter holds no payload that earlier entries need.
		at := len(data)*3/4 + random.IntN(len(data)/4)
		switch round % 3 {
		case 0:
			data = data[:at]
		case 1:
			data[at] ^= 1 << random.IntN(8)
		default:
			clear(data[at:min(len(data), at+512)])
		}
		r := openBytes(data)
		got := readAll(t, r)
		if len(got) < len(want)/3 || len(got) > len(want) || len(got) < len(want) && r.Gaps() == nil {
			t.Fatalf("round %d, at %d of %d: read %d of %d, gaps %v", round, at, len(data), len(got), len(want), r.Gaps())
		}
		for _, e := range got {
			if !slices.ContainsFunc(want, func(w journal.Entry) bool { return w.Message == e.Message }) && r.Gaps() == nil && e.Message != "" {
				t.Fatalf("round %d: made up %+v", round, e)
			}
		}
	}
}

func TestEntriesBehindAHoleOrADestroyedHeaderAreRead(t *testing.T) {
	want := sampleBoot().Entries
	last := want[len(want)-1]
	for _, compact := range []bool{false, true} {
		whole := testkit.JournalFile(1, compact, testkit.Plain, want)
		middle := bytes.Index(whole, []byte(want[60].Message))
		for name, hole := range map[string][2]int{"header": {0, 4096}, "middle": {middle, middle + 2000}} {
			data := bytes.Clone(whole)
			clear(data[hole[0]:hole[1]])
			r := openTree(testkit.NewTree(t).Put(testkit.JournalDir+"/system.journal", string(data)))
			if got := readAll(t, r); len(got) < len(want)*2/3 || got[len(got)-1].Message != last.Message || len(r.Gaps()) != 1 {
				t.Errorf("%s, compact %t: read %d of %d, gaps %v", name, compact, len(got), len(want), r.Gaps())
			}
		}
	}
}

func TestAnUnknownFlagGoesToJournalctl(t *testing.T) {
	want := sampleBoot().Entries
	data := testkit.JournalFile(1, true, testkit.Plain, want)
	data[13] = 0x40
	var export strings.Builder
	for _, e := range want {
		testkit.WriteExport(&export, e)
	}
	tree := testkit.NewTree(t).Put(testkit.JournalDir+"/system.journal", string(data)).Put("export", export.String())
	t.Setenv("PATH", tree.Dir+":"+os.Getenv("PATH"))
	for script, gap := range map[string]string{
		"cat " + tree.Path("export"):                     "",
		"echo not supported >&2; exit 1":                 "journalctl failed: exit status 1: not supported",
		"cat " + tree.Path("export") + "; exec sleep 60": "journalctl failed: no output for",
	} {
		testkit.Check(t, os.Chmod(tree.Put("journalctl", "#!/bin/sh\n"+script).Path("journalctl"), 0o755))
		r := openTree(tree)
		got := readAll(t, r)
		if gaps := fmt.Sprint(r.Gaps()); gap == "" && (!slices.Equal(got, want) || r.Gaps() != nil) || !strings.Contains(gaps, gap) {
			t.Errorf("%s: read %d of %d, gaps %s", script, len(got), len(want), gaps)
		}
	}
}

func TestSpecialFilesAndLinksAreNotFollowed(t *testing.T) {
	outside := testkit.NewTree(t).Journal(sampleBoot())
	tree := testkit.NewTree(t).Put(testkit.JournalDir+"/empty.journal", "")
	in := func(name string) string { return tree.Path(testkit.JournalDir + "/" + name) }
	testkit.Check(t, errors.Join(syscall.Mkfifo(in("fifo.journal"), 0o600), os.Symlink("loop.journal", in("loop.journal")),
		os.Symlink(outside.Path(testkit.JournalDir+"/system.journal"), in("out.journal")), os.Symlink("/dev/zero", in("zero.journal"))))
	r := openTree(tree)
	if got := readAll(t, r); got != nil || len(r.Gaps()) != 5 {
		t.Errorf("read %d entries, gaps %v", len(got), r.Gaps())
	}
}

func FuzzJournalFile(f *testing.F) {
	entries := testkit.NewBoot(start).FailTask(1, testkit.BootstrapTask, testkit.STSRefusal).Entries[2:4]
	for i, compression := range []testkit.Compression{testkit.Plain, testkit.XZ, testkit.LZ4, testkit.Zstd} {
		f.Add(testkit.JournalFile(1, i%2 == 0, compression, entries))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, w := range []journal.Window{{Outline: true}, {Since: start.Add(10 * time.Second), Boot: entries[0].Boot}} {
			_ = journal.Open(bytes.NewReader(data), journal.Options{Window: w}).Read(t.Context(), func(*journal.Entry) {}) // it must only end
		}
		r, read := openBytes(data), 0
		if err := r.Read(t.Context(), func(*journal.Entry) { read++ }); err == nil && bytes.HasPrefix(data, []byte("LPKSHHRH")) && read > len(data)/64 {
			t.Errorf("%d entries from %d bytes", read, len(data))
		}
	})
}
