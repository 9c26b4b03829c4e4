package probe_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func TestMain(m *testing.M) {
	testkit.Isolate()
	os.Exit(m.Run())
}

type faults = map[string]http.HandlerFunc

const stored = "/" + testkit.Bucket + "/" + testkit.Cluster + "/"

func live(t *testing.T, tree testkit.Tree) report.Node {
	return checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir, Live: true, Network: true, Timeout: 2 * time.Second})
}

// together runs a table's rows at once. They mostly wait for retries, and t.Parallel allows only one for each core.
func together[Row any](t *testing.T, rows []Row, test func(*testing.T, Row)) {
	var group sync.WaitGroup
	for i, row := range rows {
		group.Go(func() { t.Run(fmt.Sprint("row ", i+1), func(t *testing.T) { test(t, row) }) })
	}
	group.Wait()
}

// booted starts the log of a boot that began a while ago.
func booted(ago time.Duration, version string) *testkit.Boot {
	return testkit.NewBoot(time.Now().Add(-ago)).Start(version)
}

func hasFailed(p report.Probe) bool { return p.Result == report.Fail }

func wantNoFailedProbe(t *testing.T, node report.Node) {
	t.Helper()
	if node.Status == report.Stuck || slices.ContainsFunc(node.Probes, hasFailed) {
		t.Errorf("%s: %+v", testkit.Digest(node), node.Probes)
	}
}
