// Package verdict settles which faults are still true, ranks them, and words the result for one node.
package verdict

import (
	"cmp"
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

// fault is a finding in the making.
type fault struct {
	cause *catalog.Cause
	// loops are the ones that still turn, or all of them if the fault is over.
	loops []*timeline.Loop
	// units are down because of this fault.
	units []*timeline.Unit
	// tallies count it besides the loops.
	tallies  []timeline.Tally
	quotes   []timeline.Line
	observed []report.Evidence
	subject  string
	restarts int
	active   bool
	// proved is set if a probe failed with this cause; cleared names the probe that shows it to be over.
	proved  bool
	cleared report.ProbeName
	// minor faults are real, but don't stop the boot.
	minor       bool
	explainedBy *fault
	role        report.Role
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

func (j *judge) faultFor(cause *catalog.Cause) *fault {
	if f := j.find(cause); f != nil {
		return f
	}
	j.faults = append(j.faults, &fault{cause: cause})
	return j.faults[len(j.faults)-1]
}

func (j *judge) find(cause *catalog.Cause) *fault {
	if i := slices.IndexFunc(j.faults, func(f *fault) bool { return f.cause == cause }); i >= 0 {
		return j.faults[i]
	}
	return nil
}

// activate returns the cause's fault as a live one, without what an earlier spell of it left.
func (j *judge) activate(cause *catalog.Cause) *fault {
	f := j.faultFor(cause)
	if !f.active {
		*f = fault{cause: cause, active: true}
	}
	return f
}

func (j *judge) unitState(name string) *report.Unit {
	if i := slices.IndexFunc(j.Units, func(u report.Unit) bool { return u.Name == name }); i >= 0 {
		return &j.Units[i]
	}
	return nil
}

const nodeupUnit = "kops-configuration.service"

// findJoin looks for the positive evidence that healthy needs.
func (j *judge) findJoin() {
	t := j.Timeline
	kubeletRuns := t.LastFrom(j.kubelet) != nil || j.Ready == Ready
	turnedAway := slices.ContainsFunc(t.Loops, func(l *timeline.Loop) bool {
		return l.Cause.ID == "bootstrap.already-registered" && !t.FromEarlierBoot(l.Last.Position)
	})
	j.finished = t.Mark(timeline.NodeupFinished)
	if j.finished == nil && (!turnedAway || kubeletRuns) {
		j.finished = t.Mark(timeline.NodeupExited)
		// From 1.35 the installer only queues the unit.
		if j.finished == nil && j.version().Within("", "1.34") {
			j.finished = t.Mark("installer-done")
		}
	}
	state := j.unitState(nodeupUnit)
	exitedWell := state != nil && state.Active == "inactive" && state.Result == "success" && !state.Exited.IsZero()
	j.nodeupDone = j.finished != nil || exitedWell && !turnedAway || turnedAway && kubeletRuns || j.Ready == Ready && t.LastFrom(j.nodeup) == nil
	if j.ready = t.Mark("node-ready"); j.ready != nil {
		if lost := t.Mark("node-not-ready"); j.Ready == NotReady && j.ProbedAt.After(j.ready.Time) || lost != nil && lost.After(j.ready.Position) {
			j.ready = nil
		}
	}
	j.joined = j.nodeupDone && (j.ready != nil || j.Ready == Ready || j.Facts.Role == report.Bastion)
	if parked := t.Mark("warm-pool"); parked != nil && j.nodeupDone {
		left := t.Mark("left-warm-pool")
		j.parked = left == nil || parked.After(left.Position)
	}
}

// span returns when a fault was first and last seen, and when its present spell began.
func (f *fault) span() (first, spell, last time.Time) {
	earliest := func(a, b time.Time) time.Time {
		if a.IsZero() || !b.IsZero() && b.Before(a) {
			return b
		}
		return a
	}
	for _, tally := range f.allTallies() {
		first, spell = earliest(first, tally.First.Time), earliest(spell, tally.Streak.Time)
		if tally.Last.Time.After(last) {
			last = tally.Last.Time
		}
	}
	return first, cmp.Or(spell, first), last
}

func (f *fault) allTallies() []timeline.Tally {
	tallies := slices.Clone(f.tallies)
	for _, loop := range f.loops {
		tallies = append(tallies, loop.Tally)
	}
	return tallies
}
