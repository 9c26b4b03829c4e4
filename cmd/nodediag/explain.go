package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func (a *app) explainCommand() *cobra.Command {
	return honour(&cobra.Command{
		Use:     "explain [ID]",
		Short:   "List the causes, or explain one",
		Example: "  nodediag explain\n  nodediag explain gossip.no-private-ip",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var ids []cobra.Completion
			for _, cause := range a.catalog.Causes() {
				ids = append(ids, cobra.CompletionWithDesc(string(cause.ID), cause.Title))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			causes, one := a.catalog.Causes(), len(args) == 1
			if one {
				i := slices.IndexFunc(causes, func(c checks.Cause) bool { return c.ID == report.CauseID(strings.Trim(args[0], "[]")) })
				if i < 0 {
					return unknownCause(args[0], causes)
				}
				causes = causes[i : i+1]
			}
			var out bytes.Buffer
			encoder := json.NewEncoder(&out)
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			var err error
			switch {
			case a.output == "json" && one:
				err = encoder.Encode(causes[0])
			case a.output == "json":
				err = encoder.Encode(causes)
			case a.output == "markdown":
				explainAsMarkdown(&out, causes, !one)
			case one:
				explainAsText(&out, &causes[0])
			default:
				for _, cause := range causes {
					fmt.Fprintf(&out, "%-33s %s\n", cause.ID, cause.Title)
				}
			}
			return errors.Join(err, toStdout(out.Bytes()))
		},
	}, append([]string{"output"}, ruleFlags...)...)
}

func unknownCause(id string, causes []checks.Cause) error {
	group, _, _ := strings.Cut(id, ".")
	var near []string
	for _, cause := range causes {
		if strings.Contains(string(cause.ID), id) || strings.HasPrefix(string(cause.ID), group+".") {
			near = append(near, string(cause.ID))
		}
	}
	if near == nil {
		return fmt.Errorf("no cause has the id %q; nodediag explain lists them", id)
	}
	return fmt.Errorf("no cause has the id %q; try one of %s", id, strings.Join(near, ", "))
}

func explainAsText(out *bytes.Buffer, cause *checks.Cause) {
	fmt.Fprintf(out, "%s: %s\n\n%s\n", cause.ID, cause.Title, cause.Explanation)
	if cause.Example != "" {
		fmt.Fprintf(out, "\nLooks like\n  %s\n", strings.ReplaceAll(cause.Example, "\n", "\n  "))
	}
	out.WriteString("\nFix\n")
	for i, step := range cause.Fix {
		fmt.Fprintf(out, "  %d. %s\n", i+1, strings.ReplaceAll(step, "\n", "\n     "))
	}
	if len(cause.Explains) > 0 {
		fmt.Fprintf(out, "\nLeads to\n  %s\n", strings.Join(cause.Explains, ", "))
	}
}

func explainAsMarkdown(out *bytes.Buffer, causes []checks.Cause, asPage bool) {
	if asPage {
		out.WriteString("# Causes\n\nIn boot order. `make docs` generates this page from the rules. A report fills in the `$VARIABLES` " +
			"that it knows, and leaves out the steps for other versions and roles.\n\n")
	}
	for _, cause := range causes {
		fmt.Fprintf(out, "## %s\n\n**%s.** %s\n\n```text\n", cause.ID, cause.Title, cause.Explanation)
		for i, step := range cause.Fix {
			fmt.Fprintf(out, "%d. %s\n", i+1, strings.ReplaceAll(step, "\n", "\n   "))
		}
		out.WriteString("```\n\n")
		if len(cause.Explains) > 0 {
			fmt.Fprintf(out, "Leads to `%s`.\n\n", strings.Join(cause.Explains, "`, `"))
		}
	}
	out.Truncate(out.Len() - 1)
}
