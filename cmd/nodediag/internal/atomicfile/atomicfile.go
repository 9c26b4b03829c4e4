// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"nodediag/internal/rootfs"
)

// Write replaces a file. After a failure, such as a full disk, the old file stands and no part of the new one is left.
// A link is followed and stays; a device or a pipe is written to.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := write(path, data, mode); err != nil {
		return fmt.Errorf("can't write %s: %w", path, rootfs.Reason(err))
	}
	return nil
}

// Is reports whether path leads to a file that is open, as /dev/stdout leads to os.Stdout.
func Is(path string, file *os.File) bool {
	named, noFile := os.Stat(path)
	open, closed := file.Stat()
	return noFile == nil && closed == nil && os.SameFile(named, open)
}

// Same reports whether two paths lead to one file, which need not exist yet.
func Same(a, b string) bool {
	dirA, nameA := filepath.Split(pastLinks(a))
	dirB, nameB := filepath.Split(pastLinks(b))
	infoA, errA := os.Stat(dirA + ".")
	infoB, errB := os.Stat(dirB + ".")
	return nameA == nameB && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// pastLinks follows a link to where its target is or would be, which filepath.EvalSymlinks can't.
func pastLinks(path string) string {
	const maxLinks = 40 // Linux's
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	return path
}

func write(path string, data []byte, mode fs.FileMode) error {
	// Whoever redirected a stream would not see a new file in its place.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if Is(path, stream) {
			_, err := stream.Write(data)
			return err
		}
	}
	// The kernel follows the links first, as it may refuse one that somebody else left in /tmp.
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, notLink := os.Readlink(path); err != nil && notLink != nil {
		return replace(path, data, mode)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !info.Mode().IsRegular() {
		return os.WriteFile(path, data, mode) // there is no old file to keep
	}
	return replace(target, data, mode)
}

func replace(path string, data []byte, mode fs.FileMode) error {
	// renameio.WriteFile would keep the old file's mode, which may let others read this one.
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(rootfs.Reason(err), file.Cleanup())
}
