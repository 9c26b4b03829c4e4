// Package report holds a diagnosis as plain data, for any number of nodes, and writes it as text, JSON or Markdown.
package report

import (
	"encoding/json"
	"time"
)

// Schema is the version of the JSON form. Fields are added within a version; none is removed or changes its meaning.
const Schema = 1

// Report is the result of one run.
type Report struct {
	Schema int `json:"schema"`
	// Status is the worst node's.
	Status Status `json:"status"`
	// Cause is the root cause that explains the others, the control plane's first.
	Cause CauseID `json:"cause"`
	Nodes []Node  `json:"nodes"`
	// Gaps lists input that belongs to no node and could not be read.
	Gaps []string `json:"gaps,omitempty"`
	// Differences set a cluster's stuck instances apart from its joined ones.
	Differences []Difference `json:"differences,omitempty"`
	// Version is that of the nodediag that wrote the report.
	Version Version `json:"nodediag_version,omitempty"`
}

// Difference is a property in which a group's stuck instances share no value with its joined ones. It is a lead, not a cause.
type Difference struct {
	What          Property `json:"what"`
	Stuck         []string `json:"stuck"`
	Joined        []string `json:"joined"`
	InstanceGroup string   `json:"instance_group"`
}

// Property names something that an instance has, such as "ami" or "subnet".
type Property string

// Version names a build of nodediag.
type Version string

// Node is the diagnosis of one machine.
type Node struct {
	Name   string  `json:"name"`
	Status Status  `json:"status"`
	Cause  CauseID `json:"cause"`
	// Summary says what went well and where to look next, or whether nodeup will retry.
	Summary string `json:"summary,omitempty"`
	// Since is when the node got stuck, or joined.
	Since time.Time `json:"since,omitzero"`
	// AsOf is the clock on a running node, and else the end of the log.
	AsOf time.Time `json:"as_of,omitzero"`
	// Joined says whether it has a Ready Node. It is nil where nobody asked the API server.
	Joined *bool `json:"joined,omitempty"`
	// WaitsFor names the node whose fault explains this one's.
	WaitsFor string `json:"waits_for,omitempty"`
	// Pseudonyms is set when the names in this node are not its real ones. Nodes with the same value share their pseudonyms.
	Pseudonyms PseudonymSet `json:"pseudonyms,omitempty"`
	Facts      Facts        `json:"facts"`
	Findings   []Finding    `json:"findings"`
	// Suspects are the error lines that no rule knows, likeliest first, on a node that is not healthy.
	Suspects []Suspect `json:"suspects,omitempty"`
	Stages   []Stage   `json:"stages"`
	Probes   []Probe   `json:"probes"`
	Units    []Unit    `json:"units,omitempty"`
	// Gaps lists whatever could not be read or checked.
	Gaps []string `json:"gaps"`
}

// PseudonymSet is a random tag for one set of pseudonyms.
type PseudonymSet string

// Status is a verdict.
type Status string

// The statuses, worst first.
const (
	Stuck    Status = "stuck"
	Unknown  Status = "unknown"
	Starting Status = "starting"
	Healthy  Status = "healthy"
)

// ExitCode is nodediag's exit code for the status.
func (s Status) ExitCode() int {
	switch s {
	case Healthy:
		return 0
	case Stuck:
		return 1
	default:
		return 3
	}
}

// CauseID names a kind of fault, such as "gossip.no-private-ip". The empty id is null in JSON.
type CauseID string

// MarshalJSON implements json.Marshaler.
func (id CauseID) MarshalJSON() ([]byte, error) {
	if id == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(id))
}

// Facts describe a node. What is not known is empty.
type Facts struct {
	KopsVersion       string   `json:"kops_version,omitempty"`
	Cluster           string   `json:"cluster,omitempty"`
	Role              NodeRole `json:"role,omitempty"`
	Cloud             string   `json:"cloud,omitempty"`
	Region            string   `json:"region,omitempty"`
	Zone              string   `json:"zone,omitempty"`
	PrivateIP         string   `json:"private_ip,omitempty"`
	InstanceGroup     string   `json:"instance_group,omitempty"`
	InstanceID        string   `json:"instance_id,omitempty"`
	IAMRole           string   `json:"iam_role,omitempty"`
	StateStore        string   `json:"state_store,omitempty"`
	Proxy             string   `json:"proxy,omitempty"`
	DNS               DNSMode  `json:"dns,omitempty"`
	KubernetesVersion string   `json:"kubernetes_version,omitempty"`
	OS                string   `json:"os,omitempty"`
	Runtime           string   `json:"runtime,omitempty"`
	CNI               string   `json:"cni,omitempty"`
	// Issuers are what this node's API server accepts; the first signs.
	Issuers []string `json:"issuers,omitempty"`
	// TokenIssuers signed the tokens of this node's pods.
	TokenIssuers []string `json:"token_issuers,omitempty"`
}

