//go:build lab

package lab

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nodediag/internal/testkit"
)

// nodeSyslog is a kubeNode's /var/log/syslog.
type nodeSyslog struct {
	mutex sync.Mutex
	file  *os.File
}

// newNodeSyslog begins the log with a run of nodeup. Those lines are made up, as are systemd's: neither program runs here.
func newNodeSyslog(t *testing.T) *nodeSyslog {
	file, err := os.Create("/var/log/syslog")
	testkit.Check(t, err)
	_, err = file.WriteString(testkit.NewBoot(time.Now().Add(-5 * time.Second)).Start("1.34.1").Finish().Syslog())
	testkit.Check(t, err)
	return &nodeSyslog{file: file}
}

func (s *nodeSyslog) say(program string, pid int, text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fmt.Fprintf(s.file, "%s %s %s[%d]: %s\n", time.Now().Format(time.Stamp), testkit.Host, program, pid, text)
}

// service is a program that is logged and restarted in the manner of systemd, until the sandbox ends.
type service struct {
	name, description string
	syslog            *nodeSyslog
	process           atomic.Pointer[os.Process]
}

func startService(t *testing.T, syslog *nodeSyslog, description, name string, flags ...string) *service {
	const restartDelay = 2 * time.Second
	s := &service{name: name, description: description, syslog: syslog}
	go func() {
		for restarts := 1; ; restarts++ {
			if err := s.runOnce(flags); err != nil {
				t.Error(err)
				return
			}
			time.Sleep(restartDelay)
			s.tell("%s.service: Scheduled restart job, restart counter is at %d.", name, restarts)
		}
	}()
	return s
}

// runOnce returns an error only if the program could not be run at all.
func (s *service) runOnce(flags []string) error {
	cmd := exec.Command(s.name, flags...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	s.process.Store(cmd.Process)
	s.tell("Started %s.service - %s.", s.name, s.description)
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		s.syslog.say(s.name, cmd.Process.Pid, lines.Text())
	}
	if cmd.Wait() != nil {
		s.tell("%s.service: Main process exited, code=exited, status=%d/FAILURE", s.name, cmd.ProcessState.ExitCode())
		s.tell("%s.service: Failed with result 'exit-code'.", s.name)
	}
	return lines.Err()
}

func (s *service) tell(format string, args ...any) {
	s.syslog.say("systemd", 1, fmt.Sprintf(format, args...))
}
