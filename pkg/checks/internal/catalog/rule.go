package catalog

import (
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"
)

// Rule recognises a cause in a line.
type Rule struct {
	Pattern `yaml:",inline"`
	// Level settles which rule takes a line that several match. It defaults to Reason.
	Level Level `yaml:"level"`
	// NeedsSupport makes a line count only when it explains another finding, or when the mark ConfirmedBy was seen.
	NeedsSupport bool    `yaml:"needs_support"`
	ConfirmedBy  MarkRef `yaml:"confirmed_by"`
	// HarmlessWith names a mark that, seen anywhere in the boot, makes these lines noise.
	HarmlessWith MarkRef `yaml:"harmless_with"`
	// Grace, if longer than the cause's, is how long a healthy boot may show these lines.
	Grace time.Duration `yaml:"grace"`
	// ClearedBy, if set, replaces the cause's for these lines.
	ClearedBy MarkList `yaml:"cleared_by"`
	// WarningOnly is for lines that tell of another node's trouble, which never stops this one.
	WarningOnly bool `yaml:"warning_only"`
	// AnyPod lets the rule match a line about an application's pod.
	AnyPod  bool       `yaml:"any_pod"`
	Samples []string   `yaml:"samples"`
	Misses  []string   `yaml:"misses"`
	Former  formerRule `yaml:",inline"`

	Cause *Cause `yaml:"-"`
	site  bool
}

// Level is how near a rule's words are to the bottom of an error's chain. A site may give any number.
type Level int

// The named levels.
const (
	// Symptom says that something failed, and not why.
	Symptom Level = 15
	// Broad names what couldn't be reached or done, which has many reasons.
	Broad Level = 40
	// Reason names why.
	Reason Level = 50
	// Underlying is a fault of credentials, proxies or certificates, which any request can meet.
	Underlying Level = 70
	// Overriding is the host's own error, or a server's word on its own fault. It holds whatever wraps it.
	Overriding Level = 90
)

var levels = map[string]Level{"symptom": Symptom, "broad": Broad, "reason": Reason, "underlying": Underlying, "overriding": Overriding}

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *Level) UnmarshalYAML(node *yaml.Node) error {
	if *l = levels[node.Value]; *l == 0 {
		return fmt.Errorf("yaml: line %d: unknown level %q: use symptom, broad, reason, underlying or overriding", node.Line, node.Value)
	}
	return nil
}

// outranks settles which of two rules takes a line: the higher level, then a site's, then the one whose cause explains
// the other's, then the one declared first.
func (r *Rule) outranks(other *Rule) bool {
	switch {
	case other == nil:
		return true
	case r.Level != other.Level:
		return r.Level > other.Level
	case !r.site && !other.site && r.Cause.CanExplain(other.Cause) != other.Cause.CanExplain(r.Cause):
		return r.Cause.CanExplain(other.Cause)
	}
	return r.index < other.index
}
