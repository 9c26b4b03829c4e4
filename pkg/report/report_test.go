package report_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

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
