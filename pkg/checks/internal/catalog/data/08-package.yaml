causes:
  - id: package.locked
    title: Another process holds the package manager's lock
    about: The image's own updater usually runs at first boot. No service starts until every package is installed.
    capture: ['held by process (?P<pid>\d+)']
    grace: 5m
    explains: [package.install-failed]
    fix:
      - |
        On this node, see who holds it:
          ps -eo pid,etime,args | grep -E 'apt|dpkg|unattended|yum|dnf'
      - Let it finish, or stop its service. Don't delete the lock file.
      - '@retries'
    rules:
      - from: [nodeup]
        when: ['Could not get lock | Unable to acquire the dpkg frontend lock | Unable to lock the administration directory | Unable to lock directory | holding the yum lock | Waiting for process with pid | cant create transaction lock | locked by another process']
        priority: 56
        samples: ['error installing package "socat": exit status 100: E: Could not get lock /var/lib/dpkg/lock - open (11: Resource temporarily unavailable)']
        misses: ['acquired lock on /var/run/kubelet.lock']

  - id: package.repo-unreachable
    title: A package repository can't be used
    about: It can't be reached, is no longer signed, or is gone because the OS release has reached its end of life.
    explains: [package.not-found, package.dependency, package.install-failed]
    fix:
      - 'On this node, get the full error with sudo apt-get update (or sudo dnf makecache).'
      - For a timeout, allow TCP 80 and 443 out, or set spec.egressProxy.
      - 'For a repository that is gone, set a current spec.image on your workstation (kops edit ig {ig} --name {cluster}), then apply and replace the node.'
      - '@retries'
    rules:
      - from: [nodeup]
        when: ['Failed to fetch http | Temporary failure resolving | have a Release file | no longer has a Release file | repository * is not signed | NO_PUBKEY | Err: * http * 404 Not Found | Err: * http * 403 Forbidden | KEYEXPIRED | GPG error: | Trying other mirror | [Errno 14] HTTP | Hash Sum mismatch | Error downloading packages | GPG check FAILED | EXPKEYSIG | Release file for * is expired | Cannot find a valid baseurl | Could not retrieve mirrorlist | Failed to download metadata for repo | Curl error ( | No more mirrors to try | Unable to fetch some archives | index files failed to download | changed its * value from | could not be authenticated | Cannot prepare internal mirrorlist | repomd.xml']
        priority: 55
        samples: ["error update packages: exit status 100: Reading package lists...\nE: The repository 'http://deb.example buster Release' does not have a Release file.",
          'error installing package "tar": exit status 1: Error: Failed to download metadata for repo ''appstream''',
          'error update packages: exit status 100: W: GPG error: https://a.example InRelease: The following signatures were invalid: KEYEXPIRED 1',
          'error installing package "a": exit status 100: Err:1 http://mirror.example stretch/main amd64 a 2.0 404  Not Found']
        misses: ['Fetched 3,100 kB in 1s']
      - from: [nodeup]
        when: ['@package', 'Could not connect to | Could not resolve | Unable to connect to | Cannot initiate the connection | @no-path']
        priority: 55
        samples: ['error update packages: exit status 100: Err:1 Could not connect to archive.example:80 (198.51.100.3), connection timed out']
        misses: ['error update packages: exit status 100']

  - id: package.not-found
    title: The repositories don't have a package
    about: The name is wrong for this OS release, or the image's package lists are stale.
    capture: ['error installing package "(?P<package>[^"]+)"']
    notes: ['The package is {package}.']
    explains: [package.install-failed]
    fix:
      - 'On this node, refresh and look: sudo apt-get update; apt-cache policy {package} (or dnf info {package}).'
      - 'If it is still missing, correct spec.packages or choose a supported spec.image, on your workstation (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'
    rules:
      - from: [nodeup]
        when: ['Unable to locate package | has no installation candidate | No match for argument | Unable to find a match | No package * available | E: Version * was not found | but is referred to by another package']
        priority: 53
        samples: ["error installing package \"ntp\": exit status 1: No match for argument: ntp\nError: Unable to find a match: ntp"]
        misses: ['Installing package "ntp" (dependencies: [])']

  - id: package.dependency
    title: Package dependencies conflict or are unmet
    about: The image often has its own Docker or containerd, or a newer library than the package allows.
    capture: ['error installing package "(?P<package>[^"]+)"']
    explains: [package.install-failed]
    fix:
      - 'On this node, see the conflict without changing anything: apt-get install -s {package} (or dnf install --assumeno {package}).'
      - 'Remove the clashing package from the image, or choose another spec.image on your workstation (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'
    rules:
      - from: [nodeup]
        when: ['Unmet dependencies | depends on * ; however: | Depends: * but it is not | problem with installed package | held broken packages | dependency problems | Failed dependencies | nothing provides | conflicting requests | Error: Package: * Requires: | error installing package * conflicts with | is needed by | error installing package * Requires: | trying to overwrite']
        priority: 52
        samples: ["error installing package \"docker-ce\": exit status 1: error: Failed dependencies:\n\tcontainer-selinux >= 2.9 is needed by docker-ce",
          'error installing package "docker-ce": exit status 1: docker-ce depends on libseccomp2 (>= 2.3.0); however:']
        misses: ['Building dependency tree...']

  - id: package.dpkg-interrupted
    title: An earlier dpkg run was left unfinished
    about: apt installs nothing until it is completed.
    notes: [{kops: '-1.30', do: 'From kOps 1.31.0 nodeup repairs this itself.'}]
    explains: [package.install-failed]
    fix:
      - |
        On this node, see what is half done; then complete it:
          sudo dpkg --audit
          sudo dpkg --configure -a
      - '@retries'
    rules:
      - from: [nodeup]
        when: ['dpkg was interrupted']
        unless: found error requiring dpkg repair
        priority: 54
        samples: ['error installing package "chrony": exit status 100: E: dpkg was interrupted, you must manually run ''dpkg --configure -a''']
        misses: ['found error requiring dpkg repair: "E: dpkg was interrupted"']

  - id: package.install-failed
    title: A package can't be installed
    about: No service starts until every package is installed, so containerd and kubelet are held up.
    capture: ['error installing package "(?P<package>[^"]+)"']
    explains: [service.start-failed, runtime.cri-unavailable, protokube.image-missing, cni.not-initialized]
    fix:
      - 'On this node, run the install by hand for the whole error: sudo apt-get install {package} (or sudo dnf install {package}).'
      - '@retries'
    rules:
      - from: [nodeup]
        when: ['@package | Sub-process /usr/bin/dpkg returned an error | scriptlet failed']
        unless: found error requiring dpkg repair
        priority: 30
        samples: ['error installing package "chrony": exit status 100: E: Sub-process /usr/bin/dpkg returned an error code (1)']
        misses: ['Listing installed packages: dpkg-query -W chrony']
