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

// Cause describes a kind of fault, for no node in particular.
type Cause struct {
	ID          report.CauseID `json:"id"`
	Title       string         `json:"title"`
	Explanation string         `json:"explanation"`
	Fix         []string       `json:"fix"`
	// Explains lists what follows from it directly; "group.*" stands for a whole group.
	Explains []string `json:"explains"`
	// Example is a line that shows it, if any line does.
	Example string `json:"example,omitempty"`
}

// Causes lists the causes in boot order.
func (c *Catalog) Causes() []Cause {
	subject := verdict.Subject(report.Facts{}, "")
	causes := make([]Cause, len(c.catalog.Causes))
	for i, cause := range c.catalog.Causes {
		causes[i] = Cause{
			ID: cause.ID, Title: cause.Title, Explains: append([]string{}, cause.Explains...),
			Explanation: c.catalog.Explanation(cause, subject), Fix: c.catalog.Fix(cause, subject),
		}
		if i := slices.IndexFunc(cause.Rules, func(r *catalog.Rule) bool { return len(r.Samples) > 0 }); i >= 0 {
			causes[cause.Order].Example = cause.Rules[i].Samples[0]
		}
	}
	return causes
}

// Summarize makes one report of any number of nodes. It compares what only several nodes together can show, and finds
// the cause that explains the others.
func (c *Catalog) Summarize(nodes ...report.Node) report.Report {
	return verdict.Summarize(c.catalog, nodes)
}
