package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nodediag/internal/nodename"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// verdict is what becomes of a file.
type verdict uint8

const (
	leaveOut verdict = iota
	// lastResort is a file with errors that no rule knows, in a form that no boot program has.
	lastResort
	read
)

// admitAll returns the inputs that are to be read.
func (l *loader) admitAll(ctx context.Context, inputs []*input, complain func(name string, err error)) []*input {
	var admitted, doubtful []*input
	for _, in := range inputs {
		if ctx.Err() != nil && !in.file.IsStream() {
			continue
		}
		switch verdict, err := l.admit(ctx, in); {
		case err != nil:
			complain(in.name, err)
		case verdict == read:
			admitted = append(admitted, in)
		case verdict == lastResort:
			doubtful = append(doubtful, in)
		}
	}
	used := map[string]bool{}
	for _, in := range admitted {
		used[in.top] = true
	}
	for _, in := range doubtful {
		if used[in.top] || l.folders.used[in.top] {
			l.mention(in.name, "was left out, as none of its lines is known to be a boot's: name it to have it read")
		} else {
			admitted = append(admitted, in)
		}
	}
	return admitted
}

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
	case s.foreign == auditLog && in.isNamed():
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
