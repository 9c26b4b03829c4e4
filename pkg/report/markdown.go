package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"nodediag/internal/redact"
)

const (
	// A GitHub issue holds 65,536 characters. The rest is room for the reporter's own words.
	markdownLimit    = 60000
	markdownListed   = 12
	markdownEvidence = 1200
	markdownCell     = 400
)

// WriteMarkdown writes the report as a support ticket that fits a GitHub issue.
// It replaces no identifier: see checks.Pseudonyms.
func WriteMarkdown(w io.Writer, r Report) error {
	var head ticket
	var details []*Node
	if len(r.Nodes) == 1 {
		details = append(details, &r.Nodes[0])
	} else {
		details = head.fleet(&r)
	}
	head.list("Input that could not be read", r.Gaps)
	const blanks = "\n### For the reporter to fill in\n\n" +
		"- `kops version` last used on this cluster: \n- Applied through Terraform (yes or no): \n- What changed before this began: \n"
	var out strings.Builder
	sections := head.sections
	for _, n := range details {
		var t ticket
		t.node(n)
		sections = append(sections, t.sections...)
	}
	for _, section := range sections {
		// Whole sections only: a cut could leave a fence open.
		if out.Len()+len(section) > markdownLimit {
			out.WriteString("\nThe rest is left out to fit an issue. The JSON report has all of it.\n")
			break
		}
		out.WriteString(section)
	}
	_, err := io.WriteString(w, strings.TrimPrefix(out.String(), "\n")+blanks)
	return err
}

// ticket is a list of sections, each of which is whole Markdown.
type ticket struct{ sections []string }

func (t *ticket) add(paragraphs ...string) {
	t.sections = append(t.sections, "\n"+strings.Join(paragraphs, "\n\n")+"\n")
}

// code makes any text inert inside a line or a table cell: GitHub finds no HTML, link or mention in a code span.
func code(s string) string {
	s = strings.TrimSpace(redact.Shorten(oneLine(s), markdownCell))
	if s == "" {
		return ""
	}
	return "`" + strings.NewReplacer("`", "'", "|", "¦").Replace(s) + "`"
}

// fenced makes any text inert as a block. With no run of three backticks left, nothing can close the fence.
func fenced(s string) string {
	return "```text\n" + strings.ReplaceAll(redact.Printable(s), "```", "'''") + "\n```"
}

var proseEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "[", `\[`, "]", `\]`, "`", "'", `\`, `\\`, "*", `\*`, "_", `\_`, "|", `\|`, "~", `\~`, "$", `\$`,
)

// prose is for sentences, which may hold a value from a log or come from someone else's report.
func prose(s string) string {
	words := strings.Fields(redact.Shorten(oneLine(s), 2000))
	for i, word := range words {
		if strings.ContainsAny(word, "@#") || strings.Contains(word, "://") || strings.Contains(word, "www.") {
			words[i] = code(word)
		} else {
			words[i] = proseEscapes.Replace(word)
		}
	}
	return strings.Join(words, " ")
}

func table(header string, rows [][]string) string {
	text := "| " + header + " |\n|" + strings.Repeat(" --- |", strings.Count(header, "|")+1)
	for _, row := range rows {
		text += "\n| " + strings.Join(row, " | ") + " |"
	}
	return text
}

func (t *ticket) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	lines := make([]string, 0, markdownListed+1)
	for _, item := range items[:min(len(items), markdownListed)] {
		lines = append(lines, "- "+code(item))
	}
	if len(items) > markdownListed {
		lines = append(lines, fmt.Sprintf("- and %d more", len(items)-markdownListed))
	}
	t.add("### "+title, strings.Join(lines, "\n"))
}

// fleet writes the overview, and returns one node of each group to show in full.
func (t *ticket) fleet(r *Report) []*Node {
	var rows [][]string
	var details []*Node
	for _, g := range r.groups() {
		if len(rows) < 2*markdownListed {
			rows = append(rows, []string{prose(string(g.nodes[0].Status)), code(g.names()), prose(redact.Shorten(g.headline(), markdownCell))})
		}
		if g.nodes[0].Status != Healthy {
			details = append(details, g.nodes[0])
		}
	}
	t.add("## "+prose(strings.ToUpper(string(r.Status))+", "+r.tally()), table("Status | Nodes | Why", rows))
	return details
}

func (t *ticket) node(n *Node) {
	title := "## " + prose(n.verdict()) + ": " + code(n.Name)
	if cause := n.RootCause(); cause != nil {
		t.add(title, fmt.Sprintf("**%s** (%s)", prose(cause.Title), code(string(cause.ID))), prose(cause.Explanation+" "+n.Summary))
		t.add("### Fix", fenced(redact.Shorten(strings.Join(numbered(cause.Fix), "\n"), 6000)))
	} else {
		t.add(title, prose(n.Summary))
	}
	t.facts(n)
	t.timeline(n)
	for i, f := range n.Findings[:min(len(n.Findings), markdownListed)] {
		var quotes []string
		for _, evidence := range f.Evidence[:min(len(f.Evidence), 6)] {
			quotes = append(quotes, redact.Shorten(evidence.Source+": "+evidence.Text, markdownEvidence))
		}
		if i == 0 {
			t.add("### Evidence")
		}
		t.add(code(string(f.ID))+" ("+prose(string(f.Role))+"): "+prose(f.Title), fenced(strings.Join(quotes, "\n")))
	}
	var rows [][]string
	for _, probe := range n.Probes[:min(len(n.Probes), 2*markdownListed)] {
		rows = append(rows, []string{code(string(probe.Name)), prose(string(probe.Result)), code(string(probe.Cause)), code(probe.Detail)})
	}
	if rows != nil {
		t.add("### Probes", table("Probe | Result | Cause | Detail", rows))
	}
	t.list("Gaps", n.Gaps)
}

func (t *ticket) facts(n *Node) {
	f := n.Facts
	var rows [][]string
	for _, fact := range [][2]string{
		{"kOps (nodeup)", f.KopsVersion}, {"Kubernetes", f.KubernetesVersion}, {"OS", f.OS}, {"Runtime", f.Runtime},
		{"Cloud", strings.TrimSpace(f.Cloud + " " + f.Region)}, {"Role", string(f.Role)}, {"Cluster", f.Cluster},
	} {
		value := code(fact[1])
		if value == "" {
			value = "not known"
		}
		rows = append(rows, []string{fact[0], value})
	}
	for _, fact := range [][2]string{{"DNS", string(f.DNS)}, {"Proxy", f.Proxy}, {"Boot", n.bootLine()}} {
		if fact[1] != "" {
			rows = append(rows, []string{fact[0], code(fact[1])})
		}
	}
	t.add("### Node", table("Fact | Value", rows))
}

func (t *ticket) timeline(n *Node) {
	findings := slices.Clone(n.Findings[:min(len(n.Findings), markdownListed)])
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.First.Compare(b.First) })
	stamp := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return at.UTC().Format(time.DateTime)
	}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{stamp(f.First), stamp(f.Last), fmt.Sprint(f.Count), prose(string(f.Role)), code(string(f.ID)), code(f.Subject)})
	}
	if rows != nil {
		t.add("### Timeline", table("First (UTC) | Last | Rounds | Role | Finding | Task or unit", rows))
	}
}
