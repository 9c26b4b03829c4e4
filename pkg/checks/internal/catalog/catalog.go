// Package catalog holds what nodediag knows, as data: causes, the rules that recognise them, and their fixes.
package catalog

import (
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/phrase"
	"nodediag/pkg/report"
)

// Catalog is the built-in data and a site's own. Every name in it is resolved, and it is read-only once loaded.
type Catalog struct {
	// Causes are in boot order.
	Causes     []*Cause
	Components []*Component
	Marks      []*Mark
	Facts      []*Fact
	Machine    Machine
	Known      Known
	// Warnings name the words of a site's files that look like typos.
	Warnings []string

	byID       map[report.CauseID]*Cause
	byUnit     map[string]*Component
	byKlogFile map[string]*Component
	// byLastWords maps a program, or else a component, to the cause that stands for its unexplained death.
	byLastWords map[string]*Cause
	terms       map[string][]string
	// compiledTerms has those of terms that a condition has used.
	compiledTerms map[string]condition
	steps         map[string][]Step
	phrases       phrase.Set
	// triggered lists, for an atom, the patterns whose first condition it can meet.
	triggered [][]*Pattern
	patterns  int
}

// Cause returns the cause with the given id, or nil.
func (c *Catalog) Cause(id report.CauseID) *Cause { return c.byID[id] }

// Matching returns the causes that an id or a "group.*" stands for.
func (c *Catalog) Matching(name string) []*Cause {
	group, isGroup := strings.CutSuffix(name, ".*")
	if cause := c.byID[report.CauseID(name)]; cause != nil {
		return []*Cause{cause}
	}
	var causes []*Cause
	for _, cause := range c.Causes {
		if isGroup && cause.Group() == group {
			causes = append(causes, cause)
		}
	}
	return causes
}

// CauseOfDeath returns the cause for a program's last words that no rule knows, or nil if the boot can do without it.
func (c *Catalog) CauseOfDeath(component *Component, program string) *Cause {
	if cause := c.byLastWords[program]; cause != nil || component == nil {
		return cause
	}
	return c.byLastWords[component.Name]
}

func first[T any](list []*T, test func(*T) bool) *T {
	if i := slices.IndexFunc(list, test); i >= 0 {
		return list[i]
	}
	return nil
}
