package source

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
	"nodediag/pkg/journal"
	"nodediag/pkg/source/internal/hosts"
)

const (
	headSize         = 32 << 10
	journalSignature = "LPKSHHRH"
)

// survey is what the start of a file shows.
type survey struct {
	err error
	// foreign says what it is, if it is nothing that a boot writes.
	foreign string
	// isLog is set if its lines have the prefixes or headers of a node's logs.
	isLog bool
	// hosts counts the machines in it, and names are those of the first.
	hosts int
	names []string
}

const auditLog = "an audit log"

var foreignForms = map[string]func() *regexp.Regexp{
	"a script":      lazyre.New(`\A(#!/|#cloud-config)`),
	auditLog:        lazyre.New(`\A(\{"kind":"Event","apiVersion":"audit\.k8s\.io|(node=\S+ )?type=\w+ msg=audit\(|\S+ AUDIT: id=)`),
	"an access log": lazyre.New(`\A\S+ \S+ \S+ \[\d\d/\w{3}/\d{4}:`),
}

func (l *loader) survey(ctx context.Context, in *input) *survey {
	if in.survey != nil {
		return in.survey
	}
	s := &survey{isLog: !in.isFile || in.reader != nil}
	if in.survey = s; s.isLog {
		return s
	}
	if s.err = l.unpackLog(ctx, in); s.err != nil {
		return s
	}
	head, err := in.file.Head(headSize)
	if s.err = err; err != nil || bytes.HasPrefix(head, []byte(journalSignature)) {
		s.isLog = err == nil
		return s
	}
	s.readLines(ctx, in, head)
	for what, form := range foreignForms {
		if !s.isLog && form().Match(head) {
			s.foreign = what
		}
	}
	return s
}

func (l *loader) unpackLog(ctx context.Context, in *input) error {
	if in.unpacked {
		return nil
	}
	file, archive, err := in.file.Unpack(ctx, &l.cache)
	if in.file, in.unpacked = file, true; archive != nil {
		return errors.New("is an archive with a log's name: rename it, or give it by itself")
	}
	return err
}

func (s *survey) readLines(ctx context.Context, in *input, head []byte) {
	lines, logLines := 0, 0
	var census hosts.Log
	err := in.parse(bytes.NewReader(head)).Read(context.WithoutCancel(ctx), func(e *journal.Entry) {
		if lines++; isLogLine(e) {
			logLines++
		}
		census.Note(e)
	})
	if found := hosts.Resolve([]*hosts.Log{&census}, false); found != nil {
		s.hosts, s.names = len(found), found[0].Names()
	}
	// A head of blank lines says nothing.
	if len(head) < headSize || !errors.Is(err, journal.ErrEmpty) {
		s.err = err
	}
	s.isLog = logLines > 0 && logLines*5 >= lines
}

func isLogLine(e *journal.Entry) bool {
	tagged := (e.Identifier != "" || e.Unit != "") && (!e.Time.IsZero() || e.Monotonic != 0 || e.PID > 0)
	return tagged || e.Host != "" && !e.Time.IsZero() || logline.HasKlogHeader(e.Message) || strings.HasPrefix(e.Message, `time="`)
}
