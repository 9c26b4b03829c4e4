package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nodediag/cmd/nodediag/internal/remote"
	"nodediag/internal/lazyre"
	"nodediag/internal/rootfs"
)

func (a *app) sshCommand() *cobra.Command {
	var flags sshFlags
	cmd := &cobra.Command{
		Use:   "ssh HOST... [-- FLAGS]",
		Short: "Diagnose other nodes over ssh, with nothing installed there",
		Long: `Diagnose nodes through the system's ssh, and group them by cause. nodediag sends itself, or a nodediag-linux-ARCH
beside it, runs it with sudo -n, and leaves nothing behind. ssh can't prompt, so use keys. A new node's host key is
unknown: --ssh-option StrictHostKeyChecking=accept-new trusts it on first use.

Flags after -- go to nodediag on each host.`,
		Example: "  nodediag ssh -J bastion.example.com -l ubuntu 10.0.1.9 10.0.2.7\n  nodediag ssh node1 -- --no-probe",
		Args:    needs("give one or more hosts"),
		RunE: func(cmd *cobra.Command, args []string) error {
			hosts, passedOn := splitAtDash(cmd, args)
			if len(hosts) == 0 {
				return errors.New("ssh: give one or more hosts before --")
			}
			options, err := flags.options()
			if err != nil {
				return err
			}
			if options.BundleDir != "" && a.mapping != "" {
				complain(errors.New("--mapping doesn't cover the bundles: each host makes its own pseudonyms"))
			}
			options.Arguments, options.Progress = append(a.remoteFlags(), passedOn...), a.progress
			return a.print(a.catalog.Summarize(remote.Diagnose(cmd.Context(), unique(hosts), options)...))
		},
	}
	flags.addTo(cmd.Flags())
	return honour(cmd, diagnosisFlags, narrowingFlags, probeFlags)
}

// sshFlags say how to reach hosts, and what to send and fetch.
type sshFlags struct {
	remote                    remote.Options
	config, jump, login, port string
	identities, settings      []string
}

func (f *sshFlags) addTo(flags *pflag.FlagSet) {
	flags.StringVarP(&f.config, "ssh-config", "F", "", "ssh's config `file`")
	flags.StringVarP(&f.jump, "jump", "J", "", "connect through this `host`")
	flags.StringVarP(&f.login, "login", "l", "", "log in as this `user`")
	flags.StringVarP(&f.port, "port", "p", "", "connect to this `port`")
	flags.StringArrayVarP(&f.identities, "identity", "i", nil, "ssh's private key `file`")
	flags.StringArrayVar(&f.settings, "ssh-option", nil, "give ssh this `KEY=VALUE`, as its -o does (may be repeated)")
	flags.StringVar(&f.remote.Binary, "binary", "", "send this `file` as nodediag")
	flags.StringVar(&f.remote.BundleDir, "bundle", "", "also fetch a bundle from each host into this `directory`")
	flags.IntVar(&f.remote.Parallel, "parallel", 10, "how many hosts to work on at once")
	flags.DurationVar(&f.remote.Limit, "host-timeout", 2*time.Minute, "time limit for each host")
}

func (f *sshFlags) options() (remote.Options, error) {
	options := f.remote
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				options.SSHArguments = append(options.SSHArguments, flag, value)
			}
		}
	}
	add("-F", f.config)
	add("-J", f.jump)
	add("-l", f.login)
	add("-p", f.port)
	add("-i", f.identities...)
	add("-o", f.settings...)
	if err := f.check(); err != nil || options.BundleDir == "" {
		return options, err
	}
	return options, os.MkdirAll(options.BundleDir, 0o700)
}

var sshSetting = lazyre.New(`^[A-Za-z][A-Za-z0-9]*=.+$`)

func (f *sshFlags) check() error {
	if f.remote.Parallel < 1 || f.remote.Limit <= 0 {
		return errors.New("--parallel and --host-timeout must be more than zero")
	}
	if port, err := strconv.ParseUint(f.port, 10, 16); f.port != "" && (err != nil || port == 0) {
		return fmt.Errorf("--port %q is not a port from 1 to 65535", f.port)
	}
	for _, setting := range f.settings {
		if !sshSetting().MatchString(setting) {
			return fmt.Errorf("--ssh-option %q needs a name and a value, such as ConnectTimeout=10", setting)
		}
	}
	if _, err := exec.LookPath("ssh"); err != nil {
		return errors.New("this needs the ssh program, and none is on the PATH")
	}
	if _, err := os.Stat(f.remote.Binary); f.remote.Binary != "" && err != nil {
		return fmt.Errorf("--binary %s: %w", f.remote.Binary, rootfs.Reason(err))
	}
	return nil
}

// remoteFlags are the common flags that act on the host. Those that older releases lack go only if they were given.
func (a *app) remoteFlags() []string {
	flags := []string{"--timeout=" + a.timeout.String()}
	for _, fact := range [][2]string{
		{"--cluster=", a.cluster}, {"--kops-version=", a.kopsVersion}, {"--role=", string(a.role)}, {"--since=", a.since.String()}, {"--boot=", string(a.boot)},
	} {
		if fact[1] != "" {
			flags = append(flags, fact[0]+fact[1])
		}
	}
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
