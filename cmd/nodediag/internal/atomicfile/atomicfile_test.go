package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"nodediag/internal/testkit"
)

func TestALinkStaysAndItsTargetGetsTheDataAndTheMode(t *testing.T) {
	for _, targetExists := range []bool{true, false} {
		dir := t.TempDir()
		link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
		testkit.Check(t, os.Symlink("target", link))
		if targetExists {
			testkit.Check(t, os.WriteFile(target, []byte("a longer, older text"), 0o644))
		}
		testkit.Check(t, Write(link, []byte("new"), 0o600))
		_, err := os.Readlink(link)
		testkit.Check(t, err)
		data, _ := os.ReadFile(target)
		info, err := os.Stat(target)
		testkit.Check(t, err)
		if files, _ := os.ReadDir(dir); string(data) != "new" || info.Mode() != 0o600 || len(files) != 2 {
			t.Errorf("%q with mode %v, among %v", data, info.Mode(), files)
		}
	}
}

func TestAFailureNamesThePathAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	loop := filepath.Join(dir, "loop")
	testkit.Check(t, os.Symlink("loop", loop))
	for path, reason := range map[string]string{
		dir: "is a directory", loop: "too many levels of symbolic links", filepath.Join(dir, "absent/file"): "no such file or directory",
	} {
		if err := Write(path, nil, 0o600); err == nil || err.Error() != "can't write "+path+": "+reason {
			t.Errorf("%s: %v", path, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Error(files)
	}
}
