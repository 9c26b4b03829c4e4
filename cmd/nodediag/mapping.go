package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
)

// maxMapping holds the names of some thousands of nodes.
const maxMapping = 64 << 20

// openMapping starts this run's pseudonyms, unless identifiers are kept, from those that --mapping has.
func (a *app) openMapping() error {
	if a.keepIdentifiers {
		return nil
	}
	a.pseudonyms = checks.NewPseudonyms()
	if a.mapping == "" {
		return nil
	}
	key, err := readMapping(a.mapping)
	if err != nil {
		return fmt.Errorf("--mapping %s: %w", a.mapping, rootfs.Reason(err))
	}
	a.pseudonyms.Adopt(key)
	return nil
}

// readMapping returns the pairs that earlier runs saved. A file that is new, empty or a stream has none.
func readMapping(path string) (key map[string]string, err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a directory")
	case !info.Mode().IsRegular() || atomicfile.Is(path, os.Stdout) || atomicfile.Is(path, os.Stderr):
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxMapping))
	if err == nil && len(bytes.TrimSpace(data)) > 0 && json.Unmarshal(data, &key) != nil {
		return nil, errors.New("holds something other than pseudonyms, which would be lost: give another file")
	}
	return key, err
}

// writeMapping saves which pseudonym stands for what, in this run and the earlier ones, if --mapping asks for it.
func (a *app) writeMapping() error {
	if a.mapping == "" {
		return nil
	}
	a.mappingUsed = true
	data, err := json.MarshalIndent(a.pseudonyms.Key(), "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(a.mapping, append(data, '\n'), 0o600)
}
