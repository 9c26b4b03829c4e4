causes:
  - id: host.disk-full
    about: Nothing more can be written there, so downloads, installs and containers fail in many different ways.
    capture: ['(?:write|open|mkdir) (?P<path>/[^ :]+): no space']
    notes: ['The write that failed was to {path}.']
    fix:
      - |
        On this node, see which file system is full, and with what:
          df -h; df -i; sudo du -xh --max-depth=2 /var | sort -h | tail
      - first:
          - when: '^from etcd|/mnt/master-|\bwal\b'
            for: etcd's volume
            all:
              - 'If it is etcd''s {cloud_disk}, snapshot it, enlarge it in {cloud_console}, and grow its file system. Delete nothing on it. Set the same volumeSize in spec.etcdClusters[].etcdMembers.'
              - If it is the root volume, delete old logs, and raise the group's spec.rootVolumeSize for the next node.
              - '@check-here'
          - all:
              - together:
                  - Freeing space lets this node go on. If it is a mount of its own, enlarge that; for the root volume, make new nodes' larger.
                  - '@edit-group'
                  - |
                    and merge a size in GB that is above the present one:
                      spec:
                        rootVolumeSize: 256
              - '@apply'
              - together: ['Only if you can''t free enough does this node need replacing.', '@replace']
              - '@check'

  - id: host.read-only
    about: The image mounts it that way, a file asset points into it, or the kernel remounted it after disk errors.
    capture: ['(?P<path>/[^ :''"]+)[''"]?: (?i:read-only file system|permission denied|is mounted noexec)', '(?P<path>/\S+) is mounted noexec']
    notes: ['The path is {path}.']
    fix:
      - |
        On this node, look for ro or noexec on the mount, and for disk errors:
          findmnt -T {path} || findmnt -T "$(dirname {path})"
          sudo dmesg | grep -iE 'remount|i/o error'
      - first:
          - when: 'i/o error|EXT4-fs|XFS \(|remounting filesystem'
            for: disk errors
            all: ['The disk is failing, so the spec needs no change.', {do: '@replace', with: {force: ' --force'}}, '@check']
          - all:
              - together:
                  - 'After disk errors, only replace the node. Otherwise take that option off the mount in the image or script that sets it, or move the spec.fileAssets path to a writable folder.'
                  - '@edit-either'
              - '@roll-out'

  - id: host.out-of-memory
    about: The kernel killed it, or it could not allocate more.
    capture: ['process \d+ \((?P<process>[\w.-]+)\)']
    notes: ['The victim was {process}.']
    fix:
      - |
        On this node, see what uses the memory:
          free -m; ps -eo rss,comm --sort=-rss | head
      - first:
          - when: memory cgroup|CONSTRAINT_MEMCG
            for: a cgroup's limit
            together: ['It hit a limit of its own, not the machine''s. Raise that component''s memory limit.', '@edit-cluster']
          - together: ['Choose a spec.machineType with more memory.', '@edit-group']
      - '@apply-and-replace'
      - '@check'

  - id: host.inotify-limit
    about: The kernel reports this as "no space left" or "too many open files", but the disk is not the problem.
    fix:
      - |
        On this node, see the limits, then raise them until the next boot:
          sysctl fs.inotify fs.file-nr
          sudo sysctl -w fs.inotify.max_user_watches=1048576 fs.inotify.max_user_instances=8192
      - together:
          - New nodes need them too.
          - '@edit-cluster'
          - |
            and merge:
              spec:
                sysctlParameters:
                  - fs.inotify.max_user_watches=1048576
                  - fs.inotify.max_user_instances=8192
          - {kops: '-1.16', known: true, do: 'This kOps lacks that field, so set them in a hook instead.'}
      - '@apply'
      - '@check-here'

  - id: host.clock-skew
    about: Signed requests are refused after a few minutes of error, and new certificates look as if they were not valid yet.
    fix:
      - |
        On this node, compare the time with a clock that you trust, and see whether it syncs:
          timedatectl; chronyc tracking
      - |
        Let the node reach {cloud_clock} on UDP 123. Then, on this node, step the clock:
          sudo chronyc makestep || sudo systemctl restart systemd-timesyncd
      - {when: not yet valid, do: 'If this clock is right, the machine that issued the certificate is ahead: mend that one''s. The certificate needs no change.'}
      - '@recover'

  - id: host.unsupported-distro
    about: It stops before it installs anything, so no kOps unit exists and the error is in cloud-init's output.
    capture: ['unsupported distro:? \\?"?(?P<distro>[\w.-]+)']
    notes:
      - 'The image is {distro}.'
      - first:
          - {kops: '1.36-', known: true, when: 'amzn-2\b|ubuntu-20\.04|debian-10', do: 'kOps 1.36 dropped Amazon Linux 2, Ubuntu 20.04 and Debian 10.'}
          - {unless: host arch, do: 'kOps first knew Debian 11 in 1.21, Ubuntu 22.04 in 1.23, Debian 12, RHEL 9 and Amazon Linux 2023 in 1.27, Ubuntu 24.04 in 1.29, Rocky 9 in 1.30, Debian 13 in 1.34 and Ubuntu 26.04 in 1.36.'}
    fix:
      - together:
          - first:
              - {when: host arch, do: 'Choose an amd64 or arm64 spec.machineType.'}
              - 'Set spec.image to an OS that this kOps release supports: the one that the working nodes run is the safe choice.'
          - '@edit-group'
      - '@apply-and-replace'
      - '@check'

  - id: host.sysctl-rejected
    about: The kernel doesn't have the setting or the module, or kubelet requires a value that the image doesn't give it.
    capture:
      - 'kernel flag: (?P<sysctl>[\w/.-]+), expected value: (?P<wanted>\w+)'
      - '/proc/sys/(?P<sysctl>[\w/.-]*\w)'
      - '[Mm]odule \\?"?(?P<module>[\w-]+)\\?"? not found'
    notes: ['The setting is {sysctl}.']
    fix:
      - first:
          - when: invalid kernel flag
            for: protectKernelDefaults
            together:
              - With spec.kubelet.protectKernelDefaults, kubelet won't set these itself.
              - '@edit-cluster'
              - |
                and merge a line like this for each one that the error names:
                  spec:
                    sysctlParameters:
                      - {sysctl or vm.overcommit_memory}={wanted or 1}
          - when: conntrack|br_netfilter|bridge-nf|modprobe|module
            for: a kernel module
            all:
              - |
                The setting exists only once its kernel module is loaded. On this node, load it:
                  sudo modprobe -a {module or nf_conntrack br_netfilter}
              - together: ['If the module is missing, add its package to the image (kernel-modules-extra on the RHEL family), or choose another spec.image.', '@edit-group']
          - all:
              - |
                On this node, compare what kOps sets with what the kernel has:
                  cat /etc/sysctl.d/99-k8s-general.conf; sudo sysctl -a
              - together: ['Correct or remove {sysctl or the entry} in spec.sysctlParameters.', '@edit-either']
      - '@roll-out'

  - id: host.volume-mount
    about: The device in the instance group's volumeMounts is missing or unusable.
    notes: [{cloud: aws, do: 'On Nitro instances, disks are named /dev/nvme1n1 and up.'}]
    fix:
      - |
        On this node, list the real devices:
          lsblk -f
      - together: ['Match spec.volumeMounts[].device to them. nodeup formats a device that has no file system, so name the right one.', '@edit-group']
      - '@roll-out'
