package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"nodediag/internal/render"
	"nodediag/internal/rootfs"
	"nodediag/pkg/report"
)

func (a *app) textOptions() report.TextOptions {
	terminal := render.TerminalOf(os.Stdout)
	return report.TextOptions{Color: terminal.Color, Width: terminal.Width, Why: a.why}
}

// print writes the report, and sets the exit code by it.
func (a *app) print(r report.Report) (err error) {
	a.progress.Done()
	a.warnOfUnusedFacts(r.Nodes)
	a.exitCode, r.Version = r.Status.ExitCode(), report.Version(version)
	var out bytes.Buffer
	switch a.output {
	case "json":
		err = report.WriteJSON(&out, r)
	case "markdown":
		if a.pseudonyms != nil {
			a.pseudonyms.Apply(&r)
		}
		err = errors.Join(report.WriteMarkdown(&out, r), a.writeMapping())
	default:
		err = report.WriteText(&out, r, a.textOptions())
	}
	if a.mapping != "" && !a.mappingUsed {
		complain(errors.New("--mapping was not written: only Markdown and bundles have pseudonyms"))
	}
	return errors.Join(err, toStdout(out.Bytes()))
}

// warnOfUnusedFacts says so where a fact on the command line is not the one in the report: the input's own wins.
func (a *app) warnOfUnusedFacts(nodes []report.Node) {
	for _, fact := range []struct {
		flag, given string
		of          func(report.Facts) string
	}{
		{"cluster", a.cluster, func(f report.Facts) string { return f.Cluster }},
		{"kops-version", a.options().KopsVersion, func(f report.Facts) string { return f.KopsVersion }},
		{"role", string(a.role), func(f report.Facts) string { return string(f.Role) }},
	} {
		for _, n := range nodes {
			used := fact.of(n.Facts)
			if fact.given == "" || used == fact.given || fact.flag == "kops-version" && strings.HasPrefix(used, fact.given+".") {
				continue
			}
			reason := "its input says " + used
			if used == "" {
				reason = "it was not diagnosed in this run"
			}
			complain(fmt.Errorf("--%s is ignored for %s: %s", fact.flag, render.OneLine(n.Name), render.OneLine(reason)))
			break
		}
	}
}

// page is something that can be printed in each form.
type page interface {
	Text(render.Terminal) string
	Markdown() string
}

func (a *app) printPage(p page) error {
	switch a.output {
	case "json":
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return errors.Join(encoder.Encode(p), toStdout(out.Bytes()))
	case "markdown":
		return toStdout([]byte(p.Markdown()))
	}
	return toStdout([]byte(p.Text(render.TerminalOf(os.Stdout))))
}

func toStdout(data []byte) error {
	if _, err := os.Stdout.Write(data); err != nil {
		return fmt.Errorf("can't write to standard output: %w", rootfs.Reason(err))
	}
	return nil
}
