// Package kopsversion compares kOps releases.
package kopsversion

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"nodediag/internal/logline"
)

// Version is a release's major, minor and patch numbers, or as many of them as were given. Nil is unknown.
type Version []int

// Parse reads "1.21.1" or "v1.37.0-alpha.1". A pre-release counts as its release.
func Parse(text string) Version {
	var v Version
	for text = strings.TrimPrefix(text, "v"); len(v) < 3 && text != "" && logline.IsDigit(text[0]); {
		var n int
		n, text = logline.Number(text)
		v, text = append(v, n), strings.TrimPrefix(text, ".")
	}
	if len(v) < 2 {
		return nil
	}
	return v
}

// Valid reports whether text is wholly the version of a kOps release or series, such as "1.30", "v1.30.1" or "1.37.0-alpha.1".
func Valid(text string) bool {
	text = "v" + strings.TrimPrefix(text, "v")
	return semver.IsValid(text) && semver.Major(text) == "v1" && text != "v1"
}

// Known reports whether there is a version.
func (v Version) Known() bool { return v != nil }

// Within reports whether v is known and in the range, ends included. An empty end is open, and "1.21" covers its patches.
func (v Version) Within(from, to string) bool {
	upper := Parse(to)
	return v.Known() && slices.Compare(v, Parse(from)) >= 0 && slices.Compare(v[:min(len(v), len(upper))], upper) <= 0
}
