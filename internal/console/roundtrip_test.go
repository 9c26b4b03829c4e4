package console_test

import (
	"flag"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nodediag/internal/console"
	"nodediag/pkg/report"
)

func TestWhatWatchWritesIsReadBack(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	// These words look like the form's own parts.
	word := rapid.SampledFrom(strings.Fields(`the task kops-controller.internal.example.org Cause Fix HEALTHY STUCK nodediag: "quoted" 403`))
	sentence := func(t *rapid.T, most int) string {
		return "x " + strings.Join(rapid.SliceOfN(word, 1, most).Draw(t, "words"), " ")
	}
	maybe := func(t *rapid.T, text string) string { return rapid.SampledFrom([]string{text, ""}).Draw(t, "part") }
	rapid.Check(t, func(t *rapid.T) {
		want := console.Verdict{
			Status: "stuck", Cause: "site.own-fault", Title: sentence(t, 25), Subject: maybe(t, "Service/kubelet.service"), Count: rapid.IntRange(1, 5000).Draw(t, "count"),
			Evidence: []string{sentence(t, 10), sentence(t, 10)},
			Name:     "ip-10-0-0-1", Role: maybe(t, "control-plane"), Cluster: maybe(t, "shop.example.org"), KopsVersion: maybe(t, "1.30.1"),
		}
		now := time.Date(2026, 1, 2, 15, 4, 5, 0, time.UTC)
		node := report.Node{
			Name: want.Name, Status: report.Stuck, Cause: "site.own-fault", Summary: sentence(t, 30), Since: now.Add(-time.Hour), AsOf: now,
			Facts: report.Facts{Role: report.NodeRole(want.Role), Cluster: want.Cluster, KopsVersion: want.KopsVersion},
			Findings: []report.Finding{{
				ID: "site.own-fault", Title: want.Title, Role: report.Cause, Subject: want.Subject, Count: want.Count, First: now.Add(-time.Hour), Last: now,
				Evidence: []report.Evidence{{Text: want.Evidence[0]}, {Text: want.Evidence[1]}}, Fix: []string{sentence(t, 40), "Run:\n  HEALTHY [a.b]"},
				SymptomOnly: rapid.Bool().Draw(t, "vague"),
			}},
			Suspects: []report.Suspect{{Source: "kubelet", Text: maybe(t, want.Evidence[0]) + maybe(t, "!")}},
		}
		var text strings.Builder
		if err := report.WriteText(&text, report.Report{Nodes: []report.Node{node}}, report.TextOptions{Brief: true}); err != nil {
			t.Fatal(err)
		}
		var s console.Scanner
		for line := range strings.SplitSeq(console.Mark(text.String()), "\n") {
			s.Add(line)
		}
		if got, _ := s.Last(); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v\nwant %+v", &text, got, want)
		}
	})
}
