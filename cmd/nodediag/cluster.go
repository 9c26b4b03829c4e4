package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nodediag/cmd/nodediag/internal/cluster"
	"nodediag/cmd/nodediag/internal/userdata"
	"nodediag/internal/rootfs"
)

type clusterFlags struct {
	options         cluster.Options
	nodes, uploads  string
	useSSH, useSSM  bool
	ssh             sshFlags
	fallback, arm64 userdata.Download
	// forSSH and forSSM are the flags that mean nothing without --ssh and --ssm.
	forSSH, forSSM pflag.FlagSet
}

func (a *app) clusterCommand() *cobra.Command {
	var flags clusterFlags
	cmd := &cobra.Command{
		Use:   "cluster NAME [-- FLAGS]",
		Short: "From a workstation: say which of a cluster's instances haven't joined, and why",
		Long: `Find a cluster's groups and instances on AWS by their tags, and say why those that haven't joined are stuck, from
failed launches, status checks, serial consoles and uploaded bundles. It also says what sets the stuck instances apart
from the joined ones. It needs no API server, state store or login, and only reads.

AWS can't tell who has joined, so give --nodes while the API answers. With --ssh or --ssm it also runs nodediag on each
instance that is not healthy, and flags after -- go to that.`,
		Example: "  kubectl get nodes -o json | nodediag cluster prod.example.com --nodes -\n" +
			"  nodediag cluster prod.example.com --region eu-west-1 --ssh -J bastion.example.com -l ubuntu",
		RunE: func(cmd *cobra.Command, args []string) error {
			names, passedOn := splitAtDash(cmd, args)
			if err := flags.check(cmd, names, passedOn); err != nil {
				return err
			}
			options, err := flags.apply(append(a.remoteFlags(), passedOn...))
			if err != nil {
				return err
			}
			options.Name, options.Checks, options.Progress = names[0], a.options(), a.progress
			r, err := cluster.Diagnose(cmd.Context(), options)
			if err != nil {
				return err
			}
			return a.print(r)
		},
	}
	flags.addTo(cmd.Flags())
	return honour(cmd, ruleFlags, printFlags, []string{"kops-version"})
}

func (f *clusterFlags) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&f.options.Region, "region", "", "the AWS `region` (default: the environment's or the profile's)")
	flags.StringVar(&f.options.Profile, "profile", "", "the AWS `profile` (default: the environment's)")
	flags.DurationVar(&f.options.Timeout, "timeout", time.Minute, "time limit for all reads from AWS together")
	flags.StringVar(&f.nodes, "nodes", "", "this `file` holds the output of kubectl get nodes -o json; - is standard input")
	flags.StringVar(&f.uploads, "uploads", "", "read the bundles that watch --upload left under this s3://bucket/prefix `URL`")
	flags.BoolVar(&f.useSSH, "ssh", false, "run nodediag over ssh on each instance that is not healthy")
	flags.BoolVar(&f.useSSM, "ssm", false, "run nodediag through Systems Manager on each instance that is not healthy")
	f.ssh.addTo(&f.forSSH)
	addDownloadFlags(&f.forSSM, &f.fallback, &f.arm64)
	for owner, set := range map[string]*pflag.FlagSet{"--ssh": &f.forSSH, "--ssm": &f.forSSM} {
		set.VisitAll(func(flag *pflag.Flag) { flag.Usage = "with " + owner + ": " + flag.Usage })
		flags.AddFlagSet(set)
	}
}

func (f *clusterFlags) check(cmd *cobra.Command, names, passedOn []string) (err error) {
	switch {
	case len(names) != 1:
		return errors.New("cluster: give one cluster's name, such as prod.example.com")
	case !clusterName().MatchString(names[0]):
		return fmt.Errorf("%q is not a cluster's name, such as prod.example.com", names[0])
	case f.options.Timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case len(passedOn) > 0 && !f.useSSH && !f.useSSM:
		return errors.New("flags after -- need --ssh or --ssm")
	}
	if !f.useSSH {
		f.forSSH.VisitAll(func(flag *pflag.Flag) { err = errors.Join(err, turnDown(cmd, flag.Name, "it needs --ssh")) })
	}
	if !f.useSSM {
		f.forSSM.VisitAll(func(flag *pflag.Flag) { err = errors.Join(err, turnDown(cmd, flag.Name, "it needs --ssm")) })
	}
	return err
}

// apply returns the options, given the arguments for nodediag on an instance.
func (f *clusterFlags) apply(arguments []string) (options cluster.Options, err error) {
	options = f.options
	if f.uploads != "" {
		if options.Uploads, err = cluster.ParseLocation(f.uploads); err != nil {
			return options, fmt.Errorf("--uploads %w", err)
		}
	}
	if f.useSSM {
		if options.SSMScript, err = userdata.SSMScript(f.fallback, f.arm64, arguments); err != nil {
			return options, err
		}
	}
	if f.useSSH {
		ssh, err := f.ssh.options()
		if err != nil {
			return options, err
		}
		ssh.Arguments, options.SSH = arguments, &ssh
	}
	if f.nodes != "" {
		if options.Nodes, err = readNodes(f.nodes); err != nil {
			return options, fmt.Errorf("--nodes %s: %w", f.nodes, rootfs.Reason(err))
		}
	}
	return options, nil
}

func readNodes(path string) (*cluster.NodeList, error) {
	if path == "-" {
		return cluster.ReadNodes(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return cluster.ReadNodes(file)
}
