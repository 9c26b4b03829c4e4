package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nodediag/cmd/nodediag/internal/preflight"
	"nodediag/internal/redact"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [ID | WORDS]",
		Short: "List the causes, explain one, or search them",
		Long: `List the causes, explain a cause or an upgrade trap by its id, or search by words or a pasted error (- reads it from
standard input). With --cluster, --kops-version and --role, a fix is written for that node.

Exit status: 0 if anything was found, and otherwise 2.`,
		Example: "  nodediag explain\n  nodediag explain gossip.no-private-ip\n  nodediag explain memberlist\n" +
			"  nodediag explain 'x509: certificate signed by unknown authority'",
		ValidArgsFunction: a.completeIDs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listCauses(cmd)
			}
			query, err := queryIn(args)
			if err != nil {
				return err
			}
			return a.explain(query)
		},
	}
	return honour(cmd, ruleFlags, factFlags, []string{"output"})
}

func (a *app) completeIDs(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, cause := range a.catalog.Causes() {
		ids = append(ids, cobra.CompletionWithDesc(string(cause.ID), cause.Title))
	}
	for _, trap := range preflight.Known() {
		ids = append(ids, cobra.CompletionWithDesc(trap.ID, trap.Title))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// maxQuery is room for an error with a stack trace. A whole log is for analyze.
const maxQuery = 16 << 10

func queryIn(args []string) (string, error) {
	query := strings.Join(args, " ")
	if query == "-" {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, maxQuery+1))
		if err != nil {
			return "", fmt.Errorf("can't read standard input: %w", err)
		}
		query = string(data)
	}
	if len(query) > maxQuery {
		return "", fmt.Errorf("that is over %d KiB; for a whole log, use nodediag analyze", maxQuery>>10)
	}
	// Values from a pasted error go into its fix.
	return new(redact.Secrets).Remove(strings.TrimSpace(query)), nil
}

func (a *app) explain(query string) error {
	id, all := strings.Trim(query, "[]"), a.catalog.Causes()
	if i := slices.IndexFunc(all, func(c checks.Cause) bool { return string(c.ID) == id }); i >= 0 {
		return a.printPage(a.causePage(all[i]))
	}
	if trap := preflight.Explain(id); trap != nil {
		return a.printPage(trap)
	}
	causes, recognised := a.catalog.Search(query)
	results := results{traps: trapsMentioning(query)}
	for _, cause := range causes {
		results.causes = append(results.causes, a.causePage(cause))
	}
	switch {
	case recognised:
		results.causes[0], results.leads = a.causePage(causes[0], report.Evidence{Text: query}), true
	case len(causes)+len(results.traps) == 0:
		return nothingFound(id, all)
	default:
		results.leads = len(causes) == 1
	}
	return a.printPage(results)
}

// causePage writes a cause's fix for the facts on the command line, and for the evidence.
func (a *app) causePage(cause checks.Cause, evidence ...report.Evidence) causePage {
	options := a.options()
	node := report.Node{Facts: report.Facts{Cluster: options.Cluster, KopsVersion: options.KopsVersion, Role: options.Role}}
	finding, _ := a.catalog.Finding(cause.ID, &node, evidence...) // the id is the catalogue's own
	cause.Explanation, cause.Fix = finding.Explanation, finding.Fix
	return causePage{Cause: cause, Upgrades: preflight.Bringing(string(cause.ID))}
}

func (a *app) listCauses(cmd *cobra.Command) error {
	for _, flag := range factFlags {
		if err := turnDown(cmd, flag, "name the cause whose fix it is for"); err != nil {
			return err
		}
	}
	all := index{catalog: a.catalog}
	for _, cause := range a.catalog.Causes() {
		all.causes = append(all.causes, a.causePage(cause))
	}
	return a.printPage(all)
}

func trapsMentioning(query string) []preflight.Summary {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(preflight.Known(), func(trap preflight.Summary) bool {
		text := strings.ToLower(trap.String())
		return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

func nothingFound(id string, causes []checks.Cause) error {
	group, _, _ := strings.Cut(id, ".")
	var near []string
	for _, cause := range causes {
		if strings.HasPrefix(string(cause.ID), group+".") {
			near = append(near, string(cause.ID))
		}
	}
	if near != nil {
		return fmt.Errorf("no cause has the id %q; try one of %s", id, strings.Join(near, ", "))
	}
	return fmt.Errorf("no cause fits %q; nodediag explain lists them, and nodediag analyze reads an error with the lines around it", redact.Shorten(id, 120))
}
