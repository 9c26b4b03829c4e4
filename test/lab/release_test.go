//go:build lab

package lab

import (
	"debug/elf"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/testkit"
)

func TestLinuxBinariesAreStaticSmallAndRun(t *testing.T) {
	tree := testkit.NewTree(t).Journal(gossipLoop())
	for binary, emulator := range map[string]string{"/nodediag-linux-amd64": "env", "/nodediag-linux-arm64": "qemu-aarch64-static"} {
		file, err := elf.Open(dist + binary)
		info, statErr := os.Stat(dist + binary)
		testkit.Check(t, errors.Join(err, statErr))
		if info.Size() >= 30e6 || slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
			t.Errorf("%s has %d bytes, or isn't static", binary, info.Size())
		}
		testkit.Check(t, file.Close())
		if got := testkit.Digest(reportOf(t, emulator, dist+binary, "-o", "json", "--root", tree.Dir).Nodes[0]); got != gossipVerdict {
			t.Errorf("%s: %s", binary, got)
		}
	}
}

func TestTheReleaseIsReproducible(t *testing.T) {
	// The copy is at another path, and its files have other times.
	sh(t, `cp -R ../.. "$1/source"; make -s -C "$1/source" dist DIST="$1/again" VERSION="$("$3" --version | cut -d' ' -f2)" >/dev/null
		diff "$1/again/SHA256SUMS" "$2/SHA256SUMS"; cd "$2"; sha256sum --quiet -c SHA256SUMS; test "$(wc -l <SHA256SUMS)" = 8`, t.TempDir(), dist, nodediag)
}

func TestInstalledItRunsFromAnyFolder(t *testing.T) {
	root := t.TempDir()
	sh(t, `dpkg-deb -x "$2"/nodediag_*_amd64.deb "$1"; make -s -C ../.. install DESTDIR="$1"`, root, dist)
	for _, prefix := range []string{"/usr", "/usr/local"} {
		if out := sh(t, `cd /; "$1/bin/nodediag" explain host.disk-full; MANWIDTH=100 man -M "$1/share/man" nodediag`, root+prefix); !strings.Contains(out, "df -h") || !strings.Contains(out, "--max-wait") {
			t.Errorf("%s: %s", prefix, out)
		}
	}
	for _, listing := range []string{sh(t, `dpkg-deb -c "$1"/nodediag_*_arm64.deb`, dist), sh(t, `rpm -qlp "$1"/nodediag-*.x86_64.rpm`, dist)} {
		if !strings.Contains(listing, "systemd/system/nodediag.service") || !strings.Contains(listing, "completions/nodediag") || strings.Contains(listing, ".wants") {
			t.Error(listing)
		}
	}
}

func TestTheSystemsManagerDocumentPrintsAReport(t *testing.T) {
	text, err := os.ReadFile("../../packaging/ssm-document.yaml")
	var document struct {
		Steps []struct {
			Inputs struct {
				Commands []string `yaml:"runCommand"`
			}
		} `yaml:"mainSteps"`
	}
	testkit.Check(t, errors.Join(err, yaml.Unmarshal(text, &document)))
	server := httptest.NewServer(http.FileServer(http.Dir(dist)))
	defer server.Close()
	work := testkit.NewTree(t)
	script := func(sum string) string {
		return "cd " + work.Dir + "\n" + strings.NewReplacer("{{ UrlAmd64 }}", server.URL+"/nodediag-linux-amd64", "{{ Sha256Amd64 }}", sum).Replace(document.Steps[0].Inputs.Commands[0])
	}
	stdout, stderr, code := run("sh", "-c", script(sh(t, `sha256sum "$1"`, nodediag)[:64]))
	if r := reportOf(t, nodediag, "analyze", "-o", "json", work.Put("report", stdout).Path("report")); code != 0 || !strings.Contains(r.Nodes[0].Summary, "kOps node") {
		t.Errorf("exit %d: %s%s", code, stdout, stderr)
	}
	if _, stderr, code := run("sh", "-c", script(strings.Repeat("0", 64))); code == 0 || !strings.Contains(stderr, "wrong SHA-256") || strings.Contains(sh(t, `ls "$1"`, work.Dir), "nodediag") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}
