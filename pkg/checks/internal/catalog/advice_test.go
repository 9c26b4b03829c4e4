package catalog

import (
	"regexp"
	"strings"
	"testing"

	"nodediag/pkg/report"
)

func TestEveryFixIsSafeToRunAsPrinted(t *testing.T) {
	c := load(t)
	for _, cause := range c.Causes {
		for _, facts := range []report.Facts{
			{}, {KopsVersion: "1.8.0", Role: report.ControlPlane, Cloud: "aws"}, {KopsVersion: "1.26.6", Role: report.Worker, Cloud: "gce"},
			{KopsVersion: "1.36.2", Role: report.Worker, Cloud: "aws"},
		} {
			fix := c.Fix(cause, Subject{Facts: facts})
			if len(fix) == 0 {
				t.Errorf("%s has no fix for %+v", cause.ID, facts)
			}
			for _, step := range fix {
				if problem := unsafe(step); problem != "" {
					t.Errorf("%s: %s: %s", cause.ID, problem, step)
				}
			}
		}
	}
}

func unsafe(step string) string {
	has := func(text string) bool { return strings.Contains(step, text) }
	switch {
	case has("--cloudonly") && (strings.Count(step, "--instance-group ") != strings.Count(step, "--cloudonly") || !has("Downtime")):
		return "--cloudonly needs one instance group and a warning"
	case regexp.MustCompile(`(?m)^ +kops .*--yes`).MatchString(step):
		return "a command changes things without a preview"
	case has("rollout restart"):
		return "kops-controller's DaemonSet ignores a restart"
	case has("additionalPolicies") && !has("iam.profile"):
		return "additionalPolicies is ignored for a group with its own profile"
	case has("kops update cluster") && !has("version that last applied"):
		return "applying must use the same version"
	case has("\n  k") && !has("workstation"):
		return "it doesn't say where the command runs"
	}
	return ""
}

func TestAdviceFitsTheNode(t *testing.T) {
	c := load(t)
	cause := c.Cause("statestore.region-lookup-denied")
	for _, test := range []struct{ version, bucket, want, unwanted string }{
		{"1.22.1", "state-1", `"ec2:DescribeRegions"`, "s3:ListBucket"},
		{"1.36.0", "state-1", "s3:::state-1", "DescribeRegions"},
		{"", "state-1", "(kOps 1.36 or later)", "{bucket}"},
		{"1.36.0", "x; rm -rf /", "s3:::$BUCKET", "rm -rf"},
		{"1.36.0", "$(id)", "s3:::$BUCKET", "(id)"},
	} {
		fix := strings.Join(c.Fix(cause, Subject{Facts: report.Facts{KopsVersion: test.version}, Values: map[string]string{"bucket": test.bucket}}), "\n")
		if !strings.Contains(fix, test.want) || strings.Contains(fix, test.unwanted) {
			t.Errorf("%+v:\n%s", test, fix)
		}
	}
}
