package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// origin is a place in a file: keys and list indexes from the top. Its line is worked out only for an error.
type origin struct {
	file File
	path []string
}

func (d *document) at(path ...any) origin {
	o := origin{file: d.file}
	for _, step := range path {
		o.path = append(o.path, fmt.Sprint(step))
	}
	return o
}

func (o origin) errorf(format string, args ...any) error {
	line := 1
	var root yaml.Node
	if yaml.Unmarshal(o.file.Data, &root) == nil && len(root.Content) > 0 {
		node := root.Content[0]
		for _, step := range o.path {
			for i, child := range node.Content {
				if node.Kind == yaml.SequenceNode && fmt.Sprint(i) == step || node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == step {
					node, line = child, child.Line
					break
				}
			}
		}
	}
	return fmt.Errorf("%s: line %d: %w", o.file.Name, line, fmt.Errorf(format, args...))
}

// checkSiteDocument does at load time what tests do for the built-in files.
func (c *Catalog) checkSiteDocument(d *document) error {
	if len(d.Causes)+len(d.Terms)+len(d.Marks)+len(d.Components) == 0 && d.Machine == nil {
		return d.at().errorf("the file has no causes")
	}
	for i, fact := range d.Facts {
		if _, err := regexp.Compile(fact.Capture); err != nil {
			return d.at("facts", i).errorf("%w", err)
		}
	}
	for i, cause := range d.Causes {
		if err := c.CheckCause(cause); err != nil {
			return d.at("causes", i).errorf("%w", err)
		}
		for j, rule := range cause.Rules {
			if err := c.CheckSamples(rule); err != nil {
				return d.at("causes", i, "rules", j).errorf("%w", err)
			}
		}
	}
	return nil
}

// CheckCause reports a reference or an expression in a cause that is wrong.
func (c *Catalog) CheckCause(cause *Cause) error {
	for _, expression := range cause.Capture {
		if _, err := regexp.Compile(expression); err != nil {
			return err
		}
	}
	marks := slices.Clone(cause.ClearedBy)
	for _, rule := range cause.Rules {
		marks = append(append(marks, rule.ConfirmedBy, rule.HarmlessWith), rule.ClearedBy...)
	}
	for _, name := range marks {
		if name != "" && !slices.ContainsFunc(c.Marks, func(m *Mark) bool { return m.Name == name }) {
			return fmt.Errorf("unknown mark %q", name)
		}
	}
	for _, step := range slices.Concat(cause.Fix, cause.Notes) {
		if name, shared := strings.CutPrefix(step.Do, "@"); shared && c.steps[name] == nil {
			return fmt.Errorf("unknown steps @%s", name)
		}
	}
	return nil
}

// CheckSamples runs a rule's samples and misses against the whole catalogue.
func (c *Catalog) CheckSamples(rule *Rule) error {
	matcher := c.NewMatcher()
	component := c.FirstComponent(&rule.Pattern)
	for _, sample := range rule.Samples {
		switch got := matcher.Match(component, false, sample).Rule; {
		case got == nil:
			return fmt.Errorf("the sample %q matches no rule", sample)
		case got.Cause != rule.Cause:
			return fmt.Errorf("the sample %q goes to %s, at priority %d; raise this rule's", sample, got.Cause.ID, got.Priority)
		}
	}
	for _, miss := range rule.Misses {
		if matcher.Match(component, false, miss).Rule == rule {
			return fmt.Errorf("the rule matches its miss %q", miss)
		}
	}
	return nil
}
