package cluster

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/pkg/report"
)

// joinTime is how long a rolling update waits for a new instance.
const joinTime = 15 * time.Minute

// judgeInstance gives the status of the first case that fits.
func (s *survey) judgeInstance(i *instance) report.Node {
	seen, entry := s.seen[i.ID], s.entry(i, report.Facts{})
	failedChecks, since := impairments(seen.checks)
	impaired := s.finding("cluster.instance-impaired", &entry, "EC2's own checks fail, so the logs may show only what follows from that.", failedChecks...)
	switch {
	case i.lifecycle.parked():
		entry.Status, entry.Summary = report.Healthy, "It is parked in a warm pool."
	case i.stopped():
		entry.Summary = fmt.Sprintf("It is %s. EC2's reason: %s", i.State, quotable(cmp.Or(i.StateReason, i.Transition, "none is given")))
	case i.ready():
		entry.Status, entry.Summary = report.Healthy, "Its Node is Ready."
		if failedChecks != nil {
			impaired.Role, impaired.Why = report.Warning, []string{"Its Node is Ready all the same."}
			entry.Findings, entry.Summary = []report.Finding{impaired}, "Its Node is Ready, but it fails a status check."
		}
	case failedChecks != nil:
		entry.Findings = asWarnings(s.judgeLogs(i, seen))
		setStuck(&entry, impaired)
		entry.Since = since
	default:
		entry = s.judgeLogs(i, seen)
	}
	for _, r := range []reading{seen.ssm, seen.ssh, seen.bundle, seen.console} {
		if r.gap != "" {
			entry.Gaps = append(entry.Gaps, r.gap)
		}
	}
	return entry
}

// impairments quotes the checks that fail, and says since when.
func impairments(checks awsapi.Checks) (evidence []report.Evidence, since time.Time) {
	names := []string{"system", "instance", "attached EBS"}
	for n, check := range []awsapi.Check{checks.System, checks.Instance, checks.EBS} {
		if check.Status == "impaired" {
			evidence = append(evidence, report.Evidence{Source: "EC2 status checks", Text: "the " + names[n] + " status check is impaired"})
			since = cmp.Or(since, check.Since)
		}
	}
	return evidence, since
}

// asWarnings keeps the cause in an impaired instance's logs, which may be why it is impaired.
func asWarnings(logs report.Node) []report.Finding {
	cause := logs.RootCause()
	if cause == nil {
		return nil
	}
	cause.Role, cause.Why = report.Warning, []string{"A failed status check outranks it."}
	return []report.Finding{*cause}
}

func (s *survey) judgeLogs(i *instance, seen *sightings) report.Node {
	if own := cmp.Or(seen.ssm.verdict, seen.ssh.verdict); own != nil {
		return s.withOwnReport(i, own)
	}
	readings := []reading{seen.bundle, seen.console, s.readNode(i)}
	for _, r := range readings {
		if r.verdict != nil && r.verdict.Status == report.Stuck {
			entry := s.with(i, r.verdict)
			entry.Summary = sentences(r.note, staleness(i, seen))
			return entry
		}
	}
	entry := s.entry(i, report.Facts{})
	for _, r := range readings {
		if r.verdict != nil && entry.Suspects == nil && entry.Findings == nil {
			entry.Suspects, entry.Findings = r.verdict.Suspects, r.verdict.Findings
		}
	}
	if i.joined != nil && time.Since(i.Launched) < joinTime {
		entry.Status, entry.Summary = report.Starting, "It has no Ready Node yet, and was launched less than 15 minutes ago."
		return entry
	}
	entry.Summary = sentences(joinedness(i), seen.console.note, seen.bundle.note, seen.ssm.note, seen.ssh.note, s.nextStep(i))
	return entry
}

// readNode reads the Ready condition's message as the line of kubelet's that it is.
func (s *survey) readNode(i *instance) reading {
	if i.node == nil {
		return reading{}
	}
	message := strings.Join(strings.Fields(i.node.condition("Ready").Message), " ")
	verdict := s.analyze(i, "the Node's Ready condition", time.Now().UTC().Format(time.RFC3339)+" "+i.ID+" kubelet[1]: "+message+"\n")
	return reading{verdict: verdict, note: "It has a Node, whose Ready condition shows the cause."}
}
