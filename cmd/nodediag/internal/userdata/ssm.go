package userdata

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"nodediag/cmd/nodediag/internal/remote"
	"nodediag/packaging"
)

// SSMScript returns the script of the Systems Manager document, filled in. It runs nodediag with the arguments: a download
// if there is one for the node's architecture, and else the one that is installed.
func SSMScript(fallback, arm64 Download, arguments []string) (string, error) {
	var document struct {
		Steps []struct {
			Inputs struct {
				Commands []string `yaml:"runCommand"`
			}
		} `yaml:"mainSteps"`
	}
	err := yaml.Unmarshal(packaging.SSMDocument, &document)
	if fallback != (Download{}) {
		err = errors.Join(err, fallback.check(""))
	}
	if arm64 != (Download{}) {
		err = errors.Join(err, arm64.check("-arm64"))
	}
	if err != nil {
		return "", err
	}
	header := "set --"
	for _, argument := range arguments {
		header += " " + remote.Quote(argument)
	}
	arm64 = cmp.Or(arm64, fallback)
	return header + "\n" + strings.NewReplacer(
		"{{ UrlAmd64 }}", fallback.URL, "{{ Sha256Amd64 }}", fallback.sum(), "{{ UrlArm64 }}", arm64.URL, "{{ Sha256Arm64 }}", arm64.sum(),
	).Replace(document.Steps[0].Inputs.Commands[0]), nil
}
