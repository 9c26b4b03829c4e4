package probe

import (
	"context"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/redact"
	"nodediag/internal/testkit"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

func TestAProbeThatPanicsOrHangsCostsOnlyItsOwnResult(t *testing.T) {
	target := Target{Config: node.Load(fstest.MapFS{}, &redact.Secrets{}), Secrets: &redact.Secrets{}, Log: zap.NewNop(), Timeout: 500 * time.Millisecond}
	results := run(t.Context(), target, []probe{
		{"panics", Files, nil, 0.5, func(context.Context, *session) outcome { panic("a bug") }},
		{"hangs", Files, nil, 0.1, func(context.Context, *session) outcome {
			<-t.Context().Done()
			return pass("")
		}},
		{"works", Files, []report.ProbeName{"panics", "hangs"}, 9, func(context.Context, *session) outcome { return pass("fine") }},
	})
	got := report.Node{Probes: results.Probes}
	testkit.WantProbe(t, got, "panics", "skipped", "a bug")
	testkit.WantProbe(t, got, "hangs", "skipped", "time limit")
	testkit.WantProbe(t, got, "works", "pass", "fine")
}

func TestWarningsDontCrowdOutAFailure(t *testing.T) {
	warning := func(dir string) outcome { return fail("host.read-only", "%s", dir).advisory() }
	if o := worstFew([]outcome{warning("a"), warning("b"), fail("host.disk-full", "c")}, 2); o.Advisory || o.Detail != "c; a" {
		t.Errorf("with a failure: %+v", o.Probe)
	}
	if o := worstFew([]outcome{warning("a"), warning("b"), warning("c")}, 2); !o.Advisory || o.Detail != "a; b" {
		t.Errorf("without: %+v", o.Probe)
	}
}
