package checks

import (
	"cmp"
	"fmt"
	"slices"
	"time"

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
		state := *d.recorded
		for _, gap := range d.gaps {
			state.Gaps = append(slices.Clone(state.Gaps), gap.Text)
		}
		return state
	}
	state := recording{Name: d.options.Name, Facts: d.facts(), Probes: d.observed.Probes, Units: d.observed.units, Hooks: d.timeline.Hooks()}
	state.Booting = d.options.Booting || d.options.Live
	if d.options.Live {
		state.Now = time.Now().UTC()
	}
	switch {
	case d.observed.Ready:
		state.Ready = verdict.Ready
	case d.observed.Asked:
		state.Ready, state.ProbedAt = verdict.NotReady, d.observed.probedAt
	}
	gaps := slices.Clone(d.gaps)
	for _, log := range d.logGaps {
		gaps = append(gaps, log.gaps...)
	}
	for _, text := range d.timeline.Gaps() {
		gaps = append(gaps, journal.Gap{Text: text})
	}
	for i, gap := range gaps {
		if i == 0 || gap.Until.IsZero() || !state.IncompleteUntil.IsZero() && gap.Until.After(state.IncompleteUntil) {
			state.IncompleteUntil = gap.Until
		}
		state.Gaps, state.Incomplete = append(state.Gaps, gap.Text), true
	}
	if d.config != nil {
		state.Name = cmp.Or(state.Name, d.config.Hostname)
		state.HasTree, state.IsKops, state.Installed = true, d.config.IsKops, d.config.Installed
		state.Gaps = append(state.Gaps, d.config.Gaps...)
	}
	if d.observed.unitsGap != "" {
		state.Gaps = append(state.Gaps, d.observed.unitsGap)
	}
	const maxGaps = 50
	if len(state.Gaps) > maxGaps {
		state.Gaps = append(state.Gaps[:maxGaps], fmt.Sprintf("and %d more", len(state.Gaps)-maxGaps))
	}
	state.Name = cmp.Or(state.Name, d.timeline.Host, "node")
	return state
}
