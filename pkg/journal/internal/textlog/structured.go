package textlog

import (
	"encoding/binary"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

type blockKind uint8

const (
	noBlock blockKind = iota
	exportBlock
	verboseBlock
	prettyBlock
)

// block is an entry that spans lines: `-o export`, `-o verbose` or `-o json-pretty`.
type block struct {
	kind   blockKind
	fields record.Fields
	last   record.Field
	time   time.Time
	json   []byte
}

// structured reads or starts an entry that has named fields, and reports whether line was one.
func (r *Reader) structured(line string) bool {
	switch {
	case line[0] == '{':
		if strings.TrimSpace(line) == "{" {
			r.block = block{kind: prettyBlock, json: append(r.block.json[:0], '{')}
			return true
		}
		return r.jsonLine(line)
	case line[0] == '_' && (strings.HasPrefix(line, "__CURSOR=") || strings.HasPrefix(line, "__REALTIME_TIMESTAMP=")):
		r.block = block{kind: exportBlock}
		return r.continueBlock(line)
	case line[len(line)-1] == ']' && strings.Contains(line, " [s="):
		at, cursor, ok := r.clock.weekday(line)
		if ok {
			r.block = block{kind: verboseBlock, time: at}
			if _, boot, found := strings.Cut(cursor, ";b="); found {
				r.block.fields[record.FieldNamed("_BOOT_ID")], _, _ = strings.Cut(boot, ";")
			}
		}
		return ok
	}
	return false
}

// continueBlock reports whether line belongs to the open block. If not, the block is ended.
func (r *Reader) continueBlock(line string) bool {
	if r.layout.quoted {
		line = unquote(line)
	}
	line = strings.TrimSuffix(line, "\r")
	belongs := false
	switch r.block.kind {
	case exportBlock:
		belongs = r.exportField(line)
	case verboseBlock:
		belongs = r.verboseField(clean(line))
	case prettyBlock:
		line = withoutColour(line)
		if belongs = len(r.block.json) < maxLine && (strings.HasPrefix(line, "\t") || strings.HasPrefix(line, " ") || line == "}"); belongs {
			r.block.json = append(append(r.block.json, line...), '\n')
		}
		if line == "}" {
			r.endBlock()
		}
	case noBlock:
	}
	if !belongs {
		r.endBlock()
	}
	return belongs
}

func (r *Reader) exportField(line string) bool {
	name, value, isText := strings.Cut(line, "=")
	field := record.FieldNamed(name)
	if !isFieldName(name) || name == "__CURSOR" && r.block.fields[record.Message] != "" {
		return false
	}
	if !isText {
		size := r.scanner.take(8)
		if len(size) < 8 {
			return false
		}
		value = r.scanner.take(binary.LittleEndian.Uint64([]byte(size)))
		r.scanner.take(1)
	}
	r.block.fields[field] = value
	return true
}

func (r *Reader) verboseField(line string) bool {
	rest, indented := strings.CutPrefix(line, "    ")
	if !indented {
		return false
	}
	if name, value, ok := strings.Cut(rest, "="); ok && isFieldName(name) {
		r.block.last = record.FieldNamed(name)
		r.block.fields[r.block.last] = value
	} else if r.block.last == record.Message && len(r.block.fields[record.Message]) < maxLine {
		r.block.fields[record.Message] += "\n" + strings.TrimPrefix(rest, "        ")
	}
	return true
}

func isFieldName(s string) bool {
	for i := range len(s) {
		if c := s[i]; c != '_' && !logline.IsDigit(c) && (c < 'A' || c > 'Z') {
			return false
		}
	}
	return s != ""
}

func (r *Reader) endBlock() {
	kind := r.block.kind
	r.block.kind = noBlock
	switch kind {
	case exportBlock, verboseBlock:
		r.emitFields(&r.block.fields, r.block.time)
	case prettyBlock:
		if text := string(r.block.json); !r.jsonLine(text) {
			for line := range strings.Lines(text) {
				r.prefixed(&prefix{}, strings.TrimSuffix(line, "\n"))
			}
		}
	case noBlock:
	}
}

func (r *Reader) emitFields(fields *record.Fields, at time.Time) {
	e := record.Entry{Source: r.entry.Source}
	fields.Fill(&e)
	if e.Time.IsZero() {
		e.Time = at
	}
	r.emit(&e)
}
