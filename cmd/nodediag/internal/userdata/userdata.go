// Package userdata makes the scripts that get nodediag onto a node: user-data for `nodediag watch`, and Systems Manager's.
package userdata

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/packaging"
)

// maxScript leaves 12 KB of EC2's 16 to kOps's own script, which takes up to 9 KB in kOps's test clusters.
const maxScript = 4000

// Download is where a binary is, and its SHA-256 in hex.
type Download struct{ URL, Sum string }

// Options are the script's settings.
type Options struct {
	// Default is for every architecture that has no download of its own.
	Default, ARM64 Download
	Proxy          string
	// The next five are passed to watch.
	Upload, MetricsFile, OnChange string
	KeepIdentifiers               bool
	Rules                         [][]byte
	// Image is the instance group's, to check that it can take user-data.
	Image string
}

var (
	sumShape = lazyre.New(`^[0-9a-f]{64}$`)
	// A value goes between single quotes, and older kOps passes the script through a Go template.
	quotable = lazyre.New(`^[!-&(-z~]+$`)
	// Flatcar's images are also named by their owner's account.
	flatcar = lazyre.New(`(?i)flatcar|kinvolk|^075585003325/`)
)

func checkURL(flag, value string, schemes ...string) error {
	parsed, err := url.Parse(value)
	if err != nil || parsed.Host == "" || !slices.Contains(schemes, parsed.Scheme) || !quotable().MatchString(value) {
		return fmt.Errorf("%s must be a %s:// URL with no space, quote or brace in it", flag, strings.Join(schemes, ":// or "))
	}
	return nil
}

func (d Download) sum() string { return strings.ToLower(strings.TrimPrefix(d.Sum, "sha256:")) }

// check names the flags with the suffix that they have for its architecture.
func (d Download) check(suffix string) error {
	if !sumShape().MatchString(d.sum()) {
		return fmt.Errorf("--sha256%s must be the binary's SHA-256: 64 hex digits", suffix)
	}
	return checkURL("--url"+suffix, d.URL, "https", "http")
}

func (d Download) branch(pattern, suffix string) (string, error) {
	return fmt.Sprintf("%s) u='%s' s=%s;;", pattern, d.URL, d.sum()), d.check(suffix)
}

// Script returns the bare script.
func Script(o Options) (string, error) {
	if flatcar().MatchString(o.Image) {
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
	proxy := ""
	if o.Proxy != "" {
		proxy, problems = "-x '"+o.Proxy+"' ", append(problems, checkURL("--proxy", o.Proxy, "http", "https"))
	}
	arguments, err := o.watchArguments()
	script := strings.NewReplacer(
		"@DOWNLOADS@", strings.Join(branches, "\n"), "@PROXY@", proxy, "@RULES@", o.ruleFiles(), "@ARGUMENTS@", arguments,
	).Replace(packaging.UserDataScript)
	return script, errors.Join(append(problems, err, o.checkSize(script))...)
}

func (o Options) checkSize(script string) error {
	if len(script) <= maxScript {
		return nil
	}
	advice := "use shorter URLs"
	if o.Rules != nil {
		advice = fmt.Sprintf("--rules takes %d of them, compressed; carry fewer rules, or bake them into the image", len(o.ruleFiles()))
	}
	return fmt.Errorf("the script would be %d bytes, over its limit of %d in EC2's 16 KB of user-data: %s", len(script), maxScript, advice)
}

func (o Options) watchArguments() (arguments string, err error) {
	if o.Upload != "" {
		arguments, err = " --upload '"+o.Upload+"'", checkURL("--upload", o.Upload, "s3")
	}
	for _, flag := range []struct{ name, path string }{{"--metrics-file", o.MetricsFile}, {"--on-change", o.OnChange}} {
		if flag.path == "" {
			continue
		}
		if arguments += " " + flag.name + " '" + flag.path + "'"; !path.IsAbs(flag.path) || !quotable().MatchString(flag.path) {
			err = errors.Join(err, fmt.Errorf("%s must be an absolute path on the node, with no space, quote or brace in it", flag.name))
		}
	}
	if o.KeepIdentifiers {
		arguments += " --keep-identifiers"
	}
	for n := range o.Rules {
		arguments += " --rules " + ruleFile(n)
	}
	return arguments, err
}

func ruleFile(n int) string { return fmt.Sprintf("rules-%d.yaml", n+1) }

// ruleFiles returns the lines that unpack the rules. In base64, no text of theirs can reach the shell or kOps's template.
func (o Options) ruleFiles() (lines string) {
	for n, rules := range o.Rules {
		var packed bytes.Buffer
		// Neither a valid level nor a buffer can fail.
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = packer.Write(rules)
		_ = packer.Close()
		lines += fmt.Sprintf("echo %s | base64 -d | gzip -d >%s\n", base64.StdEncoding.EncodeToString(packed.Bytes()), ruleFile(n))
	}
	return lines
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
