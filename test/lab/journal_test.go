//go:build lab

package lab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nodediag/internal/rootfs"
	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

func writeWithSystemd(t *testing.T, b *testkit.Boot, environment ...string) testkit.Tree {
	tree := testkit.NewTree(t)
	testkit.Check(t, testkit.WriteWithSystemd(tree.Dir, environment, func(write func(journal.Entry)) {
		for _, e := range b.Entries {
			write(e)
		}
	}))
	return tree
}

// sameAsJournalctl compares the reader with journalctl, entry for entry, and returns how many there are.
func sameAsJournalctl(t *testing.T, root string) int {
	t.Helper()
	return sameWindow(t, root, journal.Window{}, "")
}

func sameWindow(t *testing.T, root string, window journal.Window, flags string) int {
	t.Helper()
	collect := func(r journal.Reader) (entries []journal.Entry) {
		testkit.Check(t, r.Read(t.Context(), func(e *journal.Entry) { entries = append(entries, *e) }))
		if r.Gaps() != nil {
			t.Errorf("gaps: %v", r.Gaps())
		}
		return entries
	}
	got := collect(journal.OpenDirs(rootfs.Root(root), journal.DirOptions{Dirs: []string{"var/log/journal"}, Window: window}))
	want := collect(journal.Open(strings.NewReader(sh(t, `journalctl -D "$1/var/log/journal" -o export $2`, root, flags)), journal.Options{Name: "journal"}))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("entry %d:\n got %+v\nwant %+v", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("read %d entries, and journalctl %d", len(got), len(want))
	}
	return len(got)
}

func TestTheReaderAgreesWithJournalctl(t *testing.T) {
	b := gossipLoop().Reboot()
	for length := range 40 {
		b.Say("a.service", "a", 5, strings.Repeat("x", length+1)).Say("a.service", "a", 5, strings.Repeat("compressible ", 60+length))
	}
	b.Entries[3].Message = "two\nlines"
	for _, compact := range []string{"0", "1"} {
		for _, keyed := range []string{"0", "1"} {
			tree := writeWithSystemd(t, b, "SYSTEMD_JOURNAL_COMPACT="+compact, "SYSTEMD_JOURNAL_KEYED_HASH="+keyed)
			header := sh(t, `journalctl --header --root "$1"`, tree.Dir)
			if strings.Contains(header, "COMPACT") != (compact == "1") || strings.Contains(header, "KEYED-HASH") != (keyed == "1") || !strings.Contains(header, "ZSTD") {
				t.Errorf("systemd wrote another layout than was asked for:\n%s", header)
			}
			if got := sameAsJournalctl(t, tree.Dir); got != len(b.Entries) {
				t.Errorf("%d entries of %d", got, len(b.Entries))
			}
		}
	}
	for _, compression := range []testkit.Compression{testkit.XZ, testkit.LZ4} {
		tree := testkit.NewTree(t).Put(testkit.JournalDir+"/system@1.journal~", string(testkit.JournalFile(1, false, compression, b.Entries)))
		if got := sameAsJournalctl(t, tree.Dir); got != len(b.Entries) {
			t.Errorf("compression %d: %d entries of %d", compression, got, len(b.Entries))
		}
	}
}

func TestALongLoopIsCountedExactlyFromAPartOfItsEntries(t *testing.T) {
	b := anHourAgo().Start("1.20.0").Repeat(300, func(b *testkit.Boot) { b.GossipRound() })
	for _, compact := range []string{"0", "1"} {
		d := checks.New(checks.Options{Root: writeWithSystemd(t, b, "SYSTEMD_JOURNAL_COMPACT="+compact).Dir})
		d.ReadTree(t.Context())
		if node := d.Report(); node.RootCause().Count != 900 || node.Gaps != nil || d.Entries() > b.Count*3/4 {
			t.Errorf("%s from %d of %d entries, gaps %v", testkit.Digest(node), d.Entries(), b.Count, node.Gaps)
		}
	}
}

