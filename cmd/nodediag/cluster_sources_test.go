package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/internal/testkit/fakeaws"
)

// stuckBundle is the bundle of a node whose bootstrap fails for a reason.
func stuckBundle(t *testing.T, reason string) string {
	tree := testkit.NewTree(t).Kops("1.21.1", "Node", shop, testkit.ConfigBase).
		Journal(testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.21.1").FailTask(5, testkit.BootstrapTask, reason))
	archive, _ := exec.Command("nodediag", "bundle", "--root", tree.Dir, "--file", "-").Output() // it exits 1, for a stuck node
	return string(archive)
}

// ownReport is what nodediag prints on a node.
func ownReport(status string) string {
	cause, findings := "null", ""
	if status == "stuck" {
		cause, findings = `"package.locked"`, `{"id": "package.locked", "title": "Locked", "role": "cause"}`
	}
	return fmt.Sprintf(`{"schema": 1, "status": %[1]q, "nodes": [{"name": "ip-1", "status": %[1]q, "cause": %[2]s, "findings": [%[3]s],
		"facts": {"cluster": "other", "role": "control-plane", "kops_version": "1.29.2"}}]}`, status, cause, findings)
}

func TestClusterReadsUploadedBundles(t *testing.T) {
	t.Parallel()
	rejected, unresolved, console := stuckBundle(t, testkit.STSRefusal), stuckBundle(t, testkit.NoRecord), verdictOn("host.disk-full", "x")
	const stamp = "-20260102T150405Z.tar.gz"
	a := nodesOnly(machine{ID: "i-1", Console: console}, machine{ID: "i-host", IP: "10.0.0.2", Console: "nodediag: HEALTHY   n1"}, machine{ID: "i-new-host", IP: "10.0.0.3", Age: time.Hour},
		machine{ID: "i-damaged", Console: console}, machine{ID: "i-ready"}, machine{ID: "i-elsewhere", Console: "nodediag: the bundle is at s3://uploads/other/i-elsewhere" + stamp})
	a.BucketRegion, a.Objects = "us-west-2", []fakeaws.Object{
		{Key: "a/README", Content: "no bundle"},
		{Key: "a/i-1-20260101T000000Z.tar.gz", Content: unresolved, Age: time.Hour},
		{Key: "a/i-1" + stamp, Content: rejected, Age: time.Minute},
		{Key: "a/i-11" + stamp, Content: unresolved},
		{Key: "a/ip-10-0-0-2" + stamp, Content: unresolved},
		{Key: "a/ip-10-0-0-3.eu-west-1.compute.internal" + stamp, Content: rejected, Age: 2 * time.Hour},
		{Key: "a/i-damaged" + stamp, Content: rejected[:len(rejected)/3]},
		{Key: "a/i-ready" + stamp, Content: rejected},
		{Key: "ab/i-elsewhere" + stamp, Content: rejected},
		{Key: "other/i-elsewhere" + stamp, Content: rejected},
	}
	run := clusterRun{account: a, nodes: readyNodes("i-ready"), args: []string{"--uploads", "s3://uploads/a"}}
	r := run.json(t)
	r.want(map[string]string{
		"i-1": "bootstrap.sts-rejected", "i-host": "bootstrap.dns-not-found", "i-new-host": "unknown", "i-damaged": "host.disk-full",
		"i-ready": "healthy", "i-elsewhere": "unknown",
	})
	r.wantGaps()
	if f := r.entry("i-1").Facts; f.Cluster != shop || f.InstanceID != "i-1" || f.KopsVersion != "1.21.1" || f.StateStore != "" {
		t.Errorf("%+v", f)
	}
	r.says(r.fixOf("i-host"), "--name "+shop, "!CLUSTER")
	r.says(r.entry("i-host").Summary, "pseudonyms", "its console is HEALTHY")
	r.says(fmt.Sprint(r.entry("i-damaged").Gaps), "s3://uploads/a/i-damaged")
	r.says(askedOf(a, "s3:GetObject", "key"), "!i-ready", "!elsewhere", "!README", "!20260101")
	run.args = append(run.args, shop, "-o", "markdown")
	r.says(run.raw(t).stdout, "bootstrap.sts-rejected", "!acmecorp", "!10.0.0.2")
}

func TestClusterLogsInOverSSH(t *testing.T) {
	t.Parallel()
	tools := testkit.NewTree(t).Put("10.0.0.1", ownReport("stuck")).Put("10.0.0.2", ownReport("healthy")).Put("10.0.0.3", ownReport("healthy")).Put("ssh", `#!/bin/sh
cd "${0%/*}"; options=
while [ "$1" != -- ]; do options="$options $1"; shift; done
echo "$2$options ${3##*report}" >>log
[ -e "$2" ] || { echo "ubuntu@$2: Permission denied (publickey)." >&2; exit 255; }
echo "nodediag-ready Linux x86_64"; cat >/dev/null; cat "$2"
`)
	testkit.Check(t, os.Chmod(tools.Path("ssh"), 0o700))
	console := verdictOn("host.disk-full", "x")
	run := clusterRun{
		account: nodesOnly(machine{ID: "i-stuck", IP: "10.0.0.1", Console: console}, machine{ID: "i-fine", IP: "10.0.0.2", Console: console},
			machine{ID: "i-impaired", IP: "10.0.0.3", Checks: map[string]string{"systemStatus": "impaired"}},
			machine{ID: "i-refuses", IP: "10.0.0.4", Console: console}, machine{ID: "i-young", IP: "10.0.0.5", Age: time.Minute},
			machine{ID: "i-ready", IP: "10.1.0.1"}, machine{ID: "i-off", IP: "10.1.0.2", State: "stopped"}, machine{ID: "i-warm", IP: "10.1.0.3", Lifecycle: "Warmed:Running"}),
		nodes: readyNodes("i-ready"), env: []string{"PATH=" + tools.Dir + ":" + os.Getenv("PATH")},
	}
	run.json(t)
	if _, err := os.Stat(tools.Path("log")); err == nil {
		t.Error("ssh ran without --ssh")
	}
	run.args = []string{"--ssh", "-l", "ubuntu", "-p", "2222", "--binary", tools.Path("ssh"), "--timeout", "5m", "--", "--no-probe"}
	r := run.json(t)
	r.want(map[string]string{
		"i-stuck": "package.locked", "i-fine": "healthy", "i-impaired": "cluster.instance-impaired", "i-refuses": "host.disk-full",
		"i-young": "starting", "i-ready": "healthy", "i-off": "unknown", "i-warm": "healthy",
	})
	if n := r.entry("i-fine"); n.Facts.Cluster != shop || n.Facts.Role != "worker" || n.Facts.KopsVersion != "1.29.2" || *n.Joined {
		t.Errorf("%+v", n)
	}
	r.says(fmt.Sprint(r.entry("i-refuses").Gaps), "Permission denied (publickey)")
	log, err := os.ReadFile(tools.Path("log"))
	testkit.Check(t, err)
	r.says(string(log), "10.0.0.5 -l ubuntu -p 2222", "--timeout=10s", "--no-probe", "!10.1.0.")
}

func TestClusterGoesInThroughSystemsManager(t *testing.T) {
	t.Parallel()
	const program = "#!/bin/sh\necho \"downloaded $*\"\n"
	const url, sum = "https://downloads.example/nodediag", "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	a := nodesOnly(machine{ID: "i-stuck", Agent: "Online", Stdout: ownReport("stuck")}, machine{ID: "i-unmanaged", Console: verdictOn("host.disk-full", "x")},
		machine{ID: "i-lost", Agent: "ConnectionLost"}, machine{ID: "i-ready", Agent: "Online"},
		machine{ID: "i-cut", Agent: "Online", Stdout: strings.Replace(ownReport("healthy"), "other", strings.Repeat("x", 24000), 1)},
		machine{ID: "i-bare", Agent: "Online", Stderr: "_script.sh: 12: nodediag: not found"})
	r := clusterRun{account: a, nodes: readyNodes("i-ready"), args: []string{
		"--ssm", "--url", url, "--sha256", sum, "--", "--root", "it's $(here)",
	}}.json(t)
	r.want(map[string]string{
		"i-stuck": "package.locked", "i-unmanaged": "host.disk-full", "i-lost": "unknown", "i-ready": "healthy", "i-cut": "unknown", "i-bare": "unknown",
	})
	r.wantGaps()
	for id, words := range map[string]string{"i-lost": "no agent online", "i-cut": "24,000", "i-bare": "give --url"} {
		r.says(fmt.Sprint(r.entry(id).Gaps), words)
	}
	sent := a.Calls("ssm:SendCommand")[0].SSM()
	r.says(fmt.Sprint(sent.InstanceIDs), "[i-stuck i-cut i-bare]")

	// The script runs here, with stand-ins for the two tools that a workstation may lack.
	tools := testkit.NewTree(t).Put("curl", "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\ncp program \"$2\"; echo \"$3\" >fetched\n").
		Put("sha256sum", "#!/bin/sh\ncat >checked\n").Put("program", program)
	node := exec.Command("sh", "-c", `chmod +x curl sha256sum; PATH=$PWD:$PATH; `+sent.Parameters.Commands[0]+"\ncat fetched checked")
	node.Dir = tools.Dir
	out, err := node.CombinedOutput()
	testkit.Check(t, err)
	r.says(string(out), "downloaded --timeout=10s --root it's $(here) -o json", url, sum)
}
