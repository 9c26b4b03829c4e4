package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/pkg/bundle"
	"nodediag/pkg/report"
	"nodediag/pkg/source"
)

// bundleMemory is a soft limit: past it, the collector only works harder.
const bundleMemory = 160 << 20

func (a *app) bundleCommand() *cobra.Command {
	var flags nodeFlags
	var file string
	cmd := &cobra.Command{
		Use:   "bundle [PATH...]",
		Short: "Diagnose, and write a ticket's text and one redacted archive to attach to it",
		Long: `Diagnose this node, or the saved logs given, and write one .tar.gz with the reports, the boot's logs with their loops
folded, and the node's config. Secrets are removed and identifiers get pseudonyms. nodediag analyze reads it.

The text to post has the same pseudonyms. It is written beside the archive as nodediag-TIME.md, or printed with
-o markdown. With --file, only that file is written.

The exit status is the verdict's, as for nodediag itself, or 2 if the bundle could not be written or was interrupted.`,
		Example: "  sudo nodediag bundle\n  nodediag bundle dump/ --file dump.tar.gz -o markdown >ticket.md\n" +
			"  ssh node sudo nodediag bundle --file - >node.tar.gz",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if atomicfile.Is(file, os.Stdout) && !atomicfile.Is(os.DevNull, os.Stdout) {
				file = "-"
			}
			if err := a.checkBundleFlags(cmd, file, paths); err != nil {
				return err
			}
			made, err := a.makeBundle(cmd.Context(), &flags, paths)
			// What was read so far would pass for the whole, and replace an older bundle that is.
			if cmd.Context().Err() != nil {
				return errors.New("interrupted: no bundle was written")
			} else if err != nil {
				return err
			}
			a.progress.Done()
			a.exitCode = made.Report.Status.ExitCode()
			// Without the mapping, nobody could say later what the bundle's names stand for.
			if err := a.writeMapping(); err != nil {
				return err
			}
			if file == "-" {
				return toStdout(made.Archive)
			}
			return a.writeTicket(file, made)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&file, "file", "", "write to this `path`, or - for standard output (default nodediag-TIME.tar.gz)")
	return honour(cmd, ruleFlags, factFlags, narrowingFlags, probeFlags, []string{"output", "keep-identifiers", "mapping"})
}

func (a *app) checkBundleFlags(cmd *cobra.Command, file string, paths []string) (err error) {
	switch {
	case file == "-" && term.IsTerminal(int(os.Stdout.Fd())):
		return errors.New("--file - would write an archive to the terminal: redirect it, and give ssh no -t")
	case a.mapping != "" && (atomicfile.Same(a.mapping, file) || file == "-" && atomicfile.Is(a.mapping, os.Stdout)):
		return errors.New("--mapping and --file lead to one file, and the mapping must stay out of the bundle")
	case file == "-" && a.output != "text":
		err = turnDown(cmd, "output", "with --file -, standard output is the archive's, and the reports are in it")
	}
	if len(paths) > 0 {
		err = errors.Join(err, turnDown(cmd, "timeout", "saved logs are not probed"))
	}
	return err
}

func (a *app) makeBundle(ctx context.Context, flags *nodeFlags, paths []string) (bundle.Bundle, error) {
	builder := bundle.NewBuilder(bundle.Options{Catalog: a.catalog, Pseudonyms: a.pseudonyms, Version: version})
	if err := a.addNodes(ctx, builder, flags, paths); err != nil {
		return bundle.Bundle{}, err
	}
	a.progress.Set("packing")
	return builder.Finish(ctx)
}

func (a *app) addNodes(ctx context.Context, builder *bundle.Builder, flags *nodeFlags, paths []string) error {
	options := a.options()
	options.KeepLog = true
	if len(paths) == 0 {
		d, err := a.diagnoseNode(ctx, flags, options)
		if err != nil {
			return err
		}
		return builder.Add(d)
	}
	if *flags != (nodeFlags{noProbe: flags.noProbe}) {
		return errors.New("--root and --probe are for a node, not for saved logs")
	}
	// The nodes wait here compressed, and the collector would let the heap grow to several times their size.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), bundleMemory))
	rest, err := source.Visit(ctx, options, builder.Add, paths...)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if len(rest.Reported) > 0 {
		return errors.New("a JSON report has no logs to bundle; for a ticket, use nodediag analyze -o markdown")
	}
	for _, gap := range rest.Gaps {
		complain(errors.New("left out " + gap))
		builder.AddGap(gap)
	}
	return nil
}

// writeTicket saves the archive, gives the text that goes with it, and says what to do with both.
func (a *app) writeTicket(file string, made bundle.Bundle) error {
	var markdown bytes.Buffer
	if err := report.WriteMarkdown(&markdown, made.Report); err != nil {
		return err
	}
	stem := "nodediag-" + time.Now().UTC().Format("20060102T150405Z")
	text := "the report.md that is inside it (-o markdown prints it)"
	isNamed := file != ""
	if !isNamed {
		file = stem + ".tar.gz"
	}
	if err := saveFile(file, made.Archive); err != nil {
		return err
	}
	if a.output == "markdown" {
		text = "the text on standard output"
	} else if !isNamed {
		text = "the text of " + stem + ".md"
		if err := saveFile(stem+".md", markdown.Bytes()); err != nil {
			return err
		}
	}
	if err := a.printBundled(file, made, markdown.Bytes()); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "For a ticket, attach %s and post %s.\n%s\n", file, text, a.privacyNote())
	return nil
}

func saveFile(path string, data []byte) error {
	err := atomicfile.Write(path, data, 0o600)
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("%w; the disk is full, so choose another, or stream it with --file -", err)
	}
	return err
}

// printBundled gives standard output to one thing alone, for scripts: the report that -o asks for, or else the archive's name.
func (a *app) printBundled(file string, made bundle.Bundle, markdown []byte) error {
	where := fmt.Appendf(nil, "%s (%d bytes)\n", file, len(made.Archive))
	if a.output == "text" {
		return toStdout(where)
	}
	fmt.Fprintf(os.Stderr, "%s", where)
	if a.output == "json" {
		return report.WriteJSON(os.Stdout, made.Report)
	}
	return toStdout(markdown)
}

func (a *app) privacyNote() string {
	const removed = "Read them first: secrets are removed by their names and looks, which can miss one.\n"
	switch {
	case a.keepIdentifiers:
		return removed + "Both have the real names and addresses."
	case a.mapping != "":
		return removed + "Both have the same pseudonyms. Keep " + a.mapping + " to yourself: it has the real names."
	}
	return removed + "Both have the same pseudonyms. To be able to tell what each stands for, run this with --mapping FILE."
}
