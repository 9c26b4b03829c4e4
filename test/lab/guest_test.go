//go:build lab

package lab

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

// TestABootInAVirtualMachine gives real cloud-init the printed user-data. testdata/guest-*.sh are the guest's side.
func TestABootInAVirtualMachine(t *testing.T) {
	work := testkit.NewTree(t)
	sum := sh(t, `sha256sum "$1"`, nodediag)[:64]
	script := func(file, sum string) string {
		return sh(t, `"$1" user-data --script --url "http://127.0.0.1:8000/$2" --sha256 "$3"`, nodediag, file, sum)
	}
	// kOps puts its own part first.
	userData := "Content-Type: multipart/mixed; boundary=\"MIMEBOUNDARY\"\nMIME-Version: 1.0\n"
	for _, part := range [][2]string{{"nodeup.sh", sh(t, "cat testdata/guest-user-data.sh")}, {"00-nodediag.sh", script("nodediag", sum)}} {
		userData += fmt.Sprintf("\n--MIMEBOUNDARY\nContent-Disposition: attachment; filename=%q\nContent-Type: text/x-shellscript\n\n%s", part[0], part[1])
	}
	work.Put("user-data", userData+"\n--MIMEBOUNDARY--\n").Put("wrong-sum", script("nodediag", strings.Repeat("0", 64))).Put("absent", script("absent", sum))
	sh(t, `cp --sparse=always "$2/disk.img" "$1/disk.img"
		debugfs -w "$1/disk.img" -f - >/dev/null <<-END
			cd /var/lib/cloud/seed/nocloud
			write $1/user-data user-data
			cd /lab
			write $3 nodediag
			write $(ls "$4"/nodediag_*_amd64.deb) nodediag.deb
			write $1/wrong-sum wrong-sum.sh
			write $1/absent absent.sh
			write testdata/guest-nodeup.sh nodeup.sh
			write testdata/guest-steps.sh steps.sh
		END
		timeout 1500 qemu-system-x86_64 -accel tcg -m 1024 -smp 2 -nodefaults -display none -nic none -device virtio-rng-pci \
			-kernel "$2/kernel" -initrd "$2/initrd" -append 'root=/dev/vda rw console=ttyS0 quiet' \
			-drive "file=$1/disk.img,format=raw,if=virtio,cache=unsafe" -serial "file:$1/serial" </dev/null || { tail -n 60 "$1/serial" >&2; exit 1; }
		mkdir -p "$1/var/log"
		debugfs -R "rdump /lab/out $1" "$1/disk.img"; debugfs -R "rdump /var/log/journal $1/var/log" "$1/disk.img"`,
		work.Dir, os.Getenv("LAB_GUEST"), nodediag, dist)
	read := func(name string) string { return sh(t, `cat "$1"`, work.Path(name)) }
	phases := regexp.MustCompile(`lab: next phase`).Split(read("serial"), -1)
	if len(phases) != 4 {
		t.Fatalf("the guest didn't get through its steps:\n%s", read("serial"))
	}
	for phase, words := range [][]string{
		{"nodediag: STUCK", "[gossip.no-private-ip]", "spec.gossipConfig.secondary.protocol"},
		{"[gossip.no-private-ip]", "SHA-256 is wrong", "download failed"},
	} {
		for _, word := range words {
			if !strings.Contains(phases[phase], word) {
				t.Errorf("phase %d lacks %q:\n%s", phase+1, word, phases[phase])
			}
		}
	}
	if strings.Count(phases[2], "nodediag:") != 1 || !strings.Contains(phases[2], "nodediag: HEALTHY") ||
		read("out/second-boot") != "Result=success\nExecMainStatus=0\n" || read("out/login-after") != "" {
		t.Errorf("on the good boot the watcher ended with %s%s\n%s", read("out/second-boot"), read("out/login-after"), phases[2])
	}
	var stuck, packaged report.Report
	testkit.Check(t, errors.Join(json.Unmarshal([]byte(read("out/report.json")), &stuck), json.Unmarshal([]byte(read("out/packaged.json")), &packaged)))
	units := stuck.Nodes[0].Units
	i := slices.IndexFunc(units, func(u report.Unit) bool { return u.Name == "protokube.service" })
	if i < 0 || units[i].Restarts < 3 || stuck.Nodes[0].RootCause().Count < units[i].Restarts || !strings.Contains(read("out/login"), "gossip.no-private-ip") {
		t.Errorf("D-Bus gave %+v; verdict %s", units, testkit.Digest(stuck.Nodes[0]))
	}
	if node := packaged.Nodes[0]; node.Cause != "gossip.no-private-ip" || len(node.Units) == 0 || len(node.Gaps) > 0 || read("out/enabled") != "disabled\n" {
		t.Errorf("under the packaged unit: %s, gaps %v, %s", testkit.Digest(node), node.Gaps, read("out/enabled"))
	}
	testkit.WantProbe(t, packaged.Nodes[0], "disk", "pass", "")
	t.Logf("journald wrote %d entries", sameAsJournalctl(t, work.Dir))
}
