package phrase

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyLongNumbersAndIDsAreBlanked(t *testing.T) {
	for text, want := range map[string]string{
		"1234": "#", "a 12345, b 678, c 9012x": "a #, b 678, c #x", "x1234": "x#", "12 3456": "12 #", "10.0.0.1 gave 403": "", "": "",
		"1a2b3c": "@", "pod web-ab12cd, id=deadbeef7 at 1234": "pod web-@, id=@ at #", "a long way from the start 00000a": "a long way from the start @",
		"1a2b3": "", "decade": "", "x1a2b3c": "", "1a2b3cx": "", "1A2B3C": "", "login -a1b2c3d4": "", "pass%40ab12cd": "", "ab1234g": "ab#g", "é/:1234": "é/:#",
	} {
		if got := strings.NewReplacer("\xff", "#", "\xfe", "@").Replace(string(AppendBlanked(nil, text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestABlankMattersWhereAPhraseCouldUseItsNumber(t *testing.T) {
	var s Set
	for _, text := range []string{"port 3988: refused", "status 5", "403 Forbidden", "x509: expired"} {
		if _, err := s.Add(text); err != nil {
			t.Fatal(err)
		}
	}
	for text, matters := range map[string]bool{
		"Port 4001: refused": true, "status 1000": true, "took 1000 forbidden": true,
		"count 4001: refused": false, "status is 1000": false, "1000 were forbidden": false, "x1000: expired": false,
		"status 1a2b3c": true, "1a2b3c orbidden": true, "x509: expir 1a2b3c": true, "x509: exp 1a2b3c": false, "1a2b3c bidden": false,
	} {
		if s.IgnoresBlanks(string(AppendBlanked(nil, text))) == matters {
			t.Errorf("%q: want its number to matter: %t", text, matters)
		}
	}
}

func TestWhereBlanksAreIgnoredAnyValuesGiveTheSamePhrases(t *testing.T) {
	// So few letters make phrases that often reach into a value.
	atom := rapid.StringMatching(`[x1a]{4,7}`)
	words := rapid.SliceOfN(rapid.StringMatching(`x[x1a]{0,2}|[1a]?x|#|@`), 1, 5)
	values := map[string]*rapid.Generator[string]{"#": rapid.StringMatching(`[12]{4,6}`), "@": rapid.StringMatching(`(1a|a1)[1a]{2,3}(1a|a1|aa)`)}
	ignored := 0
	for seed := range 5000 {
		var s Set
		for _, text := range rapid.SliceOfN(atom, 1, 2).Example(seed) {
			if _, err := s.Add(text); err != nil {
				t.Fatal(err)
			}
		}
		fill := func(round int) (text string, found []Atom) {
			filled := slices.Clone(words.Example(seed))
			for i, word := range filled {
				if values[word] != nil {
					filled[i] = values[word].Example(seed + 31*round + i)
				}
			}
			var hits Hits
			s.Scan(strings.Join(filled, " "), &hits)
			return strings.Join(filled, " "), slices.Sorted(slices.Values(hits.Atoms))
		}
		text, want := fill(0)
		if blanked := string(AppendBlanked(nil, text)); blanked == "" || !s.IgnoresBlanks(blanked) {
			continue
		}
		ignored++
		for round := range 8 {
			if other, got := fill(round); !slices.Equal(got, want) {
				t.Fatalf("%q has %v of %q, but %q has %v", text, want, s.atoms, other, got)
			}
		}
	}
	if ignored < 500 {
		t.Errorf("only %d texts had blanks to ignore", ignored)
	}
}
