causes:
  - id: host.disk-full
    about: Nothing more can be written there, so downloads, installs and containers fail in many different ways.
    capture: ['(?:write|open|mkdir) (?P<path>/[^ :]+): no space']
    notes: ['The write that failed was to {path}.']
    fix:
      - |
        On this node, see which one is full, and with what:
          df -h; df -i; sudo du -xh --max-depth=2 /var | sort -h | tail
      - 'For the root volume, raise spec.rootVolumeSize (kops edit ig {ig} --name {cluster}, on your workstation). For etcd''s, grow that volume.'
      - '@apply-and-replace'

  - id: host.read-only
    about: The image mounts it that way, a file asset points into it, or the kernel remounted it after disk errors.
    capture: ['(?P<path>/[^ :''"]+)[''"]?: (?i:read-only file system|permission denied)']
    notes: ['The path is {path}.']
    fix:
      - |
        On this node, look for ro or noexec on the mount, and for disk errors:
          findmnt -T {path}; sudo dmesg | grep -i 'remount\|i/o error'
      - 'On your workstation, choose an image without that option (kops edit ig {ig} --name {cluster}), or move the spec.fileAssets path to a writable folder.'
      - '@apply-and-replace'

  - id: host.out-of-memory
    about: The kernel killed it, or it could not allocate more.
    capture: ['process \d+ \((?P<process>[\w.-]+)\)']
    notes: ['The victim was {process}.']
    fix:
      - |
        On this node, see what uses the memory:
          free -m; ps -eo rss,comm --sort=-rss | head
      - 'On your workstation, choose a larger spec.machineType (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'

  - id: host.inotify-limit
    about: The kernel reports this as "no space left" or "too many open files", but the disk is not the problem.
    fix:
      - |
        On this node, look at the limits:
          sysctl fs.inotify fs.file-nr
      - 'On your workstation, add fs.inotify.max_user_watches=524288 and fs.inotify.max_user_instances=8192 to spec.sysctlParameters (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: host.clock-skew
    about: Signed requests are refused after a few minutes of error, and new certificates look as if they were not valid yet.
    fix:
      - |
        On this node, compare the time with a clock that you trust, and see whether it syncs:
          timedatectl; chronyc tracking
      - |
        Allow NTP (UDP 123; on AWS, 169.254.169.123). Then, on this node, step the clock:
          sudo chronyc makestep || sudo systemctl restart systemd-timesyncd
      - '@retries'

  - id: host.unsupported-distro
    about: It stops before it installs anything, so no kOps unit exists and the error is in cloud-init's output.
    capture: ['unsupported distro:? "?(?P<distro>[\w.-]+)']
    notes:
      - 'The image is {distro}.'
      - 'kOps first knew Debian 11 in 1.21, Ubuntu 22.04 in 1.23, Debian 12, RHEL 9 and Amazon Linux 2023 in 1.27, Ubuntu 24.04 in 1.29, Rocky 9 in 1.30, Debian 13 in 1.34 and Ubuntu 26.04 in 1.36.'
    fix:
      - 'On your workstation, set spec.image to one that this kOps release supports, with an amd64 or arm64 spec.machineType (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'

  - id: host.sysctl-rejected
    about: The kernel doesn't have the setting, or kubelet requires a value that the image doesn't give it.
    fix:
      - |
        On this node, find the setting that is refused:
          cat /etc/sysctl.d/99-k8s-general.conf; sysctl -a
      - 'On your workstation, correct spec.sysctlParameters (kops edit cluster {cluster}). With spec.kubelet.protectKernelDefaults, add the values that kubelet names.'
      - '@apply-and-replace'

  - id: host.volume-mount
    about: The device in the instance group's volumeMounts is missing or unusable. On Nitro instances, disks are named /dev/nvme1n1 and up.
    fix:
      - |
        On this node, list the real devices:
          lsblk -f
      - 'On your workstation, match spec.volumeMounts to them (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'
