package textlog

import (
	"cmp"
	"encoding/binary"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

type blockKind uint8

const (
	noBlock blockKind = iota
	exportBlock
	verboseBlock
)

// block is an entry that spans lines: `-o export` or `-o verbose`.
type block struct {
	kind   blockKind
	fields journalFields
	last   record.Field
	time   stamp
}

// journalFields are an entry's fields, and its machine's id.
type journalFields struct {
	record.Fields
	machine string
}

const machineField = "_MACHINE_ID"

func (f *journalFields) set(name, value string) record.Field {
	if name == machineField {
		f.machine = value
	}
	field := record.FieldNamed(name)
	f.Fields[field] = value
	return field
}

// structured reads or starts an entry that has named fields, and reports whether line was one.
func (r *Reader) structured(line string) bool {
	switch {
	case line[0] == '{' || line[0] == '[' || line[0] == ' ' && strings.TrimSpace(line) == "{":
		return r.json(line)
	case line[0] == '_' && (strings.HasPrefix(line, "__CURSOR=") || strings.HasPrefix(line, "__REALTIME_TIMESTAMP=")):
		r.block = block{kind: exportBlock}
		return r.continueBlock(line)
	case line[len(line)-1] == ']' && strings.Contains(line, " [s="):
		at, cursor, ok := r.clock.weekday(line)
		if ok {
			r.block = block{kind: verboseBlock, time: at}
			if _, boot, found := strings.Cut(cursor, ";b="); found {
				boot, _, _ = strings.Cut(boot, ";")
				r.block.fields.set("_BOOT_ID", boot)
			}
		}
		return ok
	}
	return false
}

// continueBlock reports whether line belongs to the open block. If not, the block is ended.
func (r *Reader) continueBlock(line string) bool {
	line = r.layout.bare(strings.TrimSuffix(line, "\r"))
	belongs := false
	switch r.block.kind {
	case exportBlock:
		belongs = r.exportField(line)
	case verboseBlock:
		belongs = r.verboseField(clean(line))
	case noBlock:
	}
	if !belongs {
		r.endBlock()
	}
	return belongs
}

func (r *Reader) exportField(line string) bool {
	name, value, isText := strings.Cut(line, "=")
	if !isFieldName(name) || (name == "__CURSOR" || name == "__REALTIME_TIMESTAMP") && r.block.fields.Fields[record.Message] != "" {
		return false
	}
	if !isText {
		size := r.scanner.take(8)
		if len(size) < 8 {
			return false
		}
		value = r.scanner.take(binary.LittleEndian.Uint64([]byte(size)))
		r.scanner.take(1)
		if record.FieldNamed(name) == record.Message {
			value = r.scanner.cutToLimit(value)
		}
	}
	r.block.fields.set(name, value)
	return true
}

func (r *Reader) verboseField(line string) bool {
	rest, indented := strings.CutPrefix(line, "    ")
	if !indented {
		return false
	}
	if name, value, ok := strings.Cut(rest, "="); ok && isFieldName(name) {
		r.block.last = r.block.fields.set(name, value)
	} else if message := &r.block.fields.Fields[record.Message]; r.block.last == record.Message && len(*message) < maxLine {
		*message += "\n" + strings.TrimPrefix(rest, "        ")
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
	if r.block.kind != noBlock {
		r.block.kind = noBlock
		r.noteForm("the journal's fields as text")
		r.emitFields(&r.block.fields, r.block.time)
	}
}

// emitFields passes on a journal entry. At stands in for a time that the fields lack.
func (r *Reader) emitFields(fields *journalFields, at stamp) {
	e := &r.entry
	*e = record.Entry{Source: r.origin.source}
	fields.Fill(e)
	e.Host, e.Machine = cmp.Or(e.Host, r.origin.host), cmp.Or(fields.machine, r.origin.machine)
	if e.Time.IsZero() {
		e.Time, e.ZoneGuessed = at.Time, at.zoneGuessed
	}
	r.order.add(e)
}
