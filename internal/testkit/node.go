// Package testkit has the made-up nodes and stand-in servers that the tests and the benchmark share.
package testkit

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"nodediag/pkg/journal"
)

// The made-up cluster's names.
const (
	Cluster       = "shop.acmecorp.com"
	GossipCluster = "acmecorp.k8s.local"
	Bucket        = "acmecorp-kops-state"
	Host          = "ip-10-20-30-40"
	Account       = "918273645546"
	Instance      = "i-0fedcba9876543210"
)

// Boot writes the log of one boot, step by step.
type Boot struct {
	// Emit takes each entry. By default it appends to Entries.
	Emit    func(journal.Entry)
	Entries []journal.Entry
	Now     time.Time
	Count   int

	id       string
	started  time.Time
	random   *rand.Rand
	restarts int
}

// NewBoot starts a boot at the given time.
func NewBoot(start time.Time) *Boot {
	b := &Boot{Now: start.UTC().Truncate(time.Second), random: rand.New(rand.NewPCG(1, 2))}
	b.Emit = func(e journal.Entry) { b.Entries = append(b.Entries, e) }
	return b.Reboot()
}

// Reboot goes on under a new boot id.
func (b *Boot) Reboot() *Boot {
	b.id, b.started, b.restarts = fmt.Sprintf("%016x%016x", b.random.Uint64(), b.random.Uint64()), b.Now, 0
	return b.Wait(15 * time.Second)
}

// Wait lets time pass.
func (b *Boot) Wait(d time.Duration) *Boot {
	b.Now = b.Now.Add(d)
	return b
}

// Say logs each line of text as a program.
func (b *Boot) Say(unit, program string, pid int, text string) *Boot {
	for line := range strings.SplitSeq(text, "\n") {
		b.Count++
		b.Wait(time.Duration(100+b.random.IntN(900)) * time.Microsecond)
		b.Emit(journal.Entry{
			Source: "journal", Time: b.Now, Monotonic: b.Now.Sub(b.started), Boot: b.id, Host: Host, Unit: unit, Identifier: program, PID: pid, Message: line,
		})
	}
	return b
}

// Klog logs a line with a klog header. Place is the level and the file, such as "W executor.go".
func (b *Boot) Klog(program string, pid int, place, text string) *Boot {
	unit := strings.Replace(program, "nodeup", "kops-configuration", 1) + ".service"
	return b.Say(unit, program, pid, fmt.Sprintf("%c%s %7d %s:123] %s", place[0], b.Now.Format("0102 15:04:05.000000"), pid, place[2:], text))
}

// Nodeup logs one of nodeup's lines.
func (b *Boot) Nodeup(place, text string) *Boot { return b.Klog("nodeup", 812, place, text) }

// Kubelet logs one of kubelet's lines.
func (b *Boot) Kubelet(place, text string) *Boot { return b.Klog("kubelet", 1930, place, text) }

// Systemd logs a line about a unit. A line that starts with a colon gets the unit's name in front.
func (b *Boot) Systemd(unit, text string) *Boot {
	if strings.HasPrefix(text, ":") {
		text = unit + text
	}
	return b.Say(unit, "systemd", 1, text)
}

// Start logs the user-data script and nodeup's first line.
func (b *Boot) Start(version string) *Boot {
	b.Say("cloud-final.service", "cloud-init", 640, "== nodeup node config starting ==\nRunning nodeup")
	b.Systemd("kops-configuration.service", "Starting Run kOps bootstrap (nodeup)...")
	return b.Say("kops-configuration.service", "nodeup", 812, "nodeup version "+version+" (git-v"+version+")")
}

// Repeat runs a step several times.
func (b *Boot) Repeat(times int, step func(*Boot)) *Boot {
	for range times {
		step(b)
	}
	return b
}

// FailEarly logs rounds of an error before the tasks.
func (b *Boot) FailEarly(rounds int, reason string) *Boot {
	return b.Repeat(rounds, func(b *Boot) {
		b.Wait(30*time.Second).Nodeup("W main.go", "got error running nodeup (will retry in 30s): "+reason).Noise()
	})
}

