package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"nodediag/cmd/nodediag/internal/userdata"
	"nodediag/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nodediag": main})
}

// TestScripts runs each story in testdata as an operator would, beside stand-ins for AWS and some made-up nodes.
func TestScripts(t *testing.T) {
	aws := (&testkit.AWS{Faults: map[string]http.HandlerFunc{"get": testkit.Refuse(403, "AccessDenied")}}).Start(t)
	repo, err := filepath.Abs("../..")
	testkit.Check(t, err)
	stuck := testkit.NewTree(t).Kops("1.21.1", "Node", testkit.Cluster, testkit.ConfigBase).
		Journal(testkit.NewBoot(time.Now().Add(-70*time.Second)).Start("1.21.1").FailTask(5, testkit.BootstrapTask, testkit.STSRefusal))
	healthy := testkit.NewTree(t).Journal(testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.21.1").Finish().Join().Wait(5 * time.Minute).Noise())
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "AWS_EC2_METADATA_SERVICE_ENDPOINT="+aws.URL, "AWS_ENDPOINT_URL="+aws.URL, "DBUS_SYSTEM_BUS_ADDRESS=unix:path=/nonexistent",
				"REPO="+repo, "STUCK="+stuck.Dir, "HEALTHY="+healthy.Dir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs nodediag, and checks its exit code: exits CODE ARGUMENT...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if failure := (*exec.ExitError)(nil); errors.As(ts.Exec("nodediag", args[1:]...), &failure) {
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func TestTheUserDataEntryIsYAMLThatHoldsTheScript(t *testing.T) {
	download := userdata.Download{URL: "https://downloads.example.com/tools/nodediag/1.0.0/nodediag-linux-amd64", Sum: strings.Repeat("a", 64)}
	script, err := userdata.Script(userdata.Options{Default: download, ARM64: download, Proxy: "http://proxy.example.com:3128", Upload: "s3://example-reports/nodes"})
	testkit.Check(t, err)
	var spec struct {
		Parts []struct{ Name, Type, Content string } `yaml:"additionalUserData"`
	}
	testkit.Check(t, yaml.Unmarshal([]byte(userdata.Entry(script)), &spec))
	if part := spec.Parts[0]; part.Content != script || part.Name >= "nodeup.sh" || part.Type != "text/x-shellscript" || len(script) >= 2048 || strings.Contains(script, "{{") {
		t.Errorf("%d bytes: %+v", len(script), part)
	}
}
