package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/pkg/report"
)

// group is an Auto Scaling group, with its launches if it lacks instances.
type group struct {
	awsapi.Group
	placement
	launches []awsapi.Launch
	// launchesUnread is set if they were asked for, and didn't all come.
	launchesUnread bool
}

// lifecycle is an instance's state in its group, or empty.
type lifecycle string

func (l lifecycle) inWarmPool() bool { return strings.HasPrefix(string(l), "Warmed:") }

func (l lifecycle) parked() bool {
	return l == "Warmed:Stopped" || l == "Warmed:Running" || l == "Warmed:Hibernated"
}

func (l lifecycle) ending() bool { return strings.Contains(string(l), "Terminat") }

// instance is a machine with the cluster's tags. If only its group has described it, State and most else are empty.
type instance struct {
	awsapi.Instance
	placement
	lifecycle       lifecycle
	templateVersion string
	// joined is nil unless the operator's Nodes are this cluster's, and node unless one of them is this instance's.
	joined *bool
	node   *node
}

func (i *instance) shouldJoin() bool {
	_, detached := i.Tags[detachedTag]
	return i.role != "" && i.role != report.Bastion && !detached && !i.lifecycle.ending()
}

func (i *instance) ready() bool   { return i.joined != nil && *i.joined }
func (i *instance) stopped() bool { return i.State == "stopping" || i.State == "stopped" }

// inDoubt reports whether it takes more than the listings to tell the instance's status.
func (i *instance) inDoubt() bool { return !i.lifecycle.parked() && !i.stopped() && !i.ready() }

// membership is an instance as its group lists it.
type membership struct {
	awsapi.Member
	group *group
}

// inventory gathers what the listings bring, in whatever order. It is safe for concurrent use.
type inventory struct {
	mu        sync.Mutex
	cluster   string
	groups    []*group
	members   map[string]membership
	described map[string]awsapi.Instance
	// listings counts those of EC2's that came whole.
	listings int
}

// instanceListings is how many it takes: one for each of the cluster's tags.
const instanceListings = 2

func newInventory(cluster string) *inventory {
	return &inventory{cluster: cluster, members: map[string]membership{}, described: map[string]awsapi.Instance{}}
}

func (v *inventory) addGroup(listed awsapi.Group) *group {
	g := &group{Group: listed, placement: place(v.cluster, listed.Name, listed.Tags)}
	v.addMembers(g, g.Members)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.groups = append(v.groups, g)
	return g
}

func (v *inventory) addMembers(g *group, members []awsapi.Member) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, member := range members {
		v.members[member.ID] = membership{member, g}
	}
}

func (v *inventory) addInstances(instances []awsapi.Instance, whole bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, i := range instances {
		v.described[i.ID] = i
	}
	if whole {
		v.listings++
	}
}

func (v *inventory) isEmpty() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.groups)+len(v.described) == 0
}

// all returns the instances that are known so far, by id. The groups' word stands in where EC2's is missing.
func (v *inventory) all() []*instance {
	v.mu.Lock()
	defer v.mu.Unlock()
	described := maps.Clone(v.described)
	for id, member := range v.members {
		if _, known := described[id]; !known && v.listings < instanceListings {
			described[id] = awsapi.Instance{ID: id, Type: member.Type, Zone: member.Zone, Tags: member.group.Tags}
		}
	}
	var instances []*instance
	for _, id := range slices.Sorted(maps.Keys(described)) {
		member, tags := v.members[id], described[id].Tags
		scalingGroup := tags[scalingGroupTag]
		if member.group != nil {
			scalingGroup = member.group.Name
		}
		instances = append(instances, &instance{
			Instance: described[id], placement: place(v.cluster, scalingGroup, tags),
			lifecycle: lifecycle(member.Lifecycle), templateVersion: cmp.Or(tags[templateVersionTag], member.TemplateVersion),
		})
	}
	return instances
}
