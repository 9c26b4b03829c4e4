package awsapi

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Group is an Auto Scaling group.
type Group struct {
	Name    string `xml:"AutoScalingGroupName"`
	Desired int    `xml:"DesiredCapacity"`
	// Status is set only while the group is being deleted.
	Status string
	// Members leaves out the warm pool.
	Members   []Member  `xml:"Instances>member"`
	WarmPool  *struct{} `xml:"WarmPoolConfiguration"`
	Suspended []string  `xml:"SuspendedProcesses>member>ProcessName"`
	Tags      Tags      `xml:"Tags>member"`
}

// Member is an instance as its group describes it.
type Member struct {
	ID              string `xml:"InstanceId"`
	Lifecycle       string `xml:"LifecycleState"`
	Type            string `xml:"InstanceType"`
	Zone            string `xml:"AvailabilityZone"`
	TemplateVersion string `xml:"LaunchTemplate>Version"`
}

// Groups lists the groups that have exactly this tag.
func (c *Client) Groups(ctx context.Context, key, value string) (groups []Group, err error) {
	form := url.Values{"MaxRecords": {"100"}, "Filters.member.1.Name": {"tag:" + key}, "Filters.member.1.Values.member.1": {value}}
	type answer struct {
		Groups []Group `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member"`
		Next   string  `xml:"DescribeAutoScalingGroupsResult>NextToken"`
	}
	err = eachPage(ctx, c, autoScaling, "DescribeAutoScalingGroups", form, func(page answer) string {
		groups = append(groups, page.Groups...)
		return page.Next
	})
	return slices.DeleteFunc(groups, func(g Group) bool { return g.Tags[key] != value }), err
}

// WarmPool lists the instances in a group's warm pool.
func (c *Client) WarmPool(ctx context.Context, group string) (members []Member, err error) {
	form := url.Values{"AutoScalingGroupName": {group}, "MaxRecords": {"50"}}
	type answer struct {
		Members []Member `xml:"DescribeWarmPoolResult>Instances>member"`
		Next    string   `xml:"DescribeWarmPoolResult>NextToken"`
	}
	err = eachPage(ctx, c, autoScaling, "DescribeWarmPool", form, func(page answer) string {
		members = append(members, page.Members...)
		return page.Next
	})
	return members, err
}

// Launch is one try of a group to start an instance.
type Launch struct {
	Description string
	Status      string    `xml:"StatusCode"`
	Message     string    `xml:"StatusMessage"`
	Started     time.Time `xml:"StartTime"`
}

// Failed reports whether EC2 refused the launch, or the instance was ended as it started.
func (l Launch) Failed() bool { return l.Status == "Failed" || l.Status == "Cancelled" }

// Succeeded reports whether the instance went into service.
func (l Launch) Succeeded() bool { return l.Status == "Successful" }

// Launches lists a group's launches, newest first, back to the last that succeeded at least.
func (c *Client) Launches(ctx context.Context, group string) (launches []Launch, err error) {
	// Six weeks of failures would use up the one rate limit that the cluster's autoscaler shares.
	const maxLaunches = 2000
	form := url.Values{"AutoScalingGroupName": {group}, "MaxRecords": {"100"}}
	type answer struct {
		Activities []Launch `xml:"DescribeScalingActivitiesResult>Activities>member"`
		Next       string   `xml:"DescribeScalingActivitiesResult>NextToken"`
	}
	err = eachPage(ctx, c, autoScaling, "DescribeScalingActivities", form, func(page answer) string {
		launches = append(launches, slices.DeleteFunc(page.Activities, func(l Launch) bool {
			return !strings.HasPrefix(l.Description, "Launching a new EC2 instance")
		})...)
		if len(launches) >= maxLaunches || slices.ContainsFunc(launches, Launch.Succeeded) {
			return ""
		}
		return page.Next
	})
	slices.SortStableFunc(launches, func(a, b Launch) int { return b.Started.Compare(a.Started) })
	return launches, err
}
