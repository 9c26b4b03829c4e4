package main

import (
	"github.com/spf13/cobra"

	"nodediag/pkg/source"
)

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze PATH...",
		Short: "Diagnose saved logs, on any machine",
		Long: `Diagnose saved logs: files, folders, archives, bundles and JSON reports, or - for standard input. It opens no socket.

Each host that the logs name is a node, in however many files and forms it comes. So is each node's folder in a kops
toolbox dump, and each copy of a node's tree. An input that can't be read keeps the verdict from being healthy. -v says
what was read, as which form and for which node, and what was skipped.`,
		Example: "  nodediag analyze nodeup.log\n  journalctl -b | nodediag analyze -\n  nodediag analyze dump/",
		Args:    needs("give a file, a folder, or - for standard input"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			r, err := source.Diagnose(cmd.Context(), a.options(), paths...)
			if err != nil {
				return err
			}
			return a.print(r)
		},
	}
	return honour(cmd, diagnosisFlags, narrowingFlags)
}
