//go:build lab

package lab

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"nodediag/internal/testkit"
)

// TestClusterAgainstMoto has a second reading of AWS's protocols check the signatures, the forms and the least policy.
func TestClusterAgainstMoto(t *testing.T) {
	const endpoint = "http://127.0.0.1:5001"
	serve(t, "127.0.0.1:5001", "moto_server", "-H", "127.0.0.1", "-p", "5001")
	// moto routes by the signature's service, and accepts any signature until it is told to check.
	call := func(service string, form ...string) string {
		return sh(t, `curl -fsS -H "Authorization: AWS4-HMAC-SHA256 Credential=a/20240101/eu-west-1/$2/aws4_request, SignedHeaders=host, Signature=a" -d "$3" "$1"`,
			endpoint, service, strings.Join(form, "&"))
	}
	field := func(name, answer string) string {
		return regexp.MustCompile("<" + name + ">([^<]+)").FindStringSubmatch(answer)[1]
	}
	image := field("imageId", call("ec2", "Action=DescribeImages"))
	for _, g := range []struct {
		name, role, cluster, machine string
		size                         int
	}{
		{"a.masters", "master", testkit.Cluster, "m5.large", 0}, {"big", "node", testkit.Cluster, "m5.xlarge", 2}, {"small", "node", testkit.Cluster, "t3.small", 1},
		{"bastions", "bastion", testkit.Cluster, "t3.micro", 1}, {"nodes", "node", "eu." + testkit.Cluster, "t3.small", 1},
	} {
		name := g.name + "." + g.cluster
		call("ec2", "Action=CreateLaunchTemplate&LaunchTemplateName="+name, "LaunchTemplateData.ImageId="+image, "LaunchTemplateData.InstanceType="+g.machine)
		form := []string{"Action=CreateAutoScalingGroup&AvailabilityZones.member.1=eu-west-1a&MinSize=0&MaxSize=9", "AutoScalingGroupName=" + name,
			"LaunchTemplate.LaunchTemplateName=" + name, "LaunchTemplate.Version=1", fmt.Sprint("DesiredCapacity=", g.size)}
		for n, tag := range [][2]string{{"KubernetesCluster", g.cluster}, {"k8s.io/role/" + g.role, "1"}} {
			form = append(form, fmt.Sprintf("Tags.member.%[1]d.Key=%[2]s&Tags.member.%[1]d.Value=%[3]s&Tags.member.%[1]d.PropagateAtLaunch=true", n+1, tag[0], tag[1]))
		}
		call("autoscaling", form...)
	}
	joined := field("InstanceId", call("autoscaling", "Action=DescribeAutoScalingGroups&AutoScalingGroupNames.member.1=small."+testkit.Cluster))
	nodes := testkit.NewTree(t).Put("nodes.json", `{"items": [{"spec": {"providerID": "aws:///eu-west-1a/`+joined+`"},
		"status": {"conditions": [{"type": "Ready", "status": "True"}]}}]}`).Path("nodes.json")

	policy, err := os.ReadFile("../../packaging/cluster-policy.json")
	testkit.Check(t, err)
	call("iam", "Action=CreateUser&UserName=operator")
	call("iam", "Action=PutUserPolicy&UserName=operator&PolicyName=nodediag", "PolicyDocument="+url.QueryEscape(string(policy)))
	key := call("iam", "Action=CreateAccessKey&UserName=operator")
	sh(t, `curl -fsS -H 'Content-Type: text/plain' --data-binary 0 "$1/moto-api/reset-auth"`, endpoint)
	t.Setenv("AWS_ENDPOINT_URL", endpoint)
	t.Setenv("AWS_ACCESS_KEY_ID", field("AccessKeyId", key))
	t.Setenv("AWS_SECRET_ACCESS_KEY", field("SecretAccessKey", key))

	command := []string{nodediag, "cluster", testkit.Cluster, "--region", "eu-west-1", "--nodes", nodes, "-o", "json"}
	r := reportOf(t, command...)
	var got []string
	for _, n := range r.Nodes {
		got = append(got, fmt.Sprint(n.Facts.InstanceGroup, " ", testkit.Digest(n)))
		if f := n.Facts; f.InstanceID != "" && (f.Zone != "eu-west-1a" || f.PrivateIP == "" || f.Role != "worker") {
			t.Errorf("%+v", f)
		}
	}
	if strings.Join(got, ", ") != "a stuck: cause cluster.no-control-plane x1, big starting, big starting, small healthy" || r.Gaps != nil {
		t.Errorf("%q, gaps %q", got, r.Gaps)
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	if _, stderr, code := run(command...); code != 2 || !strings.Contains(stderr, "rejected the credentials") {
		t.Errorf("with a wrong key: exit %d, %s", code, stderr)
	}
}
