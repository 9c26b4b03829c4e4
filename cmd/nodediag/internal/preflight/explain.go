package preflight

import (
	"fmt"
	"slices"
	"strings"

	"nodediag/internal/render"
)

// Summary names a trap or a piece of advice.
type Summary struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Causes    []string `json:"causes"`
	CrossedAt string   `json:"crossed_at"`
	Advice    bool     `json:"advice"`
}

func (s Summary) String() string { return fmt.Sprintf("%s (%s): %s", s.ID, s.CrossedAt, s.Title) }

func (r *rule) summary() Summary {
	return Summary{r.ID, r.Title, append([]string{}, r.Causes...), r.CrossedAt, r.advice}
}

// Known lists every trap, and then all advice.
func Known() (summaries []Summary) {
	for _, r := range known().rules() {
		summaries = append(summaries, r.summary())
	}
	return summaries
}

// Bringing lists the upgrades that are known to bring a cause.
func Bringing(cause string) []Summary {
	return slices.DeleteFunc(Known(), func(s Summary) bool { return !slices.Contains(s.Causes, cause) })
}

// Explanation is a trap or a piece of advice, for no cluster in particular.
type Explanation struct {
	Summary
	Applies     string   `json:"applies"`
	Explanation string   `json:"explanation"`
	Fix         []string `json:"fix"`
	Source      string   `json:"source"`
}

// Explain returns nil for an id that nothing has.
func Explain(id string) *Explanation {
	r := known().rule(id)
	if r == nil {
		return nil
	}
	return &Explanation{r.summary(), r.Applies, r.About, r.fix(nil), r.Source}
}

// Text is the explanation for a terminal.
func (e *Explanation) Text(terminal render.Terminal) string {
	page := render.NewPage(terminal)
	page.Heading(render.Bold, e.ID, e.Title)
	page.Section(kindName(e.Advice), render.Text(e.Explanation))
	page.Section("At", render.Text(e.CrossedAt))
	page.Section("If", render.Text(e.Applies))
	page.Section("Cause", render.Text(strings.Join(e.Causes, ", ")))
	page.Section("Fix", render.Steps(e.Fix)...)
	page.Section("Source", render.Text(e.Source))
	return page.String()
}

// Markdown is the explanation as a section of a page.
func (e *Explanation) Markdown() string {
	facts := []string{kindName(e.Advice) + " at: " + render.Prose(e.CrossedAt), "If: " + render.Prose(e.Applies)}
	if len(e.Causes) > 0 {
		facts = append(facts, "Cause: "+codes(e.Causes))
	}
	facts = append(facts, "Source: "+render.Prose(e.Source))
	return fmt.Sprintf("## %s\n\n**%s.** %s\n\n- %s\n\n%s\n",
		e.ID, render.Prose(e.Title), render.Prose(e.Explanation), strings.Join(facts, "\n- "), render.StepList(e.Fix))
}
