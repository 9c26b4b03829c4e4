package catalog_test

import (
	"testing"

	"nodediag/pkg/checks/internal/catalog"
)

// BenchmarkLoad is most of the time that a command takes to start.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := catalog.Load(); err != nil {
			b.Fatal(err)
		}
	}
}
