package report_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func filledWith(text string, findings, nodes int) report.Report {
	r := report.Report{Status: report.Stuck, Gaps: []string{text}}
	for i := range nodes {
		id := report.CauseID(fmt.Sprint(i, text))
		finding := report.Finding{
			ID: id, Title: text, Role: report.Cause, Subject: text, Explanation: text, Fix: []string{text, text},
			Evidence: slices.Repeat([]report.Evidence{{Source: text, Text: text}}, 8),
		}
		r.Nodes = append(r.Nodes, report.Node{
			Name: text, Status: report.Stuck, Cause: id, Summary: text, Facts: report.Facts{Cluster: text, OS: text}, Gaps: slices.Repeat([]string{text}, 50),
			Findings: slices.Repeat([]report.Finding{finding}, findings), Probes: []report.Probe{{Name: "dns", Result: report.Fail, Detail: text}},
			Stages: []report.Stage{{Name: report.StageName(text), State: report.StageFailed}},
		})
	}
	return r
}

const hostile = "\x1b[2J\r\u009b\n```\n~~~\n# x ` <img src=x> ![a](http://b.example) @someone | `` end"

func TestLogTextStaysText(t *testing.T) {
	for _, nodes := range []int{1, 2} {
		var text, markdown strings.Builder
		testkit.Check(t, report.WriteText(&text, filledWith(hostile, 2, nodes), report.TextOptions{}))
		testkit.Check(t, report.WriteMarkdown(&markdown, filledWith(hostile, 2, nodes)))
		if strings.ContainsAny(text.String()+markdown.String(), "\x1b\r\u009b") {
			t.Errorf("a control character came through: %q", text.String()+markdown.String())
		}
		outside := regexp.MustCompile("(?s)\n *```\\w+\n.*?\n *```\n").ReplaceAllString(markdown.String(), "\n")
		outside = regexp.MustCompile("`[^`\n]+`").ReplaceAllString(outside, "")
		if found := regexp.MustCompile("<img|!\\[|@someone|`|\n# x|http:|\n~~~").FindString(outside); found != "" {
			t.Errorf("%q is live Markdown in:\n%s", found, outside)
		}
	}
}

func TestMarkdownFitsAnIssue(t *testing.T) {
	for _, size := range [][2]int{{100, 1}, {3, 200}} {
		var out strings.Builder
		testkit.Check(t, report.WriteMarkdown(&out, filledWith(strings.Repeat("a_long* <word> ", 200), size[0], size[1])))
		if out.Len() >= 65536 || strings.Count(out.String(), "```")%2 != 0 || !strings.Contains(out.String(), "Terraform") {
			t.Errorf("%v: %d bytes", size, out.Len())
		}
	}
}

func TestJSONHasNullForNoCauseAndNoNullLists(t *testing.T) {
	var out strings.Builder
	testkit.Check(t, report.WriteJSON(&out, report.Report{Schema: report.Schema, Status: report.Unknown, Nodes: []report.Node{{Name: "a", Status: report.Unknown}}}))
	const want = `{"schema":1,"status":"unknown","cause":null,"nodes":[{"name":"a","status":"unknown","cause":null,"facts":{},"findings":[],"stages":[],"probes":[],"gaps":[]}]}`
	if got := strings.Join(strings.Fields(out.String()), ""); got != want {
		t.Error(got)
	}
}

func both(t *testing.T, options report.TextOptions, nodes ...report.Node) (text, markdown string) {
	t.Helper()
	var a, b strings.Builder
	r := report.Report{Status: nodes[0].Status, Nodes: nodes, Version: "1.2.3"}
	testkit.Check(t, report.WriteText(&a, r, options))
	testkit.Check(t, report.WriteMarkdown(&b, r))
	return a.String(), b.String()
}

func stuckOn(id report.CauseID, symptomOnly bool) report.Node {
	return report.Node{Name: "node", Status: report.Stuck, Cause: id, Findings: []report.Finding{{
		ID: id, Title: "The title", Role: report.Cause, Count: 1, SymptomOnly: symptomOnly, Why: []string{"It came first."},
		Evidence: []report.Evidence{{Source: "nodeup", Text: "the evidence"}}, Fix: []string{"Look:\n  df -h", "Wait."},
	}}}
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
	}
}

func TestSuspectsLeadOnlyWhereNoExactCauseIsKnown(t *testing.T) {
	suspects := []report.Suspect{{Source: "kubelet", Text: "the suspect", Count: 1200, Next: "sudo journalctl -u kubelet"}}
	for _, test := range []struct {
		node  report.Node
		parts []string
	}{
		{report.Node{Status: report.Unknown, Summary: "the summary"}, []string{"kubelet, 1,200 times", "the suspect", " sudo journalctl -u kubelet\n", "the summary"}},
		{stuckOn("unit.crash-loop", true), []string{"the suspect", "the evidence", "df -h"}},
		{stuckOn("host.disk-full", false), []string{"the evidence", "df -h", "the suspect"}},
	} {
		test.node.Suspects = suspects
		text, markdown := both(t, report.TextOptions{}, test.node)
		inOrder(t, text, test.parts...)
		if test.node.Status == report.Stuck {
			inOrder(t, markdown, test.parts...)
		} else {
			inOrder(t, markdown, "the summary", "the suspect", "```sh\nsudo journalctl -u kubelet\n```")
		}
	}
}

