// Package catalog holds what nodediag knows, as data: causes, the rules that recognise them, and their fixes.
package catalog

import (
	"slices"
	"strings"
	"time"

	"nodediag/pkg/checks/internal/phrase"
	"nodediag/pkg/report"
)

// Catalog is the built-in data and a site's own. It is read-only once loaded.
type Catalog struct {
	// Causes are in boot order.
	Causes     []*Cause
	Components []*Component
	Marks      []*Mark
	Facts      []*Fact
	Machine    Machine

	byID     map[report.CauseID]*Cause
	byUnit   map[string]*Component
	bySource map[string]*Component
	terms    map[string][]string
	steps    map[string][]Step
	phrases  phrase.Set
	// triggered lists, for an atom, the patterns whose first condition it can meet.
	triggered map[phrase.Atom][]*Pattern
	patterns  int
}

// Cause is a kind of fault.
type Cause struct {
	ID    report.CauseID `yaml:"id"`
	Title string         `yaml:"title"`
	About string         `yaml:"about"`
	// Notes add to About. One is left out unless every {value} in it is known.
	Notes []Step `yaml:"notes"`
	Fix   []Step `yaml:"fix"`
	// Capture has regular expressions whose named groups take values for notes and fixes from the evidence.
	Capture []string `yaml:"capture"`
	// Explains lists the causes that can follow from this one; "group.*" stands for a whole group.
	Explains []string `yaml:"explains"`
	// Grace is how long a healthy boot may show this.
	Grace time.Duration `yaml:"grace"`
	// ClearedBy lists marks that end the fault when they come after it.
	ClearedBy []string `yaml:"cleared_by"`
	// Once is set for a fault that is logged once and stays, so that silence doesn't end it.
	Once bool `yaml:"once"`
	// Vague is set for a cause that only says where the boot stops. Any exact cause outranks it.
	Vague bool `yaml:"vague"`
	// ControlPlane is set for a fault that only a control-plane node can have.
	ControlPlane bool `yaml:"control_plane"`
	// Remote is set for a fault that a stuck control plane causes on other nodes.
	Remote bool    `yaml:"remote"`
	Rules  []*Rule `yaml:"rules"`

	// Order is the place in the boot.
	Order int `yaml:"-"`
	// effects is Explains, followed to the end.
	effects map[*Cause]bool
	origin  origin
}

// Group is the part of the id before the dot.
func (c *Cause) Group() string {
	group, _, _ := strings.Cut(string(c.ID), ".")
	return group
}

// Causes reports whether other can follow from c, directly or not.
func (c *Cause) Causes(other *Cause) bool { return c.effects[other] }

// Passes reports whether an effect of c is also one of whatever caused c. What shows on other nodes is passed on only
// to a control plane's fault: a worker's full disk doesn't explain why kops-controller refuses it.
func (c *Cause) Passes(effect *Cause, fromControlPlane bool) bool {
	return c.effects[effect] && (fromControlPlane || !c.ControlPlane || effect.Group() != "bootstrap")
}

// Rule recognises a cause in a line.
type Rule struct {
	Pattern `yaml:",inline"`
	// Priority settles which rule takes a line that several match. It defaults to DefaultPriority.
	Priority int `yaml:"priority"`
	// Hint makes a line count only when it explains another finding, or when the mark ConfirmedBy was seen.
	Hint        bool   `yaml:"hint"`
	ConfirmedBy string `yaml:"confirmed_by"`
	// HarmlessWith names a mark that, seen anywhere in the boot, makes these lines noise.
	HarmlessWith string `yaml:"harmless_with"`
	// Grace, if longer than the cause's, is how long a healthy boot may show these lines.
	Grace time.Duration `yaml:"grace"`
	// ClearedBy, if set, replaces the cause's for these lines.
	ClearedBy []string `yaml:"cleared_by"`
	// AnyPod lets the rule match a line about an application's pod.
	AnyPod  bool     `yaml:"any_pod"`
	Samples []string `yaml:"samples"`
	Misses  []string `yaml:"misses"`

	Cause *Cause `yaml:"-"`
}

// DefaultPriority is that of a rule that names the reason. Rules that only name what failed have less.
const DefaultPriority = 50

// Mark is a line that shows progress.
type Mark struct {
	Name    string `yaml:"name"`
	Pattern `yaml:",inline"`
}

// Fact is a line that tells something about the node: Value, or else the first group of Capture.
type Fact struct {
	Name    string `yaml:"name"`
	Value   string `yaml:"value"`
	Capture string `yaml:"capture"`
	Pattern `yaml:",inline"`
}

// Cause returns the cause with the given id, or nil.
func (c *Catalog) Cause(id report.CauseID) *Cause { return c.byID[id] }

// Matching returns the causes that an id or a "group.*" stands for.
func (c *Catalog) Matching(name string) []*Cause {
	group, isGroup := strings.CutSuffix(name, ".*")
	return slices.DeleteFunc(slices.Clone(c.Causes), func(cause *Cause) bool {
		return string(cause.ID) != name && (!isGroup || cause.Group() != group)
	})
}
