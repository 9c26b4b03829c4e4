package main

import (
	"errors"

	"github.com/spf13/cobra"

	"nodediag/pkg/report"
	"nodediag/pkg/source"
)

func (a *app) analyzeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "analyze PATH...",
		Short: "Diagnose saved logs, on any machine",
		Long: `Diagnose saved logs: files, folders, archives, bundles and JSON reports, or - for standard input. It opens no socket.

Files that are named one by one are one node's. Each folder, archive and bundle is a node of its own, or several if it
is a kops toolbox dump.`,
		Example: "  nodediag analyze nodeup.log\n  journalctl -b | nodediag analyze -\n  nodediag analyze dump/",
		Args:    needs("give a file, a folder, or - for standard input"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			saved, err := source.ReadSaved(cmd.Context(), paths, a.options())
			if err != nil {
				return err
			}
			nodes := saved.Reported
			for _, d := range saved.Diagnoses {
				nodes = append(nodes, d.Report())
			}
			r := a.catalog.Summarize(nodes...)
			// An input that couldn't be read may be the node that is stuck.
			if r.Gaps = saved.Gaps; len(r.Gaps) > 0 && r.Status == report.Healthy {
				r.Status = report.Unknown
			}
			return a.print(r)
		},
	}
}

// needs asks for at least one argument.
func needs(advice string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New(cmd.Name() + ": " + advice)
		}
		return nil
	}
}
