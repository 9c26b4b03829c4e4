package main

import (
	"cmp"
	"encoding/json"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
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

func (a *app) versionCommand() *cobra.Command {
	return honour(&cobra.Command{
		Use: "version", Short: "Print the version and the commit", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.output != "json" {
				return toStdout([]byte("nodediag " + versionText() + "\n"))
			}
			return json.NewEncoder(os.Stdout).Encode(struct {
				Version string `json:"version"`
				Commit  string `json:"commit,omitempty"`
			}{version, commit})
		},
	}, "output")
}
