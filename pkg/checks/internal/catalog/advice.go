package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/report"
)

// Step is a sentence of advice. In YAML it is a string, or a mapping when it applies only to some nodes.
type Step struct {
	// Do is the text, or "@name" for shared steps. An indented line in it is a command.
	Do string `yaml:"do"`
	// Kops is a range of versions such as "1.22-1.35", "-1.21.0" or "1.26-".
	Kops  string          `yaml:"kops"`
	Role  report.NodeRole `yaml:"role"`
	Cloud string          `yaml:"cloud"`
	// When and Unless are regular expressions that the evidence must match, and must not.
	When   string `yaml:"when"`
	Unless string `yaml:"unless"`
}

var versionRange = regexp.MustCompile(`^(\d+\.\d+(\.\d+)?)?-(\d+\.\d+(\.\d+)?)?$`)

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
		if key := node.Content[i]; !slices.Contains([]string{"do", "kops", "role", "cloud", "when", "unless"}, key.Value) {
			return fmt.Errorf("yaml: line %d: a step has no field %q; quote a step that holds a colon", key.Line, key.Value)
		}
	}
	for _, expression := range []string{s.When, s.Unless} {
		if _, err := regexp.Compile(expression); err != nil {
			return fmt.Errorf("yaml: line %d: %w", node.Line, err)
		}
	}
	if s.Do == "" || s.Kops != "" && !versionRange.MatchString(s.Kops) {
		return fmt.Errorf("yaml: line %d: a step needs do, and its kops is a range such as 1.22-1.35", node.Line)
	}
	return nil
}

// Subject is the node and the failure that advice is written for.
type Subject struct {
	Facts report.Facts
	// Values fill the {placeholders}. They come from logs, so one is used only if a shell would leave it alone.
	Values   map[string]string
	Evidence string
}

var (
	placeholder = regexp.MustCompile(`\{[a-z_]+\}`)
	shellSafe   = regexp.MustCompile(`^[A-Za-z0-9/][A-Za-z0-9._:/@=+,-]{0,300}$`)
)

// Captures returns the values that the cause's expressions find in the evidence. The first text to have one wins.
func (c *Cause) Captures(evidence []string) map[string]string {
	values := map[string]string{}
	for _, expression := range c.Capture {
		pattern := regexp.MustCompile(expression) // CheckCause has compiled it
		for _, text := range evidence {
			for i, value := range pattern.FindStringSubmatch(text) {
				if name := pattern.SubexpNames()[i]; name != "" && values[name] == "" {
					values[name] = value
				}
			}
		}
	}
	return values
}

// Explanation returns About, and the notes that fit the subject.
func (c *Catalog) Explanation(cause *Cause, subject Subject) string {
	text := cause.About
	for _, note := range c.expand(cause.Notes, subject, 0) {
		if filled, whole := subject.fill(note); whole {
			text += " " + filled
		}
	}
	return strings.TrimSpace(text)
}

// Fix returns the steps for the subject. A value that isn't known becomes a shell variable.
func (c *Catalog) Fix(cause *Cause, subject Subject) []string {
	steps := c.expand(cause.Fix, subject, 0)
	for i, step := range steps {
		steps[i], _ = subject.fill(step)
	}
	return steps
}

func (c *Catalog) expand(steps []Step, subject Subject, depth int) []string {
	var texts []string
	for _, step := range steps {
		proviso, applies := subject.proviso(step)
		if !applies || depth > 4 {
			continue
		}
		expanded := []string{strings.TrimSpace(step.Do)}
		if name, shared := strings.CutPrefix(step.Do, "@"); shared {
			expanded = c.expand(c.steps[name], subject, depth+1)
		}
		for _, text := range expanded {
			texts = append(texts, proviso+text)
		}
	}
	return texts
}

// proviso reports whether a step applies and, where the facts don't tell, the words that say when it does.
func (s Subject) proviso(step Step) (words string, applies bool) {
	shows := func(expression string) bool { return regexp.MustCompile(expression).MatchString(s.Evidence) }
	if s.Evidence != "" && (step.When != "" && !shows(step.When) || step.Unless != "" && shows(step.Unless)) {
		return "", false
	}
	var unknown []string
	if step.Kops != "" {
		from, to, _ := strings.Cut(step.Kops, "-")
		switch version := kopsversion.Parse(s.Facts.KopsVersion); {
		case version.Known() && !version.Within(from, to):
			return "", false
		case version.Known():
		case from == "":
			unknown = append(unknown, "kOps up to "+to)
		case to == "":
			unknown = append(unknown, "kOps "+from+" or later")
		default:
			unknown = append(unknown, "kOps "+from+" to "+to)
		}
	}
	if role := s.Facts.Role; step.Role != "" && role == "" {
		unknown = append(unknown, string(step.Role)+" node")
	} else if step.Role != "" && (role == report.ControlPlane) != (step.Role == report.ControlPlane) {
		return "", false
	}
	if step.Cloud != "" && s.Facts.Cloud == "" {
		unknown = append(unknown, strings.ToUpper(step.Cloud))
	} else if step.Cloud != "" && step.Cloud != s.Facts.Cloud {
		return "", false
	}
	if unknown != nil {
		words = "(" + strings.Join(unknown, ", ") + ") "
	}
	return words, true
}

func (s Subject) fill(text string) (filled string, whole bool) {
	whole = true
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		name = strings.Trim(name, "{}")
		if value := s.Values[name]; shellSafe.MatchString(value) {
			return value
		}
		whole = false
		return "$" + strings.ToUpper(name)
	}), whole
}
