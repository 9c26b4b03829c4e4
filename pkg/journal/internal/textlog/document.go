package textlog

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"nodediag/internal/lazyre"
)

// document is JSON that spans lines or holds a list of events. Each event is read as soon as it closes and then taken
// out of the text, so a document of any size needs the memory of one event.
type document struct {
	open bool
	text []byte
	// starts are the places in text of the brackets that are open.
	starts            []int
	inString, escaped bool
	// midLine is set when the last piece was not the end of its line.
	midLine bool
	// atColumn is set when the last line ended where a terminal may have broken it.
	atColumn bool
	events   int
	// replaying is set while a document that held no event is read as plain lines.
	replaying bool
}

const (
	maxEvent   = 16 << 20
	maxNesting = 64
)

var startsField = lazyre.New(`^\s{2,}("\w+" ?:|[}\]],?$)`)

func (r *Reader) startDocument(line string) {
	r.document = document{open: true, text: r.document.text[:0], starts: r.document.starts[:0]}
	r.scanDocument(line)
}

// continueDocument reports whether line belongs to the open document. If not, the document is ended.
func (r *Reader) continueDocument(line string) bool {
	d := &r.document
	if !d.midLine {
		line = r.layout.bare(withoutColour(strings.TrimSuffix(line, "\r")))
		// A pager cuts a line at the same column, and then the next one is indented as usual.
		if !d.atColumn || startsField().MatchString(line) {
			d.endLine()
			if line != "" && !strings.ContainsAny(line[:1], " \t{}[]\",") {
				r.endDocument()
				return false
			}
		}
	}
	r.scanDocument(line)
	return true
}

func (d *document) endLine() { d.text, d.inString, d.escaped = append(d.text, '\n'), false, false }

func (r *Reader) scanDocument(line string) {
	d := &r.document
	for i := range len(line) {
		c := line[i]
		d.text = append(d.text, c)
		switch {
		case d.inString:
			d.inString, d.escaped = d.escaped || c != '"', !d.escaped && c == '\\'
		case c == '"':
			d.inString = true
		case c == '{' || c == '[':
			d.starts = append(d.starts, len(d.text)-1)
		case (c == '}' || c == ']') && len(d.starts) > 0:
			r.closeValue()
		}
	}
	d.midLine, d.atColumn = r.scanner.inPieces, r.layout.column > 0 && utf8.RuneCountInString(line) == r.layout.column
	if len(d.text) > maxEvent {
		r.lose("has an event in JSON that is over 16 MiB, which was cut")
		d.text, d.starts = d.text[:0], d.starts[:0]
	}
	if len(d.starts) == 0 && !d.midLine {
		r.endDocument()
	}
}

// closeValue reads the object or list that has just closed, if it is an event.
func (r *Reader) closeValue() {
	d := &r.document
	start := d.starts[len(d.starts)-1]
	d.starts = d.starts[:len(d.starts)-1]
	inList := len(d.starts) > 0 && d.text[d.starts[len(d.starts)-1]] == '['
	if len(d.starts) > 0 && !inList || len(d.starts) > maxNesting {
		return
	}
	value := gjson.ParseBytes(d.text[start:])
	switch {
	case r.event(value, d.surroundings(start), inList):
		d.events++
		d.text = d.text[:start]
		for len(d.text) > 0 && strings.IndexByte(", \t\n", d.text[len(d.text)-1]) >= 0 {
			d.text = d.text[:len(d.text)-1]
		}
	case len(d.starts) == 0 && d.events > 0:
		if value.Get("nextToken").Str != "" || value.Get("NextToken").Str != "" {
			r.lose("is one page of a longer answer: it has a next token")
		}
		d.text = d.text[:start]
	}
}

// surroundings returns the machine and the stream that the object around a list names before it.
func (d *document) surroundings(start int) (v envelope) {
	const maxFields = 2000
	if len(d.starts) < 2 || start-d.starts[len(d.starts)-2] > maxFields {
		return v
	}
	var all envelope
	all.read(gjson.ParseBytes(d.text[d.starts[len(d.starts)-2]:d.starts[len(d.starts)-1]]), "")
	for _, role := range []role{machineRole, streamRole} {
		v.values[role], v.ranks[role] = all.values[role], all.ranks[role]
	}
	return v
}

func (r *Reader) endDocument() {
	d := &r.document
	if !d.open {
		return
	}
	d.open = false
	text := string(d.text)
	whole := gjson.Parse(text)
	switch cut := len(d.starts) > 0; {
	case cut && (d.events > 0 || r.event(parseCut(text), envelope{}, false)):
		r.lose("is cut short: its JSON doesn't end")
	case d.events > 0:
	case whole.IsArray() && whole.Get("0").Type == gjson.String && gjson.Valid(text):
		r.commandOutput(r.origin, strings.Join(items(whole), "\n"))
	default:
		d.replaying = true
		for line := range strings.Lines(text) {
			r.line(clean(r.scanner.cutToLimit(strings.TrimSuffix(line, "\n"))))
		}
		d.replaying = false
	}
}
