// Package verdict settles which faults are still true, ranks them, and words the result for one node.
package verdict

import (
	"slices"
	"time"

	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// Input is everything known about a node.
type Input struct {
	Catalog  *catalog.Catalog
	Timeline *timeline.Timeline
	Secrets  *redact.Secrets
	Name     string
	Facts    report.Facts
	Probes   []report.Probe
	Units    []report.Unit
	Circumstances
}

// Circumstances are what a verdict depends on besides the log, the facts and the probes. A bundle records them.
type Circumstances struct {
	// Now is the clock on a running node. Zero means the end of the log.
	Now time.Time `json:"now,omitzero"`
	// Booting gives the errors of a normal boot their grace time.
	Booting bool `json:"booting,omitempty"`
	// HasTree is set if the node's files were read, and IsKops if any of them is kOps's.
	HasTree bool `json:"has_tree,omitempty"`
	IsKops  bool `json:"is_kops,omitempty"`
	// Installed is set if nodeup's unit file exists.
	Installed bool `json:"installed,omitempty"`
	// Ready is the cluster's own word on the Node, if a probe got it.
	Ready    Readiness `json:"ready,omitempty"`
	ProbedAt time.Time `json:"probed_at,omitzero"`
	// Incomplete is set if part of the log is missing that may be as late as IncompleteUntil, or zero for any time.
	Incomplete      bool      `json:"incomplete,omitempty"`
	IncompleteUntil time.Time `json:"incomplete_until,omitzero"`
}

// Readiness is a Node's Ready condition, or empty if nobody asked.
type Readiness string

// The answers.
const (
	Ready    Readiness = "ready"
	NotReady Readiness = "not-ready"
)

// judge holds the work on one verdict.
type judge struct {
	Input
	now    time.Time
	faults []*fault
	// finished and ready are the lines that show each half of joining, if the log has them.
	finished, ready *timeline.Line
	nodeupDone      bool
	joined          bool
	parked          bool
	nodeup, kubelet *catalog.Component
}

// Decide returns the node's report, without its gaps and with its secrets still in.
func Decide(input Input) report.Node {
	j := &judge{Input: input, now: input.Now, nodeup: input.Catalog.Component("nodeup"), kubelet: input.Catalog.Component("kubelet")}
	if j.now.IsZero() {
		j.now = input.Timeline.End()
	}
	j.findJoin()
	j.addLoops()
	j.addUnits()
	j.addSilences()
	j.addProbes()
	root := j.rank()
	node := report.Node{Name: input.Name, Facts: input.Facts, Probes: input.Probes, Units: input.Units, AsOf: j.now}
	j.conclude(&node, root)
	node.Stages = j.stages(root, node.Status)
	roles := []report.Role{report.Cause, report.Effect, report.Warning, report.Resolved}
	slices.SortStableFunc(j.faults, func(a, b *fault) int { return slices.Index(roles, a.role) - slices.Index(roles, b.role) })
	for _, f := range j.faults {
		node.Findings = append(node.Findings, j.finding(f))
	}
	return node
}

func (j *judge) unitState(name string) *report.Unit {
	if i := slices.IndexFunc(j.Units, func(u report.Unit) bool { return u.Name == name }); i >= 0 {
		return &j.Units[i]
	}
	return nil
}

const nodeupUnit = "kops-configuration.service"
