package main

import (
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/source"
)

// BenchmarkDiagnosis runs in this process, so it can be profiled. It takes -entries and -keep as the command does.
func BenchmarkDiagnosis(b *testing.B) {
	dir := *keep
	if dir == "" {
		dir = b.TempDir()
	}
	n, err := makeNode(dir, *entries)
	testkit.Check(b, err)
	inputs := []string{n.root}
	for _, form := range []string{"short", "cat"} {
		path, _, err := n.saveAs(form)
		testkit.Check(b, err)
		inputs = append(inputs, path)
	}
	for i, name := range []string{"journal", "short", "cat"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r, err := source.Diagnose(b.Context(), checks.Options{}, inputs[i])
				testkit.Check(b, err)
				testkit.Check(b, counts(n.crashes, n.crashes)(r))
			}
		})
	}
}
