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
	// KnownComponentOnly keeps the pattern away from other components' guessed lines, because its words are common.
	KnownComponentOnly bool `yaml:"known_component_only"`
	// Fatal keeps it to what a program prints as it exits.
	Fatal bool `yaml:"fatal"`
	// About keeps a rule to lines about the pods of these components.
	About []string      `yaml:"about"`
	Older formerPattern `yaml:",inline"`

	from, about uint64
	// hostOnly is set if none of its components can be in a container.
	hostOnly bool
	when     []condition
	unless   condition
	regex    *regexp.Regexp
	index    int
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

// IsAboutPods reports whether the pattern's lines tell of another program than their writer.
func (p *Pattern) IsAboutPods() bool { return p.about != 0 }

func (p *Pattern) admits(line *Line) bool {
	if p.Fatal && !line.Fatal {
		return false
	}
	return p.AppliesTo(line.Component) || line.Guessed && !p.KnownComponentOnly && (!line.InContainer || !p.hostOnly)
}

func (p *Pattern) holds(hits *phrase.Hits) bool {
	for _, c := range p.when {
		if !slices.ContainsFunc(c, hits.Has) {
			return false
		}
	}
	return !slices.ContainsFunc(p.unless, hits.Has)
}

type condition []phrase.Phrase

// unknownName is a word that names nothing. It lets an error point at the word's own line.
type unknownName struct{ kind, word string }

func (e unknownName) Error() string { return fmt.Sprintf("unknown %s %q", e.kind, e.word) }

func (c *Catalog) componentSet(names []string) (set uint64, err error) {
	for _, name := range names {
		if name != "boot" && c.Component(name) == nil {
			return 0, unknownName{"component", name}
		}
		for _, component := range c.Components {
			if component.Name == name || name == "boot" && !component.OutsideBoot {
				set |= component.bit
			}
		}
	}
	return set, nil
}

func (c *Catalog) compile(p *Pattern) error {
	if len(p.From) == 0 || len(p.When) == 0 {
		return errors.New("a rule needs both from and when")
	}
	var err error
	if p.from, err = c.componentSet(p.From); err != nil {
		return err
	}
	if p.about, err = c.componentSet(p.About); err != nil {
		return err
	}
	p.KnownComponentOnly = p.KnownComponentOnly || p.Older.NamedOnly
	p.hostOnly = !slices.ContainsFunc(c.Components, func(k *Component) bool { return p.AppliesTo(k) && !k.HostOnly })
	p.when = make([]condition, len(p.When))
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
	for len(c.triggered) < c.phrases.Atoms() {
		c.triggered = append(c.triggered, nil)
	}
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
			return nil, unknownName{"or circular term", "@" + name}
		}
		if c.compiledTerms[name] == nil {
			more, err := c.condition(strings.Join(c.terms[name], " | "), depth+1)
			if err != nil {
				return nil, err
			}
			c.compiledTerms[name] = more
		}
		result = append(result, c.compiledTerms[name]...)
	}
	return result, nil
}
