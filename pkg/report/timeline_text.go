package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"nodediag/internal/redact"
	"nodediag/internal/render"
)

const (
	// chartWidth is the least that has room for bars beside the words.
	chartWidth = 70
	maxAxis    = 40
)

// WriteTimelineText writes a timeline as a list. Given a Width with room for it, it draws the events on a common axis.
func WriteTimelineText(w io.Writer, t Timeline, options TextOptions) error {
	p := newPage(options)
	for i := range t.Nodes {
		if i > 0 {
			p.Rule()
		}
		p.story(&t.Nodes[i])
	}
	p.Section("Unread", rows(t.Gaps...)...)
	_, err := io.WriteString(w, p.String())
	return err
}

func (p page) story(s *Story) {
	p.Heading(render.Bold, s.Name, s.extent())
	if p.Width >= chartWidth && !s.start().IsZero() {
		p.chart(s)
	} else {
		p.eachEvent(s, func(e *Event) { p.listEvent(e, s.AsOf) })
	}
	p.Section("Left out", rows(s.LeftOut.words())...)
	p.Section("Gaps", rows(s.Gaps...)...)
}

// eachEvent writes the date wherever it changes.
func (p page) eachEvent(s *Story, write func(*Event)) {
	day := s.start().UTC().Format(time.DateOnly)
	for i := range s.Events {
		if today := s.Events[i].Time.UTC().Format(time.DateOnly); today > day {
			day = today
			p.Line(render.Bold, day, "")
		}
		write(&s.Events[i])
	}
}

func (p page) listEvent(e *Event, now time.Time) {
	lead := e.lead("")
	if !e.isFailure() {
		p.Add(render.Row(e.style(), lead, e.Text))
		return
	}
	p.Add(render.Row(e.style(), lead, e.subject()+": "+e.course(now)))
	p.Add(render.Row(render.Plain, strings.Repeat(" ", len(lead))+"| ", redact.Shorten(render.OneLine(e.Text), textEvidenceBytes)))
}

// chart gives each event one line, so that the bars can be compared, and quotes below it those that may matter now.
func (p page) chart(s *Story) {
	axis := newAxis(s, min(p.Width/5, maxAxis))
	var open []render.Paragraph
	p.eachEvent(s, func(e *Event) {
		lead := e.lead(axis.bar(e))
		p.Add(render.Row(e.style(), lead, clip(e.caption(), p.Width-len(lead))))
		if e.Ongoing || e.Suspect {
			open = append(open, render.Row(e.style(), e.clock()+" ", cmp.Or(e.Title, e.Source)+": "+e.course(s.AsOf)), quote(e.Text, textEvidenceBytes))
		}
	})
	p.Section("Key", rows("Long waits are drawn short. = repeats, . is quiet, and > is not over.")...)
	p.Section("Lines", open...)
}

func clip(text string, columns int) string {
	const more = "..."
	if text = render.OneLine(text); render.Columns(text) <= columns {
		return text
	}
	// With no space in it, Wrap cuts at the very column.
	return text[:len(render.Wrap(strings.ReplaceAll(text, " ", "_"), columns-len(more))[0])] + more
}

func (e *Event) clock() string {
	if e.Time.IsZero() {
		return "no time"
	}
	return e.Time.UTC().Format(time.TimeOnly)
}

func (e *Event) lead(bar string) string {
	return fmt.Sprintf("%-8s %s%-9s ", e.clock(), bar, e.label())
}

func (e *Event) subject() string { return cmp.Or(string(e.ID), e.Source) }

func (e *Event) caption() string {
	switch e.Kind {
	case LoopEvent:
		return string(e.ID) + ", " + e.rounds()
	case ErrorEvent:
		return times(e.Count) + ": " + e.Text
	default:
		return e.Text
	}
}

func (e *Event) style() render.Style {
	switch {
	case e.Role == Cause:
		return render.Red
	case e.Ongoing:
		return render.Yellow
	case e.Kind == MilestoneEvent:
		return render.Green
	case e.Kind == BootEvent:
		return render.Bold
	}
	return render.Plain
}
