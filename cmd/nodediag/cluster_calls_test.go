package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"nodediag/internal/ec2host"
	"nodediag/internal/testkit"
	"nodediag/internal/testkit/fakeaws"
	"nodediag/pkg/report"
)

func TestClusterRefusesToStart(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		run  clusterRun
		want string
	}{
		{clusterRun{env: []string{"AWS_REGION="}}, "no AWS region"},
		{clusterRun{args: []string{"--region", "evil.example/"}}, "not an AWS region"},
		{clusterRun{env: []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}}, "no AWS credentials"},
		{clusterRun{env: []string{"AWS_ACCESS_KEY_ID=wrong"}}, "rejected the credentials"},
		{clusterRun{args: []string{"--profile", "absent"}}, "absent"},
		{clusterRun{args: []string{"--nodes", "/absent"}}, "--nodes /absent: no such file"},
		{clusterRun{nodes: "NAME STATUS\n"}, "is not JSON"},
		{clusterRun{account: &account{Deny: []string{"*"}}, env: []string{"KOPS_AWS_ROLE_ARN=x"}}, "neither groups nor instances|ec2:DescribeInstances|KOPS_AWS_ROLE_ARN"},
		{clusterRun{args: []string{"--region", "us-east-2"}}, "nothing in us-east-2|" + shop + "|" + fakeaws.Number},
		{clusterRun{account: &account{Deny: []string{"ec2:DescribeInstances"}}}, "nothing that could be listed|ec2:DescribeInstances"},
		{clusterRun{args: []string{"--uploads", "uploads/nodes"}}, "--uploads must be s3://"},
		{clusterRun{args: []string{"-l", "ubuntu"}}, "needs --ssh"},
		{clusterRun{args: []string{"--url", "https://a.example/n"}}, "needs --ssm"},
		{clusterRun{args: []string{"--ssm", "--url", "https://a.example/n"}}, "--sha256"},
		{clusterRun{args: []string{"--", "--no-probe"}}, "need --ssh or --ssm"},
		{clusterRun{args: []string{"--role", "worker"}}, "--role"},
		{clusterRun{args: []string{"another"}}, "one cluster's name"},
	} {
		if test.run.account == nil {
			test.run.account = nodesOnly(machine{ID: "i-1"})
		}
		test.run.args = append([]string{shop}, test.run.args...)
		r := test.run.raw(t)
		if r.says(r.stderr, strings.Split(test.want, "|")...); r.code != exitUsage || r.stdout != "" {
			t.Errorf("%s: exit %d\n%s", test.want, r.code, r.stdout)
		}
	}
}

func TestClusterTakesTheRegionAndKeysFromAProfile(t *testing.T) {
	t.Parallel()
	config := testkit.NewTree(t).Put("config", "[profile ops]\nregion = eu-west-1\naws_access_key_id = "+fakeaws.AccessKey+"\naws_secret_access_key = x\n")
	clusterRun{
		account: nodesOnly(machine{ID: "i-1"}), nodes: nodeOf("i-1", isReady), args: []string{"--profile", "ops"},
		env: []string{"AWS_CONFIG_FILE=" + config.Path("config"), "AWS_REGION=", "AWS_ACCESS_KEY_ID=wrong"},
	}.json(t).want(map[string]string{"i-1": "healthy"})
}

func TestClusterAsksTheMetadataServiceOnlyOnEC2(t *testing.T) {
	t.Parallel()
	// The profile keeps the SDK at the stand-in whatever nodediag decides.
	metadata := &account{}
	config := testkit.NewTree(t).Put("config", "[default]\nec2_metadata_service_endpoint = "+metadata.Start(t)+"\n")
	r := clusterRun{account: &account{}, args: []string{shop}, env: []string{
		"AWS_CONFIG_FILE=" + config.Path("config"), "AWS_EC2_METADATA_SERVICE_ENDPOINT=", "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=",
	}}.raw(t)
	r.says(r.stderr, "no AWS credentials")
	asked, onEC2 := len(metadata.Calls("*")) > 0, ec2host.MetadataEndpoint("/") != ""
	if asked && !onEC2 {
		t.Errorf("asked for %v", metadata.Calls("*"))
	}
}

