package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/phrase"
)

// Pattern says which lines something applies to.
type Pattern struct {
	// From names components; "boot" stands for all that take part in a boot.
	From []string `yaml:"from"`
	// When has conditions that must all hold. Each is phrases separated by " | ", where "@name" is a shared list.
	When []string `yaml:"when"`
	// Unless is a condition that must not hold.
	Unless string `yaml:"unless"`
	// Regex, if set, must match too. It runs only on lines that meet the conditions.
	Regex string `yaml:"regex"`

	// NamedOnly keeps the pattern away from lines whose component is only guessed, because its words are common.
	NamedOnly bool `yaml:"named_only"`

	from   uint64
	when   []condition
	unless condition
	regex  *regexp.Regexp
	index  int
	// One of these is what the pattern belongs to.
	rule *Rule
	mark *Mark
	fact *Fact
}

// AppliesTo reports whether the pattern names the component.
func (p *Pattern) AppliesTo(component *Component) bool {
	return component != nil && p.from&component.bit != 0
}

// Generic reports whether the pattern's words could come from any program.
func (p *Pattern) Generic() bool { return slices.Contains(p.From, "boot") }

type condition []phrase.Phrase

func (c *Catalog) compile(p *Pattern) error {
	if len(p.From) == 0 || len(p.When) == 0 {
		return errors.New("a rule needs both from and when")
	}
	for _, name := range p.From {
		before := p.from
		for _, component := range c.Components {
			if component.Name == name || name == "boot" && !component.Aside {
				p.from |= component.bit
			}
		}
		if p.from == before && c.Component(name) == nil {
			return fmt.Errorf("unknown component %q", name)
		}
	}
	p.when = make([]condition, len(p.When))
	var err error
	for i, text := range p.When {
		if p.when[i], err = c.condition(text, 0); err != nil {
			return err
		}
	}
	if p.Unless != "" {
		if p.unless, err = c.condition(p.Unless, 0); err != nil {
			return err
		}
	}
	if p.Regex != "" {
		if p.regex, err = regexp.Compile(p.Regex); err != nil {
			return err
		}
	}
	c.patterns++
	p.index = c.patterns
	for _, alternative := range p.when[0] {
		c.triggered[alternative[0]] = append(c.triggered[alternative[0]], p)
	}
	return nil
}

func (c *Catalog) condition(text string, depth int) (condition, error) {
	var result condition
	for alternative := range strings.SplitSeq(text, " | ") {
		name, shared := strings.CutPrefix(strings.TrimSpace(alternative), "@")
		if !shared {
			p, err := c.phrases.Add(alternative)
			if err != nil {
				return nil, err
			}
			result = append(result, p)
			continue
		}
		if c.terms[name] == nil || depth > 8 {
			return nil, fmt.Errorf("unknown or circular term @%s", name)
		}
		more, err := c.condition(strings.Join(c.terms[name], " | "), depth+1)
		if err != nil {
			return nil, err
		}
		result = append(result, more...)
	}
	return result, nil
}
