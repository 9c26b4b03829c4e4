package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nodediag/pkg/report"
)

// Cause is a kind of fault.
type Cause struct {
	ID    report.CauseID `yaml:"id"`
	Title string         `yaml:"title"`
	About string         `yaml:"about"`
	// Notes add to About. One is left out unless every {value} in it is known.
	Notes []Step `yaml:"notes"`
	Fix   []Step `yaml:"fix"`
	// Capture has regular expressions whose named groups take values for notes and fixes from the evidence.
	Capture []string `yaml:"capture"`
	// Explains lists the causes that can follow from this one; "group.*" stands for a whole group.
	Explains []string `yaml:"explains"`
	// Grace is how long a healthy boot may show this.
	Grace time.Duration `yaml:"grace"`
	// ClearedBy lists marks that end the fault when they come after it. Survives lists those of its component's that don't.
	ClearedBy MarkList `yaml:"cleared_by"`
	Survives  MarkList `yaml:"survives"`
	// AlsoQuotes lists marks whose lines belong to its evidence.
	AlsoQuotes MarkList `yaml:"also_quotes"`
	// FoundBy names the check that finds it where no rule can.
	FoundBy Check `yaml:"found_by"`
	// LastWordsOf lists the components and programs whose death it stands for, when no rule knows their last words.
	LastWordsOf []string `yaml:"last_words_of"`
	Rules       []*Rule  `yaml:"rules"`
	Traits      `yaml:",inline"`
	Former      formerTraits `yaml:",inline"`

	// Order is the place in the boot.
	Order int `yaml:"-"`
	// Site is set for a cause that only a site's file knows.
	Site bool `yaml:"-"`
	// effects is Explains, followed to the end.
	effects map[*Cause]bool
	origin  origin
	// These are set in what Placed returns.
	unplaced, standsFor *Cause
}

// Traits are what sets a cause apart when it is judged. A file's every_cause gives them to all of its causes.
type Traits struct {
	// Stage is the stage that it stops. UsualStage is that, where the component that shows it doesn't say otherwise.
	Stage      report.StageName `yaml:"stage"`
	UsualStage report.StageName `yaml:"usual_stage"`
	// Blocks is a later stage whose lines show it, and which it holds up.
	Blocks report.StageName `yaml:"blocks"`
	// SymptomOnly only says where the boot stops, so any exact cause outranks it.
	SymptomOnly bool `yaml:"symptom_only"`
	// LoggedOnce is logged once and stays, so silence doesn't end it.
	LoggedOnce bool `yaml:"logged_once"`
	// Lingers is told by whichever program meets it, and lasts while its effects go on.
	Lingers bool `yaml:"lingers"`
	// OutlastsJoin is work that goes on for the node's whole life, so becoming Ready doesn't end it.
	OutlastsJoin bool `yaml:"outlasts_join"`
	// ControlPlane can only happen on a control-plane node.
	ControlPlane bool `yaml:"control_plane"`
	// FollowsControlPlane is what a stuck control plane causes on other nodes.
	FollowsControlPlane bool `yaml:"follows_control_plane"`
	// Refusal is the answer of a server that is up.
	Refusal bool `yaml:"refusal"`
	// OneExchange causes of a group are ways for the same request to fail, so only one of them holds at a time.
	OneExchange bool `yaml:"one_exchange"`
	// OnlyNodeupNeeds is about something that the node can do without once nodeup has finished.
	OnlyNodeupNeeds bool `yaml:"only_nodeup_needs"`
	// NeededAfterJoin is about something that a node needs for as long as it runs.
	NeededAfterJoin bool `yaml:"needed_after_join"`
	// EndsNodeup makes nodeup exit 0 with nothing done.
	EndsNodeup bool `yaml:"ends_nodeup"`
	// RecursEachRun comes after the same progress in every run of nodeup, so another round of tasks doesn't end it.
	RecursEachRun bool `yaml:"recurs_each_run"`
	// PassedOver is logged by nodeup, which then goes on as if all were well.
	PassedOver bool `yaml:"passed_over"`
	// BesideBoot keeps nodeup running without holding up the rest of the boot.
	BesideBoot bool `yaml:"beside_boot"`
	// ReasonComesApart is an error of nodeup's whose reason is in another program's output.
	ReasonComesApart bool `yaml:"reason_comes_apart"`
	// ProvesNode can't happen on a machine that isn't meant to be a Kubernetes node.
	ProvesNode bool `yaml:"proves_node"`
}

// add takes on the traits that more has.
func (t *Traits) add(more Traits) {
	t.Stage, t.UsualStage, t.Blocks = cmp.Or(more.Stage, t.Stage), cmp.Or(more.UsualStage, t.UsualStage), cmp.Or(more.Blocks, t.Blocks)
	theirs := more.switches()
	for i, mine := range t.switches() {
		*mine = *mine || *theirs[i]
	}
}

func (t *Traits) switches() []*bool {
	return []*bool{
		&t.SymptomOnly, &t.LoggedOnce, &t.Lingers, &t.OutlastsJoin, &t.ControlPlane, &t.FollowsControlPlane, &t.Refusal, &t.OneExchange,
		&t.OnlyNodeupNeeds, &t.NeededAfterJoin, &t.EndsNodeup, &t.RecursEachRun, &t.PassedOver, &t.BesideBoot, &t.ReasonComesApart, &t.ProvesNode,
	}
}

// Group is the part of the id before the dot.
func (c *Cause) Group() string {
	group, _, _ := strings.Cut(string(c.ID), ".")
	return group
}

// extend adds another file's lists to a known cause, and replaces the settings that it gives.
func (c *Cause) extend(more *Cause) {
	c.Title, c.About, c.Grace = cmp.Or(more.Title, c.Title), cmp.Or(more.About, c.About), cmp.Or(more.Grace, c.Grace)
	c.add(more.Traits)
	c.Rules, c.Capture = slices.Concat(c.Rules, more.Rules), append(c.Capture, more.Capture...)
	c.Notes, c.Fix = append(c.Notes, more.Notes...), slices.Concat(more.Fix, c.Fix)
	c.Explains = slices.Concat(c.Explains, more.Explains)
	c.ClearedBy, c.Survives = slices.Concat(c.ClearedBy, more.ClearedBy), slices.Concat(c.Survives, more.Survives)
	c.AlsoQuotes = slices.Concat(c.AlsoQuotes, more.AlsoQuotes)
	c.origin = more.origin
}
