package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nodediag/internal/kopsversion"
	"nodediag/internal/lazyre"
	"nodediag/internal/render"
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

// Sets of common flags, for honour.
var (
	// ruleFlags act through app.catalog.
	ruleFlags = []string{"rules", "rules-base64"}
	// factFlags act through app.options.
	factFlags = []string{"cluster", "kops-version", "role"}
	// narrowingFlags act through app.options, where the logs go through checks.Diagnosis.Narrow.
	narrowingFlags = []string{"since", "boot"}
	// printFlags act through app.print.
	printFlags = []string{"output", "why", "keep-identifiers", "mapping"}
	// diagnosisFlags are for a command that diagnoses with app.options and ends in app.print.
	diagnosisFlags = slices.Concat(ruleFlags, factFlags, printFlags)
)

// honour declares common flags that a command acts on, and returns the command. Any other is turned down.
func honour(cmd *cobra.Command, flags ...string) *cobra.Command {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	for _, flag := range flags {
		cmd.Annotations["--"+flag] = "honoured"
	}
	return cmd
}

func honours(cmd *cobra.Command, flag string) bool {
	return flag == "verbose" || cmd.Annotations["--"+flag] != ""
}

// Scripts may pass any of these flags to any of these commands, which is promised to go on working.
var (
	toleratedFlags   = []string{"output", "rules", "rules-base64", "timeout", "keep-identifiers", "mapping"}
	tolerantCommands = []string{"nodediag", "analyze", "bundle", "watch", "user-data", "ssh", "explain", "man", "help", "bash", "zsh", "fish", "powershell"}
)

// turnDown answers a flag that was given and can't be honoured: with a warning where it is tolerated, else with an error.
func turnDown(cmd *cobra.Command, flag, reason string) error {
	switch {
	case !cmd.Flags().Changed(flag):
		return nil
	case slices.Contains(toleratedFlags, flag) && slices.Contains(tolerantCommands, cmd.Name()):
		complain(fmt.Errorf("--%s is ignored: %s", flag, reason))
		return nil
	}
	return fmt.Errorf("--%s can't be used here: %s", flag, reason)
}

// turnDownUndeclared turns down each common flag that the command doesn't honour.
func turnDownUndeclared(cmd *cobra.Command) (err error) {
	cmd.Root().PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		// A command's own flag may have a common one's name.
		if cmd.Flags().Lookup(flag.Name) == flag && !honours(cmd, flag.Name) {
			err = errors.Join(err, turnDown(cmd, flag.Name, cmd.CommandPath()+" has no use for it"))
		}
	})
	return err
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

// warnOfUnusedFacts says so where a fact on the command line is not the one in the report: the input's own wins.
func (a *app) warnOfUnusedFacts(nodes []report.Node) {
	for _, fact := range []struct {
		flag, given string
		of          func(report.Facts) string
	}{
		{"cluster", a.cluster, func(f report.Facts) string { return f.Cluster }},
		{"kops-version", a.options().KopsVersion, func(f report.Facts) string { return f.KopsVersion }},
		{"role", string(a.role), func(f report.Facts) string { return string(f.Role) }},
	} {
		for _, n := range nodes {
			used := fact.of(n.Facts)
			if fact.given == "" || used == fact.given || fact.flag == "kops-version" && strings.HasPrefix(used, fact.given+".") {
				continue
			}
			reason := "its input says " + used
			if used == "" {
				reason = "it was not diagnosed in this run"
			}
			complain(fmt.Errorf("--%s is ignored for %s: %s", fact.flag, render.OneLine(n.Name), render.OneLine(reason)))
			break
		}
	}
}
