package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"nodediag/cmd/nodediag/internal/remote"
	"nodediag/internal/rootfs"
)

func (a *app) sshCommand() *cobra.Command {
	var options remote.Options
	var config, jump, login string
	var identities []string
	cmd := &cobra.Command{
		Use:   "ssh HOST... [-- FLAGS]",
		Short: "Diagnose other nodes over ssh, with nothing installed there",
		Long: `Diagnose nodes through the system's ssh, and group them by cause. nodediag sends itself, or a nodediag-linux-ARCH
beside it, runs it with sudo -n, and leaves nothing behind. ssh can't prompt, so use keys and known hosts.
Flags after -- go to nodediag on each host.`,
		Example: "  nodediag ssh -J bastion.example.com -l ubuntu 10.0.1.9 10.0.2.7\n  nodediag ssh node1 -- --no-probe",
		Args:    needs("give one or more hosts"),
		RunE: func(cmd *cobra.Command, args []string) error {
			hosts, passedOn := args, []string(nil)
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				hosts, passedOn = args[:dash], args[dash:]
			}
			if err := checkRemote(hosts, &options); err != nil {
				return err
			}
			for _, option := range [][2]string{{"-F", config}, {"-J", jump}, {"-l", login}} {
				if option[1] != "" {
					options.SSHArguments = append(options.SSHArguments, option[:]...)
				}
			}
			for _, identity := range identities {
				options.SSHArguments = append(options.SSHArguments, "-i", identity)
			}
			options.Arguments, options.Progress = append(a.remoteFlags(), passedOn...), a.progress
			return a.print(a.catalog.Summarize(remote.Diagnose(cmd.Context(), unique(hosts), options)...))
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&config, "ssh-config", "F", "", "ssh's config `file`")
	flags.StringVarP(&jump, "jump", "J", "", "connect through this `host`")
	flags.StringVarP(&login, "login", "l", "", "log in as this `user`")
	flags.StringArrayVarP(&identities, "identity", "i", nil, "ssh's private key `file`")
	flags.StringVar(&options.Binary, "binary", "", "send this `file` as nodediag")
	flags.StringVar(&options.BundleDir, "bundle", "", "also fetch a bundle from each host into this `directory`")
	flags.IntVar(&options.Parallel, "parallel", 10, "how many hosts to work on at once")
	flags.DurationVar(&options.Limit, "host-timeout", 2*time.Minute, "time limit for each host")
	return cmd
}

func checkRemote(hosts []string, options *remote.Options) error {
	if len(hosts) == 0 {
		return errors.New("ssh: give one or more hosts before --")
	}
	if options.Parallel < 1 || options.Limit <= 0 {
		return errors.New("--parallel and --host-timeout must be more than zero")
	}
	if _, err := exec.LookPath("ssh"); err != nil {
		return errors.New("this needs the ssh program, and none is on the PATH")
	}
	if _, err := os.Stat(options.Binary); options.Binary != "" && err != nil {
		return fmt.Errorf("--binary %s: %w", options.Binary, rootfs.Reason(err))
	}
	if options.BundleDir != "" {
		return os.MkdirAll(options.BundleDir, 0o700)
	}
	return nil
}

// remoteFlags are the common flags that act on the host.
func (a *app) remoteFlags() []string {
	flags := []string{"--timeout=" + a.timeout.String()}
	if a.keepIdentifiers {
		flags = append(flags, "--keep-identifiers")
	}
	for _, file := range a.rules {
		flags = append(flags, "--rules-base64="+base64.StdEncoding.EncodeToString(file.Data))
	}
	return flags
}

func unique(hosts []string) []string {
	var kept []string
	for _, host := range hosts {
		if !slices.Contains(kept, host) {
			kept = append(kept, host)
		}
	}
	return kept
}
