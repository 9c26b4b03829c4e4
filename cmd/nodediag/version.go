package main

import (
	"cmp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"nodediag/internal/render"
)

// The Makefile sets these. Go's build information fills in what it doesn't.
var version, commit string

func init() {
	if info, ok := debug.ReadBuildInfo(); ok {
		built, revision := versionIn(info)
		version, commit = cmp.Or(version, built), cmp.Or(commit, revision)
	}
	version = cmp.Or(version, "devel")
}

// versionIn returns the version and the commit that go build or go install recorded, or "".
func versionIn(info *debug.BuildInfo) (version, commit string) {
	if info.Main.Version != "(devel)" {
		version = strings.TrimPrefix(info.Main.Version, "v")
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
	}
	return version, commit
}

func versionText() string {
	if commit == "" {
		return version
	}
	return version + " (commit " + commit[:min(len(commit), 12)] + ")"
}

// build is the page that the version command prints.
type build struct {
	Version string `json:"version"`
	Commit  string `json:"commit,omitempty"`
}

func (build) Text(render.Terminal) string { return "nodediag " + versionText() + "\n" }

func (b build) Markdown() string { return b.Text(render.Terminal{}) }

func (a *app) versionCommand() *cobra.Command {
	return honour(&cobra.Command{
		Use: "version", Short: "Print the version and the commit", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.printPage(build{version, commit}) },
	}, []string{"output"})
}
