every_cause: {stage: tasks, reason_comes_apart: true}

causes:
  - id: package.locked
    title: Another process holds the package manager's lock
    cleared_by: [package-installed]
    grace: 5m
    explains: [package.install-failed]
    rules:
      - from: [nodeup]
        when: ['Could not get lock | Unable to acquire the dpkg frontend lock | Unable to lock the administration directory | Unable to lock directory | holding the yum lock | Waiting for process with pid | cant create transaction lock | locked by another process']
        samples: ['error installing package "socat": exit status 100: E: Could not get lock /var/lib/dpkg/lock - open (11: Resource temporarily unavailable)']
        misses: ['acquired lock on /var/run/kubelet.lock']

  - id: package.repo-unreachable
    title: A package repository can't be used
    explains: [package.not-found, package.dependency, package.install-failed]
    rules:
      - from: [nodeup]
        when: ['Failed to fetch http | Temporary failure resolving | have a Release file | no longer has a Release file | repository * is not signed | NO_PUBKEY | Err: * http * 404 Not Found | Err: * http * 403 Forbidden | KEYEXPIRED | GPG error: | Trying other mirror | [Errno 14] HTTP | Hash Sum mismatch | Error downloading packages | GPG check FAILED | EXPKEYSIG | Release file for * is expired | Cannot find a valid baseurl | Could not retrieve mirrorlist | Failed to download metadata for repo | Curl error ( | No more mirrors to try | Unable to fetch some archives | index files failed to download | changed its * value from | could not be authenticated | Cannot prepare internal mirrorlist | repomd.xml']
        samples: ["error update packages: exit status 100: Reading package lists...\nE: The repository 'http://deb.example buster Release' does not have a Release file.",
          'error installing package "tar": exit status 1: Error: Failed to download metadata for repo ''appstream''',
          'error update packages: exit status 100: W: GPG error: https://a.example InRelease: The following signatures were invalid: KEYEXPIRED 1',
          'error installing package "a": exit status 100: Err:1 http://mirror.example stretch/main amd64 a 2.0 404  Not Found']
        misses: ['Fetched 3,100 kB in 1s']
      - from: [nodeup]
        when: ['@package', 'Could not connect to | Could not resolve | Unable to connect to | Cannot initiate the connection | @no-path']
        samples: ['error update packages: exit status 100: Err:1 Could not connect to archive.example:80 (198.51.100.3), connection timed out']
        misses: ['error update packages: exit status 100']

  - id: package.not-found
    title: The repositories don't have a package
    explains: [package.install-failed]
    rules:
      - from: [nodeup]
        when: ['Unable to locate package | has no installation candidate | No match for argument | Unable to find a match | No package * available | E: Version * was not found | but is referred to by another package']
        samples: ["error installing package \"ntp\": exit status 1: No match for argument: ntp\nError: Unable to find a match: ntp"]
        misses: ['Installing package "ntp" (dependencies: [])']

  - id: package.dependency
    title: Package dependencies conflict or are unmet
    explains: [package.install-failed]
    rules:
      - from: [nodeup]
        when: ['Unmet dependencies | depends on * ; however: | Depends: * but it is not | problem with installed package | held broken packages | dependency problems | Failed dependencies | nothing provides | conflicting requests | Error: Package: * Requires: | error installing package * conflicts with | is needed by | error installing package * Requires: | trying to overwrite']
        samples: ["error installing package \"docker-ce\": exit status 1: error: Failed dependencies:\n\tcontainer-selinux >= 2.9 is needed by docker-ce",
          'error installing package "docker-ce": exit status 1: docker-ce depends on libseccomp2 (>= 2.3.0); however:']
        misses: ['Building dependency tree...']

  - id: package.dpkg-interrupted
    title: An earlier dpkg run was left unfinished
    explains: [package.install-failed]
    rules:
      - from: [nodeup]
        when: ['dpkg was interrupted']
        unless: found error requiring dpkg repair
        samples: ['error installing package "chrony": exit status 100: E: dpkg was interrupted, you must manually run ''dpkg --configure -a''']
        misses: ['found error requiring dpkg repair: "E: dpkg was interrupted"']

  - id: package.install-failed
    title: A package can't be installed
    explains: [service.start-failed, runtime.cri-unavailable, protokube.image-missing, cni.not-initialized]
    rules:
      - from: [nodeup]
        when: ['@package | Sub-process /usr/bin/dpkg returned an error | scriptlet failed']
        unless: found error requiring dpkg repair
        level: symptom
        samples: ['error installing package "chrony": exit status 100: E: Sub-process /usr/bin/dpkg returned an error code (1)']
        misses: ['Listing installed packages: dpkg-query -W chrony']