// FailTask logs rounds of a failing task.
func (b *Boot) FailTask(rounds int, task, reason string) *Boot {
	return b.Repeat(rounds, func(b *Boot) {
		b.Wait(10*time.Second).Nodeup("I executor.go", "Tasks: 61 done / 70 total; 1 can run")
		b.Nodeup("I executor.go", fmt.Sprintf("Executing task %q: task", task))
		b.Nodeup("W executor.go", fmt.Sprintf("error running task %q (%dm%ds remaining to succeed): %s", task, b.random.IntN(10), b.random.IntN(60), reason))
		b.Nodeup("I executor.go", "No progress made, sleeping before retrying 1 task(s)").Noise()
	})
}

// Crash logs a unit's start, what it prints, its exit and the scheduling of its restart.
func (b *Boot) Crash(program, description string, lines ...string) *Boot {
	unit := program + ".service"
	b.restarts++
	pid := 2000 + b.restarts%30000
	b.Wait(3*time.Second).Systemd(unit, "Started "+description+".")
	for _, line := range lines {
		if place, text, isKlog := strings.Cut(line, "] "); isKlog {
			b.Klog(program, pid, place, text)
		} else {
			b.Say(unit, program, pid, line)
		}
	}
	b.Systemd(unit, ": Main process exited, code=exited, status=1/FAILURE").Systemd(unit, ": Failed with result 'exit-code'.")
	return b.Systemd(unit, fmt.Sprintf(": Scheduled restart job, restart counter is at %d.", b.restarts))
}

// GossipRound logs three crashes of protokube for want of a private address, and nodeup's lookup that follows from them.
func (b *Boot) GossipRound() *Boot {
	b.Repeat(3, func(b *Boot) {
		b.Crash("protokube", "Kubernetes Protokube Service", "protokube version 0.1",
			"I aws_volume.go] AWS API Request: ec2metadata/GetToken", "I aws_volume.go] AWS API Request: ec2metadata/GetMetadata",
			"I aws_volume.go] AWS API Request: ec2/DescribeInstances", "I main.go] cluster-id: "+GossipCluster,
			"I gossip.go] gossip dns connection limit is:0",
			"W cluster.go] couldn't deduce an advertise address: no private IP found, explicit advertise addr not provided",
			"E main.go] Error initializing secondary gossip: create memberlist: Failed to get final advertise address: No private IP address found, and explicit IP not provided")
	})
	return b.FailTask(1, BootstrapTask, "lookup kops-controller.internal."+GossipCluster+" on 127.0.0.53:53: server misbehaving")
}

// FailHook logs a hook's unit failing.
func (b *Boot) FailHook(name, output string) *Boot {
	unit := name + ".service"
	b.Nodeup("I service.go", fmt.Sprintf("Restarting service %q", unit)).Systemd(unit, "Starting Kops Hook "+name+"...").Say(unit, "bash", 4410, output)
	b.Systemd(unit, ": Main process exited, code=exited, status=127/n/a").Systemd(unit, ": Failed with result 'exit-code'.")
	return b.Systemd(unit, "Failed to start Kops Hook "+name+".")
}

// Finish logs nodeup's success.
func (b *Boot) Finish() *Boot {
	b.Wait(time.Second).Nodeup("I executor.go", "Tasks: 70 done / 70 total; 0 can run").Say("kops-configuration.service", "nodeup", 812, "success")
	return b.Systemd("kops-configuration.service", "Finished Run kOps bootstrap (nodeup).")
}

// Join logs kubelet's start, with the errors that every start has, up to Ready.
func (b *Boot) Join() *Boot {
	b.Systemd("kubelet.service", "Started Kubernetes Kubelet Server.").Kubelet("I server.go", `"Started kubelet"`)
	b.Kubelet("E kubelet.go", `"Image garbage collection failed once" err="invalid capacity 0 on image filesystem"`).Kubelet("E kubelet.go", NoCNI)
	b.Wait(2*time.Second).Kubelet("I kubelet_node_status.go", `"Successfully registered node" node="`+Host+`"`)
	return b.Wait(20*time.Second).Kubelet("I kubelet_node_status.go", `"Recording event message for node" node="`+Host+`" event="NodeReady"`)
}

