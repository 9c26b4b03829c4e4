#!/bin/sh
# Starts nodediag beside the boot. It returns at once and never fails it.
d=/opt/nodediag
[ -d /var/lib/toolbox ] && d=/var/lib/toolbox/nodediag
mkdir -p $d
(umask 077; cat >$d/run) <<'END'
cd "${0%/*}" || exit 0
say() { echo "nodediag: $*" | tee /dev/console; }
ok() { echo "$s  $1" | sha256sum -c >/dev/null 2>&1; }
case $(uname -m) in
@DOWNLOADS@
esac
n=0
until ok nodediag; do
 if e=$(curl -fsSL --connect-timeout 10 -m 300 @PROXY@-o new "$u" 2>&1); then
  ok new || { rm -f new; say "refused the download: its SHA-256 is wrong"; exit 0; }
  chmod 755 new; mv new nodediag
 else
  n=$((n+1))
  [ $n = 4 ] && say "download failed, so nodeup's may too. Check NAT, DNS and the proxy: $e"
  [ $n = 60 ] && { say "download failed $n times; giving up"; exit 0; }
  sleep $((n*2))
 fi
done
@RULES@exec ./nodediag watch@ARGUMENTS@
END
cat >/etc/systemd/system/nodediag-boot.service <<END
[Unit]
Description=Diagnose this kOps node's boot
[Service]
ExecStart=/bin/sh $d/run
NotifyAccess=main
SuccessExitStatus=1 3
Nice=10
NoNewPrivileges=yes
[Install]
WantedBy=multi-user.target
END
systemctl enable nodediag-boot.service
systemctl start --no-block nodediag-boot.service
exit 0
