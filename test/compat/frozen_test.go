package compat_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
	"nodediag/pkg/source"
)

const cniCame = "resolved cni.not-initialized x1"

// releasedVerdicts has, for each bundle, what the release said of its nodes. The report of the same name is its output.
var releasedVerdicts = map[string]string{
	"cluster":        "stuck: cause etcd.no-quorum x40, effect apiserver.not-listening x40 | stuck: effect bootstrap.refused x120 | healthy: " + cniCame,
	"crash-loop":     "stuck: cause kubelet.swap-enabled x350",
	"gossip":         "stuck: cause gossip.no-private-ip x180, effect gossip.name-unresolved x60",
	"hook":           "stuck: cause service.hook-failed x25, " + cniCame,
	"probe-confirms": "stuck: cause statestore.access-denied x20, warning bootstrap.dns-resolver x1",
	"probe-warns":    "healthy: warning statestore.access-denied x1, warning bootstrap.dns-resolver x1, " + cniCame,
	"reboot-healthy": "healthy: resolved statestore.access-denied x30, " + cniCame,
	"reboot-stuck":   "stuck: cause bootstrap.sts-rejected x17, " + cniCame,
	"unit-states":    "stuck: cause kubelet.swap-enabled x1190",
	"unknown":        "unknown",
}

func open(t *testing.T, path, want string) report.Report {
	t.Helper()
	opened, err := source.Diagnose(t.Context(), checks.Options{}, "testdata/"+path)
	testkit.Check(t, err)
	var verdicts []string
	for _, node := range opened.Nodes {
		verdicts = append(verdicts, testkit.Digest(node))
	}
	if got := strings.Join(verdicts, " | "); got != want || len(opened.Gaps) > 0 {
		t.Fatalf("%s, with the gaps %q:\n got %s\nwant %s", path, opened.Gaps, got, want)
	}
	return opened
}

func TestAReleasedReportOpensWhole(t *testing.T) {
	for name, want := range releasedVerdicts {
		t.Run(name, func(t *testing.T) {
			path := "reports/" + name + ".json"
			wantAllOf(t, frozen(t, path), open(t, path, want))
		})
	}
}

func TestAReleasedBundleGivesItsVerdictAgain(t *testing.T) {
	for name, want := range releasedVerdicts {
		t.Run(name, func(t *testing.T) {
			// A bundle is diagnosed anew, so its wording and its boot line may improve.
			wantAllOf(t, frozen(t, "reports/"+name+".json"), open(t, "bundles/"+name+".tar.gz", want), "summary", "title", "explanation", "evidence", "fix", "stages")
		})
	}
}

// wantAllOf checks that a report's JSON has each value of the released one, but for some keys. It may have more.
func wantAllOf(t *testing.T, released []byte, opened report.Report, except ...string) {
	t.Helper()
	var written bytes.Buffer
	testkit.Check(t, report.WriteJSON(&written, opened))
	got := leaves(t, written.Bytes(), except)
	for path, want := range leaves(t, released, except) {
		if have, found := got[path]; !found || have != want {
			t.Errorf("%s is %v, and was %v", path, have, want)
		}
	}
}

// leaves returns a JSON document's values by their paths.
func leaves(t *testing.T, document []byte, except []string) map[string]any {
	t.Helper()
	found := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range except {
				delete(value, key)
			}
			for key, child := range value {
				walk(path+"."+key, child)
			}
		case []any:
			found[path] = "a list"
			for i, child := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), child)
			}
		default:
			found[path] = value
		}
	}
	var root any
	testkit.Check(t, json.Unmarshal(document, &root))
	walk("", root)
	return found
}
