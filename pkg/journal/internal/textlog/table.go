package textlog

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// table is an export with a header: CSV, or the Markdown that a console copies.
type table struct {
	// title counts the lines down to the first row.
	title     int
	separator rune
	columns   []meaning
	// message is the column that holds the line.
	message     int
	messageName string
}

// surveyTable looks near the top for a header that has a column of messages, and one that says when or where.
func surveyTable(lines []string) *table {
	const maxTitle, maxHeader = 12, 16 << 10
	for i, line := range lines[:min(len(lines), maxTitle)] {
		if startsLine(line) || len(line) > maxHeader || opensDocument(line) {
			return nil
		}
		for _, separator := range ",;\t|" {
			if t := (&table{title: i + 1, separator: separator}); t.readHeader(line) {
				return t
			}
		}
	}
	return nil
}

func (t *table) readHeader(line string) bool {
	var v envelope
	names, _ := t.rows(strings.NewReader(line)).Read() // what is no row has no names
	for _, name := range names {
		m := meanings()[plainName(name)]
		t.columns = append(t.columns, m)
		v.setAs(m, name)
	}
	t.message = slices.Index(t.columns, meaning{messageRole, v.ranks[messageRole]})
	t.messageName = v.values[messageRole]
	return v.has(messageRole) && (v.has(timeRole, hostRole, streamRole, machineRole) || len(names) == 1 && strings.Contains(line, "@message"))
}

func (t *table) rows(input io.Reader) *csv.Reader {
	rows := csv.NewReader(input)
	rows.Comma, rows.LazyQuotes, rows.FieldsPerRecord, rows.ReuseRecord = t.separator, true, -1, true
	rows.TrimLeadingSpace = t.separator != '\t' && t.separator != '|'
	return rows
}

// envelope reads a row. Cells beyond the header's are the message's: its separators weren't quoted.
func (t *table) envelope(cells []string) (v envelope) {
	if extra := len(cells) - len(t.columns); extra > 0 {
		end := t.message + extra + 1
		cells = slices.Replace(cells, t.message, end, strings.Join(cells[t.message:end], string(t.separator)))
	}
	for i, cell := range cells {
		if i != t.message || t.separator == '|' {
			cell = strings.TrimSpace(cell)
		}
		// Kibana prints a dash for a field that an event lacks, and Markdown rules its header off with some.
		if strings.Trim(cell, "-:") != "" {
			v.setAs(t.columns[i], unquoteCell(cell))
		}
	}
	return v
}

// unquoteCell undoes the JSON quoting that Datadog gives its cells besides CSV's.
func unquoteCell(cell string) string {
	if len(cell) > 2 && cell[0] == '"' && strings.IndexByte(cell[1:], '"') == len(cell)-2 {
		return cell[1 : len(cell)-1]
	}
	return cell
}

func (r *Reader) readTable(ctx context.Context) error {
	t := r.layout.table
	r.form, r.order.queried = "a table of events", true
	for ; t.title > 0; t.title-- {
		r.scanner.line()
	}
	text := &rowText{scanner: &r.scanner, layout: &r.layout}
	rows := t.rows(text)
	for count := 1; count%4096 != 0 || ctx.Err() == nil; count++ {
		text.rowBytes = 0
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			r.lose("has a row that can't be read, and neither can the rest: " + err.Error())
			return nil //nolint:nilerr // what was read counts, and the rest is a gap
		}
		// Several exports in a row repeat the header.
		if v := t.envelope(cells); v.has(messageRole) && v.values[messageRole] != t.messageName {
			r.open(r.origin, &v)
		}
	}
	return ctx.Err()
}

// rowText gives encoding/csv the scanner's lines, and keeps a quote that is never closed from filling memory.
type rowText struct {
	scanner  *scanner
	layout   *layout
	rest     string
	rowBytes int
}

func (t *rowText) Read(p []byte) (int, error) {
	if t.rowBytes > maxEvent {
		return 0, errors.New("a quote is never closed")
	}
	if t.rest == "" {
		line, ok := t.scanner.line()
		if !ok {
			return 0, io.EOF
		}
		t.rest = t.layout.bare(line) + "\n"
	}
	n := copy(p, t.rest)
	t.rest, t.rowBytes = t.rest[n:], t.rowBytes+n
	return n, nil
}
