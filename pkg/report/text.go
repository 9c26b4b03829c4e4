package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"nodediag/internal/redact"
	"nodediag/internal/render"
)

// TextOptions shape the text form.
type TextOptions struct {
	Color bool
	// Brief keeps only the verdict, the cause and its fix, for a console. Its first line is never wrapped.
	Brief bool
	// Width is the columns that prose is wrapped to; zero means 100, or 118 with Brief. A command is never wrapped.
	Width int
	// Why adds the reasons for each finding's role.
	Why bool
}

const (
	// Evidence is longer in JSON and Markdown; here the verdict has to fit a screen.
	textEvidenceBytes = 420
	textEvidenceLines = 3
	textListed        = 5
	textSuspects      = 3
	// A serial console's buffer is small, and each line costs a prefix.
	briefWidth     = 118
	textAsideBytes = 160
)

// WriteText writes the report for a terminal, the verdict first.
func WriteText(w io.Writer, r Report, options TextOptions) error {
	p := newPage(options)
	if r.isItsOneNode() {
		p.node(&r.Nodes[0])
		p.differences(&r)
	} else {
		p.fleet(&r)
	}
	p.Section("Unread", rows(r.Gaps...)...)
	_, err := io.WriteString(w, p.String())
	return err
}

type page struct {
	*render.Page
	TextOptions
}

func newPage(options TextOptions) page {
	if options.Brief {
		options.Width = cmp.Or(options.Width, briefWidth)
	}
	return page{render.NewPage(render.Terminal{Width: options.Width, Color: options.Color}), options}
}

func (s Status) style() render.Style {
	switch s {
	case Stuck:
		return render.Red
	case Healthy:
		return render.Green
	default:
		return render.Yellow
	}
}

// rows is for text that may quote a log, where an indented line must not pass for a command.
func rows(texts ...string) []render.Paragraph {
	paragraphs := make([]render.Paragraph, len(texts))
	for i, text := range texts {
		paragraphs[i] = render.Row(render.Plain, "", text)
	}
	return paragraphs
}

func quote(text string, limit int) render.Paragraph {
	return render.Quote(redact.Shorten(render.OneLine(text), limit))
}

func (p page) node(n *Node) {
	leads := n.leads(textSuspects)
	if p.Brief {
		// A program reads this form back, and expects the cause first and whole.
		p.Line(n.Status.style(), n.verdict(), n.description())
		p.outcome(n, nil)
		p.suspects(leads, n)
		return
	}
	p.Heading(n.Status.style(), n.verdict(), n.description())
	p.suspects(leads, n)
	p.outcome(n, leads)
	p.details(n)
}

func (p page) outcome(n *Node, shown []Suspect) {
	cause := n.RootCause()
	if cause == nil {
		p.Section("Summary", render.Text(n.Summary))
		return
	}
	p.finding("Cause", cause, n, shown)
	p.Section("Fix", render.Steps(cause.Fix)...)
	p.Section("Note", render.Text(n.Summary))
}

func (p page) details(n *Node) {
	warnings := n.withRole(Warning)
	if n.Status == Starting && len(warnings) > 0 {
		p.finding("Waiting", &warnings[0], n, nil)
		warnings = warnings[1:]
	}
	effects := slices.DeleteFunc(slices.Concat(n.withRole(Cause), n.withRole(Effect)), func(f Finding) bool { return f.ID == n.Cause })
	p.Section("Effects", p.listed(effects)...)
	p.Section("Warnings", p.listed(warnings)...)
	p.Section("Resolved", p.listed(n.withRole(Resolved))...)
	if others := n.otherErrors(); len(others) > 0 {
		first := others[0]
		p.Section("Also", append(rows("An error that no rule knows, from "+first.origin(n.AsOf)+":"), quote(first.Text, textAsideBytes))...)
	}
	p.Section("Boot", rows(n.bootLine())...)
	p.Section("Probes", probeRows(n.Probes)...)
	p.Section("Gaps", rows(n.Gaps...)...)
}

func (p page) suspects(leads []Suspect, n *Node) {
	if len(leads) == 0 {
		return
	}
	paragraphs := rows(suspectsIntroduction)
	for _, s := range leads {
		paragraphs = append(append(paragraphs, rows(s.origin(n.AsOf)+":")...), quote(s.Text, textEvidenceBytes))
	}
	paragraphs = append(paragraphs, rows(andMore(len(n.Suspects)-len(leads)))...)
	p.Section("Suspects", append(paragraphs, render.Text(n.nextLook()))...)
}

