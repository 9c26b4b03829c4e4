// Package redact removes secrets from text, gives identifiers pseudonyms, and makes text safe to print.
package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Secrets removes what has a secret's shape, and every value that it has seen in a secret's place.
// The zero value is ready, and is safe for concurrent use.
type Secrets struct {
	values valueSet
	mu     sync.Mutex
	// searched spares a looping log's lines a second search.
	searched [256]uint64
}

// span is where a secret stands in a text.
type span struct {
	start, end int
	// learn is false where the place is only probably a secret's, so that a wrong guess stays local.
	learn bool
}

// Add makes value a secret wherever it shows, also in the encodings that logs give it.
func (s *Secrets) Add(value string) { s.values.add(value) }

// Merge adds every value that other has learned.
func (s *Secrets) Merge(other *Secrets) { s.values.merge(&other.values) }

// Learn adds every value that stands in a secret's place in text.
func (s *Secrets) Learn(text string) {
	if MayHoldSecret(text) && !s.searchedBefore(text) {
		s.search(Printable(text))
	}
}

// HoldsSecret reports whether anything stands in a secret's place in text.
func HoldsSecret(text string) bool {
	return MayHoldSecret(text) && len(new(Secrets).search(Printable(text))) > 0
}

var textSeed = maphash.MakeSeed()

func (s *Secrets) searchedBefore(text string) bool {
	hash := maphash.String(textSeed, text)
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := &s.searched[hash%uint64(len(s.searched))]
	before := *slot == hash
	*slot = hash
	return before
}

// search returns where text, under any of its layers of escaping, has a secret by its place, and learns those.
func (s *Secrets) search(text string) []span {
	var all []span
	for l := range layers(text) {
		for _, found := range slices.Concat(findNamed(l.text), findInCommands(l.text), findInAddresses(l.text), findShapes(l.text)) {
			if found.learn {
				s.learnValue(l.text[found.start:found.end])
			}
			all = append(all, span{start: l.original(found.start), end: l.original(found.end)})
		}
	}
	return all
}

func (s *Secrets) learnValue(value string) {
	// Where an unquoted value ends is a guess.
	first := value
	if end := strings.IndexAny(value, " ;,&"); end >= 0 {
		first = value[:end]
	}
	guesses := []string{value, first}
	if _, password, hasUser := strings.Cut(first, ":"); hasUser && !isPlace(first) {
		guesses = append(guesses, password)
	}
	if last := value[strings.LastIndexAny(value, " /")+1:]; looksLikeCredential(last) {
		guesses = append(guesses, last)
	}
	for _, guess := range guesses {
		if !isOrdinary(guess) {
			s.Add(guess)
		}
	}
}

// Remove returns text with each secret replaced by Mask, and nothing in it that a terminal would act on.
func (s *Secrets) Remove(text string) string {
	if text == "" {
		return ""
	}
	// Control characters go first, or one inside a secret would hide it.
	text = Printable(text)
	return mask(text, slices.Concat(s.search(text), findRandom(text), s.values.find(text)))
}

// RemoveKnown is Remove for a text that has been through it before, and needs only the values learned since.
func (s *Secrets) RemoveKnown(text string) string { return mask(text, s.values.find(text)) }

func mask(text string, found []span) string {
	if len(found) == 0 {
		return text
	}
	// A mask that is there already must not be masked in part.
	for at := range len(text) {
		if strings.HasPrefix(text[at:], Mask) {
			found = append(found, span{start: at, end: at + len(Mask)})
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for i, secret := range found {
		if i == 0 || secret.start > done {
			out.WriteString(text[done:secret.start])
			out.WriteString(Mask)
		}
		done = max(done, secret.end)
	}
	return out.String() + text[done:]
}
