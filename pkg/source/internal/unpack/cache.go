package unpack

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"nodediag/pkg/internal/held"
)

// maxCached bounds the members that are kept in memory, compressed. One that unpacks to over maxCachedMember is
// always read from its archive.
const (
	maxCached       = 16 << 20
	maxCachedMember = 64 << 20
)

// Cache keeps members of tar files as they pass, since a tar file can only be read forwards. When it is full, it keeps
// those whose turn comes soonest. An archive whose folders lie together is then read once, and a shuffled one as many
// times as it would fill the cache. It is not safe for concurrent use.
type Cache struct {
	kept []*tarMember
	size int
	// wanted is the member that was last asked for.
	wanted *tarMember
	// cursors are the archives that stand open.
	cursors []*cursor
}

// Close closes the archives that stand open.
func (c *Cache) Close() {
	for len(c.cursors) > 0 {
		c.cursors[0].close()
	}
}

var errNoRoom = errors.New("no room")

func (c *Cache) keep(m *tarMember, content io.Reader) error {
	kept := &held.Content{}
	if err := kept.Fill(content, maxCached/2); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errNoRoom)
	}
	m.kept, c.kept, c.size = kept, append(c.kept, m), c.size+kept.Packed()
	if c.size <= maxCached {
		return nil
	}
	slices.SortFunc(c.kept, func(a, b *tarMember) int { return cmp.Compare(c.wait(a), c.wait(b)) })
	for c.size > maxCached*7/8 && len(c.kept) > 1 {
		last := c.kept[len(c.kept)-1]
		c.kept, c.size = c.kept[:len(c.kept)-1], c.size-last.kept.Packed()
		last.kept, last.cursor.archive.inTurn = nil, true
	}
	return nil
}

// wait says how far off a member's turn is. The files of one node are not read in strict turn, but those further back are done with.
func (c *Cache) wait(m *tarMember) int {
	const oneNode, done = 64, math.MaxInt32 / 2
	if c.wanted == nil || c.wanted.cursor != m.cursor {
		return done + MaxMembers + m.turn
	}
	behind := c.wanted.turn - m.turn
	if behind > oneNode {
		return done + behind
	}
	return max(behind, -behind)
}
