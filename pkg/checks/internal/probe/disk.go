package probe

import (
	"context"
	"runtime"

	"golang.org/x/sys/unix"
)

// writtenDirs are where nodeup and the runtime write.
var writtenDirs = []string{
	"var", "var/cache/nodeup", "var/lib/containerd", "var/lib/docker", "var/lib/kubelet", "var/log", "etc/kubernetes", "srv/kubernetes", "opt/kops", "tmp",
}

const (
	// Below this, the kubelet binary alone doesn't fit.
	minFreeBytes  = 64 << 20
	minFreeInodes = 16
	// Linux's ST_RDONLY and ST_NOEXEC.
	mountedReadOnly, mountedNoExec = 1, 8
)

func probeDisk(_ context.Context, s *session) outcome {
	stat := func(dir string) (stats unix.Statfs_t, ok bool) {
		path, err := s.Config.Root.Path(dir)
		return stats, err == nil && unix.Statfs(path, &stats) == nil
	}
	// A debug pod may mount the whole of a healthy node read-only.
	top, _ := stat("")
	viewIsReadOnly := s.Config.Root != "/" && top.Flags&mountedReadOnly != 0
	var faults []outcome
	least := ^uint64(0)
	for _, dir := range append(writtenDirs, "") {
		stats, ok := stat(dir)
		if !ok || dir == "" && least != ^uint64(0) {
			continue
		}
		free, size := stats.Bfree*uint64(stats.Bsize), stats.Blocks*uint64(stats.Bsize)
		least = min(least, free)
		switch {
		case stats.Flags&mountedReadOnly != 0:
			o := fail("host.read-only", "/%s: read-only file system", dir)
			o.Advisory = viewIsReadOnly
			faults = append(faults, o)
		case dir == "opt/kops" && runtime.GOOS == "linux" && stats.Flags&mountedNoExec != 0:
			faults = append(faults, fail("host.read-only", "/%s is mounted noexec", dir))
		case free < minFreeBytes && free < size/20:
			faults = append(faults, fail("host.disk-full", "/%s has %d MiB free of %d", dir, free>>20, size>>20))
		case stats.Files > 0 && stats.Ffree < minFreeInodes:
			faults = append(faults, fail("host.disk-full", "/%s has %d inodes free of %d", dir, stats.Ffree, stats.Files))
		}
	}
	switch {
	case faults != nil:
		return worst(faults[:min(len(faults), 3)]...)
	case least == ^uint64(0):
		return skip("no file system could be examined")
	case least < 1<<30:
		return pass("at least %d MiB is free where the boot writes", least>>20) // a large download could still fill it
	}
	return pass("at least %d GiB is free where the boot writes", least>>30).rulingOut("no space left", "host.disk-full")
}
