package checks_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// member is one node's report, as Summarize takes it.
type member report.Node

func stuckOn(name string, cause report.CauseID) member {
	return member{Name: name, Status: report.Stuck, Cause: cause, Findings: []report.Finding{{ID: cause, Role: report.Cause, Count: 1, Why: []string{"It is."}}}}
}

func (m member) as(role report.NodeRole) member        { m.Facts.Role = role; return m }
func (m member) in(cluster string) member              { m.Facts.Cluster = cluster; return m }
func (m member) accepts(issuers ...string) member      { m.Facts.Issuers = issuers; return m }
func (m member) holds(issuers ...string) member        { m.Facts.TokenIssuers = issuers; return m }
func (m member) masked(set report.PseudonymSet) member { m.Pseudonyms = set; return m }

func summarizeMembers(t *testing.T, members []member) report.Report {
	t.Helper()
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	var nodes []report.Node
	for _, m := range members {
		nodes = append(nodes, report.Node(m))
	}
	return catalog.Summarize(nodes...)
}

// lineUp gives the nodes in order. "w<c" is a node that waits for another.
func lineUp(summary report.Report) string {
	var names []string
	for _, node := range summary.Nodes {
		names = append(names, strings.TrimSuffix(node.Name+"<"+node.WaitsFor, "<"))
	}
	return strings.Join(names, " ")
}

func TestWhichNodeLeadsAndWhichWait(t *testing.T) {
	t.Parallel()
	worker := func(cause report.CauseID) member { return stuckOn("w", cause).as(report.Worker) }
	plane := func(cause report.CauseID) member { return stuckOn("c", cause).as(report.ControlPlane) }
	const noEtcd, silent, swap = "etcd.no-quorum", "bootstrap.refused", "kubelet.swap-enabled"
	for _, test := range []struct {
		name    string
		members []member
		want    string
	}{
		{"the worst first", []member{{Name: "h", Status: report.Healthy}, {Name: "s", Status: report.Starting}, {Name: "u", Status: report.Unknown}, worker(swap)}, "w u s h"},
		{"a stuck worker before a healthy control plane", []member{member{Name: "c", Status: report.Healthy}.as(report.ControlPlane), worker(silent)}, "w c"},
		{"the control plane before a worker's own fault", []member{worker(swap), plane("cni.not-initialized")}, "c w"},
		{"a cause before one that it explains", []member{stuckOn("a", "asset.download-failed"), stuckOn("b", "cert.untrusted-ca")}, "b a"},
		{"an exact cause before a vague one", []member{stuckOn("a", "nodeup.failing"), stuckOn("b", swap)}, "b a"},
		{"a node's own before one from afar", []member{stuckOn("a", silent), stuckOn("b", swap)}, "b a"},
		{"the earlier in the boot", []member{stuckOn("a", swap), stuckOn("b", "package.locked")}, "b a"},
		{"the commoner", []member{stuckOn("a", swap), stuckOn("b", "package.locked"), stuckOn("a", swap)}, "a a b"},
		{"a cause that this catalogue lacks", []member{stuckOn("a", "site.gone"), plane(noEtcd)}, "c a"},
		{"a worker waits for the control plane", []member{worker(silent), plane(noEtcd)}, "c w<c"},
		{"for any fault of it", []member{worker(silent), plane(swap)}, "c w<c"},
		{"not for another worker", []member{worker(silent), stuckOn("x", swap).as(report.Worker)}, "x w"},
		{"not for the same fault", []member{worker("cni.not-initialized"), plane("cni.not-initialized")}, "c w"},
		{"a control plane doesn't wait", []member{stuckOn("d", "cni.not-initialized").as(report.ControlPlane), plane(noEtcd)}, "c d"},
		{"a refusal shows the control plane up", []member{worker("bootstrap.keypair-mismatch"), plane(swap)}, "c w"},
		{"unless its fault explains the refusal", []member{worker("bootstrap.version-skew"), plane("protokube.channels-apply-failed")}, "c w<c"},
		{"the same cluster's", []member{worker(silent).in("a.test"), plane(noEtcd).in("a.test")}, "c w<c"},
		{"not another cluster's", []member{worker(silent).in("a.test"), plane(noEtcd).in("b.test")}, "c w"},
		{"a worker of no known cluster", []member{worker(silent), plane(noEtcd).in("b.test")}, "c w<c"},
		{"a control plane of no known cluster", []member{worker(silent).in("a.test"), plane(noEtcd)}, "c w<c"},
		{"two bundles' names can't be compared", []member{worker(silent).in("a.test").masked("1"), plane(noEtcd).in("b.test").masked("2")}, "c w<c"},
		{"a control plane by its fault", []member{worker(silent), stuckOn("x", noEtcd)}, "x w<x"},
		{"by an old name", []member{worker(silent), stuckOn("master-a", swap)}, "master-a w<master-a"},
		{"by a new name", []member{worker(silent), stuckOn("control-plane-a", swap)}, "control-plane-a w<control-plane-a"},
		{"its role outranks its name", []member{worker(silent), stuckOn("master-a", swap).as(report.Worker)}, "master-a w"},
		{"not by nothing", []member{worker(silent), stuckOn("x", swap)}, "x w"},
	} {
		for range 2 {
			slices.Reverse(test.members)
			summary := summarizeMembers(t, test.members)
			if got, lead := lineUp(summary), summary.Nodes[0]; got != test.want || summary.Status != lead.Status || summary.Cause != lead.Cause {
				t.Errorf("%s: got %s (%s, %s), want %s", test.name, got, summary.Status, summary.Cause, test.want)
			}
		}
	}
}

