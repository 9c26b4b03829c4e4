package main

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"nodediag/pkg/checks"
	"nodediag/pkg/report"
	"nodediag/pkg/source"
)

func (a *app) timelineCommand() *cobra.Command {
	flags := nodeFlags{noProbe: true}
	cmd := &cobra.Command{
		Use:   "timeline [PATH...]",
		Short: "Tell the boot as a short story: boots, milestones, loops and unknown errors",
		Long: `Tell the boots of this node, or of the saved logs given, in order of time: each boot, the milestones that it reached,
each known fault as one loop with its count, and the errors that no rule knows. It keeps the 60 events of a node that
matter most, and says what it left out. It runs no probe. Paths are read as by nodediag analyze.

On a terminal each event is drawn too, to show which loop began first and which is not over.

Exit status: 0 whatever the story, 2 wrong usage or nothing could be read.`,
		Example: "  sudo nodediag timeline\n  nodediag timeline dump/ -o markdown\n  journalctl | nodediag timeline -",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if a.mapping != "" && a.output != "markdown" {
				return errors.New("--mapping needs -o markdown: the other forms have no pseudonyms")
			}
			timeline, err := a.tell(cmd.Context(), &flags, paths)
			if err != nil {
				return err
			}
			return a.printTimeline(timeline)
		},
	}
	cmd.Flags().StringVar(&flags.root, "root", "", "tell of the node whose files are in this `directory`, such as a mounted volume")
	return honour(cmd, ruleFlags, factFlags, narrowingFlags, []string{"output", "keep-identifiers", "mapping"})
}

func (a *app) tell(ctx context.Context, flags *nodeFlags, paths []string) (report.Timeline, error) {
	var redactor checks.Redactor
	if a.output == "markdown" {
		redactor.Pseudonyms = a.pseudonyms
	}
	var stories []report.Story
	gaps, err := a.visitUnprobed(ctx, flags, paths, func(d *checks.Diagnosis) error {
		stories = append(stories, redactor.Story(d))
		return nil
	})
	if err == nil && len(stories) == 0 {
		err = errors.New("a JSON report has no logs to tell of; nodediag analyze reads it")
	}
	return redactor.Timeline(stories, gaps), err
}

// visitUnprobed reads the nodes in the paths, or else this one, and returns the input that gave none.
func (a *app) visitUnprobed(ctx context.Context, flags *nodeFlags, paths []string, visit func(*checks.Diagnosis) error) (gaps []string, err error) {
	if len(paths) == 0 {
		return nil, a.visitThisNode(ctx, flags, visit)
	}
	if flags.root != "" {
		return nil, errors.New("--root is for a node, not for saved logs")
	}
	rest, err := source.Visit(ctx, a.options(), visit, paths...)
	if len(rest.Reported) > 0 {
		rest.Gaps = append(rest.Gaps, "a JSON report is left out: it has no logs")
	}
	return rest.Gaps, err
}

func (a *app) visitThisNode(ctx context.Context, flags *nodeFlags, visit func(*checks.Diagnosis) error) error {
	d, err := flags.read(ctx, a.options())
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	d.Refresh(ctx) // for systemd's counts of restarts
	return visit(d)
}

func (a *app) printTimeline(timeline report.Timeline) (err error) {
	a.progress.Done()
	if !slices.ContainsFunc(timeline.Nodes, func(s report.Story) bool { return len(s.Events) > 0 }) {
		a.exitCode = exitUsage
	}
	var out bytes.Buffer
	switch a.output {
	case "json":
		err = report.WriteTimelineJSON(&out, timeline)
	case "markdown":
		err = errors.Join(report.WriteTimelineMarkdown(&out, timeline), a.writeMapping())
	default:
		err = report.WriteTimelineText(&out, timeline, a.textOptions())
	}
	return errors.Join(err, toStdout(out.Bytes()))
}