func TestTheTextGivesReasonsOnlyWhenAsked(t *testing.T) {
	for _, why := range []bool{false, true} {
		if text, _ := both(t, report.TextOptions{Why: why}, stuckOn("a.b", false)); strings.Contains(text, "It came first.") != why {
			t.Errorf("Why is %t:\n%s", why, text)
		}
	}
}

func TestATicketSpendsOneLineOnWhatIsUnknownOrPassed(t *testing.T) {
	n := stuckOn("a.b", false)
	n.Facts = report.Facts{Cluster: "a.test", CNI: "cilium"}
	n.Probes = []report.Probe{{Name: "imds", Result: report.Pass}, {Name: "s3", Result: report.Fail, Detail: "denied"}, {Name: "sts", Result: report.Pass}}
	text, markdown := both(t, report.TextOptions{}, n)
	inOrder(t, text, "STUCK   cluster a.test\n")
	inOrder(t, markdown, "## STUCK\n", "the evidence", "1. Look:\n   ```sh\n   df -h\n   ```\n2. Wait.", "| CNI | `cilium` |",
		"\nNot known: kOps (nodeup), Kubernetes, OS, Runtime, Cloud, Role.\n", "`denied`", "\nPassed: `imds`, `sts`.\n", "nodediag 1.2.3")
}

func TestNodesShareAFixButGroupsThatCannotLaunchDoNot(t *testing.T) {
	for id, want := range map[report.CauseID]int{"host.disk-full": 1, "cluster.launch-failed": 2} {
		if text, _ := both(t, report.TextOptions{}, stuckOn(id, false), stuckOn(id, false)); strings.Count(text, "df -h") != want {
			t.Errorf("want %d fixes:\n%s", want, text)
		}
	}
}

func TestHealthyNodesAreListedUnderTheirOwnSummaries(t *testing.T) {
	healthy := func(name, summary string) report.Node {
		return report.Node{Name: name, Status: report.Healthy, Summary: summary}
	}
	text, _ := both(t, report.TextOptions{}, healthy("a", "Ready."), healthy("b", "Parked."), healthy("c", "Ready."))
	inOrder(t, text, "a, c\n", "Ready.", "b\n", "Parked.")
}

func TestALineOrACommandIsPrintedOnce(t *testing.T) {
	for _, symptomOnly := range []bool{true, false} {
		n := stuckOn("unit.crash-loop", symptomOnly)
		n.Suspects = []report.Suspect{{Source: "kubelet", Text: "the evidence", Next: "df -h"}}
		text, markdown := both(t, report.TextOptions{}, n)
		if all := text + markdown; strings.Count(all, "the evidence") != 2 || strings.Count(all, "df -h") != 2 {
			t.Error(all)
		}
	}
}

func TestTheTextQuotesOneErrorOnceAndOneSecondAsNoPeriod(t *testing.T) {
	reason := strings.Repeat("pull: ", 15) + "timeout"
	n := stuckOn("runtime.image-pull", false)
	f := &n.Findings[0]
	f.Evidence = []report.Evidence{{Text: "run: " + reason}, {Text: "create: " + reason}, {Text: "sync: " + reason + " elsewhere"}}
	f.First = time.Unix(1e9, 0)
	f.Last = f.First.Add(time.Millisecond)
	text, markdown := both(t, report.TextOptions{}, n)
	if strings.Contains(text, "create:") || !strings.Contains(text, "sync:") || !strings.Contains(markdown, "create:") || strings.Contains(text, "since") {
		t.Error(text, markdown)
	}
}

func TestTheTextOpensWithTheReportsStatusAndFoldsEqualGaps(t *testing.T) {
	well := func(name string) report.Node {
		return report.Node{Name: name, Status: report.Healthy, Gaps: []string{"no ssh"}}
	}
	for want, nodes := range map[string][]report.Node{
		`^UNKNOWN +no nodes\n`:      nil,
		`^UNKNOWN +1 node: healthy`: {well("a")},
		`Gaps +a, b: no ssh\n+$`:    {well("a"), well("b")},
	} {
		var text strings.Builder
		if err := report.WriteText(&text, report.Report{Status: report.Unknown, Nodes: nodes}, report.TextOptions{}); err != nil || !regexp.MustCompile(want).MatchString(text.String()) {
			t.Errorf("want /%s/, got %v:\n%s", want, err, &text)
		}
	}
}
