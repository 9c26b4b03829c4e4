package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nodediag/internal/kopsversion"
	"nodediag/internal/lazyre"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func (a *app) addCommonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&a.output, "output", "o", "text", "`form` of the report: text, json or markdown")
	flags.StringArrayVar(&a.rulePaths, "rules", nil, "add the rules in this YAML `file` (may be repeated)")
	flags.DurationVar(&a.timeout, "timeout", checks.DefaultTimeout, "time limit for all probes together")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "write nodediag's own log to standard error")
	flags.BoolVar(&a.keepIdentifiers, "keep-identifiers", false, "keep real names and addresses in Markdown and bundles")
	flags.StringVar(&a.mapping, "mapping", "", "keep which pseudonym stands for what in this `file`, for your eyes only; runs that share it agree")
	flags.BoolVar(&a.why, "why", false, "say why each finding is a cause, an effect, a warning or resolved")
	flags.StringVar(&a.cluster, "cluster", "", "the cluster's `name`, if the input lacks it")
	flags.StringVar(&a.kopsVersion, "kops-version", "", "the kOps `version` that the node runs, if the input lacks it")
	flags.StringVar((*string)(&a.role), "role", "", "the node's `role`, worker or control-plane, if the input lacks it")
	flags.Var(&a.since, "since", "read only from `when` on: a duration back from now or the log's end, such as 10m, or a time in UTC")
	flags.VarP(&a.boot, "boot", "b", "read only this `boot`: 0 is the last, -1 the one before it, 1 the first, or give its id")
	// This is how `nodediag ssh` passes rules on without writing a file on the host.
	flags.StringArrayVar(&a.inlineRules, "rules-base64", nil, "")
	flags.Lookup("rules-base64").Hidden = true

	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Hidden || !honours(cmd, flag.Name) })
		help(cmd, args)
	})
}

var clusterName = lazyre.New(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)

// checkFlags validates the common flags' values. The facts go into commands that people paste.
func (a *app) checkFlags(cmd *cobra.Command) error {
	given := func(name string) bool { return cmd.Root().PersistentFlags().Changed(name) }
	switch {
	case !slices.Contains([]string{"text", "json", "markdown"}, a.output):
		return fmt.Errorf("unknown output form %q: use text, json or markdown", a.output)
	case a.timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case a.mapping != "" && a.keepIdentifiers:
		return errors.New("--mapping has nothing to save with --keep-identifiers")
	case given("cluster") && (len(a.cluster) > 253 || !clusterName().MatchString(a.cluster)):
		return fmt.Errorf("--cluster %q is not a cluster's name, such as prod.example.com", a.cluster)
	case given("kops-version") && !kopsversion.Valid(a.kopsVersion):
		return fmt.Errorf("--kops-version %q is not a kOps version, such as 1.30.1", a.kopsVersion)
	case given("role") && a.role != report.Worker && a.role != report.ControlPlane:
		return fmt.Errorf("--role %q is not worker or control-plane", a.role)
	}
	return turnDownUndeclared(cmd)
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

func splitAtDash(cmd *cobra.Command, args []string) (own, passedOn []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}
