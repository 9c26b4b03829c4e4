package timeline

import (
	"hash/maphash"
	"regexp"
	"strings"

	"nodediag/pkg/checks/internal/catalog"
)

const (
	memoSlots   = 1024
	maxMemoText = 1024
)

// classifier remembers recent matches, since a loop repeats its lines.
type classifier struct {
	matcher  *catalog.Matcher
	seed     maphash.Seed
	memo     [memoSlots]memo
	captures map[*catalog.Fact]*regexp.Regexp
}

type memo struct {
	hash      uint64
	component *catalog.Component
	guessed   bool
	// text is filled only when the hash comes a second time, which spares unique lines a copy.
	text  string
	match catalog.Match
}

func newClassifier(c *catalog.Catalog) *classifier {
	return &classifier{matcher: c.NewMatcher(), seed: maphash.MakeSeed(), captures: map[*catalog.Fact]*regexp.Regexp{}}
}

// match also reports whether the answer was worked out anew.
func (c *classifier) match(component *catalog.Component, guessed bool, text string) (catalog.Match, bool) {
	hash := maphash.String(c.seed, text)
	m := &c.memo[hash%memoSlots]
	if m.hash == hash && m.component == component && m.guessed == guessed && m.text == text && text != "" {
		return m.match, false
	}
	match := c.matcher.Match(component, guessed, text)
	if m.hash == hash && len(text) <= maxMemoText {
		*m = memo{hash, component, guessed, strings.Clone(text), match}
	} else {
		m.hash, m.text = hash, ""
	}
	return match, true
}
