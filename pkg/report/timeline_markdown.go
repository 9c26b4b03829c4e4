package report

import (
	"io"
	"strings"
	"time"

	"nodediag/internal/render"
)

// WriteTimelineMarkdown writes a table for each node, as many as fit a GitHub issue. It replaces no identifier: see
// checks.Redactor.
func WriteTimelineMarkdown(w io.Writer, timeline Timeline) error {
	var t ticket
	t.list("Input that could not be read", timeline.Gaps)
	for i := range timeline.Nodes {
		t.story(&timeline.Nodes[i])
	}
	_, err := io.WriteString(w, strings.TrimSuffix(t.fitted(), "\n"))
	return err
}

func (t *ticket) story(s *Story) {
	var rows [][]string
	for _, e := range s.Events {
		row := []string{"", render.Prose(e.label()), render.Prose(e.Text), "", ""}
		if !e.Time.IsZero() {
			row[0] = e.Time.UTC().Format(time.DateTime)
		}
		if e.isFailure() {
			row[2], row[3], row[4] = joinKnown(" ", render.Prose(e.Title), render.Code(string(e.ID))), e.course(s.AsOf), render.Code(e.Source+": "+e.Text)
		}
		rows = append(rows, row)
	}
	t.add("## Timeline of "+render.Code(s.Name)+": "+s.extent(), table("Time (UTC) | Kind | What | Rounds | Line", rows))
	if leftOut := s.LeftOut.words(); leftOut != "" {
		t.add("Left out: " + leftOut)
	}
	t.list("Gaps", s.Gaps)
}
