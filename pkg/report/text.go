package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"nodediag/internal/redact"
)

// TextOptions shape the text form.
type TextOptions struct {
	Color bool
	// Brief keeps only the verdict, the cause and its fix.
	Brief bool
}

const (
	textWidth  = 118
	labelWidth = 9
	// Evidence is longer in JSON and Markdown; here the verdict has to fit a screen.
	textEvidenceBytes = 420
	textEvidenceLines = 4
	textListed        = 5
)

// WriteText writes the report for a terminal, the verdict first.
func WriteText(w io.Writer, r Report, options TextOptions) error {
	p := &page{TextOptions: options}
	if len(r.Nodes) == 1 {
		p.node(&r.Nodes[0])
	} else {
		p.fleet(&r)
	}
	p.section("Unread", r.Gaps...)
	_, err := io.WriteString(w, p.String())
	return err
}

type page struct {
	strings.Builder
	TextOptions
}

func (p *page) heading(status Status, verdict, rest string) {
	verdict = oneLine(verdict)
	if p.Color {
		code := "33"
		switch status {
		case Stuck:
			code = "31"
		case Healthy:
			code = "32"
		default:
		}
		verdict = "\x1b[1;" + code + "m" + verdict + "\x1b[0m"
	}
	fmt.Fprintf(p, "%s   %s\n", verdict, oneLine(rest))
}

// section writes paragraphs beside a label. A paragraph's lines hang under its number or quote mark.
func (p *page) section(label string, paragraphs ...string) {
	paragraphs = slices.DeleteFunc(slices.Clone(paragraphs), func(s string) bool { return s == "" })
	if len(paragraphs) == 0 {
		return
	}
	p.WriteByte('\n')
	margin := fmt.Sprintf("%-*s", labelWidth, label)
	if p.Color {
		margin = "\x1b[1m" + margin + "\x1b[0m"
	}
	for _, paragraph := range paragraphs {
		for _, line := range wrap(redact.Printable(paragraph)) {
			p.WriteString(margin + line + "\n")
			margin = strings.Repeat(" ", labelWidth)
		}
	}
}

func wrap(paragraph string) []string {
	hang := ""
	switch {
	case strings.HasPrefix(paragraph, "| "):
		hang = "|   "
	case len(paragraph) > 3 && paragraph[1] == '.' && paragraph[2] == ' ':
		hang = "   "
	}
	var lines []string
	for i, line := range strings.Split(paragraph, "\n") {
		// An indented line is a command, which must stay in one piece to be copied.
		command := i > 0 && strings.HasPrefix(line, "  ")
		if i > 0 {
			line = hang + line
		}
		for !command && len(line) > textWidth-labelWidth {
			cut := strings.LastIndexByte(line[:textWidth-labelWidth], ' ')
			if cut <= len(hang) {
				if cut = strings.IndexByte(line[textWidth-labelWidth:], ' '); cut < 0 {
					break
				}
				cut += textWidth - labelWidth
			}
			lines, line = append(lines, line[:cut]), hang+line[cut+1:]
		}
		lines = append(lines, line)
	}
	return lines
}

func oneLine(s string) string { return strings.ReplaceAll(redact.Printable(s), "\n", " ") }

func (p *page) node(n *Node) {
	p.heading(n.Status, n.verdict(), n.description())
	if cause := n.RootCause(); cause != nil {
		p.finding("Cause", cause, n)
		p.section("Fix", numbered(cause.Fix)...)
		p.section("Note", n.Summary)
	} else {
		p.section("Summary", n.Summary)
	}
	if p.Brief {
		return
	}
	warnings := n.withRole(Warning)
	if n.Status == Starting && len(warnings) > 0 {
		p.finding("Waiting", &warnings[0], n)
		warnings = warnings[1:]
	}
	p.section("Effects", listed(slices.DeleteFunc(n.withRole(Effect), func(f Finding) bool { return f.ID == n.Cause }))...)
	p.section("Warnings", listed(warnings)...)
	p.section("Resolved", listed(n.withRole(Resolved))...)
	p.section("Boot", n.bootLine())
	p.section("Probes", probeLines(n.Probes)...)
	p.section("Gaps", n.Gaps...)
}

func (p *page) finding(label string, f *Finding, n *Node) {
	paragraphs := []string{fmt.Sprintf("%s    [%s]", f.Title, f.ID)}
	if !p.Brief {
		paragraphs = append(paragraphs, f.Explanation)
	}
	if f.Subject != "" || f.Count > 1 || !f.First.IsZero() {
		paragraphs = append(paragraphs, f.rhythm(n.AsOf)+":")
	}
	for _, evidence := range f.Evidence[:min(len(f.Evidence), textEvidenceLines)] {
		paragraphs = append(paragraphs, "| "+redact.Shorten(oneLine(evidence.Text), textEvidenceBytes))
	}
	p.section(label, paragraphs...)
}

func numbered(steps []string) []string {
	if len(steps) == 1 {
		return steps
	}
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = fmt.Sprintf("%d. %s", i+1, step)
	}
	return lines
}

func listed(findings []Finding) []string {
	var lines []string
	for _, f := range findings[:min(len(findings), textListed)] {
		lines = append(lines, fmt.Sprintf("%s (%s)    [%s]", f.Title, times(f.Count), f.ID))
	}
	if more := len(findings) - textListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more: see -o json", more))
	}
	return lines
}

// probeLines lists the probes that ran, then the skipped ones by reason.
func probeLines(probes []Probe) []string {
	var lines, reasons []string
	skipped := map[string][]string{}
	for _, probe := range probes {
		if probe.Result == Skipped {
			if skipped[probe.Detail] == nil {
				reasons = append(reasons, probe.Detail)
			}
			skipped[probe.Detail] = append(skipped[probe.Detail], string(probe.Name))
			continue
		}
		result := string(probe.Result)
		if probe.Result == Fail {
			result = "FAIL"
		}
		lines = append(lines, fmt.Sprintf("%-8s%-16s%5dms  %s", result, probe.Name, probe.MS, redact.Shorten(oneLine(probe.Detail), 300)))
	}
	for _, reason := range reasons {
		lines = append(lines, fmt.Sprintf("%-8s%s: %s", Skipped, strings.Join(skipped[reason], ", "), oneLine(reason)))
	}
	return lines
}

func (p *page) fleet(r *Report) {
	p.heading(r.Status, strings.ToUpper(string(r.Status)), r.tally())
	groups := r.groups()
	for _, g := range groups {
		p.section(string(g.nodes[0].Status), g.names(), g.headline())
	}
	var gaps []string
	for _, g := range groups {
		if first := g.nodes[0]; first.Status == Stuck && first.WaitsFor == "" {
			p.WriteString("\n" + strings.Repeat("-", textWidth) + "\n")
			p.node(first)
			g.nodes = g.nodes[1:]
		}
		for _, n := range g.nodes {
			for _, gap := range n.Gaps {
				if gap != n.Summary {
					gaps = append(gaps, n.Name+": "+gap)
				}
			}
		}
	}
	p.section("Gaps", gaps...)
}
