// Package clusterinfo reads the Nodes and Pods that `kops toolbox dump` and `kubectl cluster-info dump` save.
package clusterinfo

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

// Object has the few fields that are wanted of a Node or a Pod. JSON's names match the Go ones.
type Object struct {
	Kind     string
	Metadata struct{ Name, Namespace, UID string }
	Spec     struct {
		NodeName string `yaml:"nodeName"`
	}
	Status struct {
		Addresses             []struct{ Type, Address string }
		Conditions            []condition
		InitContainerStatuses []containerStatus `yaml:"initContainerStatuses"`
		ContainerStatuses     []containerStatus `yaml:"containerStatuses"`
	}
}

type condition struct {
	Type, Status, Reason, Message string
	LastHeartbeatTime             string `yaml:"lastHeartbeatTime"`
	LastTransitionTime            string `yaml:"lastTransitionTime"`
}

type containerStatus struct {
	Name         string
	RestartCount int `yaml:"restartCount"`
	State        containerState
	LastState    containerState `yaml:"lastState"`
}

type containerState struct{ Waiting, Terminated *stateDetail }

type stateDetail struct {
	Reason, Message string
	ExitCode        int    `yaml:"exitCode"`
	FinishedAt      string `yaml:"finishedAt"`
}

// IsNode goes by the fields too, since the items of a NodeList have no kind.
func (o *Object) IsNode() bool {
	return o.Metadata.Name != "" && (o.Kind == "Node" || o.Kind == "" && o.Metadata.Namespace == "" && len(o.Status.Conditions) > 0)
}

// IsPlacedPod reports whether o is a Pod that has a node.
func (o *Object) IsPlacedPod() bool {
	return (o.Kind == "Pod" || o.Kind == "") && o.Spec.NodeName != ""
}

// Read calls found with each item of the lists in r, which are JSON or YAML. It holds one item at a time.
func Read(r io.Reader, found func(*Object)) error {
	input := bufio.NewReader(r)
	if head, _ := input.Peek(64); bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		return readJSON(json.NewDecoder(input), found)
	}
	return readYAML(input, found)
}

func readJSON(decoder *json.Decoder, found func(*Object)) error {
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if token != "items" {
			continue
		}
		if token, _ := decoder.Token(); token != json.Delim('[') {
			continue
		}
		for decoder.More() {
			var item Object
			// Other kinds use the same names for other types.
			if err := decoder.Decode(&item); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
				return err
			}
			found(&item)
		}
	}
}

// readYAML cuts the text where a line starts at the margin, as each item's first does.
func readYAML(r io.Reader, found func(*Object)) error {
	const maxItem = 8 << 20
	var text []byte
	decode := func() error {
		var items []Object
		if !bytes.HasPrefix(text, []byte("- ")) {
			return nil
		}
		if err := yaml.Unmarshal(text, &items); err != nil && !errors.As(err, new(*yaml.TypeError)) {
			return errors.New("it is not valid YAML") // the parser's words may quote the file
		}
		for i := range items {
			found(&items[i])
		}
		return nil
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxItem)
	for lines.Scan() {
		if line := lines.Bytes(); len(line) > 0 && line[0] != ' ' {
			if err := decode(); err != nil {
				return err
			}
			text = text[:0]
		}
		if text = append(append(text, lines.Bytes()...), '\n'); len(text) > maxItem {
			return bufio.ErrTooLong
		}
	}
	return errors.Join(lines.Err(), decode())
}
