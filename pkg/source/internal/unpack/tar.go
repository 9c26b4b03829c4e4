package unpack

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
)

// cursor is a place in a tar file.
type cursor struct {
	archive *archive
	cache   *Cache
	content io.ReadCloser
	reader  *tar.Reader
	// place counts the headers read.
	place int
	// uncached are the members that can only be read from the archive: very large ones, and one that is cut short.
	uncached map[int]bool
}

func readTar(ctx context.Context, f File, cache *Cache) (Folder, error) {
	f.keepWhole()
	a := newArchive(f)
	c := &cursor{archive: a, cache: cache, uncached: map[int]bool{}}
	defer c.close()
	for ctx.Err() == nil {
		header, err := c.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return archiveFolder{a, "/"}, damaged(err)
		}
		if err := c.list(header); err != nil {
			return archiveFolder{a, "/"}, err
		}
	}
	return archiveFolder{a, "/"}, nil
}

func (c *cursor) list(header *tar.Header) error {
	place := c.place
	m := member{
		mode: header.FileInfo().Mode().Type(), size: header.Size, modified: header.ModTime, link: header.Linkname, place: place,
		open: func() (io.ReadCloser, error) { return c.open(place) },
	}
	if m.size == 0 {
		m.open = func() (io.ReadCloser, error) { return &replay{then: atEnd}, nil }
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

// next reads a header and keeps that member.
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
	c.place++
	key := memberKey{c, c.place}
	if header.Size > 0 && !c.uncached[c.place] && c.cache.members[key] == nil {
		if header.Size > maxCachedMember || header.Typeflag == tar.TypeGNUSparse || c.cache.keep(key, c.reader) != nil {
			c.uncached[c.place], c.archive.inOrder = true, true
		}
	}
	return header, nil
}

func (c *cursor) start() (err error) {
	// Archives inside archives stand open together; of any more, the oldest is done with.
	if len(c.cache.cursors) > MaxDepth {
		c.cache.cursors[0].close()
	}
	if c.content, err = c.archive.file.open(); err == nil {
		c.reader, c.place, c.cache.cursors = tar.NewReader(c.content), 0, append(c.cache.cursors, c)
	}
	return err
}

func (c *cursor) close() {
	if c.reader != nil {
		c.content.Close()
		c.cache.cursors = slices.DeleteFunc(c.cache.cursors, func(other *cursor) bool { return other == c })
		c.content, c.reader, c.place = nil, nil, 0
	}
}

func atEnd([]byte) (int, error) { return 0, io.EOF }

func (c *cursor) open(place int) (io.ReadCloser, error) {
	key := memberKey{c, place}
	if c.cache.members[key] == nil && c.place >= place {
		c.close()
	}
	for c.cache.members[key] == nil && c.place < place {
		if _, err := c.next(); err != nil {
			c.close()
			return nil, damaged(err)
		}
	}
	if kept := c.cache.members[key]; kept != nil {
		return &replay{packed: kept.packed, then: atEnd}, nil
	}
	// The reader takes the cursor's place for itself, so that nothing moves it meanwhile.
	content := readCloser{c.reader, c.content}
	c.content = io.NopCloser(nil)
	c.close()
	return content, nil
}
