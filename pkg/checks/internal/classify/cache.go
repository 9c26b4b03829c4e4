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
	maxWordings  = 4096
	maxCacheText = 2048
	// cacheAfter spares a short log the cache's memory.
	cacheAfter = 500
)

var seed = maphash.MakeSeed()

// cache remembers recent meanings, since a loop repeats its lines. Many differ only in a count, a time or an id, so
// their text is kept with its long numbers and ids blanked.
type cache struct {
	lookups  int
	wordings map[wordingKey]*wording
	// kept counts those too that have been replaced, since another's next may still hold them.
	kept int
	// seen has recent hashes. Once there are many texts, one is kept only when it comes again, which spares unique lines a copy.
	seen *[2 * maxWordings]uint32
	// last is the wording of the latest line that had one.
	last    *wording
	blanked []byte
}

type wordingKey struct {
	hash   uint64
	writer *assemble.Writer
}

// wording is a line without what changes from one round to the next.
type wording struct {
	writer     *assemble.Writer
	level      byte
	file, text string
	meaning    *Meaning
	// isBlanked says that text is. numbersMatter then says that its lines must be looked up as they are.
	isBlanked, numbersMatter bool
	// next is the one that followed it last time, and in a loop will again.
	next *wording
}

func (w *wording) hasPlaceOf(k *logline.Klog) bool { return w.level == k.Level && w.file == k.File }

// meaning also reports whether the answer was worked out anew.
func (c *Classifier) meaning(w *assemble.Writer, k *logline.Klog) (*Meaning, bool) {
	last := c.cache.last
	if last != nil {
		if next := last.next; next.writer == w && !next.isBlanked && next.text == k.Text && next.hasPlaceOf(k) {
			c.cache.last = next
			return next.meaning, false
		}
	}
	found, fresh := c.wordingOf(w, k)
	if found == nil {
		return c.interpret(w, k), true
	}
	if last != nil {
		last.next = found
	}
	c.cache.last = found
	return found.meaning, fresh
}

// wordingOf returns nil for a line that is not worth keeping yet.
func (c *Classifier) wordingOf(w *assemble.Writer, k *logline.Klog) (found *wording, fresh bool) {
	if c.cache.lookups++; c.cache.lookups < cacheAfter || len(k.Text) > maxCacheText {
		return nil, false
	}
	exact := wordingKey{maphash.String(seed, k.Text), w}
	if found = c.cache.wordings[exact]; found != nil && !found.isBlanked && found.text == k.Text && found.hasPlaceOf(k) {
		return found, false
	}
	if c.cache.blanked = phrase.AppendBlanked(c.cache.blanked[:0], k.Text); len(c.cache.blanked) > 0 {
		key := wordingKey{maphash.Bytes(seed, c.cache.blanked), w}
		switch found = c.cache.wordings[key]; {
		case found == nil || !found.isBlanked || found.text != string(c.cache.blanked) || !found.hasPlaceOf(k):
			if found = c.keepIfSeen(key, k); found != nil {
				found.text, found.isBlanked = string(c.cache.blanked), true
				found.numbersMatter = !c.holdsForAnyNumbers(found.meaning, k.Text, found.text)
			}
			return found, true
		case !found.numbersMatter:
			return found, false
		}
	}
	return c.keepIfSeen(exact, k), true
}

func (c *Classifier) keepIfSeen(key wordingKey, k *logline.Klog) *wording {
	if c.cache.seen == nil {
		c.cache.seen, c.cache.wordings = new([2 * maxWordings]uint32), map[wordingKey]*wording{}
	}
	seen, check := &c.cache.seen[key.hash%(2*maxWordings)], uint32(key.hash>>32)
	if *seen != check && c.cache.kept >= maxWordings/4 {
		*seen = check
		return nil
	}
	if c.cache.kept++; c.cache.kept > maxWordings {
		clear(c.cache.wordings)
		c.cache.kept = 1
	}
	owned := logline.Klog{Level: k.Level, File: strings.Clone(k.File), Text: strings.Clone(k.Text)}
	kept := &wording{writer: key.writer, level: k.Level, file: owned.File, text: owned.Text, meaning: c.interpret(key.writer, &owned)}
	kept.next, c.cache.wordings[key] = kept, kept
	return kept
}

// holdsForAnyNumbers reports whether a line's meaning is that of every line with the same blanked text.
func (c *Classifier) holdsForAnyNumbers(m *Meaning, text, blanked string) bool {
	for _, name := range [...]string{m.Failure.Task, m.Subject, m.Pod.Namespace, m.Pod.Name} {
		if len(phrase.AppendBlanked(nil, name)) > 0 {
			return false
		}
	}
	// A number can be a secret, which is learnt only from a fresh line. This line's may be too short to pass for one.
	return !m.IsRound && len(m.Facts) == 0 && !m.triedRegex && c.matcher.IgnoresBlanks(blanked) &&
		!redact.HoldsSecret(text) && !redact.HoldsSecret(phrase.Filled(blanked))
}
