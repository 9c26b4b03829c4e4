//go:build lab

package lab

import (
	"fmt"
	"strings"
	"testing"

	"nodediag/internal/testkit"
)

func TestSSHAgainstARealSshd(t *testing.T) {
	// The accounts and mounts exist only in this mount namespace.
	home := "/run/lab"
	mount(t, "/run", "noexec")
	mount(t, "/etc/sudoers.d", "mode=755")
	tree := testkit.NewTree(t).Journal(gossipLoop())
	sh(t, `mkdir -p /run/sshd "$1"; cp -R "$2" "$1/node"; cd "$1"
		for key in host id; do ssh-keygen -q -t ed25519 -N '' -f $key; done
		echo "* $(cat host.pub)" >known
		printf 'Host down\n HostName 127.0.0.1\n Port 1\nHost *\n Port 2222\n UserKnownHostsFile %s/known\n IdentityFile %s/id\n' "$1" "$1" >config
		{ cat /etc/passwd; echo "admin1:*:4001:4001::$1:/bin/sh"; echo "plain1:*:4002:4002::$1:/bin/sh"; } >passwd; mount --bind passwd /etc/passwd
		printf 'Defaults !fqdn, !pam_acct_mgmt\nadmin1 ALL=(ALL) NOPASSWD: ALL\n' >/etc/sudoers.d/lab; chmod 440 /etc/sudoers.d/lab`, home, tree.Dir)
	t.Cleanup(func() { sh(t, "umount /etc/passwd") })
	serve(t, "127.0.0.1:2222", "/usr/sbin/sshd", "-D", "-e", "-f", "/dev/null", "-h", home+"/host", "-o", "ListenAddress=127.0.0.1:2222", "-o", "PidFile=none",
		"-o", "AuthorizedKeysFile="+home+"/id.pub", "-o", "StrictModes=no", "-o", "PasswordAuthentication=no")
	ssh := func(args ...string) map[string]string {
		verdicts := map[string]string{}
		command := append(append([]string{nodediag, "ssh", "-o", "json", "-F", home + "/config"}, args...), "--", "--root", home+"/node")
		for _, node := range reportOf(t, command...).Nodes {
			verdicts[node.Name] = testkit.Digest(node) + strings.Join(node.Gaps, "")
		}
		return verdicts
	}
	mount(t, "/dev/shm", "exec")
	got := ssh("root@127.0.0.1", "admin1@127.0.0.1", "plain1@127.0.0.1", "down", "--bundle", home+"/bundles")
	if got["root@127.0.0.1"] != gossipVerdict || got["admin1@127.0.0.1"] != gossipVerdict ||
		!strings.Contains(got["plain1@127.0.0.1"], "unknownsudo: a password is required") || !strings.Contains(got["down"], "Connection refused") {
		t.Errorf("%v", got)
	}
	if got := testkit.Digest(reportOf(t, nodediag, "analyze", "-o", "json", home+"/bundles/admin1@127.0.0.1.tar.gz").Nodes[0]); got != gossipVerdict {
		t.Errorf("the bundle gives %s", got)
	}
	if got := ssh("-J", "root@127.0.0.1:2222", "-l", "admin1", "127.0.0.1"); got["127.0.0.1"] != gossipVerdict {
		t.Errorf("through a jump host: %v", got)
	}
	if got := ssh("-J", "root@127.0.0.1:1", "root@127.0.0.1"); !strings.Contains(fmt.Sprint(got), "port 1: Connection refused") {
		t.Errorf("through a dead jump host: %v", got)
	}
	if got := ssh("nobody@127.0.0.1", "--ssh-option", "PubkeyAuthentication=no"); !strings.Contains(fmt.Sprint(got), "Permission denied") {
		t.Errorf("with no key: %v", got)
	}
	stranger := []string{"root@down", "-p", "2222", "--ssh-option", "UserKnownHostsFile=" + home + "/unknown"}
	if got := ssh(stranger...); !strings.Contains(fmt.Sprint(got), "StrictHostKeyChecking=accept-new") {
		t.Errorf("with an unknown host key: %v", got)
	}
	if got := ssh(append(stranger, "--ssh-option", "StrictHostKeyChecking=accept-new")...); got["root@down"] != gossipVerdict {
		t.Errorf("accepting the key: %v", got)
	}
	if left := sh(t, "ls -A /dev/shm"); left != "" {
		t.Errorf("left behind: %s", left)
	}
	sh(t, "mount -o remount,size=4k /dev/shm")
	for _, dir := range []string{"/tmp", "/var/tmp", "/opt", "/var/lib", "/root"} {
		sh(t, `mount --bind "$1" "$1"; mount -o remount,bind,noexec "$1"`, dir)
		t.Cleanup(func() { sh(t, `umount -l "$1"`, dir) })
	}
	sh(t, `mount --bind "$1" "$1"; mount -o remount,bind,exec "$1"`, dist)
	if got := ssh("root@127.0.0.1"); got["root@127.0.0.1"] != gossipVerdict {
		t.Errorf("with every folder full or noexec: %v", got)
	}
	if left := sh(t, "find /dev/shm /run /tmp /var/tmp /opt /var/lib /root /mnt -maxdepth 1 -name '.nodediag*'"); left != "" {
		t.Errorf("left behind: %s", left)
	}
	if got := ssh("root@127.0.0.1", "--binary", dist+"/nodediag-linux-arm64"); !strings.Contains(fmt.Sprint(got), "another architecture") {
		t.Errorf("with the wrong binary: %v", got)
	}
}
