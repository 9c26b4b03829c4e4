package fakeaws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Group is an Auto Scaling group.
type Group struct {
	Name string
	Tags Tags
	// Lacks is how many more instances it desires than it has outside its warm pool.
	Lacks     int
	Instances []Instance
	// Activities are served in this order, a minute apart and the newest first.
	Activities []Activity
	Suspended  string
	Status     string
}

// Activity is a launch, unless it has a Description.
type Activity struct{ Status, Message, Description string }

func (g Group) members(warm bool) []Instance {
	return slices.DeleteFunc(slices.Clone(g.Instances), func(i Instance) bool { return strings.HasPrefix(i.Lifecycle, "Warmed:") != warm })
}

func (i Instance) member() string {
	return element("member", leaf("InstanceId", i.ID), leaf("LifecycleState", cmp.Or(i.Lifecycle, "InService")),
		leaf("AvailabilityZone", Region+cmp.Or(i.Zone, "a")), element("LaunchTemplate", leaf("Version", cmp.Or(i.Version, "1"))))
}

func (a *Account) describeGroups(call Call) (string, refusal) {
	key := strings.TrimPrefix(call.Form.Get("Filters.member.1.Name"), "tag:")
	items, next := page(a, a.Groups, call.Form.Get("NextToken"), func(g Group) string {
		if g.Tags[key] != call.Form.Get("Filters.member.1.Values.member.1") {
			return ""
		}
		var tags, members []string
		for key, value := range g.Tags {
			tags = append(tags, element("member", leaf("Key", key), leaf("Value", value)))
		}
		for _, i := range g.members(false) {
			members = append(members, i.member())
		}
		pool := ""
		if len(g.members(true)) > 0 {
			pool = element("WarmPoolConfiguration")
		}
		return element("member", leaf("AutoScalingGroupName", g.Name), leaf("DesiredCapacity", strconv.Itoa(len(members)+g.Lacks)), leaf("Status", g.Status),
			element("Instances", members...), element("Tags", tags...), element("SuspendedProcesses", element("member", leaf("ProcessName", g.Suspended))), pool)
	})
	return result("DescribeAutoScalingGroups", element("AutoScalingGroups", items...), leaf("NextToken", next)), served
}

func (a *Account) group(call Call) Group {
	return a.Groups[slices.IndexFunc(a.Groups, func(g Group) bool { return g.Name == call.Form.Get("AutoScalingGroupName") })]
}

func (a *Account) describeWarmPool(call Call) (string, refusal) {
	items, next := page(a, a.group(call).members(true), call.Form.Get("NextToken"), Instance.member)
	return result("DescribeWarmPool", element("Instances", items...), leaf("NextToken", next)), served
}

func (a *Account) describeActivities(call Call) (string, refusal) {
	var all []string
	for n, activity := range a.group(call).Activities {
		all = append(all, element("member", leaf("Description", cmp.Or(activity.Description, "Launching a new EC2 instance: i-1")),
			leaf("StatusCode", activity.Status), leaf("StatusMessage", activity.Message), leaf("StartTime", ago(time.Duration(n+1)*time.Minute))))
	}
	items, next := page(a, all, call.Form.Get("NextToken"), func(text string) string { return text })
	return result("DescribeScalingActivities", element("Activities", items...), leaf("NextToken", next)), served
}
