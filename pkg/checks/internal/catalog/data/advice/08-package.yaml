causes:
  - id: package.locked
    about: The image's own updater usually runs at first boot. No service starts until every package is installed.
    capture: ['held by process (?P<pid>\d+)']
    fix:
      - |
        On this node, see who holds it:
          ps -eo pid,etime,args | grep -E 'apt|dpkg|unattended|yum|dnf'
      - Let it finish, or stop its service. Don't delete the lock file.
      - '@retries'

  - id: package.repo-unreachable
    about: It can't be reached, is no longer signed, or is gone because the OS release has reached its end of life.
    fix:
      - 'On this node, get the full error with sudo apt-get update (or sudo dnf makecache).'
      - For a timeout, allow TCP 80 and 443 out, or set spec.egressProxy.
      - 'For a repository that is gone, set a current spec.image on your workstation (kops edit ig {ig} --name {cluster}), then apply and replace the node.'
      - '@retries'

  - id: package.not-found
    about: The name is wrong for this OS release, or the image's package lists are stale.
    capture: ['error installing package "(?P<package>[^"]+)"']
    notes: ['The package is {package}.']
    fix:
      - 'On this node, refresh and look: sudo apt-get update; apt-cache policy {package} (or dnf info {package}).'
      - 'If it is still missing, correct spec.packages or choose a supported spec.image, on your workstation (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'

  - id: package.dependency
    about: The image often has its own Docker or containerd, or a newer library than the package allows.
    capture: ['error installing package "(?P<package>[^"]+)"']
    fix:
      - 'On this node, see the conflict without changing anything: apt-get install -s {package} (or dnf install --assumeno {package}).'
      - 'Remove the clashing package from the image, or choose another spec.image on your workstation (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'

  - id: package.dpkg-interrupted
    about: apt installs nothing until it is completed.
    notes: [{kops: '-1.30', do: 'From kOps 1.31.0 nodeup repairs this itself.'}]
    fix:
      - |
        On this node, see what is half done; then complete it:
          sudo dpkg --audit
          sudo dpkg --configure -a
      - '@retries'

  - id: package.install-failed
    about: No service starts until every package is installed, so containerd and kubelet are held up.
    capture: ['error installing package "(?P<package>[^"]+)"']
    fix:
      - 'On this node, run the install by hand for the whole error: sudo apt-get install {package} (or sudo dnf install {package}).'
      - '@retries'
