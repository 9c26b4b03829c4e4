#!/bin/sh
# Runs on the host as root. It is sent as one line, so each line ends as if the next followed it directly.
# $0 is this text; $1 is "shared" or "private"; $2 is "report" or "bundle"; the rest goes to nodediag.
mounts=$1; task=$2; shift 2; dir=;
trap 'rm -rf "$dir"' EXIT; trap 'exit 2' HUP INT TERM PIPE;
bases="/dev/shm /run /tmp /var/tmp /opt /var/lib /root";
if [ "$mounts" = private ]; then mount -t tmpfs -o size=64m,exec nodediag /mnt && bases=/mnt; fi;
# The binary arrives only once, so first find a place that has room and can run programs.
for base in $bases; do
  dir=$(mktemp -d "$base/.nodediag.XXXXXX" 2>/dev/null) || continue;
  { [ "$(df -Pk "$dir" | awk 'NR == 2 { print $4 }')" -gt 40000 ] && echo : >"$dir/n" && chmod 700 "$dir/n" && "$dir/n"; } 2>/dev/null && break;
  rm -rf "$dir"; dir=;
done;
# With no such place, make one in memory, in a mount namespace that ends with this shell.
if [ -z "$dir" ] && [ "$mounts" = shared ]; then exec unshare -m sh -c "$0" "$0" private "$task" "$@"; fi;
if [ -z "$dir" ]; then echo "nodediag: no folder on the host has room for a program and can run it" >&2; exit 2; fi;
echo "nodediag-ready $(uname -sm)";
cat >"$dir/n" && [ -s "$dir/n" ] || exit 2;
# Unlinked before it runs, it is gone however the run ends.
exec 3<"$dir/n"; rm -rf "$dir";
/proc/self/fd/3 "$@" -o json;
if [ "$task" = bundle ]; then printf '\nnodediag-bundle\n'; /proc/self/fd/3 bundle "$@" --file -; fi
