package catalog

import (
	"embed"
	"io/fs"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"nodediag/internal/lazyre"
	"nodediag/pkg/report"
)

// The files' names sort in boot order.
//
//go:embed data/causes/*.yaml data/advice/*.yaml
var builtIn embed.FS

// Load returns the built-in catalogue with a site's files added. An error names the file and line.
func Load(site ...File) (*Catalog, error) {
	documents, err := parseAll(append(builtInFiles("data/causes/*.yaml", sharedStepsFile), site...))
	if err != nil {
		return nil, err
	}
	builtIns, sites := documents[:len(documents)-len(site)], documents[len(documents)-len(site):]
	c := &Catalog{
		byID: map[report.CauseID]*Cause{}, terms: map[string][]string{}, steps: map[string][]Step{}, byLastWords: map[string]*Cause{},
		byUnit: map[string]*Component{}, byKlogFile: map[string]*Component{}, compiledTerms: map[string]condition{},
	}
	each := func(documents []*document, pass func(*document) error) func() error {
		return func() error {
			for _, d := range documents {
				if err := pass(d); err != nil {
					return err
				}
			}
			return nil
		}
	}
	for _, pass := range []func() error{
		each(documents, c.declare),
		c.findKnown,
		// A site's rules are compiled first, so that they win a tie.
		each(slices.Concat(sites, builtIns), c.compileDocument),
		each(documents, c.resolve),
		c.link,
		each(sites, c.checkSiteDocument),
	} {
		if err := pass(); err != nil {
			return nil, err
		}
	}
	c.noteTypos(builtIns, sites)
	return c, nil
}

func builtInFiles(patterns ...string) (files []File) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(builtIn, pattern) // only a malformed pattern is an error
		for _, name := range names {
			data, _ := builtIn.ReadFile(name) // Glob has just listed it
			files = append(files, File{Name: name, Data: data, builtIn: true})
		}
	}
	return files
}

func parseAll(files []File) ([]*document, error) {
	documents := make([]*document, len(files))
	var group errgroup.Group
	for i, file := range files {
		group.Go(func() (err error) {
			documents[i], err = parse(file)
			return err
		})
	}
	return documents, group.Wait()
}

// declare adds the names that a document defines.
func (c *Catalog) declare(d *document) error {
	for i, component := range d.Components {
		if len(c.Components) == 64 || component.Name == "" || c.Component(component.Name) != nil {
			return d.at("components", i).errorf("a component needs a name of its own, and there may be 64 in all")
		}
		c.declareComponent(component)
	}
	if d.Machine != nil {
		c.Machine.add(d.Machine)
	}
	for name, phrases := range d.Terms {
		c.terms[name] = append(c.terms[name], phrases...)
	}
	maps.Copy(c.steps, d.Steps)
	for _, mark := range d.Marks {
		c.declareMark(mark)
	}
	c.Facts = append(c.Facts, d.Facts...)
	for _, cause := range d.Causes {
		if err := c.declareCause(cause, !d.file.builtIn); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) declareComponent(component *Component) {
	component.Index, component.bit = len(c.Components), 1<<len(c.Components)
	c.Components = append(c.Components, component)
	for _, unit := range component.Units {
		component.unitNames = append(component.unitNames, unit+".service")
		c.byUnit[unit+".service"] = component
	}
	for _, file := range component.KlogFiles {
		c.byKlogFile[file] = component
	}
}

var idShape = lazyre.New(`^[a-z][a-z0-9-]*\.[a-z0-9][a-z0-9.-]*$`)

func (c *Catalog) declareCause(cause *Cause, site bool) error {
	known := c.byID[cause.ID]
	switch {
	case known != nil:
		known.extend(cause)
	case !idShape().MatchString(string(cause.ID)):
		return cause.origin.errorf("the id %q is not of the form group.name", cause.ID)
	case cause.Title == "" || len(cause.Fix) == 0 && site:
		return cause.origin.errorf("%s is a new cause, so it needs a title and a fix", cause.ID)
	default:
		// The document keeps its own entry as it was written, so that a complaint can point into it.
		own := *cause
		known, own.Order, own.Site = &own, len(c.Causes), site
		c.byID[cause.ID], c.Causes = known, append(c.Causes, known)
	}
	for _, rule := range cause.Rules {
		rule.Cause, rule.rule, rule.site = known, rule, site
	}
	for _, name := range cause.LastWordsOf {
		c.byLastWords[name] = known
	}
	return nil
}

func (c *Catalog) compileDocument(d *document) error {
	for i, mark := range d.Marks {
		if setByCode := d.file.builtIn && len(mark.When) == 0; !setByCode {
			if err := c.compile(&mark.Pattern); err != nil {
				return d.at("marks", i).wrap(err)
			}
		}
	}
	for i, fact := range d.Facts {
		fact.prepare()
		if err := c.compile(&fact.Pattern); err != nil {
			return d.at("facts", i).wrap(err)
		}
	}
	for i, cause := range d.Causes {
		for j, rule := range cause.Rules {
			if err := c.compile(&rule.Pattern); err != nil {
				return d.at("causes", i, "rules", j).wrap(err)
			}
		}
	}
	return nil
}
