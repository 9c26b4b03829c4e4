package probe

import (
	"fmt"
	"sync"
)

// recoverAs, when deferred, hands a panic over as an error.
func recoverAs(handle func(bug error)) {
	if failure := recover(); failure != nil {
		handle(fmt.Errorf("nodediag's own error: %v", failure))
	}
}

// inParallel returns each item's result, in order. A panic is passed on to the caller, where it ends only that probe.
func inParallel[T, R any](items []T, try func(T) R) []R {
	results, panics := make([]R, len(items)), make(chan any, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() {
			defer func() {
				if failure := recover(); failure != nil {
					panics <- failure
				}
			}()
			results[i] = try(item)
		})
	}
	if group.Wait(); len(panics) > 0 {
		panic(<-panics)
	}
	return results
}
