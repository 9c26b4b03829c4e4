package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/pkg/report"
)

func (o *outputs) metrics(node *report.Node, now time.Time) {
	if o.MetricsFile == "" {
		return
	}
	// On a first boot, whatever installs node_exporter has yet to make the folder.
	err := os.MkdirAll(filepath.Dir(o.MetricsFile), 0o755)
	if err == nil {
		err = atomicfile.Write(o.MetricsFile, []byte(gauges(node, now)), 0o644)
	}
	if err != nil {
		o.Complain(fmt.Errorf("--metrics-file %s: %w", o.MetricsFile, err))
	}
}

// gauges writes Prometheus's text format. The labels' values are statuses and ids, which need no escaping.
func gauges(node *report.Node, now time.Time) string {
	var text strings.Builder
	gauge := func(name, help string, samples ...string) {
		fmt.Fprintf(&text, "# HELP nodediag_%[1]s %[2]s\n# TYPE nodediag_%[1]s gauge\n", name, help)
		for _, sample := range samples {
			fmt.Fprintf(&text, "nodediag_%s%s\n", name, sample)
		}
	}
	var statuses []string
	for _, status := range []report.Status{report.Stuck, report.Unknown, report.Starting, report.Healthy} {
		value := 0
		if status == node.Status {
			value = 1
		}
		statuses = append(statuses, fmt.Sprintf("{status=%q} %d", status, value))
	}
	gauge("status", "1 for the node's status, and 0 for the others.", statuses...)
	if cause := node.RootCause(); cause != nil {
		gauge("cause", "1 for the cause that keeps the node stuck.", fmt.Sprintf("{cause=%q} 1", cause.ID))
		gauge("failures", "How often the cause's failure has happened.", fmt.Sprintf(" %d", cause.Count))
	}
	gauge("last_check_timestamp_seconds", "When watch last wrote this file.", fmt.Sprintf(" %d", now.Unix()))
	return text.String()
}