// Noise logs a line of a program that has no part in the boot, in words that would be a fault if it had.
func (b *Boot) Noise() *Boot {
	switch n := b.random.IntN(1 << 30); n % 4 {
	case 0:
		return b.Say("ssh.service", "sshd", 3000+n%30000, fmt.Sprintf("Invalid user test from 198.51.100.%d port %d", n%250, n%60000))
	case 1:
		return b.Say("cron.service", "CRON", 3000+n%30000, "pam_unix(cron:session): session opened for user root(uid=0)")
	case 2:
		return b.Say("metrics.service", "metrics", 702, fmt.Sprintf("flush %d failed: AccessDenied, status code: 403: connection refused", n))
	default:
		return b.Say("updater.service", "updater", 703, fmt.Sprintf("checked for updates in %d us, nothing to do", n))
	}
}

// Words that several tests need.
const (
	BootstrapTask = "BootstrapClientTask/BootstrapClient"
	STSRefusal    = `bootstrap returned status code 403: failed to verify token: received status code 403 from STS: <ErrorResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/">`
	NoRecord      = "kops-controller DNS not setup yet (not found: lookup kops-controller.internal." + Cluster + " on 10.20.0.2:53: no such host)"
	NoCNI         = `"Container runtime network not ready" networkReady="NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"`
)

// Syslog returns the entries in journalctl's default form.
func (b *Boot) Syslog() string {
	var out strings.Builder
	for i, e := range b.Entries {
		if i > 0 && e.Boot != b.Entries[i-1].Boot {
			out.WriteString("-- Boot " + e.Boot + " --\n")
		}
		out.WriteString(syslogLine(e))
	}
	return out.String()
}

// syslogLine returns one entry in journalctl's default form.
func syslogLine(e journal.Entry) string {
	return fmt.Sprintf("%s %s %s[%d]: %s\n", e.Time.Format("Jan 02 15:04:05"), e.Host, e.Identifier, e.PID, e.Message)
}

// Fields returns an entry's journal fields, with the usual ones that nodediag has no use for.
func Fields(e journal.Entry) []string {
	unit := e.Unit
	fields := []string{"_BOOT_ID=" + e.Boot, "_HOSTNAME=" + e.Host, "SYSLOG_IDENTIFIER=" + e.Identifier, fmt.Sprint("_PID=", e.PID)}
	if e.PID == 1 {
		unit, fields = "init.scope", append(fields, "UNIT="+e.Unit)
	}
	return append(fields, "_MACHINE_ID="+MachineID, "PRIORITY=6", "SYSLOG_FACILITY=3", "_TRANSPORT=stdout", "_UID=0", "_GID=0",
		"_COMM="+e.Identifier, "_EXE=/usr/bin/"+e.Identifier, "_CAP_EFFECTIVE=3fffffffff", "_SYSTEMD_CGROUP=/system.slice/"+unit,
		"_SYSTEMD_UNIT="+unit, "_SYSTEMD_SLICE=system.slice", "MESSAGE="+e.Message)
}

// MachineID is the made-up node's.
const MachineID = "0123456789abcdef0123456789abcdef"

// WriteExport writes an entry in the journal export format.
func WriteExport(w io.Writer, e journal.Entry) {
	out := fmt.Appendf(nil, "__REALTIME_TIMESTAMP=%d\n__MONOTONIC_TIMESTAMP=%d\n", e.Time.UnixMicro(), e.Monotonic.Microseconds())
	for _, field := range Fields(e) {
		if name, value, _ := strings.Cut(field, "="); strings.Contains(value, "\n") {
			out = append(binary.LittleEndian.AppendUint64(append(out, name+"\n"...), uint64(len(value))), value+"\n"...)
		} else {
			out = append(out, field+"\n"...)
		}
	}
	_, _ = w.Write(append(out, '\n')) // the reader of a broken pipe reports it
}