// everyCall is a cluster in which each action is needed for one entry's verdict, which is everyVerdict's.
func everyCall(t *testing.T) clusterRun {
	a := &account{Groups: []asg{
		workers("nodes", machine{ID: "i-ready"}, machine{ID: "i-console", Console: verdictOn("host.disk-full", "x")}, machine{ID: "i-bundle"},
			machine{ID: "i-check", Checks: map[string]string{"systemStatus": "impaired"}}, machine{ID: "i-warm", State: "stopped", Lifecycle: "Warmed:Stopped"},
			machine{ID: "i-ssm", Agent: "Online", Stdout: ownReport("healthy")}),
		lacking(workers("gpu"), 1, failedLaunch),
	}, Instances: []machine{{ID: "i-alone", Tags: kopsTags("node", "spot")}}}
	a.Objects = []fakeaws.Object{{Key: "i-bundle-20260102T150405Z.tar.gz", Content: stuckBundle(t, testkit.STSRefusal)}}
	return clusterRun{account: a, nodes: readyNodes("i-ready"), args: []string{"--uploads", "s3://uploads", "--ssm"}}
}

var everyVerdict = map[string]string{
	"i-ready": "healthy", "i-console": "host.disk-full", "i-bundle": "bootstrap.sts-rejected", "i-check": "cluster.instance-impaired",
	"i-warm": "healthy", "i-ssm": "healthy", "gpu." + shop: "cluster.launch-failed", "i-alone": "unknown",
}

// lostWithout is how the verdicts change without each action. An entry that is lost altogether has "".
var lostWithout = map[string]map[string]string{
	"ec2:DescribeInstances":                 {"i-alone": ""},
	"ec2:DescribeInstanceStatus":            {"i-check": "unknown"},
	"ec2:GetConsoleOutput":                  {"i-console": "unknown"},
	"autoscaling:DescribeAutoScalingGroups": {"gpu." + shop: "", "i-warm": "unknown"},
	"autoscaling:DescribeWarmPool":          {"i-warm": "unknown"},
	"autoscaling:DescribeScalingActivities": {"gpu." + shop: "unknown"},
	"s3:ListBucket":                         {"i-bundle": "unknown"},
	"s3:GetObject":                          {"i-bundle": "unknown"},
	"ssm:DescribeInstanceInformation":       {"i-ssm": "unknown"},
	"ssm:SendCommand":                       {"i-ssm": "unknown"},
	"ssm:GetCommandInvocation":              {"i-ssm": "unknown"},
}

func verdictsWithout(actions ...string) map[string]string {
	verdicts := maps.Clone(everyVerdict)
	for _, action := range actions {
		maps.Copy(verdicts, lostWithout[action])
	}
	maps.DeleteFunc(verdicts, func(_, verdict string) bool { return verdict == "" })
	return verdicts
}

func TestClusterTurnsADeniedActionIntoOneGap(t *testing.T) {
	t.Parallel()
	for action := range lostWithout {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			run := everyCall(t)
			run.account.Deny = []string{action}
			r := run.json(t)
			r.want(verdictsWithout(action))
			r.wantGaps(action + " was denied")
		})
	}
}

func TestClusterRetriesThrottledCallsAndNeedsExactlyItsPolicy(t *testing.T) {
	t.Parallel()
	run := everyCall(t)
	run.account.Throttle = map[string]int{"ec2:GetConsoleOutput": 20, "s3:ListBucket": 4}
	for action := range lostWithout {
		run.account.Throttle[action]++
	}
	r := run.json(t)
	r.want(everyVerdict)
	r.wantGaps()

	var policy struct{ Statement []struct{ Action []string } }
	text, err := os.ReadFile("../../packaging/cluster-policy.json")
	testkit.Check(t, err)
	testkit.Check(t, json.Unmarshal(text, &policy))
	var allowed, called []string
	for _, statement := range policy.Statement {
		allowed = append(allowed, statement.Action...)
	}
	for _, call := range run.account.Calls("*") {
		called = append(called, call.Action)
	}
	slices.Sort(allowed)
	if called = slices.Compact(slices.Sorted(slices.Values(called))); !slices.Equal(called, allowed) {
		t.Errorf("called %v, and the policy allows %v", called, allowed)
	}
}

