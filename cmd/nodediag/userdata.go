package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nodediag/cmd/nodediag/internal/userdata"
)

func (a *app) userDataCommand() *cobra.Command {
	var options userdata.Options
	var bare bool
	cmd := &cobra.Command{
		Use:   "user-data --url URL --sha256 SUM",
		Short: "Print the additionalUserData entry that ships watch to new nodes",
		Long: `Print an entry for an instance group's spec. Its script runs before kOps's own, returns at once, and starts a unit
that downloads nodediag from your URL, checks its sum and runs nodediag watch.

--rules, --keep-identifiers, --upload, --metrics-file and --on-change are carried to that watch.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			options.KeepIdentifiers = a.keepIdentifiers
			for _, file := range a.rules {
				options.Rules = append(options.Rules, file.Data)
			}
			text, err := userdata.Script(options)
			if err != nil {
				return err
			}
			if !bare {
				text = userdata.Entry(text)
			}
			return toStdout([]byte(text))
		},
	}
	flags := cmd.Flags()
	addDownloadFlags(flags, &options.Default, &options.ARM64)
	flags.StringVar(&options.Proxy, "proxy", "", "download through this proxy `URL`; kOps's own setting doesn't exist yet when the script runs")
	flags.StringVar(&options.Upload, "upload", "", "have watch save bundles under this s3://bucket/prefix `URL`")
	flags.StringVar(&options.MetricsFile, "metrics-file", "", "have watch keep metrics in this `file` on the node")
	flags.StringVar(&options.OnChange, "on-change", "", "have watch run this `program` of the node's when the verdict changes")
	flags.StringVar(&options.Image, "image", "", "the group's image `name`, to refuse one that can't take user-data")
	flags.BoolVar(&bare, "script", false, "print the bare script")
	return honour(cmd, ruleFlags, []string{"keep-identifiers"})
}

func addDownloadFlags(flags *pflag.FlagSet, fallback, arm64 *userdata.Download) {
	flags.StringVar(&fallback.URL, "url", "", "where nodes download nodediag (the amd64 one, if --url-arm64 is given too)")
	flags.StringVar(&fallback.Sum, "sha256", "", "SHA-256 of the binary at --url")
	flags.StringVar(&arm64.URL, "url-arm64", "", "where arm64 nodes download it")
	flags.StringVar(&arm64.Sum, "sha256-arm64", "", "SHA-256 of the binary at --url-arm64")
}
