package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manCommand prints the man page from the commands' own help, for the packages.
// cobra's doc package would give a page for each command, and link a Markdown parser into the binary.
func manCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root := cmd.Root()
			var out bytes.Buffer
			fmt.Fprintf(&out, ".TH NODEDIAG 1 \"\" \"nodediag %s\"\n.SH NAME\nnodediag \\- %s\n.SH DESCRIPTION\n", version, roff(root.Short))
			writeManSection(&out, root)
			out.WriteString(".SH COMMANDS\n")
			for _, sub := range root.Commands() {
				if sub.IsAvailableCommand() {
					fmt.Fprintf(&out, ".SS nodediag %s\n", roff(sub.Use))
					writeManSection(&out, sub)
				}
			}
			return toStdout(out.Bytes())
		},
	}
}

func writeManSection(out *bytes.Buffer, cmd *cobra.Command) {
	fmt.Fprintln(out, roff(strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short))))
	var common []string
	cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && honours(cmd, flag.Name) {
			common = append(common, "--"+flag.Name)
		}
	})
	if common != nil {
		fmt.Fprintf(out, ".PP\nOf the flags at the top, it takes %s.\n", roff(strings.Join(common, ", ")))
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(out, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(name), value, roff(usage))
	})
}

var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n\n", "\n.PP\n", "\n.", "\n\\&.", "\n'", "\n\\&'").Replace
