package catalog

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Mark is a sign of progress, which any number of patterns can show.
type Mark struct {
	Name string
	MarkTraits
	// Index is its place in Catalog.Marks.
	Index int
}

// MarkTraits say how a mark is taken.
type MarkTraits struct {
	// OwnProgram keeps it from ending any fault but those of the program that wrote it.
	OwnProgram bool `yaml:"own_program"`
	// ImpliedBy names a component that has surely passed the mark if it writes any line at all.
	ImpliedBy string `yaml:"implied_by"`
	// DescribesLine is no progress: it tells how to take the line that it is on.
	DescribesLine bool `yaml:"describes_line"`
	// Milestone is what a timeline says for it. A mark without one is left out there.
	Milestone string `yaml:"milestone"`
}

// markPattern is one way in which a mark shows. One with no conditions declares a mark that the code sets.
type markPattern struct {
	Name       string `yaml:"name"`
	MarkTraits `yaml:",inline"`
	Pattern    `yaml:",inline"`
}

// MarkRef is a mark by its name, which loading resolves. Mark is nil if none was named.
type MarkRef struct {
	Mark *Mark
	name string
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *MarkRef) UnmarshalYAML(node *yaml.Node) error { return node.Decode(&r.name) }

// MarkList is marks by their names.
type MarkList []*MarkRef

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *MarkList) UnmarshalYAML(node *yaml.Node) error {
	var names []string
	err := node.Decode(&names)
	*l = make(MarkList, len(names))
	for i, name := range names {
		(*l)[i] = &MarkRef{name: name}
	}
	return err
}

// Has reports whether the list names a mark.
func (l MarkList) Has(mark *Mark) bool {
	return slices.ContainsFunc(l, func(r *MarkRef) bool { return r.Mark == mark })
}

func (c *Catalog) mark(name string) *Mark {
	return first(c.Marks, func(m *Mark) bool { return m.Name == name })
}

func (c *Catalog) declareMark(p *markPattern) {
	if p.mark = c.mark(p.Name); p.mark == nil {
		p.mark = &Mark{Name: p.Name, MarkTraits: p.MarkTraits, Index: len(c.Marks)}
		c.Marks = append(c.Marks, p.mark)
	}
	p.mark.Milestone = cmp.Or(p.Milestone, p.mark.Milestone)
}
