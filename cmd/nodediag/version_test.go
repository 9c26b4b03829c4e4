package main

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionComesFromTheBuildInformation(t *testing.T) {
	revision := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0123abc"}}
	for module, want := range map[string]string{"v1.2.0": "1.2.0", "v0.0.0-20260101000000-0123abc+dirty": "0.0.0-20260101000000-0123abc+dirty", "(devel)": ""} {
		if version, commit := versionIn(&debug.BuildInfo{Main: debug.Module{Version: module}, Settings: revision}); version != want || commit != "0123abc" {
			t.Errorf("%s: got %q at %q", module, version, commit)
		}
	}
}
