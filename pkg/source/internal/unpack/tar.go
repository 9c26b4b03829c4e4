package unpack

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"nodediag/pkg/internal/held"
)

// cursor is a place in a tar file.
type cursor struct {
	archive *archive
	cache   *Cache
	members []*tarMember
	content io.Closer
	reader  *tar.Reader
	// passed counts the headers read.
	passed int
}

type tarMember struct {
	cursor *cursor
	name   string
	// place is its number in the archive, and turn that in the order of reading.
	place, turn int
	kept        *held.Content
	// isUnkeepable is set for one that is very large, or cut short.
	isUnkeepable bool
}

func readTar(ctx context.Context, f File, cache *Cache) (Folder, error) {
	f.keepWhole()
	c := &cursor{archive: newArchive(f), cache: cache}
	folder := archiveFolder{c.archive, "/"}
	defer c.assignTurns()
	defer c.close()
	for ctx.Err() == nil {
		header, err := c.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return folder, damaged(err)
		}
		if err := c.list(header); err != nil {
			return folder, err
		}
	}
	return folder, nil
}

// assignTurns orders the members folder by folder, as the folders end in the archive, and by name within each.
func (c *cursor) assignTurns() {
	ends := map[string]int{}
	for _, m := range c.members {
		ends[path.Dir(m.name)] = m.place
	}
	for turn, m := range slices.SortedFunc(slices.Values(c.members), func(a, b *tarMember) int {
		return cmp.Or(cmp.Compare(ends[path.Dir(a.name)], ends[path.Dir(b.name)]), strings.Compare(a.name, b.name))
	}) {
		m.turn = turn + 1
	}
}

func (c *cursor) list(header *tar.Header) error {
	own := c.members[c.passed-1]
	m := member{mode: header.FileInfo().Mode().Type(), size: header.Size, modified: header.ModTime, link: header.Linkname, turn: &own.turn, open: own.open}
	if m.size == 0 {
		m.open = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("")), nil }
	}
	switch header.Typeflag {
	case tar.TypeXGlobalHeader:
		return nil
	case tar.TypeLink:
		target := c.archive.members[path.Clean("/"+header.Linkname)]
		if m.mode = fs.ModeIrregular; target != nil && !target.IsDir() {
			m = *target
		}
	case tar.TypeGNUSparse:
		// Its holes are unpacked too.
		m.open = c.archive.file.budget.metered(m.open)
	}
	return c.archive.add(header.Name, m)
}

// next reads a header, and offers that member to the cache.
func (c *cursor) next() (*tar.Header, error) {
	if c.reader == nil {
		if err := c.start(); err != nil {
			return nil, err
		}
	}
	header, err := c.reader.Next()
	if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
		return nil, err
	}
	if c.passed++; c.passed > len(c.members) {
		c.members = append(c.members, &tarMember{cursor: c, name: path.Clean(header.Name), place: c.passed, turn: c.passed})
	}
	if m := c.members[c.passed-1]; header.Size > 0 && !m.isUnkeepable && m.kept == nil {
		m.isUnkeepable = header.Size > maxCachedMember || header.Typeflag == tar.TypeGNUSparse || c.cache.keep(m, c.reader) != nil
		c.archive.inTurn = c.archive.inTurn || m.isUnkeepable
	}
	return header, nil
}

func (c *cursor) start() error {
	// Archives inside archives stand open together; of any more, the oldest is done with.
	if len(c.cache.cursors) > MaxDepth {
		c.cache.cursors[0].close()
	}
	content, err := c.archive.file.open()
	if err == nil {
		c.content, c.reader, c.cache.cursors = content, tar.NewReader(content), append(c.cache.cursors, c)
	}
	return err
}

func (c *cursor) close() {
	if content := c.giveUp(); content != nil {
		content.Close()
	}
}

// giveUp returns the open archive, and leaves the cursor to start again.
func (c *cursor) giveUp() io.Closer {
	if c.reader == nil {
		return nil
	}
	content := c.content
	c.cache.cursors = slices.DeleteFunc(c.cache.cursors, func(other *cursor) bool { return other == c })
	c.content, c.reader, c.passed = nil, nil, 0
	return content
}

func (m *tarMember) open() (io.ReadCloser, error) {
	c := m.cursor
	if m.kept == nil && c.passed >= m.place {
		c.close()
	}
	wasUnkeepable := m.isUnkeepable
	for c.cache.wanted = m; m.kept == nil && c.passed < m.place; c.cache.wanted = m {
		if _, err := c.next(); err != nil {
			c.close()
			return nil, damaged(err)
		}
	}
	switch {
	case m.kept != nil:
		return io.NopCloser(m.kept.Reader()), nil
	case !wasUnkeepable:
		// It was used up on its way into the cache, and isn't there.
		m.isUnkeepable = true
		return m.open()
	}
	r := &inPlace{Reader: c.reader, cursor: c, passed: c.passed}
	r.content = c.giveUp()
	return r, nil
}

// inPlace reads a member from the archive itself. It has the cursor's place meanwhile, so that nothing moves it.
type inPlace struct {
	*tar.Reader
	cursor  *cursor
	passed  int
	content io.Closer
}

func (r *inPlace) Close() error {
	c := r.cursor
	if c.reader != nil || len(c.cache.cursors) > MaxDepth {
		return r.content.Close()
	}
	c.content, c.reader, c.passed, c.cache.cursors = r.content, r.Reader, r.passed, append(c.cache.cursors, c)
	return nil
}
