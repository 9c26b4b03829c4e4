//go:build lab

// Package lab tests the release binaries against real parts. `make test-lab` runs it in namespaces of its own.
package lab

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

var (
	dist     = os.Getenv("LAB_DIST")
	nodediag = filepath.Join(dist, "nodediag-linux-"+runtime.GOARCH)
)

func TestMain(m *testing.M) {
	if own, _ := os.Readlink("/proc/self/ns/net"); dist == "" || own == os.Getenv("LAB_HOST_NETWORK") {
		fmt.Fprintln(os.Stderr, "these tests change the network, so they run only through make test-lab")
		os.Exit(1)
	}
	if err := exec.Command("ip", "link", "set", "lo", "up").Run(); err != nil {
		panic(err)
	}
	testkit.Isolate()
	os.Exit(m.Run())
}

// sh runs a script that must succeed, and returns its output.
func sh(t *testing.T, script string, args ...string) string {
	t.Helper()
	cmd := exec.Command("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", script, err, out, &complaints)
	}
	return string(out)
}

// run returns a command's output, errors and exit code.
func run(command ...string) (stdout, stderr string, code int) {
	cmd := exec.Command(command[0], command[1:]...)
	var out, complaints strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &complaints
	if err := cmd.Run(); cmd.ProcessState == nil {
		return "", err.Error(), -1
	}
	return out.String(), complaints.String(), cmd.ProcessState.ExitCode()
}

// reportOf runs a command that ends in nodediag and its arguments.
func reportOf(t *testing.T, command ...string) report.Report {
	t.Helper()
	stdout, stderr, code := run(command...)
	var r report.Report
	if err := json.Unmarshal([]byte(stdout), &r); err != nil || code != r.Status.ExitCode() {
		t.Fatalf("%v: exit %d, %v\n%s%s", command, code, err, stdout, stderr)
	}
	return r
}

func probed(t *testing.T, tree testkit.Tree) report.Node {
	t.Helper()
	return reportOf(t, nodediag, "-o", "json", "--root", tree.Dir, "--probe", "--timeout", "4s").Nodes[0]
}

// serve starts a server for the length of the test, and waits until it listens.
func serve(t *testing.T, address string, command ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testkit.Check(t, err)
	cmd.Stdout, cmd.Stderr = log, log
	testkit.Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		log.Close()
	})
	for range 900 {
		if conn, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			conn.Close()
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("%v never listened: %s", command, sh(t, `cat "$1"`, log.Name()))
}

// mount puts a tmpfs on a folder for the length of the test.
func mount(t *testing.T, dir, options string) {
	sh(t, `mkdir -p "$1" && mount -t tmpfs -o "$2" lab "$1"`, dir, options)
	t.Cleanup(func() { sh(t, `umount -l "$1"`, dir) })
}

// dropping makes the firewall drop some incoming packets for the length of the test.
func dropping(t *testing.T, match string) {
	sh(t, `nft "add table inet lab; add chain inet lab in { type filter hook input priority 0; }; add rule inet lab in $1 drop"`, match)
	t.Cleanup(func() { sh(t, "nft delete table inet lab") })
}

func anHourAgo() *testkit.Boot { return testkit.NewBoot(time.Now().Add(-time.Hour)) }

func gossipLoop() *testkit.Boot {
	return anHourAgo().Start("1.20.0").Repeat(5, func(b *testkit.Boot) { b.GossipRound() })
}

const gossipVerdict = "stuck: cause gossip.no-private-ip x15, effect gossip.name-unresolved x5"
