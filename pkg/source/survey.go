package source

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"nodediag/internal/logline"
	"nodediag/internal/nodename"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
	"nodediag/pkg/source/internal/hosts"
)

const headSize = 32 << 10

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

var foreignForms = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"a script":      regexp.MustCompile(`\A(#!/|#cloud-config)`),
		"an audit log":  regexp.MustCompile(`\A(\{"kind":"Event","apiVersion":"audit\.k8s\.io|(node=\S+ )?type=\w+ msg=audit\(|\S+ AUDIT: id=)`),
		"an access log": regexp.MustCompile(`\A\S+ \S+ \S+ \[\d\d/\w{3}/\d{4}:`),
	}
})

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
	if s.err = err; err != nil || bytes.HasPrefix(head, []byte("LPKSHHRH")) {
		s.isLog = err == nil
		return s
	}
	s.readLines(ctx, in, head)
	for what, form := range foreignForms() {
		if !s.isLog && form.Match(head) {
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

// verdict is what becomes of a file.
type verdict uint8

const (
	leaveOut verdict = iota
	// lastResort is a file with errors that no rule knows, in a form that no boot program has.
	lastResort
	read
)

// admit decides whether an input is read. What can't be read, and may be a log, is returned as an error.
func (l *loader) admit(ctx context.Context, in *input) (verdict, error) {
	isPod := in.source != "" || isPodLog(in.name) && (strings.Contains("/"+in.name, "/pods/") || strings.Contains("/"+in.name, "/containers/"))
	if !in.isNamed() && isPodLog(in.name) && !l.judge.Wants(in.name) && in.source == "" {
		l.skip(in.name, "it is an application pod's log")
		return leaveOut, nil
	}
	switch s := l.survey(ctx, in); {
	case s.err != nil:
		return leaveOut, l.excuse(in, s.err)
	case s.foreign == "an audit log" && in.isNamed():
		l.mention(in.name, "is an audit log, which says nothing of a boot")
	case in.isNamed() || s.isLog && !hasStateName(in.name) || s.isLog && s.hosts > 0:
		return read, nil
	case s.foreign != "":
		l.skip(in.name, "it is "+s.foreign)
	case isPod || hasBootName(in.name):
		return read, nil
	case hasStateName(in.name):
		l.skip(in.name, "it holds settings, and no lines of a log")
	default:
		return l.try(ctx, in), nil
	}
	return leaveOut, nil
}

// excuse returns nil for a file whose being empty or binary is no loss: a failed command leaves an empty file in a
// dump, and /var/log has binary ones.
func (l *loader) excuse(in *input, err error) error {
	isEmpty := errors.Is(err, journal.ErrEmpty)
	switch {
	case isEmpty && in.isNamed() && hasBootName(in.name):
		l.mention(in.name, err.Error())
	case in.isNamed():
		return err
	case isEmpty && nodename.In(folderName(in.name)) == "", errors.Is(err, journal.ErrBinary) && !mayBeALog(in.name):
		l.skip(in.name, "it "+err.Error())
	default:
		return err
	}
	return nil
}

// try diagnoses a doubtful file by itself, and so lets the rules say whether it tells of a boot.
func (l *loader) try(ctx context.Context, in *input) verdict {
	log, content, err := in.open(nil)
	if err != nil {
		return read // and meet the error again, as a gap
	}
	defer content.Close()
	node := checks.Diagnose(ctx, checks.Options{Catalog: l.options.Catalog}, log)
	progressed := slices.ContainsFunc(node.Stages, func(s report.Stage) bool { return s.State == report.StageOK })
	switch {
	case len(node.Findings) > 0 || progressed || node.Facts.KopsVersion != "" || len(log.Gaps()) > 0 && mayBeALog(in.name):
		return read
	case len(node.Suspects) > 0 && !node.Suspects[0].Faint:
		return lastResort
	}
	l.skip(in.name, "none of its lines is a boot's")
	return leaveOut
}
