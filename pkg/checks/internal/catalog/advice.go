package catalog

import (
	"maps"
	"slices"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/report"
)

// Advise returns a cause's explanation and fix for a situation.
func (c *Catalog) Advise(cause *Cause, s Situation) (explanation string, fix []string) {
	if s.Facts.Role == "" && cause.ControlPlane {
		s.Facts.Role = report.ControlPlane
	}
	a := c.adviceOf(cause)
	return writer{shared: c.steps, subject: newSubject(s, a.Capture)}.write(a)
}

// Outline is Advise for a manual: it has the steps for every node, and gives a run of shared steps as its "@name".
func (c *Catalog) Outline(cause *Cause) (explanation string, fix []string) {
	return c.outliner().write(c.adviceOf(cause))
}

// SharedOutlines returns the shared steps by name, as Outline would give them.
func (c *Catalog) SharedOutlines() map[string][]string {
	w := c.outliner()
	outlines := map[string][]string{}
	for name, steps := range c.steps {
		if outline := texts(w.each(steps)); outline != nil {
			outlines[name] = outline
		}
	}
	return outlines
}

func (c *Catalog) outliner() writer {
	return writer{shared: c.steps, subject: newSubject(Situation{}, nil), outline: true}
}

func (w writer) write(a advice) (explanation string, fix []string) {
	sentences := []string{w.values().fillKnown(a.About)}
	for _, note := range w.each(a.Notes) {
		if note.whole {
			sentences = append(sentences, note.String())
		}
	}
	return strings.TrimSpace(strings.Join(sentences, " ")), slices.Compact(texts(w.each(a.Fix)))
}

// passage is a step as it is written for one subject.
type passage struct {
	// provisos say whom it is for, where the subject doesn't tell whether it applies.
	provisos []string
	text     string
	// whole is set if every value in it is known.
	whole bool
}

func (p passage) String() string {
	if len(p.provisos) == 0 {
		return p.text
	}
	return "(" + strings.Join(p.provisos, ", ") + ") " + p.text
}

func texts(passages []passage) []string {
	var all []string
	for _, p := range passages {
		all = append(all, p.String())
	}
	return all
}

// writer turns steps into passages. It is passed by value, so that what a step sets holds only inside that step.
type writer struct {
	shared  map[string][]Step
	subject *subject
	outline bool
	// given has the values that enclosing steps set with With.
	given values
	depth int
}

// maxDepth ends a circle among a site's shared steps.
const maxDepth = 8

func (w writer) each(steps []Step) []passage {
	var passages []passage
	for _, step := range steps {
		if provisos, applies := w.fit(step); applies {
			passages = append(passages, provided(provisos, w.body(step))...)
		}
	}
	return passages
}

// first gives the first step that surely applies, and before it those that may.
func (w writer) first(steps []Step) []passage {
	var passages []passage
	for _, step := range steps {
		switch provisos, applies := w.fit(step); {
		case !applies:
		case provisos != nil:
			passages = append(passages, w.alternative(provisos, step)...)
		case passages != nil:
			return append(passages, w.alternative([]string{"otherwise"}, step)...)
		default:
			return w.body(step)
		}
	}
	return passages
}

// alternative writes a step that may apply. With no evidence there are many of those, so each takes one number.
func (w writer) alternative(provisos []string, step Step) []passage {
	passages := w.body(step)
	if len(w.subject.Evidence) == 0 && len(passages) > 1 {
		passages = joined(passages)
	}
	return provided(provisos, passages)
}

func joined(parts []passage) []passage {
	if len(parts) == 0 {
		return nil
	}
	whole := !slices.ContainsFunc(parts, func(p passage) bool { return !p.whole })
	return []passage{{text: strings.Join(texts(parts), "\n"), whole: whole}}
}

func (w writer) body(step Step) []passage {
	if step.With != nil {
		outer := w.values()
		w.given = maps.Clone(outer)
		for name, text := range step.With {
			w.given[name] = outer.fillKnown(text)
		}
	}
	name, isShared := strings.CutPrefix(step.Do, "@")
	switch {
	case step.All != nil:
		return w.each(step.All)
	case step.First != nil:
		return w.first(step.First)
	case step.Together != nil:
		return joined(w.each(step.Together))
	case isShared && w.outline:
		return w.reference(name, step.With)
	case isShared && w.depth < maxDepth:
		w.depth++
		return w.each(w.shared[name])
	case isShared:
		return nil
	}
	text, whole := w.values().fill(strings.TrimSpace(step.Do))
	return []passage{{text: text, whole: whole}}
}

// reference names shared steps, if they have anything to say in an outline.
func (w writer) reference(name string, with map[string]string) []passage {
	text := "@" + name + w.given.describe(with)
	if w.depth++; w.depth > maxDepth || w.each(w.shared[name]) == nil {
		return nil
	}
	return []passage{{text: text, whole: true}}
}

func (w writer) values() values {
	if w.given != nil {
		return w.given
	}
	return w.subject.values
}

func provided(provisos []string, passages []passage) []passage {
	for i := range passages {
		passages[i].provisos = slices.Compact(slices.Concat(provisos, passages[i].provisos))
	}
	return passages
}

// fit reports whether a step may apply and, where the subject doesn't tell, the words that say when it does.
func (w writer) fit(step Step) (provisos []string, applies bool) {
	provisos, applies = w.subject.fitsFacts(step)
	switch {
	case !applies, step.Known && provisos != nil && !w.outline:
		return nil, false
	case w.follows(step):
		return provisos, true
	case len(w.subject.Evidence) == 0 && step.For != "" && (w.outline || !step.Known):
		return append([]string{step.For}, provisos...), true
	}
	return nil, false
}

// follows reports whether the evidence bears a step out.
func (w writer) follows(step Step) bool {
	s := w.subject
	if step.when != nil && !step.when.MatchString(s.text) || step.unless != nil && step.unless.MatchString(s.text) {
		return false
	}
	for condition := range strings.FieldsSeq(step.If) {
		name, negated := strings.CutPrefix(condition, "!")
		holds := w.values()[strings.Trim(name, "{}")] != ""
		if state := states[name]; state != nil {
			holds = state(s)
		}
		if holds == negated {
			return false
		}
	}
	return true
}

func (s *subject) fitsFacts(step Step) (provisos []string, applies bool) {
	from, to, _ := strings.Cut(step.Kops, "-")
	version := kopsversion.Parse(s.Facts.KopsVersion)
	for _, fact := range []struct {
		asked, known, fits bool
		words              string
	}{
		{step.Kops != "", version.Known(), version.Within(from, to), describeRange(from, to)},
		{step.Role != "", s.Facts.Role != "", (s.Facts.Role == report.ControlPlane) == (step.Role == report.ControlPlane), string(step.Role) + " node"},
		{step.Cloud != "", s.Facts.Cloud != "", s.Facts.Cloud == step.Cloud, cloudName(step.Cloud)},
	} {
		switch {
		case !fact.asked:
		case !fact.known:
			provisos = append(provisos, fact.words)
		case !fact.fits:
			return nil, false
		}
	}
	return provisos, true
}

func describeRange(from, to string) string {
	switch {
	case from == "":
		return "kOps up to " + to
	case to == "":
		return "kOps " + from + " or later"
	case from == to:
		return "kOps " + from
	}
	return "kOps " + from + " to " + to
}
