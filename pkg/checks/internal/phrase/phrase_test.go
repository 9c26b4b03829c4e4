package phrase

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func holds(t rapid.TB, phrase, text string) bool {
	var set Set
	var hits Hits
	p, err := set.Add(phrase)
	if err != nil {
		t.Fatal(err)
	}
	set.Scan(text, &hits)
	return hits.Has(p)
}

func TestAPhraseIsFoundHoweverItIsWritten(t *testing.T) {
	for _, test := range []struct {
		phrase, text string
		want         bool
	}{
		{"no such host", `err=\"NO such` + "\n host", true},
		{"no such host", "no such hos", false},
		{"aaaa * bbbb * cccc", "aaaa, bbbb, cccc", true},
		{"aaaa * bbbb * cccc", "bbbb aaaa cccc bbbb", false},
		{"aaaa * aaaa * aaaa", "aaaa, aaaa", false},
		{"abcd * cdef", "abcdef", false},
	} {
		if got := holds(t, test.phrase, test.text); got != test.want {
			t.Errorf("%q in %q: got %v", test.phrase, test.text, got)
		}
	}
}

func TestGapsMatchAsARegularExpressionsDo(t *testing.T) {
	words := rapid.SampledFrom([]string{"abab", "baba", "abba", "ababababab"})
	rapid.Check(t, func(t *rapid.T) {
		parts, text := rapid.SliceOfN(words, 1, 4).Draw(t, "parts"), strings.Join(rapid.SliceOfN(words, 0, 6).Draw(t, "text"), "")
		if got, want := holds(t, strings.Join(parts, " * "), text), regexp.MustCompile(strings.Join(parts, ".*")).MatchString(text); got != want {
			t.Fatalf("got %v", got)
		}
	})
}