func TestAWindowAgreesWithJournalctl(t *testing.T) {
	b := anHourAgo().Repeat(3, func(b *testkit.Boot) { b.Reboot().Repeat(40, func(b *testkit.Boot) { b.GossipRound() }) })
	for _, compact := range []string{"0", "1"} {
		tree := writeWithSystemd(t, b, "SYSTEMD_JOURNAL_COMPACT="+compact)
		for i := 0; i < len(b.Entries); i += 397 {
			e := b.Entries[i]
			since, boot := fmt.Sprintf("--since=@%d.%06d", e.Time.Unix(), e.Time.Nanosecond()/1000), "--boot="+e.Boot
			sameWindow(t, tree.Dir, journal.Window{Since: e.Time}, since)
			sameWindow(t, tree.Dir, journal.Window{Boot: e.Boot}, boot)
			sameWindow(t, tree.Dir, journal.Window{Since: e.Time, Boot: e.Boot}, since+" "+boot)
		}
		for _, boot := range []string{"0", "-1", "-2", "1", "3"} {
			last := sh(t, `journalctl -D "$1/var/log/journal" --boot="$2" -o short-unix | tail -n 1`, tree.Dir, boot)
			if node := reportOf(t, nodediag, "-o", "json", "--root", tree.Dir, "--boot", boot).Nodes[0]; !strings.HasPrefix(last, fmt.Sprint(node.AsOf.Unix(), ".")) {
				t.Errorf("boot %s ends at %s, and for journalctl with %s", boot, node.AsOf, last)
			}
		}
	}
}

func TestEveryFormThatJournalctlPrints(t *testing.T) {
	hook := anHourAgo().Start("1.35.0").FailHook("tune", "tune: not found").Finish()
	joined := anHourAgo().Start("1.22.0").FailTask(3, testkit.BootstrapTask, testkit.NoRecord).Finish().Join()
	for want, b := range map[string]*testkit.Boot{
		gossipVerdict: gossipLoop(), "stuck: cause service.hook-failed x1": hook,
		"healthy: resolved bootstrap.dns-not-found x3, resolved cni.not-initialized x1": joined,
	} {
		tree := writeWithSystemd(t, b)
		for _, form := range strings.Fields("short short-precise short-iso short-iso-precise short-full short-monotonic short-unix with-unit cat verbose export json json-pretty json-seq") {
			for _, flags := range []string{"", "-r", "--no-hostname -x"} {
				sh(t, `SYSTEMD_COLORS=${3:+1} TZ=Europe/Paris journalctl --root "$1" -o $2 $3 >"$1/saved"`, tree.Dir, form, flags)
				if got := testkit.Digest(reportOf(t, nodediag, "analyze", "-o", "json", tree.Path("saved")).Nodes[0]); got != want {
					t.Errorf("-o %s %s: got %s, want %s", form, flags, got, want)
				}
			}
		}
	}
}

func TestAFlagThatJournalctlDoesNotKnowEitherIsAGap(t *testing.T) {
	tree := writeWithSystemd(t, gossipLoop())
	sh(t, `printf '\x40' | dd of="$1" bs=1 seek=13 conv=notrunc status=none`, tree.Path(testkit.JournalDir+"/system.journal"))
	if node := reportOf(t, nodediag, "-o", "json", "--root", tree.Dir).Nodes[0]; node.Status != "unknown" || !strings.Contains(fmt.Sprint(node.Gaps), "journalctl failed") {
		t.Errorf("%s, gaps %v", node.Status, node.Gaps)
	}
}

func TestAJournalIsFollowedWhileSystemdWritesIt(t *testing.T) {
	tree, b := testkit.NewTree(t), anHourAgo().FailTask(4000, "File//a", "odd")
	r := journal.OpenDirs(rootfs.Root(tree.Dir), journal.DirOptions{Dirs: []string{"var/log/journal"}})
	var got []journal.Entry
	read := func() { testkit.Check(t, r.Read(t.Context(), func(e *journal.Entry) { got = append(got, *e) })) }
	testkit.Check(t, testkit.WriteWithSystemd(tree.Dir, nil, func(write func(journal.Entry)) {
		for i, e := range b.Entries {
			if write(e); i%20 == 0 {
				read()
			}
		}
	}))
	if read(); !slices.Equal(got, b.Entries) || r.Gaps() != nil {
		t.Errorf("read %d of %d, gaps %v", len(got), len(b.Entries), r.Gaps())
	}
}

func TestWithoutRootItSaysWhatSudoWouldShow(t *testing.T) {
	tree := writeWithSystemd(t, gossipLoop())
	testkit.Check(t, errors.Join(os.Chmod(filepath.Dir(tree.Dir), 0o755), os.Chmod(tree.Dir, 0o755)))
	node := reportOf(t, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", nodediag, "-o", "json", "--root", tree.Dir).Nodes[0]
	if node.Status != "unknown" || !strings.Contains(fmt.Sprint(node.Gaps), "sudo would show more") {
		t.Errorf("%s, gaps %v", node.Status, node.Gaps)
	}
}
