// Package remote diagnoses other machines through the system's ssh, and leaves nothing on them.
package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/cmd/nodediag/internal/progress"
	"nodediag/internal/lazyre"
	"nodediag/internal/redact"
	"nodediag/pkg/report"
	"nodediag/pkg/source"
)

//go:embed run.sh
var script string

// Options configure a run over several hosts.
type Options struct {
	// SSHArguments go to ssh, and Arguments to nodediag on the host.
	SSHArguments, Arguments []string
	// Binary is the file to send, or "" to choose by the host's architecture.
	Binary string
	// BundleDir gets a bundle from each host, if it is set.
	BundleDir string
	Parallel  int
	// Limit is the time that each host gets.
	Limit    time.Duration
	Progress *progress.Line
}

// Visit is what came of one host.
type Visit struct {
	// Node is nil if no report came back.
	Node *report.Node
	// Problem says what went wrong. With a report, that is the bundle.
	Problem string
}

// VisitAll runs nodediag on each host.
func VisitAll(ctx context.Context, hosts []string, options Options) []Visit {
	visits := make([]Visit, len(hosts))
	var group errgroup.Group
	var done atomic.Int32
	group.SetLimit(options.Parallel)
	options.Progress.Set("0 of %d hosts done", len(hosts))
	for i, host := range hosts {
		group.Go(func() error {
			node, err := options.visit(ctx, host)
			if visits[i].Node = node; err != nil {
				visits[i].Problem = redact.Shorten(new(redact.Secrets).Remove(err.Error()), 800)
			}
			options.Progress.Set("%d of %d hosts done", done.Add(1), len(hosts))
			return nil
		})
	}
	_ = group.Wait() // each host keeps its own error
	return visits
}

// Diagnose returns one node for each host, under the name given. One that can't be diagnosed is unknown, with the reason.
func Diagnose(ctx context.Context, hosts []string, options Options) []report.Node {
	var nodes []report.Node
	for i, visit := range VisitAll(ctx, hosts, options) {
		node := cmp.Or(visit.Node, &report.Node{Status: report.Unknown, Summary: visit.Problem})
		if node.Name = hosts[i]; visit.Problem != "" {
			node.Gaps = append(node.Gaps, visit.Problem)
		}
		nodes = append(nodes, *node)
	}
	return nodes
}

// Quote makes one word of any text, for a POSIX shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// command is one line, since the login shell may be any. It runs the script as root, with its own text as $0.
func (o *Options) command() string {
	var lines []string
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	const asRoot = `[ "$(id -u)" = 0 ] && exec sh -c "$0" "$0" "$@"; exec sudo -n sh -c "$0" "$0" "$@"`
	words := []string{"sh", "-c", Quote(asRoot), Quote(strings.Join(lines, " ")), "shared", "report"}
	if o.BundleDir != "" {
		words[len(words)-1] = "bundle"
	}
	for _, argument := range o.Arguments {
		words = append(words, Quote(argument))
	}
	return strings.Join(words, " ")
}

// maxAnswer bounds what a host may send back: a report and a bundle.
const maxAnswer = 32 << 20

func (o *Options) visit(parent context.Context, host string) (*report.Node, error) {
	ctx, cancel := context.WithTimeout(parent, o.Limit)
	defer cancel()
	// ssh takes the first value that it gets for an option, so the operator's come first.
	arguments := slices.Concat(o.SSHArguments, []string{"-T", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes", "--", host, o.command()})
	cmd := exec.CommandContext(ctx, "ssh", arguments...)
	complaints := &tail{}
	cmd.Stderr, cmd.WaitDelay = complaints, time.Second
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { stdout.Close() })()
	answer, sendErr := o.converse(stdin, bufio.NewReader(io.LimitReader(stdout, maxAnswer)))
	stdin.Close()
	stdout.Close()
	runErr := cmd.Wait()
	text, archive, _ := bytes.Cut(answer, []byte("\nnodediag-bundle\n"))
	nodes, parseErr := source.ParseReports(bytes.NewReader(text))
	switch {
	case len(nodes) == 1:
		return &nodes[0], o.saveBundle(host, archive, complaints)
	case parent.Err() != nil:
		return nil, errors.New("interrupted")
	case ctx.Err() != nil:
		const advice = "if ssh can't connect, --ssh-option ConnectTimeout=10 makes it say so"
		return nil, fmt.Errorf("no report within %s; %s", o.Limit, cmp.Or(complaints.String(), advice))
	case sendErr != nil:
		return nil, sendErr
	case complaints.String() != "":
		return nil, errors.New(complaints.explained())
	}
	return nil, fmt.Errorf("no report came back: %w", cmp.Or(runErr, parseErr, io.EOF))
}

// converse waits for the host to name its machine, sends the binary, and returns what follows.
func (o *Options) converse(stdin io.WriteCloser, stdout *bufio.Reader) ([]byte, error) {
	for {
		// A login script may print first.
		line, err := stdout.ReadString('\n')
		if err != nil {
			return nil, nil //nolint:nilerr // ssh has said why on its standard error
		}
		_, machine, ready := strings.Cut(strings.TrimSpace(line), "nodediag-ready ")
		if !ready {
			continue
		}
		binary, err := openBinary(o.Binary, machine)
		if err != nil {
			return nil, err
		}
		_, _ = io.Copy(stdin, binary) // a host that stops reading says why itself
		binary.Close()
		stdin.Close()
		answer, _ := io.ReadAll(stdout) // what came may still hold the report
		return answer, nil
	}
}

var unsafeInName = lazyre.New(`[^\w.@-]`)

func (o *Options) saveBundle(host string, archive []byte, complaints *tail) error {
	if o.BundleDir == "" {
		return nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(unpacked, 16*maxAnswer))
	}
	if err != nil {
		return fmt.Errorf("no whole bundle came back: %w; %s", err, complaints)
	}
	return atomicfile.Write(filepath.Join(o.BundleDir, unsafeInName().ReplaceAllString(host, "_")+".tar.gz"), archive, 0o600)
}
