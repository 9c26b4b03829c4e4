package phrase

import (
	"strings"
	"testing"
)

func TestOnlyLongNumbersAreBlanked(t *testing.T) {
	for text, want := range map[string]string{
		"1234": "#", "a 12345, b 678, c 9012x": "a #, b 678, c #x", "x1234": "x#", "12 3456": "12 #", "10.0.0.1 gave 403": "", "": "",
	} {
		if got := strings.ReplaceAll(string(AppendBlanked(nil, text)), "\xff", "#"); got != want {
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
	} {
		if s.IgnoresBlanks(string(AppendBlanked(nil, text))) == matters {
			t.Errorf("%q: want its number to matter: %t", text, matters)
		}
	}
}
