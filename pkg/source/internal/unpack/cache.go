package unpack

import (
	"errors"
	"io"
)

// maxCached bounds the members that are kept in memory, compressed, over all archives that share a Cache.
// maxCachedMember is unpacked size: a larger member is always read from the archive.
const (
	maxCached       = 24 << 20
	maxCachedMember = 128 << 20
)

// Cache keeps the members of tar files that were last passed, since a tar file can only be read forwards. A node's
// files lie together as a rule, and so can be read in any order without going back. It is not safe for concurrent use.
type Cache struct {
	members map[memberKey]*blocks
	oldest  []memberKey
	size    int
	buffer  []byte
	// cursors are the archives that stand open.
	cursors []*cursor
}

type memberKey struct {
	cursor *cursor
	place  int
}

// Close closes the archives that stand open.
func (c *Cache) Close() {
	for len(c.cursors) > 0 {
		c.cursors[0].close()
	}
}

func (c *Cache) keep(key memberKey, content io.Reader) error {
	if c.members == nil {
		c.members, c.buffer = map[memberKey]*blocks{}, make([]byte, blockSize)
	}
	// An archive inside an archive fills the buffer while this one is being read.
	buffer := c.buffer
	if c.buffer = nil; buffer == nil {
		buffer = make([]byte, blockSize)
	}
	defer func() { c.buffer = buffer }()
	kept := &blocks{}
	for {
		n, err := io.ReadAtLeast(content, buffer, len(buffer))
		if n > 0 {
			kept.add(buffer[:n])
		}
		if kept.size > maxCached {
			return errNoRoom
		}
		if err != nil {
			// A second read tells the member's end from the archive's.
			if _, err = content.Read(buffer[:1]); !errors.Is(err, io.EOF) {
				return err
			}
			break
		}
	}
	c.members[key], c.oldest, c.size = kept, append(c.oldest, key), c.size+kept.size
	for ; c.size > maxCached; c.oldest = c.oldest[1:] {
		c.size -= c.members[c.oldest[0]].size
		c.oldest[0].cursor.archive.inOrder = true
		delete(c.members, c.oldest[0])
	}
	return nil
}

var errNoRoom = errors.New("no room")
