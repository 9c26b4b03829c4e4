package cluster

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/pkg/report"
)

const (
	// EC2 refills an action's bucket at 20 calls a second, which this many keep up with even on a slow line.
	instancesAtOnce = 16
	// All of Auto Scaling's actions share one limit, with the cluster's own autoscaler too.
	groupsAtOnce = 4
)

// survey makes the calls. Each action goes on by itself, so that one that is throttled until the deadline starves no other.
type survey struct {
	Options
	aws       *awsapi.Client
	inventory *inventory
	gaps      gaps
	seen      map[string]*sightings
	// reads is all that goes on besides the listings.
	reads                      sync.WaitGroup
	consolesRead, consolesToGo atomic.Int32
}

// sightings is what has been read of one instance. Each field has one writer.
type sightings struct {
	checks                    awsapi.Checks
	console, bundle, ssm, ssh reading
}

// reading is what one source shows of an instance. It is zero if the source was not tried.
type reading struct {
	// verdict is nil unless the source gave one.
	verdict *report.Node
	// note is a sentence for the summary, the same for all instances of its kind, so that they are listed together.
	note string
	// gap says what failed for this instance alone.
	gap string
	// retracts is set for a console on which watch has taken its cause back.
	retracts bool
}

func (s *survey) run(ctx context.Context) {
	var listings sync.WaitGroup
	listings.Go(func() { s.listGroups(ctx) })
	for key, value := range map[string]string{clusterTag: s.Name, ownerTagPrefix + s.Name: "owned"} {
		listings.Go(func() {
			instances, err := s.aws.Instances(ctx, key, value)
			s.inventory.addInstances(instances, s.gaps.note(err))
		})
	}
	listed := make(chan struct{})
	go func() {
		listings.Wait()
		close(listed)
	}()
	select {
	case <-listed:
	case <-time.After(s.Timeout / 3):
		// A listing may never come: start on what the others brought.
		s.examineNew(ctx)
		<-listed
	}
	s.examineNew(ctx)
	s.reads.Wait()
}

func (s *survey) listGroups(ctx context.Context) {
	listed, err := s.aws.Groups(ctx, clusterTag, s.Name)
	s.gaps.note(err)
	var pooled, short []*group
	for _, l := range listed {
		g := s.inventory.addGroup(l)
		if g.WarmPool != nil {
			pooled = append(pooled, g)
		}
		if g.shouldHaveNodes() && g.inService() < g.Desired {
			short = append(short, g)
		}
	}
	s.reads.Go(func() {
		forEach(short, groupsAtOnce, func(g *group) {
			launches, err := s.aws.Launches(ctx, g.Name)
			g.launches, g.launchesUnread = launches, !s.gaps.note(err)
		})
	})
	forEach(pooled, groupsAtOnce, func(g *group) {
		members, err := s.aws.WarmPool(ctx, g.Name)
		s.inventory.addMembers(g, members)
		s.gaps.note(err)
	})
}

// instances returns those that should join the cluster, each with its Node.
func (s *survey) instances() []*instance {
	instances := s.inventory.all()
	if s.Nodes != nil && s.Nodes.matchesAny(instances) {
		for _, i := range instances {
			i.node = s.Nodes.of(i)
			i.joined = new(i.node != nil && i.node.ready())
		}
	}
	return slices.DeleteFunc(instances, func(i *instance) bool { return !i.shouldJoin() })
}

// subject is an instance, with the place for what is read of it.
type subject struct {
	*instance
	*sightings
}

// examineNew starts the reads for the instances that have had none.
func (s *survey) examineNew(ctx context.Context) {
	var up, doubtful []subject
	for _, i := range s.instances() {
		if s.seen[i.ID] != nil {
			continue
		}
		s.seen[i.ID] = &sightings{}
		if !i.stopped() && !i.lifecycle.parked() {
			up = append(up, subject{i, s.seen[i.ID]})
		}
		if i.inDoubt() {
			doubtful = append(doubtful, subject{i, s.seen[i.ID]})
		}
	}
	s.reads.Go(func() { s.readStatusChecks(ctx, up) })
	s.reads.Go(func() { s.readConsoles(ctx, doubtful) })
	s.reads.Go(func() { s.readBundles(ctx, doubtful) })
	s.reads.Go(func() { s.runThroughSSM(ctx, doubtful) })
}

func (s *survey) readStatusChecks(ctx context.Context, subjects []subject) {
	ids, byID := index(subjects)
	results, err := s.aws.StatusChecks(ctx, ids)
	s.gaps.note(err)
	for _, checks := range results {
		if i, asked := byID[checks.ID]; asked {
			i.checks = checks
		}
	}
}

func index(subjects []subject) (ids []string, byID map[string]subject) {
	byID = map[string]subject{}
	for _, i := range subjects {
		ids, byID[i.ID] = append(ids, i.ID), i
	}
	return ids, byID
}

func forEach[T any](items []T, atOnce int, do func(T)) {
	var workers errgroup.Group
	workers.SetLimit(atOnce)
	for _, item := range items {
		workers.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = workers.Wait() // none returns an error
}
