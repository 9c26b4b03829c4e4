package bundle

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"time"

	"github.com/klauspost/compress/gzip"

	"nodediag/pkg/checks"
)

// archive is a bundle that is being written.
type archive struct {
	out        bytes.Buffer
	compressor *gzip.Writer
	files      *tar.Writer
	created    time.Time
}

func startArchive(m *manifest) (*archive, error) {
	listing, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	a := &archive{created: m.Created}
	a.compressor = gzip.NewWriter(&a.out)
	a.files = tar.NewWriter(a.compressor)
	return a, a.add("", checks.File{Name: manifestFile, Text: string(listing) + "\n"})
}

func (a *archive) add(dir string, files ...checks.File) error {
	for _, file := range files {
		header := tar.Header{Name: path.Join(folder, dir, file.Name), Mode: 0o600, Size: int64(len(file.Text)), ModTime: a.created}
		if err := a.files.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := io.WriteString(a.files, file.Text); err != nil {
			return err
		}
	}
	return nil
}

func (a *archive) close() error { return errors.Join(a.files.Close(), a.compressor.Close()) }
