package preflight

import (
	"fmt"
	"slices"
	"strings"

	"nodediag/internal/render"
)

// A GitHub comment holds 65,536 characters.
const markdownLimit = 60000

// Text is the report for a terminal.
func (r *Report) Text(terminal render.Terminal) string {
	page, style := render.NewPage(terminal), render.Green
	if len(r.Traps) > 0 {
		style = render.Red
	}
	page.Heading(style, strings.ToUpper(r.verdict()), r.Cluster+": "+r.upgrade())
	r.eachRule(func(kind string, findings []Finding) {
		first := findings[0]
		page.Section(kind, render.Text(first.Title+" ["+first.ID+"]"), render.Text(first.about))
		var found []render.Paragraph
		for _, f := range findings {
			found = append(found, render.Text(f.setting()), render.Row(render.Plain, "  ", f.found))
		}
		page.Section("Found", found...)
		page.Section("Cause", render.Text(strings.Join(causesOf(findings), ", ")))
		page.Section("Fix", render.Steps(first.Fix)...)
	})
	page.Section("Not checked", render.Texts(r.NotChecked...)...)
	return page.String()
}

// Markdown is the report as a pull request's comment.
func (r *Report) Markdown() string {
	parts := []string{"## nodediag preflight: " + r.verdict(), render.Code(r.Cluster) + ": " + r.upgrade() + "."}
	if r.pseudonymous {
		parts = append(parts, "Names and addresses are pseudonyms, unless `--keep-identifiers` is given. "+
			"Where a step has a `${VARIABLE:?}`, supply the real value; in YAML, nothing will do that for you.")
	}
	if len(r.NotChecked) > 0 {
		parts = append(parts, "**Not checked**\n\n"+bullets(r.NotChecked, render.Prose))
	}
	r.eachRule(func(kind string, findings []Finding) { parts = append(parts, markdownOf(kind, findings)) })
	var out strings.Builder
	for _, part := range parts {
		// Whole parts only: a cut could leave a fence open.
		if out.Len()+len(part) > markdownLimit {
			return out.String() + "The rest is left out to fit a comment. The JSON report has all of it.\n"
		}
		out.WriteString(part + "\n\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func markdownOf(kind string, findings []Finding) string {
	first := findings[0]
	parts := []string{
		fmt.Sprintf("### %s: %s (%s)", kind, render.Prose(first.Title), render.Code(first.ID)),
		render.Prose(first.about),
		bullets(findings, func(f Finding) string {
			return strings.TrimSpace(render.Code(f.setting()) + " " + render.Prose(f.found))
		}),
	}
	if causes := causesOf(findings); causes != nil {
		parts = append(parts, "A node would show "+codes(causes)+".")
	}
	return strings.Join(append(parts, render.StepList(first.Fix)), "\n\n")
}

func bullets[T any](items []T, line func(T) string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + line(item)
	}
	return strings.Join(lines, "\n")
}

func codes(ids []string) string {
	spans := make([]string, len(ids))
	for i, id := range ids {
		spans[i] = render.Code(id)
	}
	return strings.Join(spans, ", ")
}

func (r *Report) verdict() string {
	verdict := fmt.Sprintf("%d traps", len(r.Traps))
	switch len(r.Traps) {
	case 0:
		verdict = "no known trap"
	case 1:
		verdict = "1 trap"
	}
	if len(r.NotChecked) > 0 {
		verdict += fmt.Sprintf(", %d not checked", len(r.NotChecked))
	}
	return verdict
}

func (r *Report) upgrade() string {
	return "kOps " + r.Kops.phrase() + ", Kubernetes " + r.Kubernetes.phrase()
}

func (v Versions) phrase() string {
	if v.From == v.To {
		return "stays at " + v.From
	}
	return v.From + " to " + v.To
}

// eachRule visits the findings of one rule at a time, traps first.
func (r *Report) eachRule(visit func(kind string, findings []Finding)) {
	for i, rest := range [][]Finding{r.Traps, r.Advice} {
		for len(rest) > 0 {
			n := 1
			for n < len(rest) && rest[n].ID == rest[0].ID {
				n++
			}
			visit(kindName(i > 0), rest[:n])
			rest = rest[n:]
		}
	}
}

func kindName(advice bool) string {
	if advice {
		return "Advice"
	}
	return "Trap"
}

func (f Finding) setting() string {
	switch {
	case f.Field == "":
		return ""
	case f.Value == "":
		return f.Field + ": (no value)"
	}
	return f.Field + ": " + f.Value
}

func causesOf(findings []Finding) (causes []string) {
	for _, f := range findings {
		if f.Cause != "" && !slices.Contains(causes, f.Cause) {
			causes = append(causes, f.Cause)
		}
	}
	return causes
}
