package unpack

import (
	"io"
	"io/fs"
	"path/filepath"

	"nodediag/internal/rootfs"
)

// Folder is a directory on disk or in an archive. Links resolve inside it, as in a chroot.
type Folder interface {
	fs.FS
	// Within returns a subfolder, inside which links then resolve.
	Within(dir string) Folder
	// File returns a regular file, or the one that a link leads to.
	File(name string) (File, error)
}

// Dir is a Folder on disk.
type Dir struct{ rootfs.Root }

// Within implements Folder.
func (d Dir) Within(dir string) Folder {
	return Dir{rootfs.Root(filepath.Join(string(d.Root), dir))}
}

// File implements Folder.
func (d Dir) File(name string) (File, error) {
	info, err := statFile(d, name)
	if err != nil {
		return File{}, err
	}
	return New(info.Size(), info.ModTime(), func() (io.ReadCloser, error) { return d.Open(name) }), nil
}

func statFile(folder Folder, name string) (fs.FileInfo, error) {
	info, err := fs.Stat(folder, name)
	if err == nil && !info.Mode().IsRegular() {
		err = rootfs.ErrSpecialFile
	}
	return info, err
}
