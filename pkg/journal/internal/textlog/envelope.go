package textlog

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"nodediag/internal/logline"
	"nodediag/internal/nodename"
)

// role is what a field of an export says about its line.
type role uint8

const (
	noRole role = iota
	messageRole
	// outputRole is all that a command printed, and complaintRole why it printed nothing.
	outputRole
	complaintRole
	timeRole
	hostRole
	machineRole
	bootRole
	streamRole
	fileRole
	unitRole
	subjectRole
	programRole
	serviceRole
	pidRole
	namespaceRole
	podRole
	containerRole
	// ownRole marks the fields of a program's own JSON.
	ownRole
	roleCount
)

// fieldNames has the names that shippers and consoles give each role, best first, as plainName spells them.
var fieldNames = [roleCount]string{
	messageRole:   "message raw log textpayload line short_message body content log_message event.original msg",
	outputRole:    "standardoutputcontent output stdout stdout_lines",
	complaintRole: "standarderrorcontent stderr statusdetails",
	timeRole:      "realtime_timestamp timestamp tsns time date datetime timereported timegenerated ts",
	hostRole: "hostname host.hostname host.name host computer kubernetes.host kubernetes.node.name kubernetes.node_name k8s.node.name " +
		"node_name nodename node compute.googleapis.com/resource_name instance_name agent.hostname",
	machineRole:   "instanceid instance_id ec2_instance_id cloud.instance.id machine_id host.id",
	bootRole:      "boot_id host.boot_id",
	streamRole:    "logstreamname logstream log_stream_name log_stream",
	fileRole:      "log.file.path filename filepath file_path file source path",
	unitRole:      "systemd_unit systemd.unit unit",
	subjectRole:   "UNIT",
	programRole:   "syslog_identifier syslog.identifier log.syslog.appname ident programname appname app-name syslog.appname process.name program comm",
	serviceRole:   "service",
	pidRole:       "pid process.pid syslog_pid procid syslog.procid",
	namespaceRole: "kubernetes.namespace_name kubernetes.namespace kubernetes.pod_namespace k8s.namespace.name namespace_name kube_namespace namespace",
	podRole:       "kubernetes.pod_name kubernetes.pod.name k8s.pod.name pod_name pod",
	containerRole: "kubernetes.container_name kubernetes.container.name k8s.container.name container_name container",
	ownRole:       "level caller logger",
}

type meaning struct {
	role role
	// rank is 1 for the best name.
	rank uint8
}

var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{}
	for r, names := range fieldNames {
		for i, name := range strings.Fields(names) {
			all[name] = meaning{role(r), uint8(i + 1)}
		}
	}
	return all
})

// wrappers are the objects that exports put around the fields.
var wrappers = []string{"source", "fields", "result", "attributes", "content", "jsonpayload", "record", "resource", "labels", "stream", "journald", "event"}

// plainName spells "@Timestamp", "_source.message" and "_HOSTNAME" as "timestamp", "message" and "hostname".
func plainName(name string) string {
	// In the journal, UNIT is what systemd's line is about.
	if name == "UNIT" {
		return name
	}
	name = strings.ToLower(strings.TrimLeft(strings.TrimSpace(name), "_@"))
	if first, rest, nested := strings.Cut(name, "."); nested && slices.Contains(wrappers, first) && name != "event.original" {
		return plainName(rest)
	}
	return strings.ReplaceAll(name, " ", "_")
}

// envelope is one event of an export: a line, and what the shipper knew about it.
type envelope struct {
	values [roleCount]string
	ranks  [roleCount]uint8
}

func (v *envelope) set(name, value string) { v.setAs(meanings()[plainName(name)], value) }

func (v *envelope) setAs(m meaning, value string) {
	if value == "" && m.role != outputRole && m.role != messageRole {
		return
	}
	if !v.has(m.role) || m.rank < v.ranks[m.role] {
		v.values[m.role], v.ranks[m.role] = value, m.rank
	}
}

