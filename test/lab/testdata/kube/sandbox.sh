#!/bin/bash
# sandbox.sh HOST COMMAND...: runs a command where Kubernetes can use a node's own paths and change nothing outside.
# Whatever the command leaves running ends with it.
set -euo pipefail

if [ $$ != 1 ]; then
	exec unshare --net --mount --uts --ipc --pid --fork --kill-child --mount-proc "$0" "$@"
fi

echo "$1" >/proc/sys/kernel/hostname
shift

for folder in /run /var /srv /opt; do
	mount -t tmpfs -o mode=755 lab $folder
done
mkdir -p /run/lab/{etc,work} /var/log
ln -s /run /var/run
mount -t overlay -o lowerdir=/etc,upperdir=/run/lab/etc,workdir=/run/lab/work lab /etc
rm -rf /etc/{kubernetes,containerd,cni,hostname,hosts,resolv.conf,machine-id}

# The machine's kernel settings and cgroups are shared with the sandbox, so they are read-only.
mount --bind -o ro /proc/sys /proc/sys
findmnt --submounts --list --noheadings --output TARGET /sys | xargs -n1 mount -o remount,bind,ro

# kubelet exits unless it finds these values or can set them. Plain files stand in for the settings.
while read -r setting value; do
	echo "$value" >"/run/lab/$setting"
	mount --bind "/run/lab/$setting" "/proc/sys/${setting//.//}"
done <<END
kernel.keys.root_maxbytes 25000000
kernel.keys.root_maxkeys 1000000
kernel.panic 10
kernel.panic_on_oops 1
vm.overcommit_memory 1
vm.panic_on_oom 0
END

# No exec: as process 1, the shell collects the processes that containerd abandons.
LAB_KUBE_SANDBOX=1 "$@" &
wait $!
