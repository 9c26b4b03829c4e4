// Package phrase finds many phrases in a line in one pass.
//
// It ignores case, white space, quotes and backslashes, so that a phrase is found however a line was wrapped, quoted or
// escaped. No multi-pattern library does that without a second copy of every line.
package phrase

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
)

const (
	shortKey = 4
	longKey  = 8
	// 16 bits keep the filter's hit rate near 2% for the built-in rules.
	tableBits = 16
	// usualAtoms is about what the built-in rules have.
	usualAtoms = 2000
)

// Atom is a phrase with no gap in it.
type Atom int32

// Phrase is atoms that come in order, with anything between them.
type Phrase []Atom

// Set is the phrases to look for.
type Set struct {
	ids   map[string]Atom
	atoms [][]byte
	// starts has a bit for each hash of an atom's first four bytes, and filter for its key. buckets has the atoms.
	starts, filter bitSet
	buckets        map[uint16][]Atom
	// The overlaps with blanks are found when a log first proves long enough to need them.
	overlapsFound        sync.Once
	withNumbers, withIDs *overlaps
}

type bitSet [1 << tableBits / 64]uint64

func (b *bitSet) add(h uint16)      { b[h/64] |= 1 << (h % 64) }
func (b *bitSet) has(h uint16) bool { return b[h/64]&(1<<(h%64)) != 0 }

// folded maps a byte to its lower case, or to 0 if it is ignored.
var folded = func() (table [256]byte) {
	for c := '!'; c < 256; c++ {
		table[c] = byte(c)
	}
	for c := 'A'; c <= 'Z'; c++ {
		table[c] += 'a' - 'A'
	}
	table['"'], table['\''], table['`'], table['\\'] = 0, 0, 0, 0
	return table
}()

func fold(buffer []byte, text string) []byte {
	if cap(buffer) < len(text)+longKey {
		buffer = make([]byte, 2*len(text)+longKey)
	}
	buffer = buffer[:len(text)+longKey]
	n := 0
	for i := range len(text) {
		c := folded[text[i]]
		buffer[n] = c
		n += int(uint(c)+255) >> 8 // 1 unless c is 0, without a branch
	}
	clear(buffer[n : n+longKey])
	return buffer[:n]
}

func hash(key uint64) uint16 { return uint16(key * 0x9e3779b97f4a7c15 >> (64 - tableBits)) }

// Add registers a phrase, in which " * " is a gap.
func (s *Set) Add(text string) (Phrase, error) {
	if s.ids == nil {
		s.ids, s.buckets = make(map[string]Atom, usualAtoms), make(map[uint16][]Atom, usualAtoms)
	}
	var phrase Phrase
	for part := range strings.SplitSeq(text, " * ") {
		atom := fold(make([]byte, len(part)+longKey), part)
		if len(atom) < shortKey {
			return nil, fmt.Errorf("%q is too short: a phrase needs %d characters besides spaces and quotes", part, shortKey)
		}
		id, known := s.ids[string(atom)]
		if !known {
			id = Atom(len(s.atoms))
			s.ids[string(atom)], s.atoms = id, append(s.atoms, atom)
			key := binary.LittleEndian.Uint64(atom[:longKey])
			if len(atom) < longKey {
				key = uint64(uint32(key))
			}
			h := hash(key)
			s.filter.add(h)
			s.starts.add(hash(uint64(uint32(key))))
			s.buckets[h] = append(s.buckets[h], id)
		}
		phrase = append(phrase, id)
	}
	return phrase, nil
}

// Atoms returns how many there are. Each Atom is below that.
func (s *Set) Atoms() int { return len(s.atoms) }

// Hits is what one scan found. Reuse it to save allocations.
type Hits struct {
	// Atoms lists each atom found, once.
	Atoms []Atom
	// firstEnds has where each atom first ends, or 0 if it is absent.
	firstEnds []int32
	buffer    []byte
	set       *Set
}

// Scan replaces hits with what text holds.
func (s *Set) Scan(text string, hits *Hits) {
	if hits.set = s; len(hits.firstEnds) < len(s.atoms) {
		hits.firstEnds = make([]int32, len(s.atoms))
	}
	for _, atom := range hits.Atoms {
		hits.firstEnds[atom] = 0
	}
	hits.Atoms = hits.Atoms[:0]
	hits.buffer = fold(hits.buffer, text)
	padded := hits.buffer[:len(hits.buffer)+longKey]
	for at := 0; at+longKey+shortKey <= len(padded); at++ {
		key := binary.LittleEndian.Uint64(padded[at:])
		short := hash(uint64(uint32(key)))
		if !s.starts.has(short) {
			continue
		}
		if long := hash(key); s.filter.has(long) {
			s.confirm(long, at, hits)
		}
		if s.filter.has(short) {
			s.confirm(short, at, hits)
		}
	}
}

func (s *Set) confirm(h uint16, at int, hits *Hits) {
	for _, atom := range s.buckets[h] {
		if hits.firstEnds[atom] == 0 && bytes.HasPrefix(hits.buffer[at:], s.atoms[atom]) {
			hits.firstEnds[atom] = int32(at + len(s.atoms[atom]))
			hits.Atoms = append(hits.Atoms, atom)
		}
	}
}

// Has reports whether the scanned text holds the phrase: its atoms in order, none overlapping another.
func (h *Hits) Has(phrase Phrase) bool {
	end := int(h.firstEnds[phrase[0]])
	for _, atom := range phrase[1:] {
		if end == 0 || h.firstEnds[atom] == 0 {
			return false
		}
		at := bytes.Index(h.buffer[end:], h.set.atoms[atom])
		if at < 0 {
			return false
		}
		end += at + len(h.set.atoms[atom])
	}
	return end != 0
}
