#!/bin/bash
# Runs in the guest on both boots, and leaves its findings in /lab/out.
wait_for() {
	for _ in {1..400}; do
		"$@" && return
		sleep 1
	done
	echo "gave up waiting for: $*"
	systemctl poweroff
	exit 1
}
next_phase() { echo "lab: next phase" >/dev/console; }
watcher_ended() { ! systemctl --quiet is-active nodediag-boot; }
restarted() { [ "$(systemctl show --value -p NRestarts protokube)" -ge "$1" ]; }
mkdir -p /lab/out

if [ -e /lab/repaired ]; then
	wait_for systemctl --quiet is-active kubelet
	wait_for watcher_ended
	systemctl show -p Result -p ExecMainStatus nodediag-boot >/lab/out/second-boot
	cat /etc/motd.d/nodediag >/lab/out/login-after 2>/dev/null
	next_phase
	exec systemctl poweroff
fi

wait_for test -e /etc/motd.d/nodediag
wait_for restarted 6
cp /etc/motd.d/nodediag /lab/out/login
/opt/nodediag/nodediag -o json >/lab/out/report.json
systemctl stop nodediag-boot
next_phase

dpkg -i /lab/nodediag.deb >/dev/null
systemctl is-enabled nodediag >/lab/out/enabled
echo 'NODEDIAG_OPTIONS=--max-wait 1s' >/etc/default/nodediag
systemctl start nodediag
wait_for eval '! systemctl --quiet is-active nodediag'
cp /var/log/nodediag/report.json /lab/out/packaged.json

mv /opt/nodediag /opt/nodediag.good
sh /lab/wrong-sum.sh
wait_for watcher_ended
sh /lab/absent.sh
wait_for eval 'journalctl -u nodediag-boot | grep -q "download failed"'
systemctl stop nodediag-boot
rm -r /opt/nodediag
mv /opt/nodediag.good /opt/nodediag
next_phase

touch /lab/repaired
systemctl reboot
