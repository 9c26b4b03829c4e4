package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
	"nodediag/pkg/source"
)

func (a *app) bundleCommand() *cobra.Command {
	var flags nodeFlags
	var file string
	cmd := &cobra.Command{
		Use:   "bundle [PATH...]",
		Short: "Diagnose, and write one redacted archive to attach to a ticket",
		Long: `Diagnose this node, or the saved logs given, and write one .tar.gz with the reports, the boot's logs with their loops
folded, and the node's config. Secrets are removed and identifiers get pseudonyms. nodediag analyze reads it.

The exit status is the verdict's, as for nodediag itself, or 2 if the bundle could not be written.`,
		Example: "  sudo nodediag bundle\n  ssh node sudo nodediag bundle --file - >node.tar.gz",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if file == "-" && term.IsTerminal(int(os.Stdout.Fd())) {
				return errors.New("--file - would write an archive to the terminal: redirect it, and give ssh no -t")
			}
			diagnoses, err := a.diagnosesToBundle(cmd.Context(), &flags, paths)
			if err != nil {
				return err
			}
			made, err := bundle.Make(diagnoses, bundle.Options{Catalog: a.catalog, Pseudonyms: a.pseudonyms, Version: version})
			if err != nil {
				return err
			}
			a.progress.Done()
			a.exitCode = made.Report.Status.ExitCode()
			if err := a.writeBundle(file, made); err != nil {
				return err
			}
			return a.writeMapping()
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&file, "file", "", "write to this `path`, or - for standard output (default nodediag-TIME.tar.gz)")
	return cmd
}

func (a *app) diagnosesToBundle(ctx context.Context, flags *nodeFlags, paths []string) ([]*checks.Diagnosis, error) {
	options := a.options()
	options.KeepLog = true
	if len(paths) == 0 {
		d, err := a.diagnoseNode(ctx, flags, options)
		return []*checks.Diagnosis{d}, err
	}
	if *flags != (nodeFlags{noProbe: flags.noProbe}) {
		return nil, errors.New("--root and --probe are for a node, not for saved logs")
	}
	saved, err := source.ReadSaved(ctx, paths, options)
	if len(saved.Reported) > 0 {
		return nil, errors.New("a JSON report has no logs to bundle; for a ticket, use nodediag analyze -o markdown")
	}
	for _, gap := range saved.Gaps {
		complain(errors.New("left out " + gap))
	}
	return saved.Diagnoses, err
}

func (a *app) writeBundle(file string, made bundle.Bundle) error {
	if file == "-" {
		return toStdout(made.Archive)
	}
	file = cmp.Or(file, "nodediag-"+time.Now().UTC().Format("20060102T150405Z")+".tar.gz")
	if err := atomicfile.Write(file, made.Archive, 0o600); errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("%w; the disk is full, so choose another, or stream it with --file -", err)
	} else if err != nil {
		return err
	}
	where := fmt.Appendf(nil, "%s (%d bytes)\n", file, len(made.Archive))
	if a.output == "text" {
		return toStdout(where)
	}
	// Standard output is the report's alone.
	fmt.Fprintf(os.Stderr, "%s", where)
	if a.output == "json" {
		return report.WriteJSON(os.Stdout, made.Report)
	}
	return report.WriteMarkdown(os.Stdout, made.Report)
}
