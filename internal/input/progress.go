package input

import (
	"context"

	"nodediag/internal/progress"
	"nodediag/pkg/journal"
)

// counted shows how far a read has got.
type counted struct {
	journal.Reader
	name string
	line *progress.Line
}

func counting(reader journal.Reader, name string, line *progress.Line) journal.Reader {
	if line == nil {
		return reader
	}
	return &counted{reader, name, line}
}

func (c *counted) Read(ctx context.Context, emit func(*journal.Entry)) error {
	entries := 0
	return c.Reader.Read(ctx, func(e *journal.Entry) {
		if entries%50000 == 0 {
			c.line.Set("%d entries read from %s", entries, c.name)
		}
		entries++
		emit(e)
	})
}
