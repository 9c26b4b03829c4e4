package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/lazyre"
	"nodediag/pkg/report"
)

// Step is a piece of advice. In YAML it is a string, or a mapping when it applies only to some nodes.
// docs/fixes.md describes the fields.
type Step struct {
	// Do is the text, or "@name" for shared steps. An indented line in it is a command.
	Do string `yaml:"do"`
	// In place of Do: All gives each step that applies, First only the first, and Together joins them into one.
	All      []Step `yaml:"all"`
	First    []Step `yaml:"first"`
	Together []Step `yaml:"together"`
	// With gives values to the steps inside this one.
	With map[string]string `yaml:"with"`

	// Kops is a range of versions such as "1.22-1.35", "-1.21.0" or "1.26-".
	Kops  string          `yaml:"kops"`
	Role  report.NodeRole `yaml:"role"`
	Cloud string          `yaml:"cloud"`
	// Known leaves the step out unless it is known to apply. Otherwise it then says whom it is for.
	Known bool `yaml:"known"`
	// When and Unless are regular expressions that the evidence must match, and must not. Case is ignored.
	When   string `yaml:"when"`
	Unless string `yaml:"unless"`
	// If lists states and {values} that must be known to hold or, after "!", must not be.
	If string `yaml:"if"`
	// For names the case that When or If picks out, for advice that has no evidence to go by.
	For string `yaml:"for"`

	when, unless *regexp.Regexp
}

var (
	stepFields   = []string{"do", "all", "first", "together", "with", "kops", "role", "cloud", "known", "when", "unless", "if", "for"}
	versionRange = lazyre.New(`^(\d+\.\d+(\.\d+)?)?-(\d+\.\d+(\.\d+)?)?$`)
)

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Step) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&s.Do)
	}
	type plain Step
	if err := node.Decode((*plain)(s)); err != nil {
		return err
	}
	for i := 0; i < len(node.Content); i += 2 {
		if key := node.Content[i]; !slices.Contains(stepFields, key.Value) {
			return fmt.Errorf("yaml: line %d: a step has no field %q; quote a step that holds a colon", key.Line, key.Value)
		}
	}
	if err := s.compile(); err != nil {
		return fmt.Errorf("yaml: line %d: %w", node.Line, err)
	}
	return nil
}

func (s *Step) compile() (err error) {
	bodies := slices.DeleteFunc([]int{len(s.Do), len(s.All), len(s.First), len(s.Together)}, func(n int) bool { return n == 0 })
	if len(bodies) != 1 || s.Kops != "" && !versionRange().MatchString(s.Kops) {
		return errors.New("a step needs do (or one of all, first and together), and its kops is a range such as 1.22-1.35")
	}
	for condition := range strings.FieldsSeq(s.If) {
		if name := strings.TrimPrefix(condition, "!"); states[name] == nil && placeholder().FindString(name) != name {
			return fmt.Errorf("a step's if has %q, which is neither a state nor a {value}", name)
		}
	}
	if s.when, err = compileCondition(s.When); err == nil {
		s.unless, err = compileCondition(s.Unless)
	}
	return err
}

func compileCondition(expression string) (*regexp.Regexp, error) {
	if expression == "" {
		return nil, nil
	}
	return regexp.Compile("(?i)" + expression)
}

// flatten returns steps and, after each, those inside it.
func flatten(steps []Step) []Step {
	var all []Step
	for _, step := range steps {
		all = append(append(all, step), flatten(slices.Concat(step.All, step.First, step.Together))...)
	}
	return all
}
