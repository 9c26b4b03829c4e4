// Package redact removes secrets from text, gives identifiers pseudonyms, and makes text safe to print.
package redact

import (
	"cmp"
	"encoding/base64"
	"hash/maphash"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

const (
	// Removing a shorter value everywhere would eat ordinary words.
	minLearned = 6
	maxLearned = 4096
	maxValues  = 20000
)

// Secrets removes what has a secret's shape, and every value that it has seen in a secret's place.
// The zero value is ready, and is safe for concurrent use.
type Secrets struct {
	mu       sync.Mutex
	values   map[string]struct{}
	replacer *strings.Replacer
	learned  [1024]uint64
}

// Add makes value a secret wherever it shows, also in the encodings that logs give it.
func (s *Secrets) Add(value string) {
	if len(value) < minLearned || len(value) > maxLearned || strings.Contains(value, Mask) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.values[value]; known || len(s.values) >= maxValues {
		return
	}
	if s.values == nil {
		s.values = map[string]struct{}{}
	}
	decoded, _ := url.PathUnescape(value)
	for _, form := range []string{
		strings.Clone(value), decoded, url.QueryEscape(value), asFileName(value), goEscapes.Replace(value),
		base64.RawStdEncoding.EncodeToString([]byte(value)),
	} {
		if len(form) >= minLearned {
			s.values[strings.Clone(form)] = struct{}{}
		}
	}
	s.replacer = nil
}

// Share makes each of all remove what any of them has learned.
func Share(all ...*Secrets) {
	values := map[string]struct{}{}
	for _, s := range all {
		maps.Copy(values, s.values)
	}
	for _, s := range all {
		s.values, s.replacer = maps.Clone(values), nil
	}
}

var goEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// asFileName spells s as nodeup's download cache does.
func asFileName(s string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (isAlphanumeric(byte(r)) || r == '-') {
			return r
		}
		return '_'
	}, s)
}

// Learn adds every value that stands in a secret's place in text.
func (s *Secrets) Learn(text string) {
	if s.learnedBefore(text) {
		return
	}
	for _, found := range findSecrets(text) {
		value := text[found.start:found.end]
		if !found.learn || isOrdinaryWord(value) {
			continue
		}
		s.Add(value)
		// Where an unquoted value ends is a guess.
		if first, _, several := strings.Cut(value, " "); several && !isOrdinaryWord(first) {
			s.Add(first)
		}
		s.Add(strings.TrimRight(value, `"'\,;)]}`))
	}
}

var textSeed = maphash.MakeSeed()

// learnedBefore spares a looping log's lines the search, which is slow.
func (s *Secrets) learnedBefore(text string) bool {
	hash := maphash.String(textSeed, text)
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := &s.learned[hash%uint64(len(s.learned))]
	before := *slot == hash
	*slot = hash
	return before
}

// isOrdinaryWord spares words that the diagnosis needs from being removed everywhere.
func isOrdinaryWord(value string) bool {
	switch strings.ToLower(strings.Trim(value, `"',;.`)) {
	case "unauthorized", "forbidden", "invalid", "expired", "missing", "required", "optional", "failed", "default",
		"secret", "password", "kubelet", "kubernetes", "nodeup", "enabled", "disabled", "redacted":
		return true
	}
	return false
}

// Remove returns text with each secret replaced by Mask, and nothing in it that a terminal would act on.
func (s *Secrets) Remove(text string) string {
	// Control characters go first, or one inside a secret would hide it.
	text = Printable(text)
	s.Learn(text)
	var out strings.Builder
	done := 0
	for _, found := range findSecrets(text) {
		if found.start >= done {
			out.WriteString(text[done:found.start])
			out.WriteString(Mask)
		}
		done = max(done, found.end)
	}
	out.WriteString(text[done:])
	return s.known().Replace(out.String())
}

func (s *Secrets) known() *strings.Replacer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.replacer == nil {
		pairs := []string{Mask, Mask}
		for _, value := range longestFirst(s.values) {
			pairs = append(pairs, value, Mask)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer
}

func longestFirst[V any](set map[string]V) []string {
	return slices.SortedFunc(maps.Keys(set), func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }
