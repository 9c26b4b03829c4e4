// Command bench times a nodediag binary beside journalctl, on journals that systemd writes for the purpose.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

var (
	entries = flag.Int("entries", 1_000_000, "entries in the journal")
	scale   = flag.Int("scale", 10, "also run on a journal this many times as long (4 GB at the defaults); 0 for none")
	runs    = flag.Int("runs", 5, "runs of each command, of which the median counts")
)

func main() {
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(binary string) (err error) {
	dir, err := os.MkdirTemp("", "nodediag-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	root := filepath.Join(dir, "node")
	crashes, err := makeNode(root, *entries)
	if err != nil {
		return err
	}
	diagnosis, err := measure(crashes, binary, "--root", root, "-o", "json")
	if err != nil {
		return err
	}
	printing, err := measure(0, "journalctl", "--root", root, "-u", "kops-configuration", "-u", "protokube")
	if err != nil {
		return err
	}
	fmt.Printf("%d entries: journalctl %v; nodediag %v; %.1f times faster\n", *entries, printing, diagnosis, printing.wall.Seconds()/diagnosis.wall.Seconds())
	for _, form := range []string{"short", "export", "json", "cat"} {
		if err := measureText(binary, root, form, crashes); err != nil {
			return err
		}
	}
	small, err := measure(0, binary, "analyze", "examples/gossip-no-private-ip.log")
	if err != nil {
		return err
	}
	fmt.Printf("a small log: %v\n", small)
	if *scale == 0 {
		return nil
	}
	root = filepath.Join(dir, "large")
	if crashes, err = makeNode(root, *entries**scale); err != nil {
		return err
	}
	large, err := measure(crashes, binary, "--root", root, "-o", "json")
	if err == nil {
		fmt.Printf("%d entries: nodediag %v; %.1f times as long\n", *entries**scale, large, large.wall.Seconds()/diagnosis.wall.Seconds())
	}
	return err
}

// measureText times the journal as journalctl prints it in one of its forms.
func measureText(binary, root, form string, crashes int) error {
	file, err := os.Create(root + ".txt")
	if err != nil {
		return err
	}
	printing := exec.Command("journalctl", "--root", root, "-o", form)
	printing.Stdout = file
	if err := errors.Join(printing.Run(), file.Sync(), file.Close()); err != nil {
		return err
	}
	saved, err := measure(crashes, binary, "analyze", file.Name(), "-o", "json")
	info, statErr := os.Stat(file.Name())
	if err = errors.Join(err, statErr); err != nil {
		return err
	}
	fmt.Printf("as -o %s, %d MB: %v; %.0f MB/s\n", form, info.Size()/1e6, saved, float64(info.Size())/1e6/saved.wall.Seconds())
	return nil
}

// makeNode writes the log of a node whose protokube crashes, half of it other programs' lines, and returns the crashes.
func makeNode(root string, entries int) (crashes int, err error) {
	err = testkit.WriteWithSystemd(root, nil, func(write func(journal.Entry)) {
		b := testkit.NewBoot(time.Now().Add(-time.Duration(entries) * 300 * time.Millisecond))
		b.Emit = write
		for b.Start("1.20.0"); b.Count < entries; crashes += 3 {
			before := b.Count
			b.GossipRound().Repeat(b.Count-before-2, func(b *testkit.Boot) { b.Noise() })
		}
	})
	return crashes, err
}

type cost struct {
	wall, cpu time.Duration
	peakKiB   int
}

func (c cost) String() string {
	return fmt.Sprintf("%.3f s (%.2f s of CPU, %d MiB)", c.wall.Seconds(), c.cpu.Seconds(), c.peakKiB>>10)
}

// measure returns the median time and the highest memory. With wantCount set, it also checks the report's count.
func measure(wantCount int, command ...string) (cost, error) {
	var costs []cost
	peak := 0
	for range *runs + 1 {
		// A child's own figure for its memory starts at its parent's, so GNU time is the parent.
		cmd := exec.Command("time", append([]string{"-q", "-f", "%M"}, command...)...)
		var output, usage strings.Builder
		if cmd.Stderr = &usage; wantCount > 0 {
			cmd.Stdout = &output
		}
		start := time.Now()
		if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
			return cost{}, fmt.Errorf("%s: %w: %s", command[0], err, &usage)
		}
		costs = append(costs, cost{wall: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()})
		kib, err := strconv.Atoi(strings.TrimSpace(usage.String()))
		if err != nil {
			return cost{}, fmt.Errorf("%s: %s", command[0], &usage)
		}
		peak = max(peak, kib)
		var r report.Report
		if wantCount > 0 && (json.Unmarshal([]byte(output.String()), &r) != nil || r.Cause != "gossip.no-private-ip" || r.Nodes[0].RootCause().Count != wantCount) {
			return cost{}, fmt.Errorf("the report doesn't count %d crashes:\n%s", wantCount, &output)
		}
	}
	costs = costs[1:] // the first run fills the page cache
	slices.SortFunc(costs, func(a, b cost) int { return int(a.wall - b.wall) })
	median := costs[len(costs)/2]
	median.peakKiB = peak
	return median, nil
}
