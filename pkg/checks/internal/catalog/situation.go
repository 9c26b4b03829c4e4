package catalog

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/internal/lazyre"
	"nodediag/pkg/report"
)

// Situation is the node and the failure that advice is written for. What is not known is zero.
type Situation struct {
	Facts report.Facts
	Name  string
	// Component wrote the evidence, as Unit or as Pod ("namespace/name"). Source is where the first quotation is from.
	Component, Unit, Pod, Source string
	// Evidence has the quoted texts, the most telling first, without their secrets.
	Evidence []string
	// Registered is set once the node has a Node object, and NodeupDone once nodeup has finished.
	Registered, NodeupDone bool
	// Pseudonymous says that the names are not the real ones, so that none may go into a command.
	Pseudonymous bool
}

// subject is a situation, with the facts and values that its evidence adds.
type subject struct {
	Situation
	// text is what a step's When and Unless are matched against: a line that names the writer and the CNI, and the evidence.
	text   string
	values values
}

// states are what a step's If can ask. Each holds only where it is known to.
var states = map[string]func(*subject) bool{
	"worker":        func(s *subject) bool { return s.Facts.Role != "" && s.Facts.Role != report.ControlPlane },
	"control-plane": func(s *subject) bool { return s.Facts.Role == report.ControlPlane },
	"joined":        func(s *subject) bool { return s.Registered },
	"never-joined":  (*subject).neverJoined,
	"nodeup-fails":  (*subject).nodeupFails,
	"gossip": func(s *subject) bool {
		return s.Facts.DNS == report.Gossip && !kopsversion.Parse(s.Facts.KopsVersion).Within("1.37", "")
	},
	"dns-none": func(s *subject) bool {
		return s.Facts.DNS == report.DNSNone || strings.HasSuffix(s.Facts.Cluster, ".k8s.local") && kopsversion.Parse(s.Facts.KopsVersion).Within("1.37", "")
	},
}

func (s *subject) nodeupFails() bool {
	return slices.Contains([]string{"nodeup", "nodeup-info", "hook-task"}, s.Component) || s.Unit == "kops-configuration.service" ||
		strings.Contains(s.text, "error running nodeup") || strings.Contains(s.text, "error running task")
}

// neverJoined holds where the boot stops before kubelet. A failing unit, such as a hook, doesn't hold kubelet up.
func (s *subject) neverJoined() bool {
	return !s.Registered && !s.NodeupDone && (s.nodeupFails() || s.Component == "userdata") && !strings.Contains(s.text, "Service/")
}

func newSubject(situation Situation, captures []string) *subject {
	s := &subject{Situation: situation}
	s.text = strings.Join(append([]string{strings.Join([]string{"from", s.Component, s.Unit, s.Pod, s.Source, s.Facts.CNI}, " ")}, s.Evidence...), "\n")
	s.values = factValues(s.Facts, s.Name)
	s.values.offer("unit", s.Unit)
	if namespace, pod, ok := strings.Cut(s.Pod, "/"); ok {
		s.values.offer("namespace", namespace)
		s.values.offer("pod", pod)
	}
	if len(s.Evidence) > 0 {
		s.learn(captures)
	}
	// The role that an error names goes first: a pod or another node may have made the call.
	s.values.offer("iam_role", s.Facts.IAMRole)
	if s.Facts.Cloud == "" {
		s.Facts.Cloud = cloudIn(s.Facts.StateStore + " " + s.Name + " " + s.text)
	}
	switch s.Facts.Role {
	case report.ControlPlane:
		s.values.offer("control_plane_ig", s.values["ig"])
	case report.Worker:
		s.values.offer("worker_ig", s.values["ig"])
	default:
	}
	if s.Pseudonymous {
		maps.DeleteFunc(s.values, func(name, _ string) bool { return !slices.Contains(impersonalValues, name) })
	}
	s.values.offer("partition", "aws")
	s.values.offer("policy_role", policyRoles[cmp.Or(roleWords[s.values["caller_role"]], s.Facts.Role)])
	maps.Copy(s.values, cloudByID(s.Facts.Cloud).terms())
	return s
}

