package cluster

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/internal/redact"
	"nodediag/pkg/report"
)

// joinTime is how long a rolling update waits for a new instance.
const joinTime = 15 * time.Minute

// entry starts an instance's entry. What it is comes from AWS, and only what it runs from its logs, which may have pseudonyms.
func (s *survey) entry(i *instance, logged report.Facts) report.Node {
	facts := s.facts(i.placement)
	facts.InstanceID, facts.PrivateIP, facts.Zone = i.ID, cmp.Or(i.PrivateIP, i.IPv6), i.Zone
	facts.KopsVersion, facts.KubernetesVersion = cmp.Or(logged.KopsVersion, facts.KopsVersion), logged.KubernetesVersion
	facts.OS, facts.Runtime, facts.CNI, facts.DNS = logged.OS, logged.Runtime, logged.CNI, logged.DNS
	return report.Node{Name: i.ID, Status: report.Unknown, Facts: facts, Joined: i.joined, AsOf: time.Now().UTC().Truncate(time.Second)}
}

// judgeInstance gives the status of the first case that fits.
func (s *survey) judgeInstance(i *instance) report.Node {
	seen, entry := s.seen[i.ID], s.entry(i, report.Facts{})
	failedChecks, since := impairments(seen.checks)
	impaired := s.finding("cluster.instance-impaired", &entry, "EC2's own checks fail, so the logs may show only what follows from that.", failedChecks...)
	impaired.First = since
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

// with returns a verdict under the instance's name and facts.
func (s *survey) with(i *instance, verdict *report.Node) report.Node {
	entry, known := *verdict, s.entry(i, verdict.Facts)
	entry.Name, entry.Facts, entry.Joined, entry.Pseudonyms = known.Name, known.Facts, known.Joined, ""
	entry.Findings, entry.Gaps = slices.Clone(entry.Findings), slices.Clone(entry.Gaps)
	values := knownValues(entry.Facts)
	for n := range entry.Findings {
		redact.Strings(&entry.Findings[n].Fix, values.Replace)
	}
	return entry
}

var plainWord = regexp.MustCompile(`^\w[\w.-]*$`)

// knownValues fills in the shell variables that a fix has where its log lacked a name, or had only a pseudonym.
func knownValues(facts report.Facts) *strings.Replacer {
	var pairs []string
	for name, value := range map[string]string{"CLUSTER": facts.Cluster, "IG": facts.InstanceGroup, "INSTANCE_ID": facts.InstanceID, "REGION": facts.Region} {
		if variable := "${" + name + ":?}"; plainWord.MatchString(value) {
			pairs = append(pairs, `"`+variable+`"`, value, variable, value)
		}
	}
	return strings.NewReplacer(pairs...)
}

// withOwnReport also keeps the facts that only the node knows, since its own report has no pseudonyms.
func (s *survey) withOwnReport(i *instance, own *report.Node) report.Node {
	entry := s.with(i, own)
	facts := &entry.Facts
	facts.IAMRole, facts.StateStore, facts.Proxy = own.Facts.IAMRole, own.Facts.StateStore, own.Facts.Proxy
	facts.Issuers, facts.TokenIssuers = own.Facts.Issuers, own.Facts.TokenIssuers
	if other := own.Facts.InstanceID; other != "" && other != i.ID {
		entry.Gaps = append(entry.Gaps, "this report came from the instance "+quotable(other)+": does the address lead to another VPC?")
	}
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

func staleness(i *instance, seen *sightings) string {
	switch {
	case i.joined == nil:
		return "That verdict may be over, since the node may have joined afterwards: give --nodes to tell."
	case seen.console.retracts:
		return seen.console.note
	}
	return ""
}

func joinedness(i *instance) string {
	switch {
	case i.joined == nil:
		return "Whether it has joined is not known."
	case i.node == nil:
		return "It has not joined: it has no Node."
	}
	why := i.node.condition("Ready")
	if why.Status == "True" {
		why = i.node.condition("NetworkUnavailable")
	}
	return fmt.Sprintf("It has not joined: its Node is registered, but not Ready (%s).", quotable(cmp.Or(why.Message, why.Type, "no reason is given")))
}

func (s *survey) nextStep(i *instance) string {
	switch {
	case s.SSH != nil && s.SSMScript != "":
		return "Next, mend what the gaps name, or run nodediag --root on a snapshot of its volume."
	case s.SSH != nil:
		return "Next, mend what the gaps name, or run this again with --ssm."
	case s.SSMScript != "":
		return "Next, run this again with --ssh, or run nodediag ssh on its private address."
	case i.joined == nil:
		return "Next, run this again with --nodes if the API answers, or else with --ssh or --ssm (as nodediag ssh does for one host)."
	}
	return "Next, run this again with --ssh or --ssm, or run nodediag ssh on its private address."
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
