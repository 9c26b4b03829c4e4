package main

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"nodediag/cmd/nodediag/internal/preflight"
	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
)

const exitTraps = 1

func (a *app) preflightCommand() *cobra.Command {
	var from, to, kubernetes string
	cmd := &cobra.Command{
		Use:   "preflight --from VERSION --to VERSION [SPEC...]",
		Short: "Before an upgrade, find the known traps in a cluster's spec",
		Long: `Say which known traps will stop nodes from booting or joining after an upgrade of kOps or Kubernetes. It works offline.

Each SPEC is a file, or - for standard input, which is the default. Together they hold one Cluster and its InstanceGroups,
as the old kops prints them with kops get -o yaml or -o json. Exits 1 if there is a trap.`,
		Example: "  kops get -o yaml | nodediag preflight --from 1.25.4 --to 1.26.6 -\n" +
			"  nodediag preflight --from 1.33 --to 1.34 --kubernetes 1.34 -o markdown cluster.yaml groups.yaml",
		RunE: func(_ *cobra.Command, paths []string) error {
			target, err := preflight.NewTarget(from, to, kubernetes)
			if err != nil {
				return err
			}
			return a.preflight(target, paths)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&from, "from", "", "the kOps `version` that the cluster runs; 1.25 is that series' newest release")
	flags.StringVar(&to, "to", "", "the kOps `version` to upgrade to; the same as --from if only Kubernetes moves")
	flags.StringVar(&kubernetes, "kubernetes", "", "the Kubernetes `version` to upgrade to (default: the spec's)")
	return honour(cmd, []string{"output", "keep-identifiers"})
}

func (a *app) preflight(target preflight.Target, paths []string) error {
	if len(paths) == 0 {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return errors.New("no spec: name its files, or pipe kops get -o yaml in")
		}
		paths = []string{"-"}
	}
	var spec preflight.Spec
	for _, path := range paths {
		if err := readSpec(&spec, path); err != nil {
			return err
		}
	}
	var pseudonyms *redact.Pseudonyms
	if a.output == "markdown" && !a.keepIdentifiers {
		pseudonyms = redact.NewPseudonyms()
	}
	result, err := preflight.Check(&spec, target, pseudonyms)
	if err != nil {
		return err
	}
	if len(result.Traps) > 0 {
		a.exitCode = exitTraps
	}
	return a.printPage(result)
}

func readSpec(spec *preflight.Spec, path string) (err error) {
	file, name := os.Stdin, "standard input"
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return fmt.Errorf("%s: %w", path, rootfs.Reason(err))
		}
		defer file.Close()
		name = path
	}
	switch err := spec.Read(file); {
	case errors.Is(err, syscall.EISDIR):
		return fmt.Errorf("%s: is a folder; name the cluster's files in it", name)
	case err != nil:
		return fmt.Errorf("%s: %w", name, rootfs.Reason(err))
	}
	return nil
}
