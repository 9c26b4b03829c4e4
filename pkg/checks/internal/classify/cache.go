package classify

import (
	"hash/maphash"
	"strings"

	"nodediag/internal/logline"
	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/phrase"
)

const (
	cacheSlots   = 4096
	maxCacheText = 2048
	// cacheAfter spares a short log the cache's memory.
	cacheAfter = 500
)

var seed = maphash.MakeSeed()

// cache remembers recent meanings, since a loop repeats its lines. Many differ only in a count, a time or an id, so
// their key has its long numbers blanked.
type cache struct {
	lookups int
	slots   *[cacheSlots]slot
	blanked []byte
}

type slot struct {
	hash   uint64
	writer *assemble.Writer
	level  byte
	// numbersMatter is set for a blanked key whose lines are looked up as they are.
	numbersMatter bool
	// The rest is filled only when the hash comes a second time, which spares unique lines a copy.
	file, key string
	meaning   *Meaning
}

func (s *slot) isFor(hash uint64, w *assemble.Writer, k *logline.Klog) bool {
	return s.hash == hash && s.writer == w && s.level == k.Level
}

// slotFor also reports whether the hash has come before.
func (c *cache) slotFor(hash uint64, w *assemble.Writer, k *logline.Klog) (*slot, bool) {
	s := &c.slots[hash%cacheSlots]
	if s.isFor(hash, w, k) {
		return s, true
	}
	*s = slot{hash: hash, writer: w, level: k.Level}
	return s, false
}

// meaning also reports whether the answer was worked out anew.
func (c *Classifier) meaning(w *assemble.Writer, k *logline.Klog) (*Meaning, bool) {
	if c.cache.lookups++; c.cache.lookups < cacheAfter || len(k.Text) > maxCacheText {
		return c.interpret(w, k), true
	}
	if c.cache.slots == nil {
		c.cache.slots = new([cacheSlots]slot)
	}
	hash := maphash.String(seed, k.Text)
	if s := &c.cache.slots[hash%cacheSlots]; s.isFor(hash, w, k) && s.meaning != nil && s.key == k.Text && s.file == k.File {
		return s.meaning, false
	}
	if m, fresh := c.blankedMeaning(w, k); m != nil {
		return m, fresh
	}
	if s, known := c.cache.slotFor(hash, w, k); known {
		c.fill(s, k)
		return s.meaning, true
	}
	return c.interpret(w, k), true
}

// blankedMeaning returns nil for a text that has no long number, or one that matters.
func (c *Classifier) blankedMeaning(w *assemble.Writer, k *logline.Klog) (*Meaning, bool) {
	blanked := phrase.AppendBlanked(c.cache.blanked[:0], k.Text)
	if c.cache.blanked = blanked; len(blanked) == 0 {
		return nil, false
	}
	switch s, known := c.cache.slotFor(maphash.Bytes(seed, blanked), w, k); {
	case !known:
		return c.interpret(w, k), true
	case s.numbersMatter:
		return nil, false
	case s.meaning != nil && s.key == string(blanked) && s.file == k.File:
		return s.meaning, false
	default:
		c.fill(s, k)
		s.key = string(blanked)
		s.numbersMatter = !c.holdsForAnyNumbers(s.meaning, s.key)
		return s.meaning, true
	}
}

func (c *Classifier) fill(s *slot, k *logline.Klog) {
	owned := logline.Klog{Level: k.Level, File: strings.Clone(k.File), Text: strings.Clone(k.Text)}
	s.file, s.key, s.meaning = owned.File, owned.Text, c.interpret(s.writer, &owned)
}

// holdsForAnyNumbers reports whether a line's meaning is that of every line with the same blanked text.
func (c *Classifier) holdsForAnyNumbers(m *Meaning, blanked string) bool {
	for _, name := range [...]string{m.Failure.Task, m.Subject, m.Pod.Namespace, m.Pod.Name} {
		if len(phrase.AppendBlanked(nil, name)) > 0 {
			return false
		}
	}
	// A number can be a secret, which is learnt only from a fresh line.
	return !m.IsRound && len(m.Facts) == 0 && !m.triedRegex && !redact.MayHoldSecret(blanked) && c.matcher.IgnoresBlanks(blanked)
}