func (v *envelope) has(roles ...role) bool {
	return slices.ContainsFunc(roles, func(r role) bool { return v.ranks[r] != 0 })
}

func (v *envelope) isFrom(name string) bool {
	m := meanings()[name]
	return v.ranks[m.role] == m.rank
}

// carriesLine tells an envelope from a program's own line of JSON, which must stay whole.
func (v *envelope) carriesLine() bool {
	if v.isFrom("msg") {
		return v.has(programRole) && v.has(hostRole)
	}
	knowsWriter := v.has(hostRole, machineRole, streamRole, unitRole, programRole, podRole)
	return v.has(messageRole) && (knowsWriter || !v.has(ownRole) && (v.has(timeRole) || !v.isFrom("message")))
}

// serviceNames are what Datadog's "service" may be taken for the program by. Any other may name a whole file or cluster.
var serviceNames = []string{"systemd", "kernel", "cloud-init", "nodeup", "protokube", "containerd", "dockerd", "kubelet"}

func (v *envelope) program() string {
	program := v.values[programRole]
	switch {
	case strings.HasPrefix(program, "(") || program == "" && v.values[unitRole] == "init.scope":
		return "systemd"
	case program == "" && slices.Contains(serviceNames, v.values[serviceRole]):
		return v.values[serviceRole]
	}
	return strings.TrimPrefix(program, "-")
}

// over returns o with what the envelope adds to it.
func (v *envelope) over(o origin, c *clock) origin {
	if at := c.exported(v.values[timeRole]); !at.IsZero() {
		o.at = at
	}
	if v.has(streamRole) {
		o = o.onHost(nodename.In(v.values[streamRole]))
	}
	if v.has(machineRole) {
		o = o.onHost(nodename.In(v.values[machineRole]))
		o.machine = v.values[machineRole]
	}
	o = o.onHost(v.values[hostRole])
	file := cmp.Or(v.values[fileRole], v.values[streamRole])
	switch _, container, isContainer := strings.Cut(file, "var.log.containers."); {
	case v.has(podRole):
		return o.inPod(v.values[namespaceRole], v.values[podRole], v.values[containerRole])
	case isContainer:
		o.source = "containers/" + container
	case path.Ext(file) == ".log":
		o.source = file
	}
	return o
}

// open reads the line in an envelope.
func (r *Reader) open(o origin, v *envelope) {
	r.noteForm("a log shipper's export")
	r.order.shipped = true
	o = v.over(o, &r.clock)
	text, ended := strings.CutSuffix(v.values[messageRole], "\n")
	// Docker splits a container's line at this length.
	const dockerPiece = 16 << 10
	if !ended && len(text) == dockerPiece && len(r.partial) < maxLine {
		r.partial += text
		return
	}
	text, r.partial = r.partial+text, ""
	if program, unit := v.program(), v.values[unitRole]; (program != "" || unit != "") && !hasTag(text) {
		if program == "systemd" {
			unit = cmp.Or(v.values[subjectRole], unit)
		}
		e := &r.entry
		e.Source, e.Boot, e.Host, e.Machine = o.source, v.values[bootRole], o.host, o.machine
		e.Monotonic, e.Identifier, e.Unit, e.Message, e.Repeats = 0, program, unit, withoutColour(strings.TrimPrefix(text, " ")), 0
		e.PID, _ = logline.Number(v.values[pidRole])
		r.emit(o.at)
		return
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); !strings.HasPrefix(line, "{") {
			line = clean(line)
		}
		r.within(o, line)
	}
}

// hasTag reports whether a message is still a whole line of syslog.
func hasTag(message string) bool {
	var p prefix
	var scratch clock
	p.parseAtStart(message, &scratch)
	return p.kind == taggedPrefix && p.host != "" && !p.time.IsZero() && (p.pid > 0 || nodename.IsLikely(p.host))
}