// NodeRole is a node's part in its cluster.
type NodeRole string

// The roles of nodes.
const (
	Worker       NodeRole = "worker"
	ControlPlane NodeRole = "control-plane"
	APIServer    NodeRole = "apiserver"
	Bastion      NodeRole = "bastion"
)

// DNSMode is how a node finds the control plane, where that isn't through DNS records.
type DNSMode string

// The modes that don't use DNS records.
const (
	Gossip  DNSMode = "gossip"
	DNSNone DNSMode = "none"
)

// Finding is one fault.
type Finding struct {
	ID    CauseID `json:"id"`
	Title string  `json:"title"`
	Role  Role    `json:"role"`
	// Count is the rounds of the loop, not its lines.
	Count int       `json:"count"`
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Subject is the task or unit that fails.
	Subject     string  `json:"subject,omitempty"`
	Explanation string  `json:"explanation,omitempty"`
	ExplainedBy CauseID `json:"explained_by,omitempty"`
	// SymptomOnly marks a finding that says where the boot stops but not why.
	SymptomOnly bool `json:"symptom_only,omitempty"`
	// Why says in short sentences why it has its role: what outranked it, what ended it, what it explains.
	Why      []string   `json:"why"`
	Evidence []Evidence `json:"evidence"`
	Fix      []string   `json:"fix"`
}

// Role is a finding's part in the verdict.
type Role string

// The roles of findings.
const (
	Cause    Role = "cause"
	Effect   Role = "effect"
	Warning  Role = "warning"
	Resolved Role = "resolved"
)

// Evidence is a quotation from a log, or what a probe saw.
type Evidence struct {
	Source string `json:"source"`
	Text   string `json:"text"`
}

// Suspect is an error line of a boot component that no rule knows, with its repeats folded. It is a lead, not a verdict.
type Suspect struct {
	Source string    `json:"source"`
	Text   string    `json:"text"`
	Count  int       `json:"count"`
	First  time.Time `json:"first,omitzero"`
	Last   time.Time `json:"last,omitzero"`
	// Faint marks a line that doesn't read as an error, and is listed because a short paste has little else.
	Faint bool `json:"faint,omitempty"`
	// Next is the command, to run on the node, that shows the line among its neighbours.
	Next string `json:"next,omitempty"`
}

// Stage is a step of the boot.
type Stage struct {
	Name  StageName  `json:"name"`
	State StageState `json:"state"`
}

// StageName names a step of the boot, such as "bootstrap".
type StageName string

// StageState says how far a stage got.
type StageState string

// The states of stages.
const (
	StageOK         StageState = "ok"
	StageFailed     StageState = "failed"
	StageBlocked    StageState = "blocked"
	StageWaiting    StageState = "waiting"
	StageNotReached StageState = "not-reached"
	StageUnknown    StageState = "unknown"
)

// Probe is the outcome of one direct check.
type Probe struct {
	Name   ProbeName `json:"name"`
	Result Result    `json:"result"`
	Cause  CauseID   `json:"cause,omitempty"`
	Detail string    `json:"detail"`
	MS     int64     `json:"ms"`
	// Advisory marks a failure that this node's boot doesn't depend on.
	Advisory bool `json:"advisory,omitempty"`
	// RulesOut lists what a pass has tested for.
	RulesOut []Tested `json:"rules_out,omitempty"`
}

// Tested is a cause that a probe tests for. With Mentioning set, it does so only for errors that hold those words.
type Tested struct {
	Cause      CauseID `json:"cause"`
	Mentioning string  `json:"mentioning,omitempty"`
}

// ProbeName names a probe, such as "imds".
type ProbeName string

// Result is how a probe ended.
type Result string

// The results of probes.
const (
	Pass    Result = "pass"
	Fail    Result = "fail"
	Skipped Result = "skipped"
)

// Unit is a boot unit's state as systemd gave it.
type Unit struct {
	Name     string `json:"name"`
	Active   string `json:"active"`
	Sub      string `json:"sub"`
	Result   string `json:"result"`
	Restarts int    `json:"restarts"`
	// Changed is when the unit entered this state.
	Changed time.Time `json:"changed,omitzero"`
	// Exited is when its main process last ended.
	Exited time.Time `json:"exited,omitzero"`
}

// RootCause returns the finding behind a stuck node's Cause, or nil.
func (n *Node) RootCause() *Finding {
	for i := range n.Findings {
		if n.Findings[i].ID == n.Cause && n.Findings[i].Role != Resolved {
			return &n.Findings[i]
		}
	}
	return nil
}
