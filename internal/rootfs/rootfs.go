// Package rootfs opens a node's files as a chroot would, and never one that could block.
package rootfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	securejoin "github.com/cyphar/filepath-securejoin"
)

// MaxConfigSize bounds ReadFile. The largest config file on a real node is about 20 KB.
const MaxConfigSize = 4 << 20

// ErrSpecialFile is the reason given for a FIFO, socket or device.
var ErrSpecialFile = errors.New("not a regular file")

// Root is the directory that stands for a node's "/". It implements fs.FS.
type Root string

// Path returns where name lies on this machine, with every symlink resolved inside the root.
func (r Root) Path(name string) (string, error) {
	dir, err := filepath.Abs(string(r))
	if err != nil {
		return "", err
	}
	return securejoin.SecureJoin(dir, name)
}

// Open opens a regular file or a directory. A leading slash in name is optional.
func (r Root) Open(name string) (fs.File, error) {
	file, err := r.open(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: filepath.Join("/", name), Err: Reason(err)}
	}
	return file, nil
}

func (r Root) open(name string) (*os.File, error) {
	path, err := r.Path(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, ErrSpecialFile
	}
	// The flags cover a file that is swapped for a FIFO or a link after the check.
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
}

// Exists reports whether name is there, even if it can't be read.
func (r Root) Exists(name string) bool {
	path, err := r.Path(name)
	if err != nil {
		return false
	}
	_, err = os.Lstat(path)
	return err == nil
}

// ReadFile reads a file of at most MaxConfigSize bytes.
func (r Root) ReadFile(name string) ([]byte, error) { return Files{r}.ReadFile(name) }

// Files is a node's tree, on disk or in an archive. A leading slash in a name is optional.
type Files struct{ fs.FS }

// Path returns where name lies on this machine. It fails for a tree that is not a Root.
func (f Files) Path(name string) (string, error) {
	if root, onDisk := f.FS.(Root); onDisk {
		return root.Path(name)
	}
	return "", errors.ErrUnsupported
}

// Exists reports whether name is there.
func (f Files) Exists(name string) bool {
	if root, onDisk := f.FS.(Root); onDisk {
		return root.Exists(name)
	}
	_, err := fs.Stat(f.FS, strings.TrimPrefix(name, "/"))
	return err == nil
}

// ReadFile reads a file of at most MaxConfigSize bytes.
func (f Files) ReadFile(name string) ([]byte, error) {
	file, err := f.Open(strings.TrimPrefix(name, "/"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxConfigSize+1))
	if len(data) > MaxConfigSize {
		return nil, fmt.Errorf("%s is over %d MiB", name, MaxConfigSize>>20)
	}
	return data, err
}

// Glob lists the names that match a pattern, without a leading slash.
func (f Files) Glob(pattern string) []string {
	names, _ := fs.Glob(f.FS, pattern) // fails only on a malformed pattern
	return names
}

// Unreadable words the gap that a file leaves.
func Unreadable(name string, err error) string {
	text := fmt.Sprintf("can't read %s: %v", name, Reason(err))
	if errors.Is(err, fs.ErrPermission) {
		text += "; sudo would show more"
	}
	return text
}

// Reason strips the operation and path from a file error, for messages that name the file themselves.
func Reason(err error) error {
	for {
		var pathErr *fs.PathError
		if !errors.As(err, &pathErr) {
			return err
		}
		err = pathErr.Err
	}
}
