package source

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"nodediag/pkg/checks"
	"nodediag/pkg/internal/entrylist"
	"nodediag/pkg/journal"
	"nodediag/pkg/source/internal/clusterinfo"
)

// cluster is what the API server said, in a dump's cluster-info or from `kubectl cluster-info dump`.
type cluster struct {
	nodes map[string]*clusterNode
	// pods are keyed by "namespace/name".
	pods map[string]*pod
	// namespaces are the folders that have a list of pods, and so a folder for each pod's logs.
	namespaces map[string]bool
}

type clusterNode struct {
	names   []string
	address string
	// entries are its conditions and its pods' troubles, by the file that they are from.
	entries map[string][]journal.Entry
}

type pod struct{ node, uid string }

func (c *cluster) node(name string) *clusterNode {
	if c.nodes[name] == nil {
		c.nodes[name] = &clusterNode{names: []string{name}, entries: map[string][]journal.Entry{}}
	}
	return c.nodes[name]
}

func podPath(namespace, name, uid, container, file string) string {
	return fmt.Sprintf("pods/%s_%s_%s/%s/%s", namespace, name, cmp.Or(uid, "uid"), container, file)
}

func (l *loader) isSystem(namespace string) bool {
	return l.judge.Wants(podPath(namespace, "pod", "", "container", "0.log"))
}

// gatherObjects reads a list of Nodes or Pods, and reports whether the file was one.
func (l *loader) gatherObjects(in *input) bool {
	content, err := in.file.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	found, err := l.readObjects(in, content)
	if found || strings.Contains(in.name, "cluster-info/") {
		l.cluster.namespaces[in.dir()] = strings.HasPrefix(path.Base(in.name), "pods") || l.cluster.namespaces[in.dir()]
		l.complain(in.name, err)
		return true
	}
	return false
}

func (l *loader) readObjects(in *input, content io.Reader) (found bool, err error) {
	c := &l.cluster
	if c.nodes == nil {
		*c = cluster{map[string]*clusterNode{}, map[string]*pod{}, map[string]bool{}}
	}
	err = clusterinfo.Read(content, func(o *clusterinfo.Object) {
		switch found = found || o.IsNode() || o.IsPlacedPod(); {
		case o.IsNode():
			n := c.node(o.Metadata.Name)
			n.names, n.address, n.entries[in.name] = o.Names(), o.InternalIP(), append(n.entries[in.name], o.Conditions(in.name)...)
		case o.IsPlacedPod() && l.isSystem(o.Metadata.Namespace):
			c.pods[o.Metadata.Namespace+"/"+o.Metadata.Name] = &pod{o.Spec.NodeName, o.Metadata.UID}
			n := c.node(o.Spec.NodeName)
			n.entries[in.name] = append(n.entries[in.name], o.Troubles(in.name)...)
		}
	})
	if found {
		l.folders.use(in.top)
	}
	if err != nil {
		err = fmt.Errorf("is cut short or damaged: %w", err)
	}
	return found, err
}

// gatherPrintedCluster reads the objects in one text, and lists the pods' logs in it as one input of several hosts.
func (l *loader) gatherPrintedCluster(in *input) {
	content, err := in.file.Open()
	if err == nil {
		defer content.Close()
		_, err = l.readObjects(in, clusterinfo.Objects(content))
	}
	l.complain(in.name, err)
	in.reader = func(content io.Reader, _ *checks.Diagnosis) journal.Reader {
		// The heading keeps a text that has no pod's log from being an empty input.
		logs := io.MultiReader(strings.NewReader("-- Logs --\n"), clusterinfo.Logs(content))
		return &observed{in.parse(logs), func(e *journal.Entry) {
			namespace, rest, _ := strings.Cut(strings.TrimPrefix(e.Source, "pods/"), "_")
			name, _, _ := strings.Cut(rest, "_")
			if e.Host, e.Machine = "", ""; l.cluster.pods[namespace+"/"+name] != nil {
				e.Host = l.cluster.pods[namespace+"/"+name].node
			}
		}}
	}
	l.inputs = append(l.inputs, in)
}

// placePodLogs gives each system pod's log to the node that the pod ran on, leaves out the API server's other answers,
// and adds what it said of each node.
func (l *loader) placePodLogs(inputs []*input) (placed []*input) {
	c := &l.cluster
	for _, in := range inputs {
		podDir := in.dir()
		namespace, name := path.Base(path.Dir(podDir)), path.Base(podDir)
		isPods := c.namespaces[path.Dir(podDir)] || path.Base(path.Dir(path.Dir(podDir))) == "cluster-info"
		switch p := c.pods[namespace+"/"+name]; {
		case in.isNamed() || in.reader != nil:
			placed = append(placed, in)
		case isPods && p != nil:
			container, file := strings.TrimSuffix(path.Base(in.name), ".log"), "1.log"
			if first, isPrevious := strings.CutSuffix(container, ".previous"); isPrevious {
				container, file = first, "0.log"
			}
			in.source, in.names, in.address = podPath(namespace, name, p.uid, container, file), c.nodes[p.node].names, c.nodes[p.node].address
			placed = append(placed, in)
		case isPods && l.isSystem(namespace):
			l.mention(path.Dir(podDir), "has logs of pods whose node is not known, which were not read")
		case isPods && (path.Base(in.name) == "logs.txt" || strings.Contains(in.name, "cluster-info/")):
			l.skip(in.name, "it is an application pod's log")
		case (c.namespaces[podDir] || strings.Contains(in.name, "cluster-info/")) && slices.Contains([]string{".json", ".yaml"}, path.Ext(in.name)):
			l.skip(in.name, "it lists objects that are no part of a boot")
		default:
			placed = append(placed, in)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.nodes)) {
		placed = append(placed, c.nodes[name].inputs()...)
	}
	return placed
}

func (n *clusterNode) inputs() (inputs []*input) {
	for _, file := range slices.Sorted(maps.Keys(n.entries)) {
		if entries := n.entries[file]; len(entries) > 0 {
			inputs = append(inputs, &input{
				name: file, top: path.Dir(file), names: n.names, address: n.address,
				reader: func(io.Reader, *checks.Diagnosis) journal.Reader {
					return &objectLog{entrylist.Reader{Entries: entries}}
				},
			})
		}
	}
	return inputs
}

// objectLog is what the API server's objects say, as a log.
type objectLog struct{ entrylist.Reader }

func (*objectLog) String() string { return "the API server's objects" }
