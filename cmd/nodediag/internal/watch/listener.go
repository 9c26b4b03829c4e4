package watch

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"nodediag/pkg/report"
)

const (
	// runLimit is the longest that one run of the operator's program may take.
	runLimit = time.Minute
	// backlog is how many reports may wait for it. Past that, the oldest is dropped.
	backlog = 2
)

// lastCall is what is left to a run once the next report is waiting, or the watch is over.
var lastCall = 5 * time.Second

// listener runs the operator's program for each report, in order and beside the watch. A nil listener does nothing.
type listener struct {
	program  string
	complain func(error)
	reports  chan report.Report
	done     chan struct{}
}

func startListener(program string, complain func(error)) *listener {
	if program == "" {
		return nil
	}
	l := &listener{program, complain, make(chan report.Report, backlog), make(chan struct{})}
	go func() {
		defer close(l.done)
		finish := func() {}
		for r := range l.reports {
			finish()
			finish = l.start(r)
		}
		finish()
	}()
	return l
}

// tell never waits.
func (l *listener) tell(r report.Report) {
	if l == nil {
		return
	}
	if len(l.reports) == backlog {
		select {
		case <-l.reports:
		default:
		}
	}
	l.reports <- r
}

// stop waits until the program has been told all.
func (l *listener) stop() {
	if l != nil {
		close(l.reports)
		<-l.done
	}
}

// start runs the program, and returns what waits for its end or brings that about.
func (l *listener) start(r report.Report) (finish func()) {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer cancel()
		if err := l.run(ctx, r); err != nil {
			l.complain(fmt.Errorf("--on-change %s: %w", l.program, err))
		}
	}()
	return func() {
		defer time.AfterFunc(lastCall, cancel).Stop()
		<-ended
	}
}

func (l *listener) run(ctx context.Context, r report.Report) error {
	var input bytes.Buffer
	if err := report.WriteJSON(&input, r); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, l.program)
	// Standard output is the report's alone.
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &input, os.Stderr, os.Stderr, time.Second
	// What hangs is usually a script's child, such as curl.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("it took too long (%w)", err)
	}
	return err
}