func TestClusterGoesOnBesideActionsThatNeverFinish(t *testing.T) {
	t.Parallel()
	run := everyCall(t)
	run.account.Throttle = map[string]int{"autoscaling:DescribeAutoScalingGroups": math.MaxInt}
	run.account.Hang = []string{"ec2:DescribeInstanceStatus"}
	run.args = []string{"--timeout", "6s"}
	r := run.json(t)
	r.want(verdictsWithout("autoscaling:DescribeAutoScalingGroups", "ec2:DescribeInstanceStatus", "s3:ListBucket", "ssm:SendCommand"))
	r.wantGaps("autoscaling:DescribeAutoScalingGroups was still throttled", "ec2:DescribeInstanceStatus was unfinished")
	if calls := slices.Concat(run.account.Calls("ssm:*"), run.account.Calls("s3:*")); len(calls) > 0 {
		t.Errorf("without being asked: %v", calls)
	}
}

func TestClusterIsNotHealthyIfAListingFailed(t *testing.T) {
	t.Parallel()
	for action, want := range map[string]report.Status{"none": report.Healthy, "autoscaling:*": report.Unknown, "ec2:DescribeInstances": report.Unknown} {
		a := nodesOnly(machine{ID: "i-1"})
		a.Deny = []string{action}
		if r := (clusterRun{account: a, nodes: readyNodes("i-1")}).json(t); r.Status != want {
			t.Errorf("without %s: %s", action, r.Status)
		}
	}
}

func TestClusterBatchesIDsAndOutlivesAVanishedInstance(t *testing.T) {
	t.Parallel()
	var instances []machine
	want := map[string]string{}
	for n := range 130 {
		i := machine{ID: fmt.Sprintf("i-%03d", n), Age: time.Hour, Vanishes: n == 7, Checks: map[string]string{"systemStatus": "impaired"}}
		if n < 55 {
			i.Agent, i.Stdout = "Online", ownReport("healthy")
		}
		instances, want[i.ID] = append(instances, i), "cluster.instance-impaired"
	}
	a := nodesOnly(instances...)
	a.PageSize, want["i-007"] = 40, "unknown"
	r := clusterRun{account: a, args: []string{"--ssm"}}.json(t)
	r.want(want)
	r.wantGaps()
}

// BenchmarkCluster is 300 instances, of which 200 have a full console to read and no verdict on it, under EC2's usual limits.
func BenchmarkCluster(b *testing.B) {
	var console strings.Builder
	for n := 0; console.Len() < 64<<10; n++ {
		fmt.Fprintf(&console, "[%5d.%06d] pci 0000:00:%02x.0: reg 0x10: [mem 0x%08x-0xfebf3fff]\n", n/100, n*97, n%256, n)
	}
	var instances []machine
	var joined []string
	for n := range 300 {
		if instances = append(instances, machine{ID: fmt.Sprintf("i-%03d", n), Console: console.String() + downloadsFail}); n < 100 {
			joined = append(joined, instances[n].ID)
		}
	}
	for b.Loop() {
		a := nodesOnly(instances...)
		a.PageSize, a.Realistic = 1000, true
		r := clusterRun{account: a, nodes: readyNodes(joined...)}.json(b)
		if r.wantGaps(); strings.Count(r.stdout, `"id": "userdata.download-failed"`) != 200 {
			b.Error("not every console was read")
		}
		b.ReportMetric(float64(len(a.Calls("ec2:GetConsoleOutput"))), "console-calls")
	}
}
