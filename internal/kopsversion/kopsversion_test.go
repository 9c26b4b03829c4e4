package kopsversion_test

import (
	"testing"

	"nodediag/internal/kopsversion"
)

func TestOnlyAWholeKopsVersionIsValid(t *testing.T) {
	for text, want := range map[string]bool{
		"1.30": true, "v1.30.1": true, "1.37.0-alpha.1": true,
		"": false, "1": false, "2.0.0": false, "1.30.1.2": false, "1.30.1; id": false, "vv1.30": false, "latest": false,
	} {
		if kopsversion.Valid(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
