package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"nodediag/pkg/report"
)

// command is something to measure, and what it cost.
type command struct {
	name  string
	words []string
	// check, if set, is given the report that the command prints.
	check   func(report.Report) error
	costs   []cost
	peakMiB int
}

type cost struct{ wall, cpu time.Duration }

// measure runs the commands in turn, so that a machine whose speed drifts slows them all alike, and prints a row for each.
func measure(rounds int, commands ...*command) error {
	syscall.Sync() // writing the inputs out would take a core
	for range rounds {
		for _, c := range commands {
			if err := c.run(); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	for _, c := range commands {
		fmt.Printf("| %s | %.3f s | %.3f s | %d MiB |\n", c.name, c.median().wall.Seconds(), c.median().cpu.Seconds(), c.peakMiB)
	}
	return nil
}

func (c *command) run() error {
	usage, err := os.CreateTemp("", "nodediag-usage-")
	if err != nil {
		return err
	}
	defer func() { _, _ = usage.Close(), os.Remove(usage.Name()) }()
	// A child's own figure for its memory starts at its parent's, so GNU time is the parent.
	cmd := exec.Command("time", append([]string{"-q", "-f", "%M", "-o", usage.Name()}, c.words...)...)
	var output, complaint bytes.Buffer
	if cmd.Stderr = &complaint; c.check != nil {
		cmd.Stdout = &output
	}
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != report.Stuck.ExitCode() {
		return fmt.Errorf("%w: %s", err, &complaint)
	}
	c.costs = append(c.costs, cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()})
	text, _ := os.ReadFile(usage.Name()) // an empty text is no number
	kib, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if c.peakMiB = max(c.peakMiB, (kib+1023)>>10); err != nil || c.check == nil {
		return err
	}
	var r report.Report
	if err := json.Unmarshal(output.Bytes(), &r); err != nil {
		return err
	}
	return c.check(r)
}

func (c *command) median() cost {
	slices.SortFunc(c.costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return c.costs[len(c.costs)/2]
}

// over returns how many times as long as another the command took.
func (c *command) over(other *command) float64 {
	return c.median().wall.Seconds() / other.median().wall.Seconds()
}

func counts(least, most int) func(report.Report) error {
	return func(r report.Report) error {
		if r.Cause != cause {
			return fmt.Errorf("the node is %s with the cause %q", r.Status, r.Cause)
		}
		if count := r.Nodes[0].RootCause().Count; count < least || count > most {
			return fmt.Errorf("the report counts %d crashes, not %d to %d", count, least, most)
		}
		return nil
	}
}

func hasNodes(want int) func(report.Report) error {
	return func(r report.Report) error {
		if r.Cause != cause || len(r.Nodes) != want {
			return fmt.Errorf("the report has %d nodes and the cause %q", len(r.Nodes), r.Cause)
		}
		return nil
	}
}
