package preflight

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// field is a place in a spec, whether or not anything is there.
type field struct {
	// group is the InstanceGroup that the field is in or applies to. It is empty for the whole cluster.
	group string
	// inGroup is false for a field of the Cluster.
	inGroup   bool
	path, key string
	// node is nil where the field is missing or null.
	node *yaml.Node
}

func (f field) text() string {
	if f.node == nil {
		return ""
	}
	return f.node.Value
}

// isSet is false for an empty string, which kOps takes for no value nearly everywhere.
func (f field) isSet() bool {
	return f.node != nil && (f.node.Kind != yaml.ScalarNode || f.node.Value != "")
}

// section is the first key under spec.
func (f field) section() string {
	section, _, _ := strings.Cut(strings.TrimPrefix(f.path, "spec."), ".")
	return section
}

// setting is the path below the section.
func (f field) setting() string { return strings.TrimPrefix(f.path, "spec."+f.section()+".") }

// covers reports whether other is this field or one of its items.
func (f field) covers(other field) bool {
	return f.group == other.group && (f.path == other.path || strings.HasPrefix(other.path, f.path+"["))
}

// A path is keys joined by dots. "a|b" is either key, "*" is every key of a mapping, and "[]" after a key is each item of its list.
type path string

// find returns the fields at a path. It tells misshapen of each value on the way that can't hold what the path asks of it.
func (o *object) find(p path, misshapen func(f field, want string)) []field {
	fields := []field{{node: o.root}}
	if o.kind == "InstanceGroup" {
		fields[0].group, fields[0].inGroup = o.name, true
	}
	for step := range strings.SplitSeq(strings.ReplaceAll(string(p), "[]", ".[]"), ".") {
		kind, want, descend := yaml.MappingNode, "a mapping", field.children
		if step == "[]" {
			kind, want, descend = yaml.SequenceNode, "a list", field.items
		}
		var next []field
		for _, f := range fields {
			if f.isSet() && f.node.Kind != kind {
				misshapen(f, want)
				continue
			}
			next = append(next, descend(f, step)...)
		}
		fields = next
	}
	return fields
}

// text is the first value at a path.
func (o *object) text(p path) string {
	if fields := o.find(p, func(field, string) {}); fields != nil {
		return fields[0].text()
	}
	return ""
}

func (f field) children(step string) (children []field) {
	nodes, keys := members(f.node), strings.Split(step, "|")
	if step == "*" {
		keys = slices.Sorted(maps.Keys(nodes))
	}
	for _, key := range keys {
		child := f
		child.path, child.key, child.node = strings.TrimPrefix(f.path+"."+key, "."), key, nodes[key]
		children = append(children, child)
	}
	return children
}

func (f field) child(key string) field { return f.children(key)[0] }

func (f field) items(string) (items []field) {
	if f.node == nil {
		return nil
	}
	for i, node := range f.node.Content {
		item := f
		item.path, item.node = fmt.Sprintf("%s[%d]", f.path, i), resolved(node)
		items = append(items, item)
	}
	return items
}

// members returns a mapping's entries, with those that it merges in. Anything else has none.
func members(node *yaml.Node) map[string]*yaml.Node {
	var entries map[string]yaml.Node
	if node == nil || node.Decode(&entries) != nil {
		return nil
	}
	nodes := make(map[string]*yaml.Node, len(entries))
	for key, entry := range entries {
		nodes[key] = resolved(&entry)
	}
	return nodes
}

// resolved follows an alias, and is nil for null.
func resolved(node *yaml.Node) *yaml.Node {
	for node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node == nil || node.ShortTag() == "!!null" {
		return nil
	}
	return node
}
