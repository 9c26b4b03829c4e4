// Package lazyre compiles a regular expression when it is first used. Most runs use few, and all would slow the start.
package lazyre

import (
	"regexp"
	"sync"
	"testing"
)

// New returns a function that gives a constant expression, compiled. Under test it compiles at once, so that a bad one fails there.
func New(expression string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
