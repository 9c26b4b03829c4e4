package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is the garbage that may gather between two collections, while the heap stays within its budget.
	headroom, budget = 12 << 20, 26 << 20
	// The live heap is mostly a few MiB, so at Go's default percentage the collector would run all through a long log.
	mostPercent, leastPercent = 300, 20
)

// paceCollector keeps the heap near what is live plus headroom, where a fixed percentage would multiply whatever is held,
// such as a pipe's text. It runs again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := int64(live[0].Value.Uint64()) + 1
	debug.SetGCPercent(int(min(max(100*min(headroom, budget-size)/size, leastPercent), mostPercent)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
