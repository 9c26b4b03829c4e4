package redact

import (
	"encoding/json"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// rowsOf yields the rows of a table in testdata: a made-up value, a tab, and a line that holds it.
func rowsOf(t *testing.T, name string) func(yield func(value, line string) bool) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return func(yield func(value, line string) bool) {
		for row := range strings.Lines(string(data)) {
			value, line, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
			if !yield(value, line) {
				return
			}
		}
	}
}

// wrappings returns a line as it is, and as other programs would quote it.
func wrappings(line string) []string {
	asJSON, _ := json.Marshal(map[string]string{"msg": line})
	return []string{line, "err=" + strconv.Quote(line), strconv.Quote(string(asJSON)), "GET /report?text=" + url.PathEscape(line)}
}

func public(text string) string {
	p, text := NewPseudonyms(), new(Secrets).Remove(text)
	p.Learn(text)
	return p.Replace(text)
}

func TestSecretsAreRemovedHoweverTheLineIsQuoted(t *testing.T) {
	for value, line := range rowsOf(t, "secrets.tsv") {
		for _, text := range wrappings(line) {
			got := new(Secrets).Remove(text)
			if !strings.Contains(line, value) || strings.Contains(innermost(got).text, value) {
				t.Errorf("%s shows in %s", value, got)
			}
		}
	}
}

func TestRemovingAgainChangesNothing(t *testing.T) {
	for _, line := range rowsOf(t, "secrets.tsv") {
		once := new(Secrets).Remove(line)
		if twice := new(Secrets).Remove(once); twice != once {
			t.Errorf("%s\nbecame\n%s", once, twice)
		}
	}
}

func TestThePrefilterPassesWhateverCanBeLearned(t *testing.T) {
	for _, line := range rowsOf(t, "secrets.tsv") {
		var s Secrets
		if s.search(line); s.values.count > 0 && !MayHoldSecret(line) {
			t.Errorf("nothing would be learned from %s", line)
		}
	}
}

func TestIdentifiersAreReplacedHoweverTheLineIsQuoted(t *testing.T) {
	for value, line := range rowsOf(t, "identifiers.tsv") {
		for _, text := range wrappings(line) {
			got := public(text)
			if strings.Contains(strings.ToLower(innermost(got).text), strings.ToLower(value)) {
				t.Errorf("%s shows in %s", value, got)
			}
		}
	}
}

func TestOrdinaryLinesAreLeftAlone(t *testing.T) {
	for line := range rowsOf(t, "ordinary.txt") {
		for _, text := range wrappings(line)[:2] {
			if got := public(text); got != text {
				t.Errorf("%s\nbecame\n%s", text, got)
			}
		}
	}
}

// BenchmarkLongLines has lines that a careless search takes quadratic time on.
func BenchmarkLongLines(b *testing.B) {
	for _, piece := range []string{"key=", "&a=", "-p ", `token:"`, "a:b@c", "host=[", "a.", "aB3", "%25", "echo |", "ssh -", "key ", "://a/", "1-", "'-u", "password: "} {
		line := strings.Repeat(piece, 64<<10/len(piece))
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				public(line)
			}
		})
	}
}

// Pieces of syntax in any order reach the ends of texts that whole lines don't.
func TestAnyMixOfSyntaxIsSafeToSearch(t *testing.T) {
	pieces := strings.Split(`password|token|key|--token|-p|-u|-|--|=|:|"|'|\|\n| |,|[|]|<|>|</|@|://|/|%|%3D|&|?|echo|login|mysql|htpasswd|<<<|`+
		`chpasswd|host|arn:aws:iam::|10.1|::|-1|___|https|value|x7Kq2vd|a.com|$|{|id|é|“`+"|\n", "|")
	pieces = append(pieces, "|")
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
			if got := public(text); !utf8.ValidString(got) {
				t.Fatalf("%q became %q", text, got)
			}
		}
	})
}
