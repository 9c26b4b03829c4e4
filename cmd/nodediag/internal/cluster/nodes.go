package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// node is as much of a Kubernetes Node as tells whose it is, and whether it is Ready.
type node struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     struct{ ProviderID string }
	Status   struct{ Conditions []condition }
}

type condition struct{ Type, Status, Message string }

func (n *node) condition(name string) condition {
	for _, c := range n.Status.Conditions {
		if c.Type == name {
			return c
		}
	}
	return condition{}
}

// ready is kOps's test.
func (n *node) ready() bool {
	return n.condition("Ready").Status == "True" && n.condition("NetworkUnavailable").Status != "True"
}

// NodeList is what `kubectl get nodes -o json` printed.
type NodeList struct {
	// byID has the Nodes that have a providerID, and byName the others.
	byID, byName map[string]*node
}

// ReadNodes reads a list of Nodes, or one Node. No text at all is an empty list: that is what a failed kubectl prints.
func ReadNodes(r io.Reader) (*NodeList, error) {
	// PowerShell saves a command's output as UTF-16.
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var document struct {
		node
		Items []*node
	}
	// JSON of another shape has no Node in it, which is reported as any list without a match is.
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &document)); bad && len(bytes.TrimSpace(text)) > 0 {
		return nil, fmt.Errorf("is not JSON (%w): give the output of kubectl get nodes -o json", syntax)
	}
	list := &NodeList{byID: map[string]*node{}, byName: map[string]*node{}}
	for _, n := range append(document.Items, &document.node) {
		switch {
		case n == nil || n.Kind != "" && n.Kind != "Node":
		case n.Spec.ProviderID != "":
			// An instance that changed its Node's name has left a dead one behind.
			if id := path.Base(n.Spec.ProviderID); list.byID[id] == nil || n.ready() {
				list.byID[id] = n
			}
		case n.Metadata.Name != "":
			list.byName[n.Metadata.Name] = n
		}
	}
	return list, nil
}

// of returns an instance's Node, or nil. A name counts only without a providerID, since a later instance can get it again.
func (l *NodeList) of(i *instance) *node {
	for _, n := range []*node{l.byID[i.ID], l.byName[i.ID], l.byName[i.PrivateName]} {
		if n != nil {
			return n
		}
	}
	return nil
}

func (l *NodeList) matchesAny(instances []*instance) bool {
	return slices.ContainsFunc(instances, func(i *instance) bool { return l.of(i) != nil })
}

func (l *NodeList) mismatch() string {
	if len(l.byID)+len(l.byName) == 0 {
		return "--nodes holds no Node, so who has joined is not known. Did kubectl fail?"
	}
	return "no Node in --nodes is one of this cluster's instances, so who has joined is not known. Is it another cluster's list?"
}
