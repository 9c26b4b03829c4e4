package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/cmd/nodediag/internal/remote"
	"nodediag/pkg/source"
)

const (
	noSSMReport = "Systems Manager brought no report."
	noSSHReport = "ssh brought no report."
)

// reachable leaves out the instances that are still being started.
func reachable(subjects []subject) []subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(i subject) bool { return i.State == "pending" })
}

func (s *survey) runThroughSSM(ctx context.Context, subjects []subject) {
	if s.SSMScript == "" {
		return
	}
	ids, byID := index(reachable(subjects))
	managed, err := s.aws.Managed(ctx, ids)
	listed := s.gaps.note(err)
	for id, i := range byID {
		if i.ssm.note = noSSMReport; listed && !slices.Contains(managed, id) {
			i.ssm.note, i.ssm.gap = "It is not managed by Systems Manager.", "Systems Manager has no agent online on it"
		}
	}
	started, err := s.aws.RunScript(ctx, managed, s.SSMScript)
	s.gaps.note(err)
	// All run at once, so a slow one mustn't keep the others' reports from being fetched.
	forEach(started, len(started), func(invocation awsapi.Invocation) {
		if outcome, err := s.aws.Await(ctx, invocation); s.gaps.note(err) {
			byID[invocation.InstanceID].ssm = readOutcome(outcome)
		}
	})
}

func readOutcome(outcome awsapi.Outcome) reading {
	nodes, err := source.ParseReports(strings.NewReader(outcome.Stdout))
	complaint := strings.TrimSpace(outcome.Stderr)
	switch {
	case len(nodes) == 1:
		return reading{verdict: &nodes[0]}
	case utf8.RuneCountInString(outcome.Stdout) >= awsapi.MaxOutput:
		return reading{note: noSSMReport, gap: "Systems Manager cut the report at 24,000 characters: use --ssh or --uploads"}
	case strings.Contains(complaint, "nodediag: not found") || strings.Contains(complaint, "nodediag: command not found"):
		complaint = "nodediag is not installed there: give --url and --sha256"
	case complaint == "" && err != nil:
		complaint = "the output " + err.Error()
	}
	return reading{note: noSSMReport, gap: quotable(fmt.Sprintf("Systems Manager brought no report (%s): %s", outcome.Status, cmp.Or(complaint, "no output")))}
}

// logIn runs nodediag over ssh on the instances in doubt that Systems Manager got no report from.
func (s *survey) logIn(ctx context.Context, instances []*instance) {
	if s.SSH == nil {
		return
	}
	var hosts []string
	var visited []*sightings
	for _, i := range instances {
		switch seen, address := s.seen[i.ID], cmp.Or(i.PrivateIP, i.IPv6); {
		case !i.inDoubt() || i.State == "pending" || seen.ssm.verdict != nil:
		case address == "":
			seen.ssh = reading{note: noSSHReport, gap: "its private address is not known"}
		default:
			hosts, visited = append(hosts, address), append(visited, seen)
		}
	}
	s.SSH.Progress = s.Progress
	for n, visit := range remote.VisitAll(ctx, hosts, *s.SSH) {
		if visited[n].ssh = (reading{verdict: visit.Node, gap: visit.Problem}); visit.Node == nil {
			visited[n].ssh.note = noSSHReport
		}
	}
}
