// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"nodediag/internal/rootfs"
)

// Write replaces a file. After a failure, such as a full disk, the old file stands and no part of the new one is left.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := write(path, data, mode); err != nil {
		return fmt.Errorf("can't write %s: %w", path, rootfs.Reason(err))
	}
	return nil
}

func write(path string, data []byte, mode fs.FileMode) error {
	// Renaming over /dev/stdout would replace the device.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, mode)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".nodediag-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(rootfs.Reason(err), os.Remove(file.Name()))
	}
	return nil
}
