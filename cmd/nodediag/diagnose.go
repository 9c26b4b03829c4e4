package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
)

// nodeFlags say which tree is the node's, and what may be probed.
type nodeFlags struct {
	root           string
	probe, noProbe bool
}

func (n *nodeFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&n.root, "root", "", "take the node's files from this `directory`, such as a mounted volume")
	cmd.Flags().BoolVar(&n.probe, "probe", false, "with --root: this machine is the node, so run every probe and use the clock")
	cmd.Flags().BoolVar(&n.noProbe, "no-probe", false, "leave out the probes that use the network")
}

func (n *nodeFlags) apply(options checks.Options) (checks.Options, error) {
	if n.probe && n.noProbe {
		return options, errors.New("--probe and --no-probe contradict each other")
	}
	options.Root, options.Live, options.Network = cmp.Or(n.root, "/"), n.root == "" || n.probe, !n.noProbe
	switch info, err := os.Stat(options.Root); {
	case err != nil:
		return options, fmt.Errorf("--root %s: %w", n.root, rootfs.Reason(err))
	case !info.IsDir():
		return options, fmt.Errorf("--root %s: not a directory; for a log file, use nodediag analyze", n.root)
	}
	return options, nil
}

// read starts a diagnosis with the logs in the node's tree.
func (n *nodeFlags) read(ctx context.Context, options checks.Options) (*checks.Diagnosis, error) {
	options, err := n.apply(options)
	if err != nil {
		return nil, err
	}
	d := checks.New(options)
	if err := d.NarrowTree(ctx); err != nil {
		return nil, err
	}
	d.ReadTree(ctx)
	return d, nil
}

func (a *app) diagnoseCommand() *cobra.Command {
	var flags nodeFlags
	cmd := &cobra.Command{
		Use:   "nodediag",
		Short: "Tell why a kOps node won't join its cluster",
		Long: `With no command, nodediag diagnoses this node: its journal, log files, config and unit states, and probes of
what the boot depends on. It changes nothing. Run it with sudo.

Exit status: 0 healthy, 1 stuck, 3 starting or unknown, 2 wrong usage or nothing could be read.`,
		Example: "  sudo nodediag\n  nodediag --root /mnt/dead-node\n  sudo nodediag bundle   # for a ticket",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return fmt.Errorf("unknown command %q; for a saved log use nodediag analyze, or see nodediag --help", args[0])
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			d, err := a.diagnoseNode(cmd.Context(), &flags, a.options())
			if err != nil {
				return err
			}
			return a.print(a.catalog.Summarize(d.Report()))
		},
	}
	flags.addTo(cmd)
	return honour(cmd, diagnosisFlags, narrowingFlags, probeFlags)
}

func (a *app) diagnoseNode(ctx context.Context, flags *nodeFlags, options checks.Options) (*checks.Diagnosis, error) {
	d, err := flags.read(ctx, options)
	if err != nil {
		return nil, err
	}
	a.progress.Set("probing, for up to %s", a.timeout)
	d.Probe(ctx)
	return d, nil
}
