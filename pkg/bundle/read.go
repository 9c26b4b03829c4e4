package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"nodediag/pkg/checks"
)

// maxRead is ten times what a bundle of one node can hold unpacked.
const maxRead = 256 << 20

// IsManifest reports whether a file in an archive is the one that starts a bundle.
func IsManifest(name string) bool { return name == path.Join(folder, manifestFile) }

// IsUnpacked reports whether a folder is an unpacked bundle.
func IsUnpacked(dir fs.FS) bool {
	_, noManifest := fs.Stat(dir, manifestFile)
	_, noNodes := fs.Stat(dir, "nodes/1/"+stateFile)
	return noManifest == nil && noNodes == nil
}

// Read diagnoses each node of a bundle again, under the rules that options has. If the bundle is damaged, or was made
// with an input unread, it returns the nodes that there are and an error, whose text reads on from the bundle's name.
func Read(ctx context.Context, r io.Reader, options checks.Options) ([]*checks.Diagnosis, error) {
	archive, err := toManifest(r)
	if err != nil {
		return nil, err
	}
	files, room := map[string][]byte{}, int64(maxRead)
	for name := manifestFile; ; {
		if base := path.Base(name); base == manifestFile || base == stateFile || base == entriesFile {
			data, err := io.ReadAll(io.LimitReader(archive, room))
			if room -= int64(len(data)); err != nil || room == 0 {
				return nil, fmt.Errorf("is a bundle that is cut short or too large, in %s", name)
			}
			files[name] = data
		}
		header, err := archive.Next()
		if err != nil {
			break // a file that is lost is missed below
		}
		name = strings.TrimPrefix(header.Name, folder+"/")
	}
	return restore(ctx, options, func(name string) ([]byte, error) {
		if data, ok := files[name]; ok {
			return data, nil
		}
		return nil, fs.ErrNotExist
	})
}

func toManifest(r io.Reader) (*tar.Reader, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("is no bundle: %w", err)
	}
	archive := tar.NewReader(unpacked)
	if header, err := archive.Next(); err != nil || !IsManifest(header.Name) {
		return nil, errors.New("is no bundle: it doesn't start with a manifest")
	}
	return archive, nil
}

// ReadUnpacked is Read for a bundle that was unpacked into a folder.
func ReadUnpacked(ctx context.Context, dir fs.FS, options checks.Options) ([]*checks.Diagnosis, error) {
	return restore(ctx, options, func(name string) ([]byte, error) {
		file, err := dir.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return io.ReadAll(io.LimitReader(file, maxRead))
	})
}

func restore(ctx context.Context, options checks.Options, read func(string) ([]byte, error)) ([]*checks.Diagnosis, error) {
	var m manifest
	if data, err := read(manifestFile); err != nil || json.Unmarshal(data, &m) != nil || m.Format < 1 || len(m.Nodes) == 0 {
		return nil, errors.New("is a bundle with a damaged manifest")
	}
	if m.Format > format {
		return nil, fmt.Errorf("is a bundle of format %d, which needs a newer nodediag", m.Format)
	}
	var diagnoses []*checks.Diagnosis
	// This is the order of the folders' numbers.
	slices.SortFunc(m.Nodes, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, dir := range slices.Compact(m.Nodes) {
		state, noState := read(path.Join(dir, stateFile))
		lines, noLog := read(path.Join(dir, entriesFile))
		if noState != nil || noLog != nil {
			return diagnoses, fmt.Errorf("is a bundle that is cut short: %s is missing", dir)
		}
		entries, err := decodeEntries(bytes.NewReader(lines))
		if err != nil {
			return diagnoses, fmt.Errorf("is a bundle with a damaged log in %s: %w", dir, err)
		}
		d, err := checks.Restore(ctx, options, entries, state)
		if err != nil {
			return diagnoses, err
		}
		diagnoses = append(diagnoses, d)
	}
	if len(m.Gaps) > 0 {
		return diagnoses, errors.New("is a bundle that was made without " + strings.Join(m.Gaps, "; "))
	}
	return diagnoses, nil
}
