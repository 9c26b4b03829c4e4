package main

import (
	"github.com/spf13/cobra"

	"nodediag/cmd/nodediag/internal/userdata"
)

func userDataCommand() *cobra.Command {
	var options userdata.Options
	var bare bool
	cmd := &cobra.Command{
		Use:   "user-data --url URL --sha256 SUM",
		Short: "Print the additionalUserData entry that ships watch to new nodes",
		Long: `Print an entry for an instance group's spec. Its script runs before kOps's own, returns at once, and starts a unit
that downloads nodediag from your URL, checks its sum and runs nodediag watch.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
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
	flags.StringVar(&options.Default.URL, "url", "", "where nodes download nodediag (the amd64 one, if --url-arm64 is given too)")
	flags.StringVar(&options.Default.Sum, "sha256", "", "SHA-256 of the binary at --url")
	flags.StringVar(&options.ARM64.URL, "url-arm64", "", "where arm64 nodes download it")
	flags.StringVar(&options.ARM64.Sum, "sha256-arm64", "", "SHA-256 of the binary at --url-arm64")
	flags.StringVar(&options.Proxy, "proxy", "", "download through this proxy `URL`; kOps's own setting doesn't exist yet when the script runs")
	flags.StringVar(&options.Upload, "upload", "", "have watch save bundles under this s3://bucket/prefix `URL`")
	flags.StringVar(&options.Image, "image", "", "the group's image `name`, to refuse one that can't take user-data")
	flags.BoolVar(&bare, "script", false, "print the bare script")
	return cmd
}
