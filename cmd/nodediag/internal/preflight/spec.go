package preflight

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nodediag/internal/lazyre"
)

const (
	maxSpecBytes = 32 << 20
	fullWarning  = "WARNING: Do not use a '--full' cluster specification"
)

var contextNote = lazyre.New(`(?m)^Using cluster from kubectl context: .*`)

// Spec is one Cluster and its InstanceGroups. The zero value is empty, and Read adds to it.
type Spec struct {
	cluster *object
	groups  []*object
}

// object is a Cluster or an InstanceGroup.
type object struct {
	kind, name string
	root       *yaml.Node
}

// Read adds the kOps objects in a stream of YAML documents or JSON values. Other kinds are passed over.
func (s *Spec) Read(r io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSpecBytes+1))
	switch {
	case err != nil:
		return err
	case len(text) > maxSpecBytes:
		return fmt.Errorf("is over %d MiB, so it is no spec", maxSpecBytes>>20)
	case bytes.Contains(text, []byte(fullWarning)):
		return errors.New("is from kops get --full, in which kOps's defaults look like your settings; leave out --full")
	}
	text = contextNote().ReplaceAll(text, nil)
	documents, isJSON := jsonValues(text)
	if !isJSON {
		if documents, err = yamlDocuments(text); err != nil {
			return fmt.Errorf("is not YAML or JSON: %s%s", strings.TrimPrefix(err.Error(), "yaml: "), likelyReason(text))
		}
	}
	return s.addEach(documents)
}

var likelyReasons = []struct {
	shape  func() *regexp.Regexp
	reason string
}{
	{lazyre.New(`\{[{%]`), "if it is a template, render it first (kops toolbox template)"},
	{lazyre.New("^\\s*```"), "take it out of its Markdown fence"},
	{lazyre.New(`(?m)^\t`), "YAML is indented with spaces, not tabs"},
	{lazyre.New(`\x{a0}`), "it has no-break spaces, as text copied from a page does"},
}

// likelyReason names what the parser's own words don't.
func likelyReason(text []byte) string {
	for _, likely := range likelyReasons {
		if likely.shape().Match(text) {
			return "; " + likely.reason
		}
	}
	return ""
}

// jsonValues exists because YAML takes neither values in a row, as jq prints them, nor all of JSON's escapes.
func jsonValues(text []byte) (values []*yaml.Node, isJSON bool) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value any
		if err := decoder.Decode(&value); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		node := new(yaml.Node)
		if node.Encode(value) != nil {
			return nil, false
		}
		values = append(values, node)
	}
}

func yamlDocuments(text []byte) (documents []*yaml.Node, _ error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if _, err := content(&document); err != nil {
			return nil, err
		}
		documents = append(documents, document.Content...)
	}
}

// content decodes a whole tree, which is how repeated keys and endless aliases come to light.
func content(node *yaml.Node) (value any, err error) {
	err = node.Decode(&value)
	var repeated *yaml.TypeError
	switch {
	case errors.As(err, &repeated):
		return nil, fmt.Errorf("%s (documents need a line of --- between them)", repeated.Errors[0])
	case err != nil:
		// What follows the reason is a dump of the spec's text.
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "yaml: "), ":")
		return nil, fmt.Errorf("%s in the document at line %d", reason, node.Line)
	}
	return value, nil
}

func (s *Spec) addEach(nodes []*yaml.Node) error {
	for _, node := range nodes {
		if err := s.add(resolved(node)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) add(node *yaml.Node) error {
	switch {
	case node == nil:
		return nil
	case node.Kind == yaml.SequenceNode:
		return s.addEach(node.Content)
	case node.Kind != yaml.MappingNode:
		return errors.New("holds plain text, not the YAML or JSON that kops get prints")
	}
	o := &object{root: node}
	o.kind, o.name = o.text("kind"), o.text("metadata.name")
	apiVersion := o.text("apiVersion")
	switch group, _, _ := strings.Cut(apiVersion, "/"); {
	case slices.Contains([]string{"List", "ClusterList", "InstanceGroupList"}, o.kind):
		return s.add(members(node)["items"])
	case o.kind != "Cluster" && o.kind != "InstanceGroup", !slices.Contains([]string{"kops.k8s.io", "kops", ""}, group):
		return nil
	case apiVersion != group+"/v1alpha2":
		return fmt.Errorf("%s has apiVersion %q, and only kops.k8s.io/v1alpha2 can be read: kops get -o yaml prints that", o, apiVersion)
	case o.name == "":
		return fmt.Errorf("has a document of kind %s with no metadata.name", o.kind)
	case len(members(members(node)["spec"])) == 0:
		return fmt.Errorf("%s has no spec", o)
	}
	return s.keep(o)
}

// keep takes each object once, so that files may overlap.
func (s *Spec) keep(o *object) error {
	if o.kind == "Cluster" {
		s.cluster = cmp.Or(s.cluster, o)
		return s.cluster.conflictWith(o)
	}
	i, known := slices.BinarySearchFunc(s.groups, o.name, func(g *object, name string) int { return strings.Compare(g.name, name) })
	if known {
		return s.groups[i].conflictWith(o)
	}
	s.groups = slices.Insert(s.groups, i, o)
	return nil
}

func (o *object) conflictWith(other *object) error {
	if o.name != other.name {
		return fmt.Errorf("has %s, but %s came first: give one cluster at a time", other, o)
	}
	mine, _ := content(members(o.root)["spec"])
	theirs, _ := content(members(other.root)["spec"])
	if !reflect.DeepEqual(mine, theirs) {
		return fmt.Errorf("has %s a second time, with another spec", o)
	}
	return nil
}

func (o *object) String() string { return fmt.Sprintf("%s %q", o.kind, o.name) }
