// Package userdata makes the user-data that ships `nodediag watch` to new nodes.
package userdata

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"nodediag/packaging"
)

// maxScript leaves room for kOps's own script in EC2's 16 KB.
const maxScript = 2000

// Download is where a binary is, and its SHA-256 in hex.
type Download struct{ URL, Sum string }

// Options are the script's settings.
type Options struct {
	// Default is for every architecture that has no download of its own.
	Default, ARM64 Download
	Proxy          string
	// Upload is passed to watch.
	Upload string
	// Image is the instance group's, to check that it can take user-data.
	Image string
}

var (
	sumShape = regexp.MustCompile(`^[0-9a-f]{64}$`)
	// A value goes between single quotes, and older kOps passes the script through a Go template.
	quotable = regexp.MustCompile(`^[!-&(-z~]+$`)
	// Flatcar's images are also named by their owner's account.
	flatcar = regexp.MustCompile(`(?i)flatcar|kinvolk|^075585003325/`)
)

func checkURL(flag, value string, schemes ...string) error {
	parsed, err := url.Parse(value)
	if err != nil || parsed.Host == "" || !slices.Contains(schemes, parsed.Scheme) || !quotable.MatchString(value) {
		return fmt.Errorf("%s must be a %s:// URL with no space, quote or brace in it", flag, strings.Join(schemes, ":// or "))
	}
	return nil
}

func (d Download) branch(pattern, suffix string) (string, error) {
	sum := strings.ToLower(strings.TrimPrefix(d.Sum, "sha256:"))
	if !sumShape.MatchString(sum) {
		return "", fmt.Errorf("--sha256%s must be the binary's SHA-256: 64 hex digits", suffix)
	}
	return fmt.Sprintf("%s) u='%s' s=%s;;", pattern, d.URL, sum), checkURL("--url"+suffix, d.URL, "https", "http")
}

// Script returns the bare script.
func Script(o Options) (string, error) {
	if flatcar.MatchString(o.Image) {
		return "", fmt.Errorf("%s is Flatcar, where any additionalUserData stops the node from booting: use nodediag ssh, or bake nodediag into the image", o.Image)
	}
	var branches []string
	var problems []error
	add := func(branch string, err error) { branches, problems = append(branches, branch), append(problems, err) }
	if o.ARM64 != (Download{}) {
		add(o.ARM64.branch("aarch64", "-arm64"))
	}
	if o.Default != (Download{}) || o.ARM64 == (Download{}) {
		add(o.Default.branch("*", ""))
	} else {
		add(`*) say "no download for $(uname -m)"; exit 0;;`, nil)
	}
	proxy, arguments := "", ""
	if o.Proxy != "" {
		proxy, problems = "-x '"+o.Proxy+"' ", append(problems, checkURL("--proxy", o.Proxy, "http", "https"))
	}
	if o.Upload != "" {
		arguments, problems = " --upload '"+o.Upload+"'", append(problems, checkURL("--upload", o.Upload, "s3"))
	}
	script := strings.NewReplacer("@DOWNLOADS@", strings.Join(branches, "\n"), "@PROXY@", proxy, "@ARGUMENTS@", arguments).Replace(packaging.UserDataScript)
	if len(script) > maxScript {
		problems = append(problems, fmt.Errorf("the script would be %d bytes, over its limit of %d: use shorter URLs", len(script), maxScript))
	}
	return script, errors.Join(problems...)
}

// Entry returns the YAML for an instance group's spec.
func Entry(script string) string {
	// cloud-init runs scripts in the order of their names, and a stuck nodeup.sh never returns.
	entry := "# Paste under spec: in `kops edit ig`.\n" +
		"# Not for Flatcar, where any additionalUserData stops the node from booting.\n" +
		"additionalUserData:\n- name: 00-nodediag.sh\n  type: text/x-shellscript\n  content: |\n"
	for line := range strings.Lines(script) {
		entry += "    " + line
	}
	return entry
}
