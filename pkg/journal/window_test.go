package journal_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
)

// countingFile counts the bytes that are read from it at an offset.
type countingFile struct {
	*bytes.Reader
	read int
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.Reader.ReadAt(p, offset)
	f.read += n
	return n, err
}

func threeBoots() []journal.Entry { return sampleBoot().Reboot().GossipRound().Entries }

func within(entries []journal.Entry, w journal.Window) []journal.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e journal.Entry) bool { return e.Time.Before(w.Since) || w.Boot != "" && e.Boot != w.Boot })
}

func filesOf(t *testing.T, parts ...[]journal.Entry) testkit.Tree {
	tree := testkit.NewTree(t)
	for i, part := range parts {
		tree.Put(fmt.Sprintf("%s/system@%d.journal", testkit.JournalDir, i), string(testkit.JournalFile(byte(i+1), i%2 == 0, testkit.Plain, part)))
	}
	return tree
}

func openWindow(tree testkit.Tree, w journal.Window) journal.Reader {
	return journal.OpenDirs(rootfs.Root(tree.Dir), journal.DirOptions{Dirs: []string{"var/log/journal"}, Window: w})
}

// withoutIndex returns a file whose header has lost its pointer to the entry arrays.
func withoutIndex(data []byte) []byte {
	data = bytes.Clone(data)
	binary.LittleEndian.PutUint64(data[176:], 8)
	return data
}

func TestAWindowGivesItsEntriesAndNoOthers(t *testing.T) {
	all := threeBoots()
	tree, whole := filesOf(t, all[:40], all[40:120], all[120:]), testkit.JournalFile(1, true, testkit.Plain, all)
	for _, boot := range []string{"", all[0].Boot, all[120].Boot, all[len(all)-1].Boot, "none"} {
		for i := 0; i < len(all); i += 7 {
			for _, since := range []time.Time{all[i].Time, all[i].Time.Add(time.Microsecond), all[i].Time.Add(time.Minute)} {
				w := journal.Window{Since: since, Boot: boot}
				for name, r := range map[string]journal.Reader{
					"three files": openWindow(tree, w),
					"one file":    journal.Open(bytes.NewReader(whole), journal.Options{Window: w}),
					"no index":    journal.Open(bytes.NewReader(withoutIndex(whole)), journal.Options{Window: w}),
				} {
					if got, want := readAll(t, r), within(all, w); !slices.Equal(got, want) || r.Gaps() != nil || readAll(t, r) != nil {
						t.Fatalf("%s, %+v: read %d entries, want %d; gaps %v", name, w, len(got), len(want), r.Gaps())
					}
				}
			}
		}
	}
}

func TestAWindowIsSoughtAndNotFiltered(t *testing.T) {
	all := testkit.NewBoot(start).FailTask(5, "File//a", "odd").Reboot().FailTask(800, "File//a", "odd").Entries
	data, end := testkit.JournalFile(1, false, testkit.Plain, all), all[len(all)-1].Time
	for _, w := range []journal.Window{{Since: end.Add(-time.Minute)}, {Since: end.Add(time.Minute)}, {Boot: all[0].Boot}, {Outline: true}} {
		file := &countingFile{Reader: bytes.NewReader(data)}
		if readAll(t, journal.Open(file, journal.Options{Window: w})); file.read > len(data)/3 {
			t.Errorf("%+v: read %d of %d bytes", w, file.read, len(data))
		}
	}
}

func TestAnOutlineHasBothEndsOfEachBoot(t *testing.T) {
	all := threeBoots()
	var want []journal.Entry
	for i, e := range all {
		if i == 0 || i == len(all)-1 || e.Boot != all[i-1].Boot || e.Boot != all[i+1].Boot {
			e.Message = ""
			want = append(want, e)
		}
	}
	whole := testkit.JournalFile(1, true, testkit.Plain, all)
	for _, data := range [][]byte{whole, withoutIndex(whole)} {
		r := journal.Open(bytes.NewReader(data), journal.Options{Window: journal.Window{Outline: true}})
		if got := readAll(t, r); !slices.Equal(got, want) || readAll(t, r) != nil {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestAWindowOfAFileThatIsCutShortHasWhatIsLeft(t *testing.T) {
	all := threeBoots()
	data := testkit.JournalFile(1, true, testkit.Plain, all)
	data, w := data[:len(data)-2000], journal.Window{Since: all[100].Time}
	r := journal.Open(bytes.NewReader(data), journal.Options{Window: w})
	if got, want := readAll(t, r), within(readAll(t, openBytes(data)), w); len(want) < 50 || !slices.Equal(got, want) || len(r.Gaps()) != 1 {
		t.Errorf("read %d entries, want %d; gaps %v", len(got), len(want), r.Gaps())
	}
}

func TestAClockThatIsSetBackLeavesNoHoleInAWindow(t *testing.T) {
	all := testkit.NewBoot(start).Repeat(100, chatter).Entries
	for i := 60; i < len(all); i++ {
		all[i].Time = all[i].Time.Add(-50 * time.Second)
	}
	if got := readAll(t, openWindow(filesOf(t, all[:60], all[60:]), journal.Window{Since: all[40].Time})); !slices.Equal(got, all[40:]) {
		t.Errorf("read %d entries, want 60", len(got))
	}
}
