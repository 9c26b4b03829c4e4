package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nodediag/internal/testkit"
)

// A stand-in for a release, which as older ones do names only the first thing that it refuses.
const standIn = `#!/bin/sh
case $1 in
--version) echo Kubernetes v%s.3 ;;
--help) echo '%s=true|false (ALPHA - default=false)' ;;
--feature-gates=*) for setting in $(echo "${1#*=}" | tr , ' '); do
	case $setting in
	%s) echo "cannot set feature gate ${setting%%=*} to"; exit 1 ;;
	%s) ;;
	*) echo "unrecognized feature gate: ${setting%%=*}"; exit 1 ;;
	esac
done ;;
%s) echo "unknown flag: $2"; exit 1 ;;
*) echo "unknown flag: ${1%%=*}"; exit 1 ;;
esac
`

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755))
	}
	return dir
}

func TestTheTablesFollowTheBinariesAndKeepADateBetweenThem(t *testing.T) {
	binaries := func(version, listed, locked, free, flags string) string {
		script := fmt.Sprintf(standIn, version, listed, locked, free, flags)
		return folderOf(t, map[string]string{"kube-apiserver": script, "kubelet": script})
	}
	tsv := strings.NewReplacer(" ", "\t").Replace
	const gates, flags = "gate seen locked locked_to removed\n", "component flag setting seen removed refused_from only_if\n"
	dir := folderOf(t, map[string]string{
		"measured.tsv": "release\n", "flags.tsv": tsv(flags), "gates.tsv": tsv(gates + "Between - - - 1.41\nOff - - - -\nWrong - 1.30 true 1.31\n"),
		"kops.go": "package a\ntype KubeletConfigSpec struct {\nA int `json:\"gone,omitempty\" flag:\"gone\"`\nB int `json:\"kept\" flag:\"kept,repeat\"`\nC int `json:\"c\"`\n}",
	})
	testkit.Check(t, update(dir, filepath.Join(dir, "kops.go"), []string{
		binaries("1.42", "New", "Off=true", "New=*|Off=*|Wrong=*", "--kept=0"),
		binaries("1.40", "Old", "Old=false", "Between=*|Off=*|Old=*|Wrong=*", "--kept=0|--gone=0"),
	}))
	for name, want := range map[string]string{
		"measured.tsv": "release\n1.40\n1.42\n",
		"gates.tsv":    gates + "Between 1.40 - - 1.41\nNew 1.42 - - -\nOff 1.40 1.42 false -\nOld 1.40 1.40 true 1.42\nWrong 1.40 - - -\n",
		"flags.tsv":    flags + "kubelet --gone gone 1.40 1.42 - -\nkubelet --kept kept 1.40 - - -\n",
	} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != tsv(want) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}

	silent := folderOf(t, map[string]string{"kube-apiserver": "#!/bin/sh\necho Kubernetes v1.43.0\n"})
	if err := update(dir, "", []string{silent}); err == nil || !strings.Contains(err.Error(), "made-up gate") {
		t.Errorf("a release that refuses nothing: %v", err)
	}
}
