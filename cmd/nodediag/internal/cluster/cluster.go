// Package cluster diagnoses a kOps cluster from outside, by what AWS shows of its groups and instances.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/cmd/nodediag/internal/progress"
	"nodediag/cmd/nodediag/internal/remote"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// Options say which cluster to diagnose, and from what besides its groups, status checks and consoles.
type Options struct {
	Name, Region, Profile string
	// Nodes is nil if the operator gave none.
	Nodes *NodeList
	// Uploads is where watch leaves bundles, or nil.
	Uploads *Location
	// SSH, if set, is how to log in to instances. SSMScript, if set, is what to run on them through Systems Manager.
	SSH       *remote.Options
	SSMScript string
	// Timeout bounds all calls to AWS together.
	Timeout time.Duration
	// Checks diagnose consoles and bundles. Their Catalog and Log must be set.
	Checks   checks.Options
	Progress *progress.Line
}

// Diagnose returns an entry for each instance, and for each group that lacks instances. It fails only if it finds nothing
// to diagnose; whatever else goes wrong is a gap.
func Diagnose(parent context.Context, options Options) (report.Report, error) {
	ctx, cancel := context.WithTimeout(parent, options.Timeout)
	defer cancel()
	options.Progress.Set("listing the groups and instances of %s", options.Name)
	client, err := awsapi.New(ctx, options.Region, options.Profile, options.Checks.Log)
	if err != nil {
		return report.Report{}, err
	}
	s := &survey{Options: options, aws: client, inventory: newInventory(options.Name), seen: map[string]*sightings{}}
	s.run(ctx)
	if err := s.checkFound(ctx); err != nil {
		return report.Report{}, err
	}
	instances := s.instances()
	s.logIn(parent, instances)
	return s.report(instances), nil
}

// checkFound says why there is nothing to report on, if so.
func (s *survey) checkFound(ctx context.Context) error {
	groupsErr, instancesErr := s.gaps.of(listGroups), s.gaps.of(listInstances)
	failures := errors.Join(instancesErr, groupsErr)
	switch {
	case awsapi.IsRejected(groupsErr) || awsapi.IsRejected(instancesErr):
		return fmt.Errorf("AWS rejected the credentials: check --profile, or renew them\n%w", failures)
	case !s.inventory.isEmpty():
		return nil
	case groupsErr != nil && instancesErr != nil:
		return fmt.Errorf("neither groups nor instances can be listed in %s\n%w", s.aws.Region(), errors.Join(failures, roleHint()))
	}
	place := s.aws.Region()
	if account, err := s.aws.Account(ctx); err == nil {
		place += " of the account " + account
	}
	nothing := "nothing"
	if failures != nil {
		nothing = "nothing that could be listed"
	}
	notFound := fmt.Errorf("%s in %s has the tags of the cluster %s: check the name, --region and --profile", nothing, place, s.Name)
	return errors.Join(notFound, failures, roleHint())
}

func roleHint() error {
	if os.Getenv("KOPS_AWS_ROLE_ARN") == "" {
		return nil
	}
	return errors.New("kOps assumes the role in KOPS_AWS_ROLE_ARN, and nodediag doesn't: give a --profile that has it as its role_arn")
}

func (s *survey) report(instances []*instance) report.Report {
	var entries []report.Node
	for _, i := range instances {
		entries = append(entries, s.judgeInstance(i))
	}
	differences := compare(instances, entries)
	for _, g := range s.inventory.groups {
		if entry, lacking := s.judgeGroup(g); lacking {
			entries = append(entries, entry)
		}
	}
	r := s.Checks.Catalog.Summarize(entries...)
	r.Differences, r.Gaps = differences, s.gaps.texts()
	if s.Nodes != nil && !s.Nodes.matchesAny(s.inventory.all()) {
		r.Gaps = append(r.Gaps, s.Nodes.mismatch())
	}
	if len(entries) == 0 {
		r.Gaps = append(r.Gaps, "the cluster has no instance that should join it, and no group that wants one")
	}
	// What could not be listed may be what is stuck.
	if r.Status == report.Healthy && (s.gaps.of(listGroups) != nil || s.gaps.of(listInstances) != nil) {
		r.Status = report.Unknown
	}
	return r
}
