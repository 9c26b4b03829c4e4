package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// Recognise returns the causes whose rules match a line whose writer is unknown.
func (c *Catalog) Recognise(line string) []*Cause {
	var causes []*Cause
	matcher := c.NewMatcher()
	for _, component := range append([]*Component{nil}, c.Components...) {
		if rule := matcher.Match(component, component == nil, line).Rule; rule != nil && !slices.Contains(causes, rule.Cause) {
			causes = append(causes, rule.Cause)
		}
	}
	return causes
}

// Mentioning returns the causes whose texts have the most of a query's words, if that is more than half of them.
// Those that have them in the id or the title come first.
func (c *Catalog) Mentioning(query string) []*Cause {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if word = strings.Trim(word, `"'.,:;!?()[]`); word != "" {
			words = append(words, word)
		}
	}
	var best []*Cause
	most, weights := len(words)/2+1, map[*Cause]int{}
	for _, cause := range c.Causes {
		found, weight := weigh(words, c.searchable(cause))
		if found > most {
			most, best = found, nil
		}
		if found == most {
			best, weights[cause] = append(best, cause), weight
		}
	}
	slices.SortStableFunc(best, func(a, b *Cause) int { return cmp.Compare(weights[b], weights[a]) })
	return best
}

// searchable returns a cause's texts, the most telling first. Shared steps would match nearly every cause.
func (c *Catalog) searchable(cause *Cause) []string {
	advice := c.adviceOf(cause)
	var samples, notes, fix []string
	for _, rule := range cause.Rules {
		samples = append(samples, rule.Samples...)
	}
	for _, note := range flatten(advice.Notes) {
		notes = append(notes, note.Do)
	}
	for _, step := range flatten(advice.Fix) {
		if !strings.HasPrefix(step.Do, "@") {
			fix = append(fix, step.For, step.Do)
		}
	}
	return []string{string(cause.ID), cause.Title, advice.About + strings.Join(notes, " "), strings.Join(samples, " "), strings.Join(fix, " ")}
}

// weigh counts the words that the texts have. A word weighs twice as much as it would in the next text.
func weigh(words, texts []string) (found, weight int) {
	for i := range texts {
		texts[i] = strings.ToLower(texts[i])
	}
	for _, word := range words {
		if i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, word) }); i >= 0 {
			found, weight = found+1, weight+1<<(len(texts)-i)
		}
	}
	return found, weight
}