// finding writes a finding in full, but for the evidence that has been shown as a suspect.
func (p page) finding(label string, f *Finding, n *Node, shown []Suspect) {
	paragraphs := rows(fmt.Sprintf("%s    [%s]", f.Title, f.ID))
	if !p.Brief {
		paragraphs = append(paragraphs, rows(f.Explanation)...)
	}
	var quotes []render.Paragraph
	for _, e := range slices.CompactFunc(f.evidenceBesides(shown, textEvidenceLines), endAlike) {
		quotes = append(quotes, quote(e.Text, textEvidenceBytes))
	}
	if f.Subject != "" || f.Count > 1 || !f.First.IsZero() {
		ending := ":"
		if quotes == nil {
			ending = "."
		}
		paragraphs = append(paragraphs, rows(f.rhythm(n.AsOf)+ending)...)
	}
	p.Section(label, slices.Concat(paragraphs, quotes, p.reasons(f))...)
}

// endAlike reports whether two lines give one error, which comes last, in different wrappings.
func endAlike(a, b Evidence) bool {
	const ending = 80
	return len(a.Text) >= ending && strings.HasSuffix(b.Text, a.Text[len(a.Text)-ending:])
}

func (p page) reasons(f *Finding) []render.Paragraph {
	if !p.Why || len(f.Why) == 0 {
		return nil
	}
	return []render.Paragraph{render.Row(render.Plain, "  why: ", strings.Join(f.Why, " "))}
}

func (p page) listed(findings []Finding) []render.Paragraph {
	shown := min(len(findings), textListed)
	if p.Why {
		shown = len(findings)
	}
	var paragraphs []render.Paragraph
	for _, f := range findings[:shown] {
		paragraphs = slices.Concat(paragraphs, rows(fmt.Sprintf("%s (%s)    [%s]", f.Title, times(f.Count), f.ID)), p.reasons(&f))
	}
	return append(paragraphs, rows(andMore(len(findings)-shown))...)
}

func andMore(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("and %d more: see -o json", count)
}

// probeRows lists the probes that ran, then the skipped ones by reason.
func probeRows(probes []Probe) []render.Paragraph {
	var paragraphs []render.Paragraph
	for _, probe := range probes {
		result, style := string(probe.Result), render.Plain
		if probe.Result == Fail {
			result, style = "FAIL", render.Red
		}
		if probe.Result != Skipped {
			lead := fmt.Sprintf("%-8s%-16s%5dms  ", result, probe.Name, probe.MS)
			paragraphs = append(paragraphs, render.Row(style, lead, redact.Shorten(probe.Detail, 300)))
		}
	}
	for _, line := range skippedByReason(probes) {
		paragraphs = append(paragraphs, render.Row(render.Plain, "skipped ", line))
	}
	return paragraphs
}

func (p page) differences(r *Report) {
	if len(r.Differences) > 0 {
		p.Section("Differs", rows(append(r.differences(), differencesCaveat)...)...)
	}
}

func (p page) fleet(r *Report) {
	p.Heading(r.Status.style(), strings.ToUpper(string(r.Status)), r.tally())
	groups := r.groups()
	for _, g := range groups {
		p.Section(string(g.nodes[0].Status), rows(g.names(), g.headline())...)
	}
	p.differences(r)
	var gaps []string
	having := map[string][]*Node{}
	for _, g := range groups {
		if first := g.nodes[0]; first.Status == Stuck && first.WaitsFor == "" || len(first.leads(1)) > 0 {
			p.Rule()
			p.node(first)
			g.nodes = g.nodes[1:]
		}
		for _, n := range g.nodes {
			for _, gap := range n.Gaps {
				if gap == n.Summary {
					continue
				}
				if having[gap] = append(having[gap], n); len(having[gap]) == 1 {
					gaps = append(gaps, gap)
				}
			}
		}
	}
	for i, gap := range gaps {
		gaps[i] = group{having[gap]}.names() + ": " + gap
	}
	p.Section("Gaps", rows(gaps...)...)
}
