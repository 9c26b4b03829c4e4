package checks

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/checks/internal/verdict"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// recording is everything that a verdict rests on besides the log.
type recording struct {
	Name       string              `json:"name"`
	Pseudonyms report.PseudonymSet `json:"pseudonyms,omitempty"`
	Facts      report.Facts        `json:"facts"`
	Probes     []report.Probe      `json:"probes"`
	Units      []report.Unit       `json:"units"`
	Hooks      []string            `json:"hooks"`
	Gaps       []string            `json:"gaps"`
	verdict.Circumstances
}

func (d *Diagnosis) state() recording {
	if d.recorded != nil {
		return d.restoredState()
	}
	state := recording{Name: d.name(), Facts: d.facts(), Probes: d.observed.Probes, Units: d.observed.units, Hooks: d.log.Hooks(), Circumstances: d.circumstances()}
	slices.Sort(state.Hooks)
	for i, gap := range d.unread() {
		if i == 0 || gap.Until.IsZero() || !state.IncompleteUntil.IsZero() && gap.Until.After(state.IncompleteUntil) {
			state.IncompleteUntil = gap.Until
		}
		state.Gaps, state.Incomplete = append(state.Gaps, gap.Text), true
	}
	if log := d.log.settle(); log.rival != nil && d.hangsOnOrder(&state, log) {
		state.OrderUnknown, state.Gaps = true, append(state.Gaps, log.doubt)
	}
	d.weighWhatIsLeftOut(&state)
	const maxGaps = 50
	if state.Gaps = append(state.Gaps, d.unchecked(&state.Facts)...); len(state.Gaps) > maxGaps {
		state.Gaps = append(state.Gaps[:maxGaps], fmt.Sprintf("and %d more", len(state.Gaps)-maxGaps))
	}
	return state
}

func (d *Diagnosis) restoredState() recording {
	state := *d.recorded
	state.Gaps = slices.Clone(state.Gaps)
	for _, gap := range d.gaps {
		state.Gaps, state.Incomplete, state.IncompleteUntil = append(state.Gaps, gap.Text), true, time.Time{}
	}
	for _, warning := range d.options.Catalog.Warnings() {
		if !slices.Contains(state.Gaps, warning) {
			state.Gaps = append(state.Gaps, warning)
		}
	}
	return state
}

func (d *Diagnosis) name() string {
	log, name := d.log.record(), d.options.Name
	if d.config != nil {
		name = cmp.Or(name, d.config.Hostname)
	}
	return cmp.Or(name, log.Host, cmp.Or(log.Console, &timeline.Console{}).Name, "node")
}

func (d *Diagnosis) circumstances() verdict.Circumstances {
	c := verdict.Circumstances{Booting: d.options.Booting || d.options.Live, Age: d.options.Age, LacksStart: d.narrowing.lacksStart}
	if d.options.Live {
		c.Now = time.Now().UTC()
	}
	switch {
	case d.observed.Ready:
		c.Ready = verdict.Ready
	case d.observed.Asked:
		c.Ready, c.ProbedAt = verdict.NotReady, d.observed.probedAt
	}
	if d.config != nil {
		c.HasTree, c.IsKops, c.Installed = true, d.config.IsKops, d.config.Installed
	}
	return c
}

// unread lists the parts of the logs that are missing, in an order that doesn't depend on that of reading.
func (d *Diagnosis) unread() []journal.Gap {
	gaps := slices.Clone(d.gaps)
	for _, log := range d.logGaps {
		gaps = append(gaps, log.gaps...)
	}
	for _, text := range d.log.record().Gaps {
		gaps = append(gaps, journal.Gap{Text: text})
	}
	slices.SortStableFunc(gaps, func(a, b journal.Gap) int { return cmp.Compare(a.Text, b.Text) })
	return gaps
}

// unchecked lists the gaps that hide no line of the logs.
func (d *Diagnosis) unchecked(facts *report.Facts) []string {
	gaps := slices.Concat(d.narrowing.gaps, d.options.Catalog.Warnings(), d.overruledOptions(facts))
	if d.config != nil {
		gaps = append(gaps, d.config.Gaps...)
	}
	if d.observed.unitsGap != "" {
		gaps = append(gaps, d.observed.unitsGap)
	}
	return gaps
}

// hangsOnOrder reports whether the node is healthy in one order of its lines and not in the other. The report is
// then of the order that shows what may be wrong.
func (d *Diagnosis) hangsOnOrder(state *recording, log settled) bool {
	one, _ := d.judge(state, log.record)
	other, _ := d.judge(state, log.rival)
	if one.Status == report.Healthy && other.Status != report.Healthy {
		d.log.preferRival()
	}
	return (one.Status == report.Healthy) != (other.Status == report.Healthy)
}

func (d *Diagnosis) judge(state *recording, log *timeline.Record) (report.Node, []verdict.Ruling) {
	return verdict.Decide(d.input(state, log))
}

func (d *Diagnosis) input(state *recording, log *timeline.Record) verdict.Input {
	return verdict.Input{
		Catalog: d.options.Catalog.catalog, Log: log, Clean: d.secrets.Remove,
		Name: state.Name, Facts: state.Facts, Probes: state.Probes, Units: state.Units, Circumstances: state.Circumstances,
	}
}
