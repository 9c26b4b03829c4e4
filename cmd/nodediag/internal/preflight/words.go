package preflight

import (
	"cmp"
	pathpkg "path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/lazyre"
	"nodediag/internal/redact"
)

// A placeholder is a {name} in a rule's texts.
type placeholder struct {
	// general stands in prose where there is no spec.
	general string
	value   func(match) string
	// ofSpec marks the user's own text, which must go through show.
	ofSpec bool
}

var placeholders = map[string]placeholder{
	"cluster":       {"the cluster", func(m match) string { return m.cluster.name }, true},
	"group":         {"the group", func(m match) string { return m.group }, true},
	"key":           {"the key", func(m match) string { return m.key }, true},
	"value":         {"the value", match.value, true},
	"file":          {"the file", func(m match) string { return pathpkg.Base(m.text()) }, true},
	"internal_name": {"the name", match.text, true},
	"issuer":        {"the old issuer", func(m match) string { return "https://" + m.text() }, true},
	"service_range": {"the old range", func(m match) string { return oldServiceRange(m.text()) }, true},
	"field":         {"the field", func(m match) string { return m.showPath(m.field) }, false},
	"from":          {"", func(m match) string { return m.kops.old.String() }, false},
	"to":            {"", func(m match) string { return m.kops.next.String() }, false},
	"old_kops":      {"the old kOps", func(m match) string { return "kOps " + m.kops.old.String() }, false},
	"new_kops":      {"the new kOps", func(m match) string { return "kOps " + m.kops.next.String() }, false},
	"before":        {"the version", func(m match) string { return m.kubernetes.old.String() }, false},
	"kubernetes":    {"the new version", func(m match) string { return m.kubernetes.next.String() }, false},
	"release":       {"", func(m match) string { return m.release }, false},
	"os":            {"", func(m match) string { return m.system }, false},
	"flag":          {"", func(m match) string { return m.flag }, false},
	"locked_to":     {"", func(m match) string { return m.lock }, false},
	"component":     {"", func(m match) string { return m.Sections[m.section()].Component }, false},
	"nodes":         {"", match.nodes, false},
}

var (
	placeholderShape = lazyre.New(`\{[a-z_]+\}`)
	// plainWord means the same to a shell and to YAML without quotes, and is no flag.
	plainWord = lazyre.New(`^\w([\w./:-]*\w)?$`)
)

// value never shows what is inside a section, where a secret may be.
func (m match) value() string {
	switch {
	case m.node == nil:
		return ""
	case m.variant.Withhold:
		return redact.Mask
	case m.node.Kind == yaml.MappingNode && len(m.node.Content) == 0:
		return "{}"
	case m.node.Kind == yaml.MappingNode:
		return "{...}"
	case m.node.Kind == yaml.SequenceNode:
		return "[...]"
	}
	return m.text()
}

func (m match) nodes() string {
	if m.inGroup {
		return "the group's nodes"
	}
	return m.Sections[m.section()].Nodes
}

// fill writes a text for some matches, or in general if there are none.
// Prose lists their values. An indented line, which is a command or YAML, is repeated for each.
func fill(text string, matches []match) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		switch {
		case !strings.HasPrefix(line, "  "):
			lines = append(lines, replace(line, func(name string) string { return inProse(name, matches) }))
		case matches == nil:
			lines = append(lines, replace(line, variable))
		default:
			lines = append(lines, distinct(matches, func(m match) string { return replace(line, m.inCommand) })...)
		}
	}
	return strings.Join(lines, "\n")
}

func replace(line string, with func(name string) string) string {
	return placeholderShape().ReplaceAllStringFunc(line, func(braced string) string { return with(strings.Trim(braced, "{}")) })
}

func inProse(name string, matches []match) string {
	return cmp.Or(strings.Join(distinct(matches, func(m match) string { return m.shown(name) }), ", "), placeholders[name].general)
}

func (m match) shown(name string) string {
	p := placeholders[name]
	if p.ofSpec {
		return m.show(p.value(m))
	}
	return p.value(m)
}

// inCommand gives only a value that is true and harmless: a masked one or a pseudonym would be run as it stands.
func (m match) inCommand(name string) string {
	if value := placeholders[name].value(m); value == m.shown(name) && plainWord().MatchString(value) {
		return value
	}
	return variable(name)
}

// variable makes a shell refuse the command until it is set.
func variable(name string) string { return redact.ShellVariable(strings.ToUpper(name), "") }

// distinct returns each text once, in order, and no empty one.
func distinct(matches []match, textOf func(match) string) (texts []string) {
	for _, m := range matches {
		if text := textOf(m); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
