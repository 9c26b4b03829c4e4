package probe

import (
	"context"
	"testing"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
	"nodediag/internal/testkit"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

func TestAProbeThatPanicsOrHangsCostsOnlyItsOwnResult(t *testing.T) {
	target := Target{Config: &node.Config{Root: rootfs.Root(t.TempDir())}, Secrets: &redact.Secrets{}, Log: zap.NewNop(), Timeout: 500 * time.Millisecond}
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

func TestOnlyAnEC2MachineAsksTheMetadataService(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "")
	for _, test := range []struct {
		file, id string
		asks     bool
	}{
		{"sys/class/dmi/id/sys_vendor", "Amazon EC2\n", true},
		{"sys/hypervisor/uuid", "ec2e1916-9099-7caf-fd21-012345abcdef\n", true},
		{"sys/class/dmi/id/sys_vendor", "OpenStack Foundation\n", false},
		{"sys/hypervisor/uuid", "0ec21916-9099-7caf-fd21-012345abcdef\n", false},
	} {
		if got := metadataEndpoint(rootfs.Root(testkit.NewTree(t).Put(test.file, test.id).Dir)); (got != "") != test.asks {
			t.Errorf("%+v: %q", test, got)
		}
	}
}
