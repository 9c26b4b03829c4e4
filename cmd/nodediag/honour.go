package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Sets of common flags, for honour.
var (
	// ruleFlags act through app.catalog.
	ruleFlags = []string{"rules", "rules-base64"}
	// factFlags act through app.options.
	factFlags = []string{"cluster", "kops-version", "role"}
	// narrowingFlags act through app.options, where the logs go through checks.Diagnosis.Narrow.
	narrowingFlags = []string{"since", "boot"}
	// probeFlags act through app.options, where a node is probed.
	probeFlags = []string{"timeout"}
	// printFlags act through app.print.
	printFlags = []string{"output", "why", "keep-identifiers", "mapping"}
	// diagnosisFlags are for a command that diagnoses with app.options and ends in app.print.
	diagnosisFlags = slices.Concat(ruleFlags, factFlags, printFlags)
)

// honour declares the common flags that a command acts on, and returns the command. Any other is turned down.
func honour(cmd *cobra.Command, sets ...[]string) *cobra.Command {
	cmd.Annotations = map[string]string{}
	for _, flag := range slices.Concat(sets...) {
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
