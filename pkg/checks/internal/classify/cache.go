package classify

import (
	"hash/maphash"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
)

const (
	cacheSlots   = 2048
	maxCacheText = 2048
	// cacheAfter spares a short log the cache's memory.
	cacheAfter = 500
)

var seed = maphash.MakeSeed()

// cache remembers recent meanings, since a loop repeats its lines.
type cache struct {
	lookups int
	slots   *[cacheSlots]slot
}

type slot struct {
	hash   uint64
	writer *assemble.Writer
	level  byte
	// The rest is filled only when the hash comes a second time, which spares unique lines a copy.
	file, text string
	meaning    *Meaning
}

// meaning also reports whether the answer was worked out anew.
func (c *cache) meaning(w *assemble.Writer, k *logline.Klog, interpret func(*assemble.Writer, *logline.Klog) *Meaning) (*Meaning, bool) {
	if c.lookups++; c.lookups < cacheAfter || len(k.Text) > maxCacheText {
		return interpret(w, k), true
	}
	if c.slots == nil {
		c.slots = new([cacheSlots]slot)
	}
	hash := maphash.String(seed, k.Text)
	s := &c.slots[hash%cacheSlots]
	switch {
	case s.hash != hash || s.writer != w || s.level != k.Level:
		*s = slot{hash: hash, writer: w, level: k.Level}
		return interpret(w, k), true
	case s.meaning != nil && s.text == k.Text && s.file == k.File:
		return s.meaning, false
	}
	owned := logline.Klog{Level: k.Level, File: strings.Clone(k.File), Text: strings.Clone(k.Text)}
	s.file, s.text, s.meaning = owned.File, owned.Text, interpret(w, &owned)
	return s.meaning, true
}
