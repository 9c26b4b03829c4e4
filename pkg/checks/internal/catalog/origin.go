package catalog

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// origin is a place in a file: keys and list indexes from the top. Its line is worked out only for a complaint.
type origin struct {
	file File
	path []string
	// word, if set, narrows the place to the line that holds it.
	word string
}

func (d *document) at(path ...any) origin {
	o := origin{file: d.file}
	for _, step := range path {
		o.path = append(o.path, fmt.Sprint(step))
	}
	return o
}

// wrap puts the file and the line in front of an error: for an unknown name, the line of the name itself.
func (o origin) wrap(err error) error {
	if unknown, ok := errors.AsType[unknownName](err); ok {
		o.word = unknown.word
	}
	return fmt.Errorf("%s: line %d: %w", o.file.Name, o.line(), err)
}

func (o origin) errorf(format string, args ...any) error { return o.wrap(fmt.Errorf(format, args...)) }

func (o origin) line() int {
	var root yaml.Node
	if yaml.Unmarshal(o.file.Data, &root) != nil || len(root.Content) == 0 {
		return 1
	}
	node, line := root.Content[0], 1
	for _, step := range o.path {
		if child := childAt(node, step); child != nil {
			node, line = child, child.Line
		}
	}
	for _, holds := range []func(string) bool{
		func(text string) bool { return text == o.word },
		func(text string) bool { return strings.Contains(text, o.word) },
	} {
		if found := scalarIn(node, holds); found != nil && o.word != "" {
			return lineOf(found, o.word)
		}
	}
	return line
}

func childAt(node *yaml.Node, step string) *yaml.Node {
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode && fmt.Sprint(i) == step || node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == step {
			return child
		}
	}
	return nil
}

func scalarIn(node *yaml.Node, holds func(string) bool) *yaml.Node {
	if node.Kind == yaml.ScalarNode && holds(node.Value) {
		return node
	}
	for _, child := range node.Content {
		if found := scalarIn(child, holds); found != nil {
			return found
		}
	}
	return nil
}

func lineOf(scalar *yaml.Node, word string) int {
	if scalar.Style != yaml.LiteralStyle {
		return scalar.Line
	}
	before, _, _ := strings.Cut(scalar.Value, word)
	return scalar.Line + 1 + strings.Count(before, "\n")
}
