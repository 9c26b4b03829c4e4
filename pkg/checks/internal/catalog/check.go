package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// checkSiteDocument does at load time what tests do for the built-in files.
func (c *Catalog) checkSiteDocument(d *document) error {
	if len(d.Causes)+len(d.Terms)+len(d.Steps)+len(d.Marks)+len(d.Facts)+len(d.Components) == 0 && d.Machine == nil {
		return d.at().errorf("the file has no causes")
	}
	for i, fact := range d.Facts {
		if _, err := regexp.Compile(fact.Capture); err != nil {
			return d.at("facts", i).wrap(err)
		}
	}
	for i, cause := range d.Causes {
		if err := c.CheckCause(cause); err != nil {
			return d.at("causes", i).wrap(err)
		}
		for j, rule := range cause.Rules {
			if err := c.CheckSamples(rule); err != nil {
				return d.at("causes", i, "rules", j).wrap(err)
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
	for _, step := range slices.Concat(cause.Fix, cause.Notes) {
		if name, shared := strings.CutPrefix(step.Do, "@"); shared && c.steps[name] == nil {
			return unknownName{"steps", step.Do}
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
			return fmt.Errorf("the sample %q goes to %s, at priority %d; raise this rule's level", sample, got.Cause.ID, got.Level)
		}
	}
	for _, miss := range rule.Misses {
		if matcher.Match(component, false, miss).Rule == rule {
			return fmt.Errorf("the rule matches its miss %q", miss)
		}
	}
	return nil
}
