package cluster

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"nodediag/pkg/report"
)

// properties are what may set stuck instances apart. A value is empty where it is not known.
var properties = []struct {
	what report.Property
	of   func(*instance) string
	// ownGroup is set for a value that means nothing in another group.
	ownGroup bool
}{
	{what: "ami", of: func(i *instance) string { return i.Image }},
	{what: "instance_type", of: func(i *instance) string { return i.Type }},
	{what: "zone", of: func(i *instance) string { return i.Zone }},
	{what: "subnet", of: func(i *instance) string { return i.Subnet }},
	{what: "launch_template_version", of: func(i *instance) string { return i.templateVersion }, ownGroup: true},
	{what: "security_groups", of: func(i *instance) string { return strings.Join(slices.Sorted(slices.Values(i.SecurityGroups)), ",") }},
	{what: "instance_profile", of: profileName},
}

func profileName(i *instance) string {
	if i.State == "" {
		return ""
	}
	return path.Base(cmp.Or(i.ProfileARN, "none"))
}

// compare finds what sets each instance group's stuck instances apart from joined ones. The entries are the instances', in order.
func compare(instances []*instance, entries []report.Node) (differences []report.Difference) {
	stuck, joined, joinedByRole := map[placement][]*instance{}, map[placement][]*instance{}, map[report.NodeRole][]*instance{}
	for n, i := range instances {
		switch {
		case i.ready():
			joined[i.placement], joinedByRole[i.role] = append(joined[i.placement], i), append(joinedByRole[i.role], i)
		case !i.stopped() && i.State != "pending" && !i.lifecycle.inWarmPool() && entries[n].Status != report.Starting:
			stuck[i.placement] = append(stuck[i.placement], i)
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(stuck), placement.compare) {
		peers, ownGroup := joined[at], true
		if peers == nil || at.instanceGroup == "" {
			peers, ownGroup = joinedByRole[at.role], false
		}
		for _, p := range properties {
			d := report.Difference{What: p.what, Stuck: values(stuck[at], p.of), Joined: values(peers, p.of), InstanceGroup: at.instanceGroup}
			if (ownGroup || !p.ownGroup) && setApart(d.Stuck, d.Joined) {
				differences = append(differences, d)
			}
		}
	}
	return differences
}

func values(instances []*instance, of func(*instance) string) []string {
	set := map[string]bool{}
	for _, i := range instances {
		set[of(i)] = true
	}
	delete(set, "")
	return slices.Sorted(maps.Keys(set))
}

func setApart(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && !slices.ContainsFunc(a, func(value string) bool { return slices.Contains(b, value) })
}
