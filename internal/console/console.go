// Package console is the form in which `nodediag watch` writes to a serial console, and reads its verdicts back.
//
// Nodes run older and newer releases than the reader, so what this package reads may only ever widen.
package console

import (
	"strconv"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/redact"
)

// Identifier marks each of watch's lines, since the kernel and other units write between them.
const Identifier = "nodediag"

const (
	mark = Identifier + ":"
	// A console is untrusted, so what is kept of a verdict is bounded.
	maxQuotes, maxText = 8, 4 << 10
)

// Verdict is what watch said of its node. Its text is the console's own, with any secrets still in it.
type Verdict struct {
	// Status is "stuck", "unknown", "starting" or "healthy".
	Status string
	// Cause is an id, which this release may not know. It and the next four are set only when Status is "stuck".
	Cause, Title string
	// Subject is the task or unit that fails, and Count how often it has: 1 if the verdict doesn't say.
	Subject  string
	Count    int
	Evidence []string
	// What the heading leaves out is empty.
	Name, Role, Cluster, KopsVersion string
}

// Scanner finds the last verdict among a console's lines. The zero value is ready for use.
type Scanner struct {
	last Verdict
	// pending is a stuck verdict whose id has yet to come. One that is torn before it replaces nothing.
	pending Verdict
	part    part
	details string
}

// part is the part of a verdict that the next line belongs to.
type part int

const (
	outside part = iota
	inTitle
	inDetails
	inEvidence
)

var (
	headingShape = lazyre.New(`^(STUCK|UNKNOWN|STARTING|HEALTHY)(?: for \S+)?(?:\s+(.*))?$`)
	labelShape   = lazyre.New(`^(Cause|Fix|Note|Summary|Suspects)\s+(.*)`)
	idShape      = lazyre.New(`^(?:(.*)\s)?\[([a-z][a-z0-9-]{0,99}\.[a-z0-9][a-z0-9.-]{0,99})\]`)
	tallyShape   = lazyre.New(`^(?:(.*?) )?failed (?:once|([\d,]+) times)`)
	roleShape    = lazyre.New(`^(?:(worker|control-plane|apiserver|bastion)|node|cluster)(?: (?:in )?(\S+))?$`)
)

// Add takes a console's next line, and reports whether it bears watch's mark. A prompt or a time may stand in front.
func (s *Scanner) Add(line string) bool {
	front, message, marked := strings.Cut(line, mark)
	if !marked {
		return false
	}
	// Within a word or behind a quote, the mark is some other program's text.
	if front = redact.WithoutEscapes(front); front != "" && !strings.ContainsAny(front[len(front)-1:], " \t\r:]") {
		return false
	}
	s.AddMessage(strings.TrimPrefix(redact.WithoutEscapes(message), " "))
	return true
}

// AddMessage takes the rest of a line from which a log reader has split off Identifier.
func (s *Scanner) AddMessage(message string) {
	message, _, _ = strings.Cut(redact.WithoutEscapes(message[:min(len(message), maxText)]), "\r")
	if heading := headingShape().FindStringSubmatch(message); heading != nil {
		s.begin(strings.ToLower(heading[1]), heading[2])
	} else if label := labelShape().FindStringSubmatch(message); label == nil {
		s.carryOn(strings.TrimSpace(message))
	} else if s.part = outside; label[1] == "Cause" {
		// Only a stuck node has a cause, so this holds even if the heading has left the console's buffer.
		s.part, s.pending.Status, s.pending.Title = inTitle, "stuck", ""
		s.carryOn(strings.TrimSpace(label[2]))
	}
}

// Last returns the last verdict, and false if there is none.
func (s *Scanner) Last() (Verdict, bool) { return s.last, s.last.Status != "" }

func (s *Scanner) begin(status, description string) {
	v := Verdict{Status: status}
	for i, field := range strings.Split(strings.TrimSpace(description), ", ") {
		if version, ok := strings.CutPrefix(field, "kOps "); ok {
			v.KopsVersion = version
		} else if role := roleShape().FindStringSubmatch(field); role != nil {
			v.Role, v.Cluster = role[1], role[2]
		} else if i == 0 {
			v.Name = field
		}
	}
	if s.part, s.pending = outside, v; status != "stuck" {
		s.last, s.pending = v, Verdict{}
	}
}

func (s *Scanner) carryOn(text string) {
	quote, quoted := strings.CutPrefix(text, "|")
	switch {
	case s.part == outside || text == "":
	case s.part == inTitle && !quoted:
		s.addTitle(text)
	case s.part == inDetails && !quoted:
		s.addDetails(text)
	case s.part != inTitle && quoted:
		s.addQuote(quote)
	default:
		s.part = outside
	}
}

func (s *Scanner) addTitle(text string) {
	id := idShape().FindStringSubmatch(text)
	if id == nil {
		s.pending.Title = join(s.pending.Title, text)
		return
	}
	s.last, s.pending = s.pending, Verdict{}
	s.last.Title, s.last.Cause, s.last.Count = join(s.last.Title, id[1]), id[2], 1
	s.part, s.details = inDetails, ""
}

func (s *Scanner) addDetails(text string) {
	s.details = join(s.details, text)
	if tally := tallyShape().FindStringSubmatch(s.details); tally != nil {
		s.last.Subject = tally[1]
		if count, err := strconv.ParseInt(strings.ReplaceAll(tally[2], ",", ""), 10, 32); err == nil {
			s.last.Count = max(int(count), 1)
		}
	}
}

// addQuote takes what follows a quote mark. The later lines of a wrapped quotation are indented.
func (s *Scanner) addQuote(text string) {
	s.part = inEvidence
	switch n := len(s.last.Evidence); {
	case n > 0 && strings.HasPrefix(text, "  "):
		s.last.Evidence[n-1] = join(s.last.Evidence[n-1], text)
	case n < maxQuotes:
		s.last.Evidence = append(s.last.Evidence, strings.TrimSpace(text))
	default:
		s.part = outside
	}
}

func join(text, more string) string {
	if len(text) > maxText {
		return text
	}
	return strings.TrimSpace(text + " " + strings.TrimSpace(more))
}
