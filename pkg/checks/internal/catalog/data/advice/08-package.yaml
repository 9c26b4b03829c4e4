causes:
  - id: package.locked
    about: The image's own updater usually runs at first boot. No service starts until every package is installed.
    capture: ['(?:held by process|with pid) (?P<pid>\d+)(?: \((?P<process>[\w.-]+))?']
    notes: ['The holder is process {pid} ({process or name unknown}).']
    fix:
      - |
        On this node, see who holds it, and for how long:
          ps -eo pid,etime,args | grep -E 'apt|dpkg|unattended|yum|dnf'
      - Let it finish, or stop its service if it hangs. Don't delete the lock file. For new nodes, turn the first-boot update off in the image.
      - '@recover'

  - id: package.repo-unreachable
    about: It can't be reached, is no longer signed, or is gone because the OS release has reached its end of life.
    notes: ['The repository is on {host}.']
    fix:
      - |
        On this node, get the whole error (dnf makecache on the RHEL family):
          sudo apt-get update
      - first:
          - {when: 'certificate', do: '@outside-certificate'}
          - when: 'Release file|not signed|NO_PUBKEY|EXPKEYSIG|\b404\b|valid baseurl|GPG'
            for: gone or unsigned
            all:
              - together: ['Mend or remove that repository in the image; never turn off its signature check. If the OS release has ended, choose a current spec.image.', '@edit-group']
              - '@apply-and-replace'
          - all:
              - {do: '@open-path', with: {path_needed: '{cloud_egress}', tcp_port: 80 and 443}}
              - '@retries'
      - '@check'

  - id: package.not-found
    about: The name is wrong for this OS release, or the image's package lists are stale.
    capture: &package ['error installing package \\?"(?P<package>[^"\\]+)']
    notes: ['The package is {package}.']
    fix:
      - |
        On this node, refresh the lists and look (dnf info on the RHEL family). If it shows up, nodeup goes on by itself:
          sudo apt-get update; apt-cache policy {package}
      - together: ['If it is still missing, correct spec.packages. If it is one of kOps''s own, choose a spec.image that this kOps supports.', '@edit-either']
      - '@roll-out'

  - id: package.dependency
    about: The image often has its own Docker or containerd, or a newer library than the package allows.
    capture: *package
    notes: ['The package is {package}.']
    fix:
      - |
        On this node, see the conflict without changing anything (dnf install --assumeno on the RHEL family):
          apt-get install -s {package}
      - together: ['Remove the clashing package from the image, or choose another spec.image.', '@edit-group']
      - '@roll-out'

  - id: package.dpkg-interrupted
    about: apt installs nothing until it is completed.
    notes: [{kops: '-1.30', do: 'From kOps 1.31.0 nodeup repairs this itself.'}]
    fix:
      - |
        On this node, see what is half done; then complete it:
          sudo dpkg --audit
          sudo dpkg --configure -a
      - '@recover'

  - id: package.install-failed
    about: No service starts until every package is installed, so containerd and kubelet are held up.
    capture: *package
    notes: ['The package is {package}.']
    fix:
      - |
        On this node, run the install by hand for the whole error (dnf install on the RHEL family), and mend what it names:
          sudo dpkg --audit; sudo apt-get install {package}
      - '@recover'
