// Package verdict judges one node from its record and what was observed on it. Four ordered tables decide: what ends a
// loop, what makes it only a warning, what ranks first, and which status follows. It reads no clock and names no cause.
package verdict

import (
	"cmp"
	"slices"
	"time"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// Input is everything known about a node.
type Input struct {
	Catalog *catalog.Catalog
	Log     *timeline.Record
	// Clean removes the secrets from a text.
	Clean  func(string) string
	Name   string
	Facts  report.Facts
	Probes []report.Probe
	Units  []report.Unit
	Circumstances
}

// Circumstances are what a verdict depends on besides the log, the facts and the probes. A bundle records them.
type Circumstances struct {
	// Now is the clock on a running node. Zero means the end of the log.
	Now time.Time `json:"now,omitzero"`
	// Booting gives the errors of a normal boot their grace time. Age, if known, is how much of that has passed.
	Booting bool          `json:"booting,omitempty"`
	Age     time.Duration `json:"age,omitempty"`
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
	// OrderUnknown is set if the lines can be put in two orders, of which only one makes the node healthy.
	OrderUnknown bool `json:"order_unknown,omitempty"`
	// LacksStart is set if the log was narrowed to a later part of the boot, and NeedsStart if what was left out could
	// change the status.
	LacksStart bool `json:"lacks_start,omitempty"`
	NeedsStart bool `json:"needs_start,omitempty"`
}

// Readiness is a Node's Ready condition, or empty if nobody asked.
type Readiness string

// The answers.
const (
	Ready    Readiness = "ready"
	NotReady Readiness = "not-ready"
)

// Ruling is one row's decision, about a cause or, for the status, about none.
type Ruling struct {
	Row   string
	Cause report.CauseID
	Why   string
}

// judge holds the work on one verdict.
type judge struct {
	Input
	known *catalog.Known
	now   time.Time
	progress
	// loops are the log's, without the noise. turning are those that nothing has ended, and leads those that nothing backs.
	loops, turning, leads []*timeline.Loop
	faults                []*fault
	// candidates are the faults that could be the cause, and root the one that is, if any.
	candidates []*fault
	root       *fault
	rulings    []Ruling
}

// Decide returns the node's report, without its gaps and with its secrets still in, and each row that had a say.
func Decide(input Input) (report.Node, []Ruling) {
	j, node := decide(input)
	return node, j.rulings
}

func decide(input Input) (*judge, report.Node) {
	j := &judge{Input: input, known: &input.Catalog.Known, now: cmp.Or(input.Now, input.Log.End())}
	j.findProgress()
	j.addLoops()
	j.addUnits()
	j.addHangs()
	j.addConsole()
	j.addProbes()
	j.rank()
	node := report.Node{Name: input.Name, Facts: input.Facts, Probes: input.Probes, Units: input.Units, AsOf: j.now}
	j.conclude(&node)
	node.Stages, node.Findings = j.stages(node.Status), j.findings()
	if node.Status != report.Healthy {
		node.Suspects = j.suspects()
	}
	return j, node
}

func (j *judge) version() kopsversion.Version { return kopsversion.Parse(j.Facts.KopsVersion) }

// unitState returns what systemd said of a unit, or nil if it wasn't asked.
func (j *judge) unitState(name string) *report.Unit {
	if i := slices.IndexFunc(j.Units, func(u report.Unit) bool { return u.Name == name }); i >= 0 {
		return &j.Units[i]
	}
	return nil
}

func (j *judge) nodeupUnit() string { return j.known.Nodeup.UnitFor("") }

func (j *judge) markedAfter(mark *catalog.Mark, at timeline.Position) bool {
	return j.Log.Mark(mark).After(at)
}

// quietFor returns how long ago a line was written, or 0 if it has no time.
func (j *judge) quietFor(line *timeline.Line) time.Duration {
	if line.Time.IsZero() {
		return 0
	}
	return j.now.Sub(line.Time)
}

// between returns the time from one line to a later one, or 0 if either has no time.
func between(earlier, later *timeline.Line) time.Duration {
	if earlier.Time.IsZero() || later.Time.IsZero() {
		return 0
	}
	return later.Time.Sub(earlier.Time)
}