func TestANodeWaitsOnlyWhileTheOtherIsInTheReport(t *testing.T) {
	t.Parallel()
	members := []member{stuckOn("w", "bootstrap.refused"), stuckOn("c", "etcd.no-quorum")}
	waiting := summarizeMembers(t, members).Nodes[1]
	if f := waiting.Findings[0]; f.Role != report.Effect || f.ExplainedBy != "etcd.no-quorum" || waiting.Cause != "bootstrap.refused" {
		t.Errorf("beside the control plane: %+v", waiting)
	}
	if !reflect.DeepEqual(members[0], stuckOn("w", "bootstrap.refused")) {
		t.Errorf("Summarize changed its argument: %+v", members[0])
	}
	if alone := summarizeMembers(t, []member{member(waiting)}).Nodes[0]; alone.WaitsFor != "" || alone.Findings[0].Role != report.Cause {
		t.Errorf("alone: %+v", alone)
	}
	if none := summarizeMembers(t, nil); none.Status != report.Unknown || none.Schema != 1 {
		t.Errorf("no nodes: %+v", none)
	}
}

func TestIssuersAreComparedAcrossNodes(t *testing.T) {
	t.Parallel()
	const (
		before, after = "https://old.test", "https://new.test"
		changed       = "stuck: cause auth.issuer-changed x1, effect auth.token-rejected x1"
		rejected      = "stuck: cause auth.token-rejected x1"
	)
	server := func(name string, issuers ...string) member {
		return member{Name: name, Status: report.Healthy}.accepts(issuers...)
	}
	client, well := stuckOn("n", "auth.token-rejected"), member{Name: "n", Status: report.Healthy}
	for _, test := range []struct {
		name    string
		members []member
		want    string
	}{
		{"its tokens' issuer is not accepted", []member{client.holds(before), server("a", after)}, changed},
		{"it is", []member{client.holds(before), server("a", after, before)}, rejected},
		{"the other is no server", []member{client.holds(before), server("a")}, rejected},
		{"the other is in another cluster", []member{client.holds(before).in("a.test"), server("a", after).in("b.test")}, rejected},
		{"the other has other pseudonyms", []member{client.holds(before).masked("1"), server("a", after).masked("2")}, rejected},
		{"it rejects another's tokens", []member{client.accepts(after), server("a").holds(before)}, changed},
		{"it signs what another rejects", []member{client.accepts(after, before), server("a", before)}, changed},
		{"only its first issuer signs", []member{client.accepts(before, after), server("a", before)}, rejected},
		{"the servers reject each other's", []member{client, server("a", before), server("b", after)}, changed},
		{"the servers agree", []member{client, server("a", after), server("b", after)}, rejected},
		{"another cluster's servers disagree", []member{client.in("a.test"), server("a", before).in("b.test"), server("b", after).in("b.test")}, rejected},
		{"a healthy node is not blamed for them", []member{well, server("a", before), server("b", after)}, "healthy"},
		{"but is warned of its own tokens", []member{well.holds(before), server("a", after)}, "healthy: warning auth.issuer-changed x1"},
		{"another fault stays the cause", []member{stuckOn("n", "package.locked").holds(before), server("a", after)}, "stuck: cause package.locked x1, warning auth.issuer-changed x1"},
		{"it is said once", []member{stuckOn("n", "auth.issuer-changed").holds(before), server("a", after)}, "stuck: cause auth.issuer-changed x1"},
	} {
		nodes := summarizeMembers(t, test.members).Nodes
		node := nodes[slices.IndexFunc(nodes, func(n report.Node) bool { return n.Name == "n" })]
		evidence := fmt.Sprint(firstFinding(node).Evidence)
		if got := testkit.Digest(node); got != test.want || got == changed && (!strings.Contains(evidence, before) || !strings.Contains(evidence, after)) {
			t.Errorf("%s: got %s, with %s; want %s", test.name, got, evidence, test.want)
		}
		wantCoherent(t, node)
	}
}

func TestAWorkerWaitsOnlyWhileNoControlPlaneNodeServes(t *testing.T) {
	t.Parallel()
	worker, sick := stuckOn("w", "bootstrap.refused").as(report.Worker), stuckOn("c", "etcd.no-quorum").as(report.ControlPlane)
	third := func(role report.NodeRole, joined *bool) member {
		return member{Name: "o", Status: report.Unknown, Joined: joined}.as(role)
	}
	for _, test := range []struct {
		members []member
		want    string
	}{
		{[]member{worker, sick, third(report.ControlPlane, new(true))}, "c w o"},
		{[]member{worker, sick, third(report.ControlPlane, new(false))}, "c w<c o"},
		{[]member{worker, sick, third(report.Worker, new(true))}, "c w<c o"},
		{[]member{worker, stuckOn("a", "package.locked"), third(report.ControlPlane, nil)}, "a w o"},
		{[]member{{Name: "w", Status: report.Stuck, Cause: "bootstrap.refused"}, sick}, "c w"},
	} {
		if got := lineUp(summarizeMembers(t, test.members)); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
	waiting := summarizeMembers(t, []member{worker, sick}).Nodes[1]
	if alone := summarizeMembers(t, []member{member(waiting)}).Nodes[0]; len(waiting.Findings[0].Why) != 2 || len(alone.Findings[0].Why) != 1 {
		t.Errorf("beside the control plane %q, and alone %q", waiting.Findings[0].Why, alone.Findings[0].Why)
	}
}
