// Command nodediag tells why a kOps node won't join its cluster.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"nodediag/internal/redact"
)

// exitUsage is for wrong usage, and for input of which nothing could be read.
const exitUsage = 2

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for what is known so far; a second one kills.
	context.AfterFunc(ctx, stop)
	paceCollector()
	a := &app{}
	root := a.command()
	root.SetArgs(withBootValues(os.Args[1:]))
	err := root.ExecuteContext(ctx)
	a.progress.Done()
	if err != nil {
		complain(err)
		return exitUsage
	}
	return a.exitCode
}

func complain(err error) {
	for line := range strings.Lines(new(redact.Secrets).Remove(err.Error())) {
		fmt.Fprintln(os.Stderr, "nodediag: "+strings.TrimSpace(line))
	}
}

func (a *app) command() *cobra.Command {
	root := a.diagnoseCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = versionText(), true, true
	root.SetVersionTemplate("nodediag {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	a.addCommonFlags(root)
	root.PersistentPreRunE = a.prepare
	root.AddCommand(
		a.analyzeCommand(), a.bundleCommand(), a.watchCommand(), a.sshCommand(), a.clusterCommand(), a.preflightCommand(),
		a.timelineCommand(), a.userDataCommand(), a.explainCommand(), a.versionCommand(), manCommand(),
	)
	return root
}
