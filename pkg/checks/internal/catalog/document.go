package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/lazyre"
)

// formatVersion is the version of rule files that this release reads.
const formatVersion = 1

// File is a file of rules.
type File struct {
	Name string
	Data []byte

	builtIn bool
}

// document is a file's content.
type document struct {
	Version    int                 `yaml:"version"`
	Components []*Component        `yaml:"components"`
	Machine    *Machine            `yaml:"machine"`
	Terms      map[string][]string `yaml:"terms"`
	Steps      map[string][]Step   `yaml:"steps"`
	Marks      []*markPattern      `yaml:"marks"`
	Facts      []*Fact             `yaml:"facts"`
	EveryCause Traits              `yaml:"every_cause"`
	Causes     []*Cause            `yaml:"causes"`

	file File
}

var yamlComplaint = lazyre.New(`(?s)^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?([^\n]*?)(?: in type \S+)?(?:\n.*)?$`)

func parse(file File) (*document, error) {
	d := &document{file: file}
	decoder := yaml.NewDecoder(bytes.NewReader(file.Data))
	decoder.KnownFields(true)
	err := decoder.Decode(d)
	switch {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: line 1: the file is empty", file.Name)
	case err != nil:
		if parts := yamlComplaint().FindStringSubmatch(err.Error()); parts != nil {
			return nil, fmt.Errorf("%s: line %s: %s", file.Name, cmp.Or(parts[1], "1"), parts[2])
		}
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		return nil, d.at().errorf("the file has several YAML documents; put all causes in one")
	case d.Version > formatVersion:
		return nil, d.at("version").errorf("format version %d needs a newer nodediag", d.Version)
	case slices.Contains(d.Causes, nil) || slices.Contains(d.Marks, nil) || slices.Contains(d.Facts, nil) || slices.Contains(d.Components, nil):
		return nil, d.at().errorf("a list has an empty item")
	}
	for i, cause := range d.Causes {
		if cause.origin = d.at("causes", i); slices.Contains(cause.Rules, nil) {
			return nil, cause.origin.errorf("a rule is empty")
		}
		cause.add(d.EveryCause)
	}
	d.respell()
	return d, nil
}
