package unpack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

func damaged(err error) error { return fmt.Errorf("is cut short or damaged: %w", err) }

func readZip(f File) (Folder, error) {
	data, size, err := atOffsets(f)
	if err != nil {
		return nil, err
	}
	listing, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged(err)
	}
	a := newArchive(f)
	for _, z := range listing.File {
		m := member{mode: z.Mode().Type(), size: int64(z.UncompressedSize64), modified: z.Modified, open: f.budget.metered(z.Open)}
		if z.Flags&1 != 0 {
			m.open = func() (io.ReadCloser, error) { return nil, errors.New("is encrypted: unpack it first") }
		}
		if m.mode == fs.ModeSymlink {
			target, _ := File{open: m.open}.Head(4096) // a link that can't be read leads nowhere
			m.link = string(target)
		}
		if err := a.add(strings.ReplaceAll(z.Name, `\`, "/"), m); err != nil {
			return archiveFolder{a, "/"}, err
		}
	}
	return archiveFolder{a, "/"}, nil
}

func atOffsets(f File) (io.ReaderAt, int64, error) {
	f.keepWhole()
	content, err := f.open()
	if err != nil {
		return nil, 0, err
	}
	defer content.Close()
	if file, onDisk := content.(*os.File); onDisk {
		size, err := file.Seek(0, io.SeekEnd)
		return reopened(f.open), size, err
	}
	data, err := hold(f.open)
	if err != nil {
		return nil, 0, err
	}
	return data, data.Size(), nil
}

// reopened opens a file on disk for each read, so that a folder of a thousand archives keeps none open.
type reopened opener

func (open reopened) ReadAt(p []byte, offset int64) (int, error) {
	content, err := open()
	if err != nil {
		return 0, err
	}
	defer content.Close()
	return content.(io.ReaderAt).ReadAt(p, offset)
}
