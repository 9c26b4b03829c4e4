package journal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"nodediag/pkg/journal/internal/textlog"
)

// journalctlPatience is how long journalctl may print nothing before it counts as hung.
const journalctlPatience = 5 * time.Second

// readWithJournalctl has the system's journalctl read a file that is too new for this package.
func readWithJournalctl(ctx context.Context, data io.ReaderAt, source string, emit func(*Entry)) error {
	file, ok := data.(*os.File)
	if !ok {
		return errors.New("it needs the file unpacked")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cmd := exec.CommandContext(ctx, "journalctl", "--file", file.Name(), "-o", "export", "--no-pager")
	var complaint strings.Builder
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	hung := fmt.Errorf("no output for %s", journalctlPatience)
	watchdog := time.AfterFunc(journalctlPatience, func() { cancel(hung) })
	defer watchdog.Stop()
	// A child of journalctl could keep the pipe open after it is killed.
	defer context.AfterFunc(ctx, func() { output.Close() })()
	readErr := textlog.NewReader(nil, output, textlog.Options{Name: file.Name()}).Read(ctx, func(e *Entry) {
		watchdog.Reset(journalctlPatience)
		e.Source = source
		emit(e)
	})
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		firstLine, _, _ := strings.Cut(complaint.String(), "\n")
		return fmt.Errorf("%w: %s", err, firstLine)
	case readErr != nil:
		return fmt.Errorf("its output %w", readErr)
	}
	return nil
}
