package bootref

import (
	"strings"
	"testing"
)

func TestABootIsFoundAsJournalctlFindsIt(t *testing.T) {
	digits, letters := strings.Repeat("1", 32), strings.Repeat("b", 32)
	for text, want := range map[string]int{
		"0": 2, "-0": 2, "-1": 1, "-2": 0, "-3": -1, "1": 0, "+2": 1, "3": 2, "4": -1,
		digits: 0, digits + "+1": 1, digits + "-1": -1, letters + "-2": 0, strings.Repeat("c", 32): -1, "BBBBBBBB-bbbb-bbbb-bbbb-bbbbbbbbbbbb": 2,
	} {
		if ref, err := Parse(text); err != nil || ref.Find([]string{digits, "", letters}) != want {
			t.Errorf("%s: got %+v, %v; want boot %d", text, ref, err, want)
		}
	}
	for _, text := range []string{"", "last", "1.5", "--1", letters[1:], letters + "1"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q passes for a boot", text)
		}
	}
}
