package main

import (
	"strings"
	"testing"

	"nodediag/internal/testkit/fakeaws"
	"nodediag/pkg/report"
)

type activity = fakeaws.Activity

var (
	failedLaunch = activity{Status: "Failed", Message: "Something new. Launching EC2 instance failed."}
	goodLaunch   = activity{Status: "Successful"}
	openLaunch   = activity{Status: "PreInService"}
)

func TestClusterGivesAGroupTheFirstStatusThatFits(t *testing.T) {
	t.Parallel()
	suspended, deleted := lacking(workers("suspended"), 1), lacking(workers("deleted"), 1, failedLaunch)
	suspended.Suspended, deleted.Status = "Launch", "Delete in progress"
	termination := activity{Status: "Successful", Description: "Terminating EC2 instance: i-9"}
	a := &account{Groups: []asg{
		lacking(workers("failing"), 1, openLaunch, termination, failedLaunch, activity{Status: "Cancelled"}, failedLaunch, goodLaunch, failedLaunch),
		lacking(workers("cancelled", machine{ID: "i-pending", Lifecycle: "Pending:Wait"}), 0, activity{Status: "Cancelled", Message: "gone"}),
		lacking(workers("rebalancing", machine{ID: "i-full"}), 0, failedLaunch),
		lacking(workers("launching"), 1, openLaunch, goodLaunch, failedLaunch),
		lacking(workers("launched", machine{ID: "i-launched", Lifecycle: "Pending"}), 0, openLaunch),
		lacking(workers("short"), 2, activity{Status: "Failed", Description: "Terminating EC2 instance: i-9"}, goodLaunch),
		workers("empty"), suspended, deleted,
		masters("zero"), lacking(masters("none"), 1, goodLaunch), lacking(masters("coming"), 1, openLaunch), lacking(masters("refused"), 1, failedLaunch),
	}}
	r := clusterRun{account: a}.json(t)
	const nodes, plane = "." + shop, ".masters." + shop
	r.want(map[string]string{
		"failing" + nodes: "cluster.launch-failed", "cancelled" + nodes: "cluster.launch-failed", "launching" + nodes: "starting",
		"short" + nodes: "unknown", "suspended" + nodes: "unknown", "zero" + plane: "cluster.no-control-plane", "none" + plane: "cluster.no-control-plane",
		"coming" + plane: "starting", "refused" + plane: "cluster.launch-failed", "i-pending": "unknown", "i-full": "unknown", "i-launched": "unknown",
	})
	n := r.entry("failing" + nodes)
	if cause, f := n.RootCause(), n.Facts; cause.Count != 3 || cause.Evidence[0].Text != failedLaunch.Message ||
		f.InstanceID+f.PrivateIP+f.Zone != "" || f.InstanceGroup != "failing" || f.Role != report.Worker || f.Region != fakeaws.Region || n.Joined != nil {
		t.Errorf("%+v", n)
	}
	r.says(r.entry("suspended"+nodes).Summary, "Launch", "suspended")
	r.says(r.entry("short"+nodes).Summary, "!suspended")
	r.says(r.fixOf("zero"+plane), "minSize: 1")
	r.says(r.fixOf("none"+plane), "!minSize")
	r.says(askedOf(a, "autoscaling:DescribeScalingActivities", "AutoScalingGroupName"), "!rebalancing", "!empty", "!deleted")
}

func TestClusterSaysWhenAGroupsLaunchesAreUnread(t *testing.T) {
	t.Parallel()
	for denied, words := range map[string]string{"autoscaling:DescribeScalingActivities": "could not all be read", "ec2:GetConsoleOutput": "!could not"} {
		r := clusterRun{account: &account{Deny: []string{denied}, Groups: []asg{lacking(workers("short"), 1, goodLaunch)}}}.json(t)
		r.says(r.entry("short."+shop).Summary, words)
	}
}

