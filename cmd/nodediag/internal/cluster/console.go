package cluster

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/internal/console"
	"nodediag/internal/kopsversion"
	"nodediag/internal/redact"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

const consoleSource = "serial console"

func (s *survey) readConsoles(ctx context.Context, subjects []subject) {
	s.consolesToGo.Add(int32(len(subjects)))
	forEach(subjects, instancesAtOnce, func(i subject) {
		switch output, err := s.aws.Console(ctx, i.ID); {
		case awsapi.IsGone(err):
			i.console = reading{note: "EC2 listed it, but then didn't know it.", gap: "ec2:GetConsoleOutput found no such instance"}
		case !s.gaps.note(err):
			i.console.note = "Its console could not be read."
		default:
			if i.console = s.readConsole(i.instance, output.Text); output.Early {
				i.console.note += " For its instance type EC2 has only an early copy of the console, which a later verdict never reaches."
			}
		}
		s.Progress.Set("%d of %d consoles read", s.consolesRead.Add(1), s.consolesToGo.Load())
	})
}

func (s *survey) readConsole(i *instance, text string) reading {
	// Line noise would make the text pass for a binary file.
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
	var scanner console.Scanner
	for line := range strings.SplitSeq(text, "\n") {
		scanner.Add(line)
	}
	switch last, found := scanner.Last(); {
	case strings.TrimSpace(text) == "":
		return reading{note: "Its console is empty."}
	case last.Cause != "":
		return reading{verdict: s.adopt(i, last, text), note: "The cause is the last verdict of nodediag watch on its console."}
	case found:
		note := fmt.Sprintf("The last verdict on its console is %s, with no cause; a console never proves health.", strings.ToUpper(last.Status))
		return reading{note: note, retracts: true}
	}
	verdict := s.analyze(i, consoleSource, text)
	switch {
	case verdict.Status == report.Stuck:
		return reading{verdict: verdict, note: "The cause shows on its console."}
	case strings.Contains(text, console.Identifier+": download failed"):
		return reading{verdict: verdict, note: "Its console says that downloading nodediag failed, so nodeup's download may too: check NAT, DNS and the proxy."}
	}
	return reading{verdict: verdict, note: "Its console shows no cause and no verdict of nodediag watch; nodeup's own log is never there."}
}

// analyze diagnoses a piece of an instance's log. The errors that every boot shows get their grace, counted from the launch.
func (s *survey) analyze(i *instance, source, text string) *report.Node {
	options := s.Checks
	options.Name, options.Cluster, options.Role, options.Progress = i.ID, s.Name, i.role, nil
	if options.Known = new(s.entry(i, report.Facts{}).Facts); !i.Launched.IsZero() {
		// The workstation's clock may be behind EC2's.
		options.Age = max(time.Since(i.Launched), time.Second)
	}
	verdict := checks.Diagnose(context.Background(), options, journal.Open(strings.NewReader(text), journal.Options{Name: source}))
	// A piece of a log tells what fails, but not how far the boot got, nor the time.
	verdict.Stages, verdict.Probes, verdict.Gaps, verdict.Since, verdict.AsOf = nil, nil, nil, time.Time{}, time.Time{}
	return &verdict
}

// adopt words a verdict of watch afresh, from AWS's facts. Anything on the node can write to its console, so the verdict's
// own fix is never passed on, nor the cluster and role in its heading, which analyze would put in the commands.
func (s *survey) adopt(i *instance, said console.Verdict, text string) *report.Node {
	var secrets redact.Secrets
	for line := range strings.Lines(text) {
		secrets.Learn(line)
	}
	redact.Strings(&said, func(text string) string { return quotable(secrets.Remove(text)) })
	var facts report.Facts
	if kopsversion.Valid(said.KopsVersion) {
		facts.KopsVersion = said.KopsVersion
	}
	var evidence []report.Evidence
	for _, quote := range said.Evidence {
		evidence = append(evidence, report.Evidence{Source: consoleSource, Text: quote})
	}
	verdict := s.entry(i, facts)
	cause, known := s.Checks.Catalog.Finding(report.CauseID(said.Cause), &verdict, evidence...)
	if !known {
		cause.Title = cmp.Or(said.Title, said.Cause)
		cause.Explanation = "This nodediag doesn't know the id: the node runs another release, or has rules of its own."
		cause.Fix = []string{fmt.Sprintf("On your workstation, read the fix that the node wrote, and check it before you run it:\n"+
			"  aws ec2 get-console-output --region %s --instance-id %s --latest --output text", s.aws.Region(), i.ID)}
	}
	cause.Count, cause.Subject, cause.Why = said.Count, said.Subject, []string{"nodediag watch named it as the cause, on the node."}
	setStuck(&verdict, cause)
	return &verdict
}
