package probe

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nodediag/internal/rootfs"
)

// writtenDirs are where nodeup and the runtime write, besides the folder that nodeup is installed in.
var writtenDirs = []string{
	"var", "var/cache/nodeup", "var/lib/containerd", "var/lib/docker", "var/lib/kubelet", "var/log", "etc/kubernetes", "srv/kubernetes", "tmp",
}

const (
	// Below this, the kubelet binary alone doesn't fit.
	minFreeBytes  = 64 << 20
	minFreeInodes = 16
	// Linux's ST_RDONLY and ST_NOEXEC.
	mountedReadOnly, mountedNoExec = 1, 8
)

func probeDisk(_ context.Context, s *session) outcome {
	var faults []outcome
	var free []uint64
	for _, dir := range append(slices.Clone(writtenDirs), s.Config.InstallDir, "") {
		// The root stands in only for a node that has none of the others: it is read-only on some systems.
		if stats, found := s.statfs(dir); found && (dir != "" || free == nil) {
			free = append(free, stats.Bfree*uint64(stats.Bsize))
			if o := s.checkFileSystem(dir, stats); !o.passed() {
				faults = append(faults, o)
			}
		}
	}
	switch {
	case faults != nil:
		return worstFew(faults, 3)
	case free == nil:
		return skip("no file system could be examined")
	case slices.Min(free) < 1<<30:
		return pass("at least %d MiB is free where the boot writes", slices.Min(free)>>20) // a large download could still fill it
	}
	return pass("at least %d GiB is free where the boot writes", slices.Min(free)>>30).rulingOut("no space left", "host.disk-full")
}

func (s *session) statfs(dir string) (stats unix.Statfs_t, found bool) {
	path, err := s.Config.Root.Path(dir)
	found = err == nil && unix.Statfs(path, &stats) == nil
	return stats, found
}

func (s *session) checkFileSystem(dir string, stats unix.Statfs_t) outcome {
	// A debug pod may mount the whole of a healthy node read-only.
	top, _ := s.statfs("")
	viewIsReadOnly := s.Config.Root.FS != rootfs.Root("/") && top.Flags&mountedReadOnly != 0
	readOnly := stats.Flags&mountedReadOnly != 0
	switch free, size := stats.Bfree*uint64(stats.Bsize), stats.Blocks*uint64(stats.Bsize); {
	case readOnly && !viewIsReadOnly:
		return fail("host.read-only", "/%s: read-only file system", dir)
	case readOnly && !s.isWritableElsewhere(dir):
		return fail("host.read-only", "/%s: read-only file system", dir).advisory()
	case dir == s.Config.InstallDir && runtime.GOOS == "linux" && stats.Flags&mountedNoExec != 0:
		return fail("host.read-only", "/%s is mounted noexec", dir)
	case free < minFreeBytes && free < size/20:
		return fail("host.disk-full", "/%s has %d MiB free of %d", dir, free>>20, size>>20)
	case stats.Files > 0 && stats.Ffree < minFreeInodes:
		return fail("host.disk-full", "/%s has %d inodes free of %d", dir, stats.Ffree, stats.Files)
	}
	return pass("")
}

// isWritableElsewhere tells a read-only view of a file system from a file system that is read-only itself.
func (s *session) isWritableElsewhere(dir string) bool {
	var stat unix.Stat_t
	if path, err := s.Config.Root.Path(dir); err != nil || unix.Stat(path, &stat) != nil {
		return false
	}
	device := fmt.Sprintf("%d:%d", unix.Major(uint64(stat.Dev)), unix.Minor(uint64(stat.Dev))) //nolint:unconvert // narrower on macOS
	mounts, _ := os.ReadFile("/proc/self/mountinfo")                                           // absent off Linux
	for line := range strings.Lines(string(mounts)) {
		// The last field has the file system's own options.
		if fields := strings.Fields(line); len(fields) > 2 && fields[2] == device {
			return strings.HasPrefix(fields[len(fields)-1], "rw")
		}
	}
	return false
}
