package watch

import (
	"os"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

func TestAProgramThatHangsOrFailsIsStillToldOfEachChange(t *testing.T) {
	defer func(d time.Duration) { lastCall = d }(lastCall)
	lastCall = 10 * time.Millisecond
	tree := testkit.NewTree(t).Put("tell", `#!/bin/sh
status=$(grep -m1 '"status"')
echo "$status" >>"$0.log"
case $status in *stuck*) sleep 600 ;; *) exit 7 ;; esac
`)
	testkit.Check(t, os.Chmod(tree.Path("tell"), 0o700))
	complaints := make(chan error, 2)
	l := startListener(tree.Path("tell"), func(err error) { complaints <- err })
	l.tell(report.Report{Status: report.Stuck})
	for log := []byte(nil); len(log) == 0; log, _ = os.ReadFile(tree.Path("tell.log")) {
		time.Sleep(10 * time.Millisecond)
	}
	l.tell(report.Report{Status: report.Healthy})
	for _, want := range []string{"took too long", "exit status 7"} {
		if err := <-complaints; !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	l.stop()
	if log, _ := os.ReadFile(tree.Path("tell.log")); strings.Join(strings.Fields(string(log)), "") != `"status":"stuck","status":"healthy",` {
		t.Errorf("%s", log)
	}
}

func TestABacklogKeepsTheNewestReports(t *testing.T) {
	l := &listener{reports: make(chan report.Report, backlog)}
	for n := range 10 {
		l.tell(report.Report{Schema: n})
	}
	if oldest := <-l.reports; oldest.Schema != 10-backlog {
		t.Error(oldest.Schema)
	}
}
