causes:
  - id: runtime.config-invalid
    about: If only the CRI plugin fails, containerd stays up and says so once, while kubelet fails for ever.
    fix:
      - |
        On this node, see what it was given:
          sudo cat /etc/containerd/config*.toml /etc/docker/daemon.json
      - 'On your workstation, correct configOverride, configAdditions or registryMirrors under spec.containerd, or spec.docker (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: runtime.start-failed
    about: Its version doesn't fit the image's kernel, C library or file system.
    fix:
      - |
        On this node, read its own account:
          sudo journalctl -u containerd -u docker -n 50 --no-pager
      - 'On your workstation, match spec.containerd.version (or spec.docker and its storage driver) to the image, or choose a newer image (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: runtime.cri-unavailable
    about: The runtime is down, its CRI plugin didn't load, or the two are too far apart. Kubernetes 1.26 and later needs containerd 1.6 or later.
    fix:
      - |
        On this node, this tells which:
          systemctl status containerd; sudo ctr plugins ls | grep cri; containerd --version
      - 'On your workstation, correct spec.containerd (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: runtime.image-pull
    about: The registry can't be reached, limits the rate, or doesn't have it. k8s.gcr.io is frozen, and its successor is registry.k8s.io.
    capture: ['image:? \\*"(?P<image>[\w./:@-]+)']
    notes: ['The image is {image}.']
    fix:
      - |
        On this node, get the registry's own answer:
          sudo ctr -n k8s.io images pull {image}
      - 'Open egress to the registry, or set spec.assets.containerRegistry or containerProxy on your workstation (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: runtime.hung
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.
