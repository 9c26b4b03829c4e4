package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"nodediag/cmd/nodediag/internal/cluster"
	"nodediag/cmd/nodediag/internal/watch"
)

func (a *app) watchCommand() *cobra.Command {
	var flags nodeFlags
	var options watch.Options
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Follow a boot, tell the serial console when it is stuck, and exit once the node has joined",
		Long: `Follow a boot from its first second. While the node is stuck, watch writes the cause and the fix to the console,
and keeps reports, a bundle and a line in the login message. When such a node joins, the console gets a HEALTHY line.
To be told, use --metrics-file or --on-change.

It exits 0 once the node has been healthy for two minutes, or when it is told to stop. After --max-wait it exits with
the verdict's status.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			a.progress.Done()
			if _, err := cluster.ParseLocation(options.Upload); options.Upload != "" && err != nil {
				return fmt.Errorf("--upload %w", err)
			}
			if options.MaxWait <= 0 {
				return errors.New("--max-wait must be more than zero")
			}
			if options.Checks, err = flags.apply(a.options()); err != nil {
				return err
			}
			options.Pseudonyms, options.SaveMapping, options.Version, options.Complain = a.pseudonyms, a.writeMapping, version, complain
			// The node's memory is for its workload.
			debug.SetMemoryLimit(40 << 20)
			err = a.print(watch.Run(cmd.Context(), options))
			if cmd.Context().Err() != nil {
				a.exitCode = 0
			}
			return err
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&options.Console, "console", "/dev/console", "write the verdict to this `device` or file")
	cmd.Flags().StringVar(&options.ReportDir, "report-dir", "/var/log/nodediag", "keep report.json, report.md and bundle.tar.gz in this `directory`")
	cmd.Flags().StringVar(&options.Upload, "upload", "", "also save the bundle of a stuck node under this s3://bucket/prefix `URL`")
	cmd.Flags().StringVar(&options.MetricsFile, "metrics-file", "", "keep the verdict in this `file`, for node_exporter's textfile collector")
	cmd.Flags().StringVar(&options.OnChange, "on-change", "", "run this `program` with the JSON report as its input, when the status or the cause changes")
	cmd.Flags().DurationVar(&options.MaxWait, "max-wait", 6*time.Hour, "give up after this long")
	return honour(cmd, diagnosisFlags, probeFlags)
}