func TestClusterFitsTheFixToTheLaunchFault(t *testing.T) {
	t.Parallel()
	const ended = "Instance became unhealthy while waiting for instance to be in InService state. Termination Reason: "
	// Each fault's messages, under words that its fix alone has.
	faults := map[string][]string{
		"mixedInstancesPolicy": {
			"We currently do not have sufficient g5.xlarge capacity in the Availability Zone you requested (eu-west-1a).",
			"Could not launch On-Demand Instances. InsufficientInstanceCapacity - There is none.",
			"Could not launch Spot Instances. UnfulfillableCapacity - Unable to fulfill capacity due to your request configuration.",
		},
		"--service-code ec2": {
			"You have requested more vCPU capacity than your current vCPU limit of 32 allows for the instance bucket",
			"You have requested more instances (21) than your current instance limit of 20 allows",
		},
		"AWSServiceRoleForAutoScaling": {ended + "Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state", "Client.InternalError: Client error on launch"},
		"--service-code ebs":           {ended + "Client.VolumeLimitExceeded: Volume limit exceeded"},
		"--image-ids ami-0abc": {
			"The image id '[ami-0abc]' does not exist.", "The AMI ID ami-0abc does not exist.",
			"AMI 'ami-0abc' is disabled, and cannot be run.", "AMI ami-0abc is pending, and cannot be run.",
		},
		"one architecture":         {"The architecture 'arm64' of the specified instance type does not match the architecture 'x86_64' of the specified AMI"},
		"Values=subnet-0abc":       {"There are not enough free addresses in subnet 'subnet-0abc' to satisfy the requested number of instances."},
		"instance-type-offerings":  {"Your requested instance type (p5.48xlarge) is not supported in your requested Availability Zone (eu-west-1a).", "The requested configuration is currently not supported."},
		"additionalSecurityGroups": {"The security group 'sg-0abc' does not exist."},
		"sshKeyName":               {"The key pair 'ops' does not exist."},
		"pending instances":        {"Instance failed to complete user's Lifecycle Action: Lifecycle Action with token 1f was abandoned: Heartbeat Timeout"},
		"what their messages name": {"A fault that nobody has seen; $(reboot)"},
	}
	a, own := &account{PageSize: 20}, map[string]string{}
	for words, messages := range faults {
		for _, message := range messages {
			g := lacking(workers("g"+strings.Repeat("x", len(a.Groups))), 1, activity{Status: "Failed", Message: message + " Launching EC2 instance failed."})
			a.Groups, own[g.Name] = append(a.Groups, g), words
		}
	}
	r := clusterRun{account: a}.json(t)
	for name, wanted := range own {
		fix := r.fixOf(name)
		for words := range faults {
			if words != wanted {
				words = "!" + words
			}
			r.says(fix, words, "!reboot")
		}
		r.says(fix[strings.LastIndexByte(fix, '\n'):], "aws autoscaling resume-processes --region eu-west-1 --auto-scaling-group-name "+name+" ")
	}
}

func TestClusterLeadsWithTheControlPlane(t *testing.T) {
	t.Parallel()
	waiting := verdictOn("bootstrap.timeout", "i/o timeout")
	for cause, broken := range map[report.CauseID]asg{"cluster.no-control-plane": masters("a"), "cluster.launch-failed": lacking(masters("a"), 1, failedLaunch)} {
		for nodes, waitsFor := range map[string]string{readyNodes("i-old"): broken.Name, readyNodes("i-old", "i-b"): ""} {
			r := clusterRun{nodes: nodes, account: &account{Groups: []asg{
				workers("nodes", machine{ID: "i-1", Console: waiting}, machine{ID: "i-2", Console: waiting}, machine{ID: "i-old"}), broken, masters("b", machine{ID: "i-b"}),
			}}}.json(t)
			if worker := r.entry("i-1"); r.Cause != cause || r.Nodes[0].Name != broken.Name || worker.WaitsFor != waitsFor || (worker.RootCause().Role == report.Effect) != (waitsFor != "") {
				t.Errorf("%s leads, and the worker waits for %q; want %s and %q", r.Cause, worker.WaitsFor, cause, waitsFor)
			}
		}
	}
}
