package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"nodediag/internal/redact"
	"nodediag/internal/render"
)

const (
	// A GitHub issue holds 65,536 characters. The rest is room for the reporter's own words.
	markdownLimit    = 60000
	markdownListed   = 12
	markdownQuotes   = 6
	markdownEvidence = 1200
	markdownCell     = 400
)

// WriteMarkdown writes the report as a support ticket that fits a GitHub issue.
// It replaces no identifier: see checks.Pseudonyms.
func WriteMarkdown(w io.Writer, r Report) error {
	var t ticket
	if r.isItsOneNode() {
		t.node(&r.Nodes[0])
		t.common(&r)
	} else {
		t.fleet(&r)
	}
	var out strings.Builder
	out.WriteString(t.fitted())
	out.WriteString("### For the reporter to fill in\n\n" +
		"- `kops version` last used on this cluster: \n- Applied through Terraform (yes or no): \n- What changed before this began: \n\n")
	out.WriteString(strings.TrimSpace("Written by nodediag "+render.Prose(string(r.Version))) + ".\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// ticket is a list of sections, each of which is whole Markdown.
type ticket struct{ sections []string }

// fitted joins as many sections as an issue holds.
func (t *ticket) fitted() string {
	var out strings.Builder
	for _, section := range t.sections {
		// Whole sections only: a cut could leave a fence open.
		if out.Len()+len(section) > markdownLimit {
			out.WriteString("The rest is left out to fit an issue. The JSON report has all of it.\n\n")
			break
		}
		out.WriteString(section + "\n\n")
	}
	return out.String()
}

func (t *ticket) add(paragraphs ...string) {
	t.sections = append(t.sections, joinKnown("\n\n", paragraphs...))
}

func (t *ticket) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	lines := make([]string, 0, markdownListed+1)
	for _, item := range items[:min(len(items), markdownListed)] {
		lines = append(lines, "- "+render.Code(item))
	}
	if len(items) > markdownListed {
		lines = append(lines, fmt.Sprintf("- and %d more", len(items)-markdownListed))
	}
	t.add("### "+title, strings.Join(lines, "\n"))
}

// fleet writes the overview, and then one node of each group that is not healthy.
func (t *ticket) fleet(r *Report) {
	groups := r.groups()
	var rows [][]string
	for _, g := range groups[:min(len(groups), 2*markdownListed)] {
		rows = append(rows, []string{render.Prose(string(g.nodes[0].Status)), render.Code(g.names()), render.Prose(redact.Shorten(g.headline(), markdownCell))})
	}
	t.add("## "+render.Prose(strings.ToUpper(string(r.Status))+", "+r.tally()), render.Table("Status | Nodes | Why", rows))
	t.common(r)
	for _, g := range groups {
		if g.nodes[0].Status != Healthy {
			t.node(g.nodes[0])
		}
	}
}

// common writes what belongs to no one node.
func (t *ticket) common(r *Report) {
	if len(r.Differences) > 0 {
		t.list("What sets the stuck instances apart", r.differences())
		t.add(differencesCaveat)
	}
	t.list("Input that could not be read", r.Gaps)
}

func (t *ticket) node(n *Node) {
	title := "## " + joinKnown(": ", render.Prose(n.verdict()), render.Code(n.realName()))
	cause := n.RootCause()
	if cause != nil {
		t.add(title, fmt.Sprintf("**%s** (%s)", render.Prose(cause.Title), render.Code(string(cause.ID))), render.Prose(cause.Explanation), render.Passage(n.Summary))
	} else {
		t.add(title, render.Passage(n.Summary))
	}
	leads := n.leads(markdownQuotes)
	if len(leads) > 0 {
		t.add("### Suspects", suspectsIntroduction, quoteSuspects(leads, n.AsOf), render.Passage(n.nextLook()))
	}
	t.evidence(n, leads)
	if cause != nil && len(cause.Fix) > 0 {
		t.add("### Fix", render.StepList(cause.Fix))
	}
	t.facts(n)
	t.timeline(n)
	if others := n.otherErrors(); len(others) > 0 {
		t.add("### Other errors", "No rule knows these.", quoteSuspects(others[:min(len(others), markdownQuotes)], n.AsOf))
	}
	t.probes(n.Probes)
	t.list("Gaps", n.Gaps)
}

func quoteSuspects(suspects []Suspect, now time.Time) string {
	var paragraphs []string
	for _, s := range suspects {
		paragraphs = append(paragraphs, render.Prose(s.origin(now))+":", render.Fenced(render.Sentences, redact.Shorten(s.Text, markdownEvidence)))
	}
	return strings.Join(paragraphs, "\n\n")
}

func (t *ticket) evidence(n *Node, shown []Suspect) {
	heading := "### Evidence"
	for _, f := range n.Findings[:min(len(n.Findings), markdownListed)] {
		var quotes []string
		for _, e := range f.evidenceBesides(shown, markdownQuotes) {
			quotes = append(quotes, redact.Shorten(joinKnown(": ", e.Source, strings.TrimPrefix(e.Text, e.Source+": ")), markdownEvidence))
		}
		block := ""
		if quotes != nil {
			block = render.Fenced(render.Sentences, strings.Join(quotes, "\n"))
		}
		line := fmt.Sprintf("%s (%s): %s. %s", render.Code(string(f.ID)), render.Prose(string(f.Role)), render.Prose(f.Title), render.Prose(strings.Join(f.Why, " ")))
		t.add(heading, strings.TrimSpace(line), block)
		heading = ""
	}
}

func (t *ticket) facts(n *Node) {
	f := n.Facts
	var rows [][]string
	var unknown []string
	for _, fact := range []struct {
		name, value string
		// expected facts are those that a maintainer asks for if they are missing.
		expected bool
	}{
		{"kOps (nodeup)", f.KopsVersion, true}, {"Kubernetes", f.KubernetesVersion, true}, {"OS", f.OS, true}, {"Runtime", f.Runtime, true},
		{"CNI", f.CNI, true}, {"Cloud", joinKnown(" ", f.Cloud, f.Region), true}, {"Role", string(f.Role), true}, {"Cluster", f.Cluster, true},
		{"Instance group", f.InstanceGroup, false}, {"DNS", string(f.DNS), false}, {"Proxy", f.Proxy, false}, {"Boot", n.bootLine(), false},
	} {
		if fact.value != "" {
			rows = append(rows, []string{fact.name, render.Code(fact.value)})
		} else if fact.expected {
			unknown = append(unknown, fact.name)
		}
	}
	t.add("### Node", table("Fact | Value", rows), sentence("Not known", unknown))
}

func (t *ticket) probes(probes []Probe) {
	if len(probes) == 0 {
		return
	}
	var failed [][]string
	var passed, skipped []string
	probes = probes[:min(len(probes), 2*markdownListed)]
	for _, probe := range probes {
		switch name := render.Code(string(probe.Name)); probe.Result {
		case Pass:
			passed = append(passed, name)
		case Fail:
			failed = append(failed, []string{name, render.Code(string(probe.Cause)), render.Code(probe.Detail)})
		default:
		}
	}
	for _, line := range skippedByReason(probes) {
		skipped = append(skipped, render.Code(line))
	}
	t.add("### Probes", table("Failed | Cause | Detail", failed), sentence("Passed", passed), sentence("Skipped", skipped))
}

// timeline puts several findings in order of time.
func (t *ticket) timeline(n *Node) {
	findings := slices.DeleteFunc(slices.Clone(n.Findings[:min(len(n.Findings), markdownListed)]), func(f Finding) bool { return f.First.IsZero() })
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.First.Compare(b.First) })
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{
			f.First.UTC().Format(time.DateTime), cmp.Or(f.Last, f.First).UTC().Format(time.DateTime), fmt.Sprint(f.Count),
			render.Prose(string(f.Role)), render.Code(string(f.ID)), render.Code(f.Subject),
		})
	}
	if rows != nil {
		t.add("### Timeline", render.Table("First (UTC) | Last | Rounds | Role | Finding | Task or unit", rows))
	}
}

func table(header string, rows [][]string) string {
	if rows == nil {
		return ""
	}
	return render.Table(header, rows)
}

func sentence(opening string, items []string) string {
	if items == nil {
		return ""
	}
	return opening + ": " + strings.Join(items, ", ") + "."
}
