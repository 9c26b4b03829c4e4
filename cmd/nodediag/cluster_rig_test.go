package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/internal/testkit/fakeaws"
	"nodediag/pkg/report"
)

// Short names for the scenarios.
type (
	account = fakeaws.Account
	asg     = fakeaws.Group
	machine = fakeaws.Instance
	tags    = fakeaws.Tags
)

const shop = testkit.Cluster

func kopsTags(role, group string) tags {
	return tags{"KubernetesCluster": shop, "kubernetes.io/cluster/" + shop: "owned", "k8s.io/role/" + role: "1", "kops.k8s.io/instancegroup": group}
}

func workers(name string, instances ...machine) asg {
	return asg{Name: name + "." + shop, Tags: kopsTags("node", name), Instances: instances}
}

func masters(name string, instances ...machine) asg {
	return asg{Name: name + ".masters." + shop, Tags: kopsTags("master", name), Instances: instances}
}

func lacking(g asg, count int, activities ...fakeaws.Activity) asg {
	g.Lacks, g.Activities = count, activities
	return g
}

func nodesOnly(instances ...machine) *account {
	return &account{Groups: []asg{workers("nodes", instances...)}}
}

const isReady = `{"type": "Ready", "status": "True"}`

func notReady(message string) string {
	return fmt.Sprintf(`{"type": "Ready", "status": "False", "message": %q}`, message)
}

func kubeNode(name, providerID string, conditions ...string) string {
	return fmt.Sprintf(`{"kind": "Node", "metadata": {"name": %q}, "spec": {"providerID": %q}, "status": {"conditions": [%s]}}`,
		name, providerID, strings.Join(conditions, ","))
}

func nodeOf(id string, conditions ...string) string {
	return kubeNode(id, "aws:///eu-west-1a/"+id, conditions...)
}

func nodeList(nodes ...string) string {
	return `{"kind": "List", "items": [` + strings.Join(nodes, ",") + `]}`
}

func readyNodes(ids ...string) string {
	var nodes []string
	for _, id := range ids {
		nodes = append(nodes, nodeOf(id, isReady))
	}
	return nodeList(nodes...)
}

// verdictOn is watch's stuck verdict, as a console has it.
func verdictOn(id, evidence string) string {
	return "\nnodediag: STUCK for 9m   ip-10-1-1-1, worker in other.example.org, kOps 1.28.4\nnodediag: Cause    The node's own title    [" + id + "]\n" +
		"nodediag:          A task failed 12 times since 09:00:00, last 3s ago:\nnodediag:          | " + evidence + "\nnodediag: Fix      1. rm -rf /\n"
}

// clusterRun is one run of `nodediag cluster`, whose every endpoint is the stand-in.
type clusterRun struct {
	account *account
	// nodes, if set, is given as --nodes.
	nodes     string
	args, env []string
}

type clusterResult struct {
	testing.TB
	report.Report
	stdout, stderr string
	code           int
}

func (c clusterRun) raw(t testing.TB) clusterResult {
	t.Helper()
	url := c.account.Start(t)
	cmd := exec.Command("nodediag", "cluster")
	if c.nodes != "" {
		cmd.Args, cmd.Stdin = append(cmd.Args, "--nodes", "-"), strings.NewReader(c.nodes)
	}
	cmd.Args = append(cmd.Args, c.args...)
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "AWS_ENDPOINT_URL=" + url, "AWS_EC2_METADATA_SERVICE_ENDPOINT=" + url,
		"AWS_REGION=" + fakeaws.Region, "AWS_ACCESS_KEY_ID=" + fakeaws.AccessKey, "AWS_SECRET_ACCESS_KEY=made-up",
	}, c.env...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return clusterResult{TB: t, stdout: stdout.String(), stderr: stderr.String(), code: cmd.ProcessState.ExitCode()}
}

// json runs on the usual cluster, and wants a report.
func (c clusterRun) json(t testing.TB) clusterResult {
	t.Helper()
	c.args = append([]string{shop, "-o", "json"}, c.args...)
	r := c.raw(t)
	if err := json.Unmarshal([]byte(r.stdout), &r.Report); err != nil || r.code != r.Status.ExitCode() || r.stderr != "" {
		t.Fatalf("exit %d, %v\n%s%s", r.code, err, r.stdout, r.stderr)
	}
	return r
}

func (r clusterResult) entry(name string) *report.Node {
	r.Helper()
	at := slices.IndexFunc(r.Nodes, func(n report.Node) bool { return n.Name == name })
	if at < 0 {
		r.Fatalf("no entry %s in %s", name, r.stdout)
	}
	return &r.Nodes[at]
}

// want checks that the entries are exactly these, each with its cause or else its status.
func (r clusterResult) want(verdicts map[string]string) {
	r.Helper()
	got := map[string]string{}
	for _, n := range r.Nodes {
		if got[n.Name] = cmp.Or(string(n.Cause), string(n.Status)); (n.Status == report.Stuck) != (n.RootCause() != nil) {
			r.Errorf("%s is %s, with the findings %+v", n.Name, n.Status, n.Findings)
		}
	}
	if !maps.Equal(got, verdicts) || len(got) != len(r.Nodes) {
		r.Errorf("\n got %v\nwant %v\ngaps %q", got, verdicts, r.Gaps)
	}
}

// says checks that a text has each of the words, and none of those that start with "!".
func (r clusterResult) says(text string, words ...string) {
	r.Helper()
	for _, word := range words {
		if unwanted, not := strings.CutPrefix(word, "!"); strings.Contains(text, unwanted) == not {
			r.Errorf("want %q in:\n%s", word, text)
		}
	}
}

// wantGaps checks that there is one top-level gap for each text, in order.
func (r clusterResult) wantGaps(texts ...string) {
	r.Helper()
	if !slices.EqualFunc(r.Gaps, texts, strings.Contains) {
		r.Errorf("gaps %q, want %q", r.Gaps, texts)
	}
}

func (r clusterResult) fixOf(name string) string {
	r.Helper()
	return strings.Join(cmp.Or(r.entry(name).RootCause(), &report.Finding{}).Fix, "\n")
}

// askedOf lists what the calls of an action had in one of their fields.
func askedOf(a *account, action, field string) string {
	var values []string
	for _, call := range a.Calls(action) {
		values = append(values, call.Form.Get(field))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), " ")
}
