// Package bootref reads the name of a boot as journalctl's --boot takes it.
package bootref

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nodediag/internal/lazyre"
)

// All names no one boot.
const All = "all"

// Ref is a boot's id, an offset, or an offset from an id.
type Ref struct {
	id     string
	offset int
}

var shape = lazyre.New(`^(?:([0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})([+-]\d{1,9})?|([+-]?\d{1,9}))$`)

// Parse reads 0 for the last boot, -1 for the one before it, 1 for the first, or an id with an optional offset.
func Parse(text string) (Ref, error) {
	parts := shape().FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return Ref{}, fmt.Errorf("%q is not a boot: give 0 for the last, -1 for the one before it, 1 for the first, or an id", text)
	}
	offset, _ := strconv.Atoi(parts[2] + parts[3]) // none is 0
	return Ref{plain(parts[1]), offset}, nil
}

func plain(id string) string { return strings.ReplaceAll(strings.ToLower(id), "-", "") }

// Find returns the boot's place among a log's boots, oldest first, or -1. An id that the log doesn't give is "".
func (r Ref) Find(ids []string) int {
	at := r.offset - 1
	if r.id != "" {
		if at = slices.IndexFunc(ids, func(id string) bool { return plain(id) == r.id }); at < 0 {
			return -1
		}
		at += r.offset
	} else if r.offset <= 0 {
		at += len(ids)
	}
	if at < 0 || at >= len(ids) {
		return -1
	}
	return at
}
