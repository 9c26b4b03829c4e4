package textlog

import (
	"cmp"
	"strings"

	"nodediag/internal/nodename"
)

// origin is what is known of a line from around it. What the line says of itself comes first.
type origin struct {
	source, host, machine string
	// at is when a shipper saw the line.
	at stamp
}

// maxDepth allows for a label on an export of a shipper's copy of a container's log.
const maxDepth = 5

// within reads a line that came with an origin of its own.
func (r *Reader) within(o origin, line string) {
	outer := r.origin
	r.origin = o
	r.depth++
	if r.block.kind == noBlock || !r.continueBlock(line) {
		r.line(line)
	}
	r.depth--
	r.origin = outer
}

// onMachine is for a name that stands for one machine, whatever that calls itself: the one that a tool connected to.
func (o origin) onMachine(name string) origin {
	o.host, o.machine = name, name
	return o
}

// onHost is for a name that may be the relay's, unless it is an instance's id.
func (o origin) onHost(name string) origin {
	if nodename.IsInstanceID(name) {
		return o.onMachine(name)
	}
	o.host = cmp.Or(name, o.host)
	return o
}

func (o origin) inFile(name string) origin {
	o.source = name
	return o.onHost(nodename.In(name))
}

// inPod gives the line the path that its log has on a node. A static pod's name ends in its node's.
func (o origin) inPod(namespace, pod, container string) origin {
	o.source = "pods/" + cmp.Or(namespace, "kube-system") + "_" + pod + "_uid/" + cmp.Or(container, pod) + "/0.log"
	for _, static := range staticPods {
		if node, found := strings.CutPrefix(pod, static); found && o.host == "" && nodename.IsLikely(node) {
			return o.onHost(node)
		}
	}
	return o
}

var staticPods = []string{
	"kube-apiserver-", "kube-controller-manager-", "kube-scheduler-", "kube-proxy-", "kops-channels-",
	"etcd-manager-main-", "etcd-manager-events-", "etcd-manager-cilium-", "etcd-manager-leases-",
}
