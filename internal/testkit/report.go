package testkit

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"nodediag/pkg/report"
)

// Digest puts a verdict in one line: "stuck: cause a.b x3, effect c.d x1".
func Digest(node report.Node) string {
	var findings []string
	for _, f := range node.Findings {
		findings = append(findings, fmt.Sprintf("%s %s x%d", f.Role, f.ID, f.Count))
	}
	return strings.TrimSuffix(string(node.Status)+": "+strings.Join(findings, ", "), ": ")
}

// WantProbe checks a probe's outcome, given as "pass", "skipped" or the cause of a failure, and words in its detail.
func WantProbe(t testing.TB, node report.Node, name report.ProbeName, want, words string) {
	t.Helper()
	for _, probe := range node.Probes {
		if probe.Name != name {
			continue
		}
		got := string(probe.Result)
		if probe.Result == report.Fail {
			got = string(probe.Cause)
		}
		if got != want || !strings.Contains(probe.Detail, words) {
			t.Errorf("%s: got %s (%s), want %s (%s)", name, got, probe.Detail, want, words)
		}
		if text := fmt.Sprint(node); strings.Contains(text, SessionToken) || strings.Contains(text, SecretKey) || strings.Contains(text, AccessKey) {
			t.Errorf("a credential is in the report: %s", text)
		}
		return
	}
	t.Errorf("no %s probe in %+v", name, node)
}

// Unpack returns the names and contents of a .tar.gz as one text.
func Unpack(t testing.TB, archive []byte) string {
	t.Helper()
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	Check(t, err)
	var all strings.Builder
	for files := tar.NewReader(unpacked); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return all.String()
		}
		Check(t, err)
		all.WriteString("\n== " + header.Name + "\n")
		_, err = io.Copy(&all, files)
		Check(t, err)
	}
}
