package redact

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	// Removing a shorter value everywhere would eat ordinary words.
	minLearned = 6
	maxLearned = 4096
	// maxSpellings bounds the memory. A loop that signs a new request each round could fill it with long values, so
	// those get only half.
	maxSpellings = 40000
	longValue    = 32
)

// valueSet finds known secrets in a text, in time that doesn't grow with their number.
type valueSet struct {
	mu sync.RWMutex
	// byStart holds the spellings under their first minLearned bytes.
	byStart map[string][]string
	count   int
}

func (v *valueSet) add(value string) {
	if len(value) < minLearned || len(value) > maxLearned || strings.Contains(value, Mask) || strings.Contains(Mask, value) {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.count >= maxSpellings || len(value) >= longValue && v.count >= maxSpellings/2 || slices.Contains(v.byStart[value[:minLearned]], value) {
		return
	}
	for _, spelling := range spellings(value) {
		v.insert(spelling)
	}
}

func (v *valueSet) insert(spelling string) {
	if len(spelling) < minLearned || slices.Contains(v.byStart[spelling[:minLearned]], spelling) {
		return
	}
	if v.byStart == nil {
		v.byStart = map[string][]string{}
	}
	spelling = strings.Clone(spelling)
	v.byStart[spelling[:minLearned]] = append(v.byStart[spelling[:minLearned]], spelling)
	v.count++
}

// merge takes in another set. Of one node after another, the long values alone may find no room.
func (v *valueSet) merge(other *valueSet) {
	other.mu.RLock()
	defer other.mu.RUnlock()
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, list := range other.byStart {
		for _, spelling := range list {
			if len(spelling) < longValue || v.count < maxSpellings {
				v.insert(spelling)
			}
		}
	}
}

func (v *valueSet) find(text string) []span {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var found []span
	for start := 0; start+minLearned <= len(text) && len(v.byStart) > 0; start++ {
		for _, spelling := range v.byStart[text[start:start+minLearned]] {
			end := start + len(spelling)
			// A password that is a word may also be a part of a longer one.
			if strings.HasPrefix(text[start:], spelling) && (!consistsOf(spelling, isLower) || standsAlone(text, start, end)) {
				found = append(found, span{start: start, end: end})
			}
		}
	}
	return found
}

var goEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// spellings returns the ways that programs write a value.
func spellings(value string) []string {
	decoded, _ := url.PathUnescape(value)
	all := []string{
		value, decoded, url.QueryEscape(value), url.PathEscape(value), asFileName(value), goEscapes.Replace(value),
		html.EscapeString(value), hex.EncodeToString([]byte(value)), base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
	// Inside a longer text, such as user:password, its base64 depends on where it starts, and its edges on its neighbours.
	for before := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("  "[:before] + value))
		all = append(all, encoded[(before*8+5)/6:(before+len(value))*8/6])
	}
	return all
}

// asFileName spells s as nodeup's download cache does.
func asFileName(s string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (isAlphanumeric(byte(r)) || r == '-') {
			return r
		}
		return '_'
	}, s)
}
