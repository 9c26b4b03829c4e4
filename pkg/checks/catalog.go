package checks

import (
	"slices"
	"sync"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/verdict"
	"nodediag/pkg/report"
)

// Catalog is the causes that nodediag knows, with their rules. It is safe for concurrent use.
type Catalog struct{ catalog *catalog.Catalog }

// RuleFile is a site's own rules, in the format that docs/rules.md describes.
type RuleFile struct {
	Name string
	Data []byte
}

var builtIn = sync.OnceValue(func() *Catalog {
	c, err := catalog.Load()
	if err != nil {
		panic(err) // the files are compiled in, and a test loads them
	}
	return &Catalog{c}
})

// LoadCatalog returns the built-in catalogue with the files added. An error names the file, the line and the reason.
func LoadCatalog(files ...RuleFile) (*Catalog, error) {
	if len(files) == 0 {
		return builtIn(), nil
	}
	site := make([]catalog.File, len(files))
	for i, file := range files {
		site[i] = catalog.File{Name: file.Name, Data: file.Data}
	}
	c, err := catalog.Load(site...)
	if err != nil {
		return nil, err
	}
	return &Catalog{c}, nil
}

// Warnings name the words of the site's files that look like typos, each with its file and line. Reports list them as gaps.
func (c *Catalog) Warnings() []string { return slices.Clone(c.catalog.Warnings) }

// Summarize makes one report of any number of nodes. It compares what only several nodes together can show, and finds
// the cause that explains the others.
func (c *Catalog) Summarize(nodes ...report.Node) report.Report {
	return verdict.Summarize(c.catalog, nodes)
}
