package assemble

import (
	"strings"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

const (
	// A hook is named when it starts, so a unit that has written this much without that is none.
	ignoreAfterLines = 500
	maxIgnored       = 16
)

// ignoredPrograms lists the foreign programs that write a lot. The reader's goroutine loads it for every entry, so it
// has a cache line to itself.
type ignoredPrograms struct {
	_    cpu.CacheLinePad
	list atomic.Pointer[[]originKey]
	_    cpu.CacheLinePad
}

func (p *ignoredPrograms) add(unit, identifier string) {
	list := []originKey{{unit: strings.Clone(unit), identifier: strings.Clone(identifier)}}
	if old := p.list.Load(); old != nil {
		list = append(list, (*old)[:min(len(*old), maxIgnored-1)]...)
	}
	p.list.Store(&list)
}

func (p *ignoredPrograms) clear() { p.list.Store(nil) }

// Ignores reports whether a program's messages are known to be of no use. It is safe for concurrent use.
func (a *Assembler) Ignores(unit, identifier string) bool {
	list := a.ignored.list.Load()
	if list == nil {
		return false
	}
	for i := range *list {
		if key := &(*list)[i]; len(key.unit) == len(unit) && key.identifier == identifier && key.unit == unit {
			return true
		}
	}
	return false
}
