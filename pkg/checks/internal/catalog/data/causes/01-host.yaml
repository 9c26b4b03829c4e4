every_cause: {lingers: true}

causes:
  - id: host.disk-full
    title: A file system is out of space or inodes
    explains: [userdata.*, asset.*, package.*, service.*, runtime.*, etcd.*, nodeup.*, unit.crash-loop, protokube.image-missing]
    rules:
      - from: [boot, hook]
        when: ['no space left on device | disk quota exceeded | have enough free space | more space on the * filesystem | Insufficient space in download | tar: * Wrote only']
        unless: 'inotify | /sys/fs/cgroup | failed to watch | session key | keyring | bpf map | add watch'
        level: overriding
        samples: ['error copying file "/usr/bin/ctr": write /usr/bin/.writefile77: no space left on device', 'E: You don''t have enough free space in /var/cache/apt/archives/.']
        misses: ['mkdir /sys/fs/cgroup/memory/kubepods/x: no space left on device']
      - from: [kubelet]
        when: ['failed to garbage collect required amount of images | must evict pod(s) to reclaim ephemeral-storage | must evict pod(s) to reclaim nodefs']
        grace: 5m
        samples: ['Image garbage collection failed multiple times in a row: failed to garbage collect required amount of images']
        misses: ['Image garbage collection failed once: invalid capacity 0 on image filesystem']
      - from: [system]
        when: ['No space left on device']
        unless: 'watch | inotify | cgroup'
        needs_support: true
        samples: ['Failed to create new system journal: No space left on device']
        misses: ['Failed to add control inotify watch descriptor for control group /x: No space left on device']
      - from: [kubectl-output]
        when: ['KubeletHasDiskPressure | kubelet has disk pressure']
        grace: 5m
        samples: ['DiskPressure True KubeletHasDiskPressure kubelet has disk pressure']
        misses: ['DiskPressure False KubeletHasNoDiskPressure kubelet has no disk pressure']

  - id: host.read-only
    title: A path that the boot writes or runs from is read-only or noexec
    survives: [nodeup-fetched] # a noexec mount lets the download through, and stops the next step
    explains: [userdata.*, asset.*, package.*, service.*, runtime.*, etcd.start-failed, nodeup.*, unit.crash-loop, protokube.image-missing,
      gossip.name-unresolved, bootstrap.dns-not-found, bootstrap.dns-resolver]
    rules:
      - from: [boot]
        when: ['read-only file system | fork/exec * permission denied | nodeup: Permission denied | at step EXEC * Permission denied | Failed to execute * Permission denied']
        unless: 'flexvol | volume/exec | /proc/sys | /sys/fs | /sys/module | dynamic plugin prober | is not writeable | OCI runtime | Mount failed: | MountVolume.'
        level: overriding
        samples: ['error creating directory "/usr/share/x": mkdir /usr/share/x: read-only file system', './nodeup: Permission denied']
        misses: ['error (re-)creating driver directory: mkdir /usr/libexec/kubernetes/kubelet-plugins/volume/exec: read-only file system',
          'Mount failed: exit status 32 mount.nfs: Read-only file system']
      - from: [kernel]
        when: ['Remounting filesystem read-only']
        needs_support: true # it may be a pod's volume
        samples: ['EXT4-fs (nvme0n1p1): Remounting filesystem read-only']
        misses: ['EXT4-fs (nvme0n1p1): re-mounted. Opts: discard']
      - from: [nodeup-info] # it logs each try at /etc/hosts, and then fails without the reason
        when: ['error writing file * read-only file system']
        needs_support: true
        samples: ['error writing file "/etc/hosts": open /etc/hosts: read-only file system']
        misses: ['error writing file "/etc/hosts": open /etc/hosts: device or resource busy']

  - id: host.out-of-memory
    title: A boot component ran out of memory
    logged_once: true
    explains: [package.install-failed, package.dpkg-interrupted, service.*, runtime.start-failed, etcd.start-failed, etcd.no-quorum, nodeup.*, unit.crash-loop]
    rules:
      - from: [kernel]
        when: ['Kill process | Killed process', '(kubelet) | (nodeup) | (protokube) | (containerd) | (dockerd) | (kube-apiserver) | (etcd | (kube-controller | (kube-scheduler) | (kops-controller) | (apt-get) | (dpkg) | (yum) | (dnf)']
        level: overriding
        samples: ['Out of memory: Killed process 912 (kubelet) total-vm:1702100kB']
        misses: ['Memory cgroup out of memory: Killed process 5521 (java) total-vm:9000kB']
      - from: [kernel, kubelet]
        when: ['oom-kill:constraint | System OOM encountered', 'task=kubelet | task=nodeup | task=kube-apiserver | task=etcd | task=containerd, | task=dockerd | victim process: kube-apiserver | victim process: etcd']
        samples: ['oom-kill:constraint=CONSTRAINT_NONE,nodemask=(null),task=kube-apiserver,pid=4410,uid=0']
        misses: ['oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),task=java,pid=5521,uid=0']
      - from: [boot]
        when: ['cannot allocate memory | runtime: out of memory | Failed with result oom-kill']
        unless: '/sys/fs/cgroup | bpf map'
        level: overriding
        samples: ['fork/exec /usr/bin/apt-get: cannot allocate memory', 'fatal error: runtime: out of memory']
        misses: ['mkdir /sys/fs/cgroup/memory/kubepods/pod1: cannot allocate memory']

  - id: host.inotify-limit
    title: inotify watches or file handles are used up
    explains: [kubelet.cgroup, runtime.start-failed, runtime.cri-unavailable, service.start-failed, unit.crash-loop, pod.crash-loop]
    rules:
      - from: [boot]
        when: ['no space left on device | too many open files', 'inotify | fsnotify | watcher | directory watch | failed to watch | add watch']
        level: overriding
        samples: ['Failed to start cAdvisor: inotify_init: too many open files', 'failed to create fsnotify watcher: too many open files']
        misses: ['Adding inotify watch for /etc/kubernetes/manifests']
      - from: [system]
        when: ['Failed to allocate directory watch | inotify watch limit reached']
        needs_support: true
        samples: ['Failed to allocate directory watch: Too many open files']
        misses: ['Started Dispatch Password Requests to Console Directory Watch.']
      - from: [static-pod]
        fatal: true
        when: ['failed complete: too many open files']
        samples: ['"command failed" err="failed complete: too many open files"']
        misses: ['"command failed" err="accept tcp: too many open files"']

  - id: host.clock-skew
    title: This node's clock is wrong
    explains: [cloud.invalid-credentials, statestore.access-denied, statestore.region-lookup-denied, bootstrap.sts-rejected, bootstrap.rejected,
      bootstrap.tls, cert.expired, package.repo-unreachable, auth.token-rejected]
    rules:
      - from: [boot]
        when: ['RequestTimeTooSkewed | RequestExpired | Signature expired | Signature not yet current | not yet valid: current time * is before | Release file * is not valid yet | certificate is not yet valid | token is not valid yet']
        unless: '@others-tls'
        level: overriding
        samples: ['generating random seed: InvalidSignatureException: Signature expired: 20240101T000000Z is now earlier than 20240101T002000Z',
          'x509: certificate has expired or is not yet valid: current time 2020-01-01T00:00:00Z is before 2024-01-01T00:00:00Z']
        misses: ['x509: certificate has expired or is not yet valid: current time 2025-01-01T00:00:00Z is after 2024-01-01T00:00:00Z']

  - id: host.unsupported-distro
    title: This nodeup doesn't know the image's OS or architecture
    usual_stage: config
    explains: [userdata.not-run, nodeup.failing, apiserver.not-listening]
    rules:
      - from: [nodeup, userdata, nodeup-info]
        when: ['error determining OS distribution | cannot identify distro | distribution * is no longer supported | unsupported package system | nodeup: cannot execute binary file | nodeup: * GLIBC_ * required by | could not determine distro | unsupported distro | Unsupported host arch | unhandled debian version | unsupported distribution | unknown or unsupported distro']
        unless: skipping
        samples: ['error determining OS distribution: unsupported distro: debian-14', 'Unsupported host arch: riscv64',
          './nodeup: cannot execute binary file: Exec format error',
          'distribution CoreOS is no longer supported']
        misses: ['unknown distribution, skipping required packages install']

  - id: host.sysctl-rejected
    title: A sysctl or kernel module can't be set
    explains: [unit.crash-loop, pod.crash-loop, cni.agent-failing, kubelet.cgroup, service.start-failed]
    rules:
      - from: [nodeup, kubelet]
        when: ['error executing command sysctl | sysctl: cannot stat | sysctl: setting key | sysctl: permission denied | invalid kernel flag']
        samples: ['error executing command "sysctl --system": exit status 255', 'Failed to start ContainerManager invalid kernel flag: kernel/panic, expected value: 10']
        misses: ['Changed; will execute OnChangeExecute command: "sysctl --system"']
      - from: [static-pod, kubelet, cni]
        fatal: true
        when: ['open /proc/sys/ | set sysctl | write /proc/sys/ | /sys/module/nf_conntrack', 'no such file | permission denied | read-only file system | invalid argument']
        samples: ['"command failed" err="open /proc/sys/net/netfilter/nf_conntrack_tcp_be_liberal: no such file or directory"']
        misses: ['Failed to set sysctl: open /proc/sys/net/ipv6/conf/all/forwarding: no such file or directory']
      - from: [cni, static-pod]
        when: ['Failed to check br_netfilter | cant set sysctl']
        samples: ['Failed to check br_netfilter: stat /proc/sys/net/bridge/bridge-nf-call-iptables: no such file or directory']
        misses: ['Set sysctl net/netfilter/nf_conntrack_max to 131072']

  - id: host.volume-mount
    title: An extra volume can't be formatted or mounted
    passed_over: true
    explains: [nodeup.failing]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['failed to check if device | failed to mount the device | VolumesBuilder:']
        samples: ['failed to mount the device: /dev/xvdd on: /data, error: exit status 32']
        misses: ['Skipping the volume builder, no volumes defined for this instancegroup']
