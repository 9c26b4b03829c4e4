package catalog

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"nodediag/pkg/checks/internal/phrase"
	"nodediag/pkg/report"
)

// The files' names sort in boot order.
//
//go:embed data/causes/*.yaml data/advice/*.yaml
var builtIn embed.FS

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
	Marks      []*Mark             `yaml:"marks"`
	Facts      []*Fact             `yaml:"facts"`
	Causes     []*Cause            `yaml:"causes"`

	file File
}

// Load returns the built-in catalogue with a site's files added. An error names the file and line.
func Load(site ...File) (*Catalog, error) {
	// The patterns are sound, which is all that Glob can complain of.
	causes, _ := fs.Glob(builtIn, "data/causes/*.yaml")
	advice, _ := fs.Glob(builtIn, "data/advice/*.yaml")
	names := slices.Concat(causes, advice)
	documents := make([]*document, len(names)+len(site))
	var group errgroup.Group
	for i := range documents {
		group.Go(func() (err error) {
			file := File{}
			if i < len(names) {
				file.Name, file.builtIn = names[i], true
				file.Data, _ = builtIn.ReadFile(file.Name) // Glob has just listed it
			} else {
				file = site[i-len(names)]
			}
			documents[i], err = parse(file)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c := &Catalog{
		byID: map[report.CauseID]*Cause{}, terms: map[string][]string{}, steps: map[string][]Step{},
		byUnit: map[string]*Component{}, bySource: map[string]*Component{}, triggered: map[phrase.Atom][]*Pattern{},
	}
	for _, d := range documents {
		if err := c.declare(d); err != nil {
			return nil, err
		}
	}
	// A site's rules are compiled first, so that they win a tie.
	for _, d := range slices.Concat(documents[len(names):], documents[:len(names)]) {
		if err := c.compileDocument(d); err != nil {
			return nil, err
		}
	}
	if err := c.link(); err != nil {
		return nil, err
	}
	for _, d := range documents[len(names):] {
		if err := c.checkSiteDocument(d); err != nil {
			return nil, err
		}
	}
	return c, nil
}

var yamlComplaint = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?([^\n]*?)(?: in type \S+)?(?:\n.*)?$`)

func parse(file File) (*document, error) {
	d := &document{file: file}
	decoder := yaml.NewDecoder(bytes.NewReader(file.Data))
	decoder.KnownFields(true)
	err := decoder.Decode(d)
	switch {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: line 1: the file is empty", file.Name)
	case err != nil:
		if parts := yamlComplaint.FindStringSubmatch(err.Error()); parts != nil {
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
	return d, nil
}

var idShape = regexp.MustCompile(`^[a-z][a-z0-9-]*\.[a-z0-9][a-z0-9.-]*$`)

// declare adds the names that a document defines.
func (c *Catalog) declare(d *document) error {
	for i, component := range d.Components {
		if len(c.Components) == 64 || component.Name == "" || c.Component(component.Name) != nil {
			return d.at("components", i).errorf("a component needs a name of its own, and there may be 64 in all")
		}
		component.bit = 1 << len(c.Components)
		c.Components = append(c.Components, component)
		for _, unit := range component.Units {
			component.unitNames = append(component.unitNames, unit+".service")
			c.byUnit[unit+".service"] = component
		}
		for _, file := range component.Sources {
			c.bySource[file] = component
		}
	}
	if d.Machine != nil {
		c.Machine.add(d.Machine)
	}
	for name, phrases := range d.Terms {
		c.terms[name] = append(c.terms[name], phrases...)
	}
	for name, steps := range d.Steps {
		c.steps[name] = steps
	}
	c.Marks, c.Facts = append(c.Marks, d.Marks...), append(c.Facts, d.Facts...)
	for i, cause := range d.Causes {
		cause.origin = d.at("causes", i)
		if slices.Contains(cause.Rules, nil) {
			return cause.origin.errorf("a rule is empty")
		}
		known := c.byID[cause.ID]
		switch {
		case known != nil:
			known.extend(cause)
		case !idShape.MatchString(string(cause.ID)):
			return cause.origin.errorf("the id %q is not of the form group.name", cause.ID)
		case cause.Title == "" || len(cause.Fix) == 0 && !d.file.builtIn:
			return cause.origin.errorf("%s is a new cause, so it needs a title and a fix", cause.ID)
		default:
			known, cause.Order = cause, len(c.Causes)
			c.byID[cause.ID], c.Causes = cause, append(c.Causes, cause)
		}
		for _, rule := range cause.Rules {
			rule.Cause = known
		}
	}
	return nil
}

func (m *Machine) add(more *Machine) {
	m.Wrappers, m.OwnUnits = append(m.Wrappers, more.Wrappers...), append(m.OwnUnits, more.OwnUnits...)
	m.Descriptions = append(m.Descriptions, more.Descriptions...)
	m.SystemNamespaces = append(m.SystemNamespaces, more.SystemNamespaces...)
}

// extend adds a site's lists to a known cause, and replaces the settings that the site gives.
func (c *Cause) extend(more *Cause) {
	c.Title, c.About, c.Grace = cmp.Or(more.Title, c.Title), cmp.Or(more.About, c.About), cmp.Or(more.Grace, c.Grace)
	c.Once, c.Vague, c.Remote = c.Once || more.Once, c.Vague || more.Vague, c.Remote || more.Remote
	c.ControlPlane = c.ControlPlane || more.ControlPlane
	c.Rules, c.Capture = append(c.Rules, more.Rules...), append(c.Capture, more.Capture...)
	c.Notes, c.Fix = append(c.Notes, more.Notes...), slices.Concat(more.Fix, c.Fix)
	c.Explains, c.ClearedBy = append(c.Explains, more.Explains...), append(c.ClearedBy, more.ClearedBy...)
	c.origin = more.origin
}

func (c *Catalog) compileDocument(d *document) error {
	for i, mark := range d.Marks {
		mark.mark = mark
		if err := c.compile(&mark.Pattern); err != nil {
			return d.at("marks", i).errorf("%w", err)
		}
	}
	for i, fact := range d.Facts {
		fact.fact = fact
		if err := c.compile(&fact.Pattern); err != nil {
			return d.at("facts", i).errorf("%w", err)
		}
	}
	for i, cause := range d.Causes {
		for j, rule := range cause.Rules {
			if rule.rule != nil {
				continue // a site's addition, which is compiled already
			}
			rule.rule, rule.Priority = rule, cmp.Or(rule.Priority, DefaultPriority)
			if err := c.compile(&rule.Pattern); err != nil {
				return d.at("causes", i, "rules", j).errorf("%w", err)
			}
		}
	}
	return nil
}
