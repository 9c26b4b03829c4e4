//go:build lab

package lab

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"nodediag/internal/testkit"
)

func TestDiskProbeOnRealMounts(t *testing.T) {
	for _, test := range []struct{ dir, options, fill, want, words string }{
		{"var/lib/containerd", "size=1m", `head -c 2M /dev/zero >"$1/a"`, "host.disk-full", "0 MiB free"},
		{"var/lib/kubelet", "nr_inodes=20", `touch "$1"/{1..30}`, "host.disk-full", "inodes"},
		{"opt/kops", "noexec", ":", "host.read-only", "noexec"},
		{"etc/kubernetes", "ro", ":", "host.read-only", "read-only"},
		{"var/log", "size=2g", ":", "pass", ""},
	} {
		t.Run(test.dir, func(t *testing.T) {
			tree := controlPlane(t, "1.30.0")
			mount(t, tree.Path(test.dir), test.options)
			sh(t, test.fill+" || true", tree.Path(test.dir))
			testkit.WantProbe(t, probed(t, tree), "disk", test.want, test.words)
		})
	}
}

func TestOnlyTheFolderThatNodeupUsesMustBeWritable(t *testing.T) {
	cos := controlPlane(t, "1.30.0").Put("var/lib/toolbox/kops/bin/nodeup", "")
	mount(t, cos.Path("opt/kops"), "ro")
	testkit.WantProbe(t, probed(t, cos), "disk", "pass", "")
	mount(t, cos.Path("var/lib/toolbox/kops"), "ro")
	testkit.WantProbe(t, probed(t, cos), "disk", "host.read-only", "/var/lib/toolbox/kops")
}

func TestADebugPodsReadOnlyViewIsNoFault(t *testing.T) {
	disk, view := t.TempDir(), testkit.NewTree(t)
	mount(t, disk, "size=2g")
	sh(t, `cp -a "$1"/. "$2" && mount -o bind,ro "$2" "$3"`, controlPlane(t, "1.30.0").Dir, disk, view.Dir)
	t.Cleanup(func() { sh(t, `umount "$1"`, view.Dir) })
	testkit.WantProbe(t, probed(t, view), "disk", "pass", "")
	sh(t, `mount -o remount,ro "$1"`, disk)
	testkit.WantProbe(t, probed(t, view), "disk", "host.read-only", "")
}

func TestABundleOnAFullDiskLeavesNoPartialFile(t *testing.T) {
	tree := testkit.NewTree(t).Journal(gossipLoop())
	mount(t, tree.Path("full"), "size=4k")
	tree.Put("full/filler", "x")
	_, stderr, code := run(nodediag, "bundle", "--root", tree.Dir, "--file", tree.Path("full/b.tar.gz"))
	if left, _ := os.ReadDir(tree.Path("full")); code != 2 || !strings.Contains(stderr, "the disk is full") || len(left) != 1 {
		t.Errorf("exit %d, %s, left %v", code, stderr, left)
	}
}

// Each input is endless, or far larger than the memory that nodediag may use on it.
func TestHostileInputUnderCapsOnMemoryAndTime(t *testing.T) {
	const capKiB, capSeconds = 96 << 10, "60"
	for input, want := range map[string]string{
		`tr '\0' a </dev/zero`: "no line break",
		`cat /dev/zero`:        "binary",
		`yes "$(printf '%0999d' 0)" | head -c 20M | gzip >"$1/z" || true; for i in {1..500}; do cat "$1/z"; done | gzip`:   "unpacks to over",
		`seq -f 'W0101 00:00:00.0 1 a.go:1] error running task "File//%.0f" (1s remaining to succeed): odd' 500000`:        "distinct loops",
		`echo 'W0101 00:00:00.0 1 a.go:1] got error running nodeup (will retry in 30s): odd'; yes '  more' | head -c 300M`: "nodeup.failing",
		`seq -f 'Jan  1 00:00:00 h program%.0f[1]: hello' 2000000`:                                                         "UNKNOWN",
	} {
		script := "{ " + input + `; } 2>/dev/null | /usr/bin/time -q -f %M -o "$1/peak" timeout ` + capSeconds + ` "$2" analyze - 2>&1 || true; tail -1 "$1/peak"`
		output := strings.TrimSpace(sh(t, script, t.TempDir(), nodediag))
		peak, _ := strconv.Atoi(output[strings.LastIndexByte(output, '\n')+1:])
		if !strings.Contains(output, want) || strings.Contains(output, "interrupted") || peak == 0 || peak > capKiB {
			t.Errorf("%s: %d KiB\n%.600s", input, peak, output)
		}
	}
}
