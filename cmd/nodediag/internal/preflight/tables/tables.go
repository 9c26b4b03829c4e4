// Package tables reads and writes what Kubernetes's binaries were seen to refuse: feature gates and flags.
package tables

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"nodediag/internal/kopsversion"
)

// Release is a minor version, such as 1.25. Nil is none.
type Release = kopsversion.Version

// Tables are all that was measured.
type Tables struct {
	// Releases are those whose binaries were asked, oldest first.
	Releases []Release
	Gates    []Gate
	Flags    []Flag
}

// Gate is a feature gate. From Locked on, a component exits at any value but LockedTo, and from Removed on at any value.
type Gate struct {
	Name string
	// Seen is the oldest release that was seen to have it. Only after that does its absence mean a removal.
	Seen, Locked, Removed Release
	LockedTo              bool
}

// Flag is a component's flag that a field of a kOps spec sets.
type Flag struct {
	Component, Name string
	// Setting is the field's path below the component's section.
	Setting       string
	Seen, Removed Release
	// RefusedFrom is the series of kOps whose validation refuses the field.
	RefusedFrom Release
	OnlyIfTrue  bool
}

// file is the layout of one table.
type file struct {
	name    string
	columns []string
}

var (
	releasesFile = file{"measured.tsv", []string{"release"}}
	gatesFile    = file{"gates.tsv", []string{"gate", "seen", "locked", "locked_to", "removed"}}
	flagsFile    = file{"flags.tsv", []string{"component", "flag", "setting", "seen", "removed", "refused_from", "only_if"}}
)

const empty = "-"

// Read reads the tables in a folder.
func Read(fsys fs.FS, dir string) (*Tables, error) {
	t, parse := &Tables{}, kopsversion.Parse
	return t, errors.Join(
		releasesFile.read(fsys, dir, func(row []string) { t.Releases = append(t.Releases, parse(row[0])) }),
		gatesFile.read(fsys, dir, func(row []string) {
			t.Gates = append(t.Gates, Gate{Name: row[0], Seen: parse(row[1]), Locked: parse(row[2]), LockedTo: row[3] == "true", Removed: parse(row[4])})
		}),
		flagsFile.read(fsys, dir, func(row []string) {
			t.Flags = append(t.Flags, Flag{
				Component: row[0], Name: row[1], Setting: row[2], Seen: parse(row[3]), Removed: parse(row[4]), RefusedFrom: parse(row[5]), OnlyIfTrue: row[6] == "true",
			})
		}),
	)
}

func (f file) read(fsys fs.FS, dir string, add func(row []string)) error {
	text, err := fs.ReadFile(fsys, path.Join(dir, f.name))
	if err != nil {
		return err
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = '\t', len(f.columns)
	rows, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	for _, row := range rows[min(1, len(rows)):] {
		add(row)
	}
	return nil
}

// Write replaces the tables in a folder.
func (t *Tables) Write(dir string) error {
	var releases, gates, flags [][]string
	for _, r := range t.Releases {
		releases = append(releases, []string{Cell(r)})
	}
	for _, g := range t.Gates {
		gates = append(gates, []string{g.Name, Cell(g.Seen), Cell(g.Locked), boolCell(g.LockedTo, g.Locked != nil), Cell(g.Removed)})
	}
	for _, f := range t.Flags {
		flags = append(flags, []string{f.Component, f.Name, f.Setting, Cell(f.Seen), Cell(f.Removed), Cell(f.RefusedFrom), boolCell(true, f.OnlyIfTrue)})
	}
	return errors.Join(releasesFile.write(dir, releases), gatesFile.write(dir, gates), flagsFile.write(dir, flags))
}

func (f file) write(dir string, rows [][]string) error {
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	writer.Comma = '\t'
	if err := writer.WriteAll(append([][]string{f.columns}, rows...)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, f.name), text.Bytes(), 0o644)
}

// Cell spells a release as the tables do.
func Cell(r Release) string {
	if r == nil {
		return empty
	}
	return fmt.Sprintf("%d.%d", r[0], r[1])
}

func boolCell(value, applies bool) string {
	if !applies {
		return empty
	}
	return strconv.FormatBool(value)
}
