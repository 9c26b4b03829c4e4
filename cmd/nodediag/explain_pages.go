package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"nodediag/cmd/nodediag/internal/preflight"
	"nodediag/internal/lazyre"
	"nodediag/internal/render"
	"nodediag/pkg/checks"
)

// causePage is one cause in full.
type causePage struct {
	checks.Cause
	// Upgrades are those known to bring it.
	Upgrades []preflight.Summary `json:"upgrades,omitempty"`
}

func (c causePage) Text(terminal render.Terminal) string {
	p := render.NewPage(terminal)
	p.Add(render.Row(render.Bold, string(c.ID)+": ", c.Title))
	p.Section("About", render.Text(c.Explanation))
	if c.Example != "" {
		p.Section("Example", render.Quote(c.Example))
	}
	p.Section("Fix", render.Steps(c.Fix)...)
	p.Section("Leads to", render.Text(strings.Join(c.Explains, ", ")))
	p.Section("Upgrades", trapRows(c.Upgrades)...)
	return p.String()
}

func trapRows(traps []preflight.Summary) (rows []render.Paragraph) {
	for _, trap := range traps {
		rows = append(rows, render.Row(render.Plain, "- ", trap.String()))
	}
	return rows
}

func (c causePage) Markdown() string { return c.markdown(render.StepList(c.Fix)) }

func (c causePage) markdown(fix string) string {
	parts := []string{"## " + string(c.ID), "**" + render.Prose(c.Title) + ".** " + render.Prose(c.Explanation), fix}
	if len(c.Explains) > 0 {
		parts = append(parts, "Leads to `"+strings.Join(c.Explains, "`, `")+"`.")
	}
	if len(c.Upgrades) > 0 {
		parts = append(parts, "Upgrades that bring it: "+trapList(c.Upgrades))
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func trapList(traps []preflight.Summary) string {
	var items []string
	for _, trap := range traps {
		items = append(items, render.Code(trap.ID)+" ("+render.Prose(trap.CrossedAt)+")")
	}
	return strings.Join(items, ", ") + "."
}

// causeList is causes by id and title. In JSON each is whole.
type causeList []causePage

func (l causeList) rows() (rows []render.Paragraph) {
	for _, cause := range l {
		rows = append(rows, render.Row(render.Plain, fmt.Sprintf("%-33s ", cause.ID), cause.Title))
	}
	return rows
}

func (l causeList) json() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(append(causeList{}, l...))
	return out.Bytes(), err
}

// results are what a search found.
type results struct {
	causes causeList
	// leads is set if the first cause is the answer, and so is shown in full.
	leads bool
	traps []preflight.Summary
}

func (r results) MarshalJSON() ([]byte, error) { return r.causes.json() }

func (r results) Text(terminal render.Terminal) string {
	p, lead := render.NewPage(terminal), ""
	if r.leads {
		lead = r.causes[0].Text(terminal)
		p.Section("See also", r.causes[1:].rows()...)
	} else {
		p.Add(r.causes.rows()...)
	}
	p.Section("Traps", trapRows(r.traps)...)
	return strings.TrimPrefix(lead+p.String(), "\n")
}

func (r results) Markdown() string {
	var parts []string
	for _, cause := range r.causes {
		parts = append(parts, cause.Markdown())
	}
	if len(r.traps) > 0 {
		parts = append(parts, "Upgrade traps: "+trapList(r.traps)+"\n")
	}
	return strings.Join(parts, "\n")
}

// index is every cause. As Markdown it is docs/causes.md.
type index struct {
	causes  causeList
	catalog *checks.Catalog
}

func (x index) MarshalJSON() ([]byte, error) { return x.causes.json() }

func (x index) Text(terminal render.Terminal) string { return results{causes: x.causes}.Text(terminal) }

func (x index) Markdown() string {
	causes, shared := x.catalog.Manual()
	parts := []string{"# Causes\n\nIn boot order. `make docs` generates this page from the rules. A report has only the steps that fit its node " +
		"and its evidence, with more special cases than are listed here, and fills in each `${VARIABLE:?}` that it knows. " +
		"Words in brackets say when a step applies. A link stands for [shared steps](#shared-steps).\n"}
	for i, cause := range causes {
		parts = append(parts, causePage{cause, x.causes[i].Upgrades}.markdown(linkedSteps(cause.Fix)))
	}
	parts = append(parts, "## Shared steps\n")
	for _, s := range shared {
		parts = append(parts, "### "+s.Name+"\n\n"+linkedSteps(s.Steps)+"\n")
	}
	return strings.Join(parts, "\n")
}

var (
	stepReference = lazyre.New("`@([a-z-]+)`")
	loneCommand   = lazyre.New("```sh\n([^`\n]+)\n```")
)

// linkedSteps lists steps briefly: commands inline, and each "@name" as a link. Names that follow each other share a number.
func linkedSteps(steps []string) string {
	var items []string
	for i, step := range steps {
		item := stepReference().ReplaceAllString(render.Passage(step), "[$1](#$1)")
		item = loneCommand().ReplaceAllString(item, "`$1`")
		if i > 0 && !slices.ContainsFunc(steps[i-1:i+1], func(s string) bool { return !strings.HasPrefix(s, "@") || strings.Contains(s, " ") }) {
			items[len(items)-1] += ", " + item
		} else {
			items = append(items, item)
		}
	}
	return render.Numbered(items)
}