// impersonalValues never hold a name that a pseudonym replaces.
var impersonalValues = strings.Fields("version partition action operation flag gate plugin package secret port program sysctl wanted module snapshotter line kind unit tcp_port caller_role")

// policyRoles are the keys of spec.additionalPolicies.
var policyRoles = map[report.NodeRole]string{report.Worker: "node", report.ControlPlane: "master", report.APIServer: "apiserver"}

// learn takes from the evidence the values and facts that are still missing.
func (s *subject) learn(captures []string) {
	for _, expression := range captures {
		s.values.capture([]*regexp.Regexp{regexp.MustCompile(expression)}, s.Evidence) // loading or a test has compiled it
	}
	s.values.capture(commonCaptures(), s.Evidence)
	// {server} is {host} with its port, where the evidence gives one.
	if host := s.values["host"]; !strings.HasPrefix(s.values["server"], host+":") {
		s.values["server"] = host
	}
	// Other programs' lines speak of other nodes too.
	if s.nodeupFails() || s.Component == "userdata" || s.Component == "kubelet" || s.Component == "kernel" {
		s.values.capture(ownCaptures(), s.Evidence)
	}
	f := &s.Facts
	f.KopsVersion, f.Cluster = cmp.Or(f.KopsVersion, s.values["version"]), cmp.Or(f.Cluster, s.values["cluster"])
	f.Role = cmp.Or(f.Role, roleWords[s.values["own_role"]])
	if s.Component == "etcd" {
		f.Role = cmp.Or(f.Role, report.ControlPlane)
	}
}

// roleWords are the words that give a role away: in the state store's paths, in IAM roles' names, and programs that only it runs.
var roleWords = map[string]report.NodeRole{
	"node": report.Worker, "nodes": report.Worker, "apiservers": report.APIServer,
	"master": report.ControlPlane, "masters": report.ControlPlane, "control-plane": report.ControlPlane,
	"etcd": report.ControlPlane, "etcd-manager": report.ControlPlane, "kube-apiserver": report.ControlPlane, "apiserver": report.APIServer,
}

// valueNames lists the {values} that advice has without a capture of its own.
func valueNames() []string {
	names := []string{"cluster", "bucket", "store", "ig", "control_plane_ig", "worker_ig", "instance_id", "iam_role", "policy_role", "partition", "region", "version",
		"node", "asg", "proxy", "unit", "namespace", "pod"}
	for _, expression := range slices.Concat(commonCaptures(), ownCaptures()) {
		names = append(names, expression.SubexpNames()...)
	}
	names = slices.AppendSeq(names, maps.Keys(anyCloud.terms()))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// KnowsValue reports whether a cause's advice can have a {value} of this name.
func (c *Catalog) KnowsValue(cause *Cause, name string) bool {
	return slices.Contains(valueNames(), name) ||
		slices.ContainsFunc(c.adviceOf(cause).Capture, func(expression string) bool { return strings.Contains(expression, "<"+name+">") })
}

// A host's name is its Node's only when it is the instance id or the full private name.
var nodeName = lazyre.New(`^(?:(?P<node>i-[0-9a-f]{8,17})|(?P<node>ip-[\w.-]+\.internal))$`)

var instanceName = lazyre.New(`^(?P<instance_id>i-[0-9a-f]{8,17})(?:\.|$)`)

func factValues(facts report.Facts, name string) values {
	_, location, _ := strings.Cut(facts.StateStore, "://")
	bucket, _, _ := strings.Cut(location, "/")
	v := values{}
	for key, value := range (values{
		"cluster": facts.Cluster, "bucket": bucket, "store": facts.StateStore, "ig": facts.InstanceGroup, "instance_id": facts.InstanceID,
		"partition": partitionOf(facts.Region), "region": facts.Region, "version": facts.KopsVersion, "asg": name,
		"proxy": facts.Proxy,
	}) {
		v.offer(key, value)
	}
	v.capture([]*regexp.Regexp{nodeName(), instanceName()}, []string{name})
	return v
}

func partitionOf(region string) string {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov"
	case region == "":
		return ""
	}
	return "aws"
}
