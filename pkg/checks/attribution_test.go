package checks_test

import (
	"fmt"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func TestUnknownLastWordsGoToWhoeverThePasteNames(t *testing.T) {
	const (
		died    = "F0312 09:00:00.000000 4321 x.go:1] " + bentWidget
		diedPod = "F0312 09:00:00.000000 7 x.go:1] " + bentWidget
		tag     = "Mar 12 09:00:00 n1 "
	)
	for paste, want := range map[string]report.CauseID{
		died:                                  "",
		"kubelet: " + died:                    "unit.crash-loop",
		"backup: " + died:                     "",
		"│ kops-controller " + diedPod:        "pod.crash-loop",
		"Logs of kube-scheduler:\n" + diedPod: "pod.crash-loop",
		"Logs of kube-scheduler and kubelet:\n" + diedPod:                                                              "",
		"kube-scheduler is up:\n" + diedPod:                                                                            "",
		"$ cat /var/log/kube-apiserver.log\nError: " + bentWidget:                                                      "pod.crash-loop",
		"$ cat /var/log/backup.log\nError: " + bentWidget:                                                              "",
		tag + "containerd[9]: containerd: " + bentWidget:                                                               "unit.crash-loop",
		tag + "kubelet[9]: I0312 09:00:00.000000 9 x.go:1] starting\n" + tag + "kubelet[9]: Error: " + bentWidget:      "unit.crash-loop",
		tag + "kubelet[9]: W0312 09:00:00.000000 9 x.go:1] helper failed\n" + tag + "kubelet[9]: Error: " + bentWidget: "",
		tag + `kubelet[9]: E0312 09:00:00.000000 9 x.go:1] "Failed to run kubelet" err="` + bentWidget + `"`:           "unit.crash-loop",
		tag + `kubelet[9]: E0312 09:00:00.000000 9 x.go:1] "Failed to run a hook" err="` + bentWidget + `"`:            "",
		tag + "start.sh[9]: F0312 09:00:00.000000 4321 kubelet.go:1] " + bentWidget:                                    "unit.crash-loop",
	} {
		node := checks.Diagnose(t.Context(), checks.Options{}, text("paste", paste))
		if node.Cause != want || len(node.Suspects) == 0 || !strings.Contains(node.Suspects[0].Text, bentWidget) {
			t.Errorf("%s: got %q, want %q; suspects %v", paste, node.Cause, want, node.Suspects)
		}
	}
}

func TestALineWithNoErrorInItIsALeadOnlyInAShortPaste(t *testing.T) {
	const waiting = "I0312 09:00:00.000000 7 x.go:1] still waiting for the widget\n"
	for paste, want := range map[string]string{
		bentWidget: bentWidget,
		waiting:    "still waiting for the widget",
		"I0312 09:00:00.000000 7 x.go:1] the widget is straight": "",
		bentWidget + "\nthe spring failed":                       "the spring failed; " + bentWidget,
		"NAME READY STATUS":                                      "",
		`E0312 09:00:00.000000 4321 kubelet.go:1] "Error getting node" err="node n1 not found"`: `"Error getting node" err="node n1 not found"`,
		"E0312 09:00:00.000000 4321 kubelet.go:1] Image garbage collection failed once":         "",
		bentWidget + "\n" + scriptBegan:        "",
		bentWidget + numbered(50, "\nline %d"): "",
	} {
		var got []string
		for _, suspect := range checks.Diagnose(t.Context(), checks.Options{}, text("paste", paste)).Suspects {
			got = append(got, suspect.Text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%.60q: got %q, want %q", paste, got, want)
		}
	}
}

func numbered(lines int, format string) (all string) {
	for i := range lines {
		all += fmt.Sprintf(format, i)
	}
	return all
}

func TestALogGivesTheValuesThatAFixNeeds(t *testing.T) {
	log := begunLog().Nodeup("I context.go", "Local Hostname: "+testkit.Instance+".eu-west-1.compute.internal").
		Klog("etcd-manager", 7, "I volumes.go", "AWS API Request: volumes matching tags [KubernetesCluster="+testkit.Cluster+" k8s.io/etcd/main]")
	if facts := checks.Diagnose(t.Context(), checks.Options{}, logOf(log)).Facts; facts.InstanceID != testkit.Instance || facts.Cluster != testkit.Cluster {
		t.Errorf("%+v", facts)
	}
}

func TestAQuoteOfEtcdLeavesOutItsStack(t *testing.T) {
	const said = `{"level":"fatal","msg":"` + bentWidget + `"`
	node := checks.Diagnose(t.Context(), checks.Options{}, text("etcd.log", said+`,"stacktrace":"main.main\n\tmain.go:1"}`))
	if cause := node.RootCause(); cause == nil || cause.Evidence[0].Text != said+"}" {
		t.Errorf("%+v", node.Findings)
	}
}
