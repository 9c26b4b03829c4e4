causes:
  - id: runtime.config-invalid
    about: If only the CRI plugin fails, containerd stays up and says so once, while kubelet fails for ever.
    capture: ['snapshotter \\*"(?P<snapshotter>\w+)', 'config\.toml: \((?P<line>\d+),']
    fix:
      - first:
          - when: &docker '^from [^\n]*docker|dockerd|docker daemon|docker\.sock|daemon\.json|starting daemon|start daemon|graphdriver'
            all:
              - |
                On this node, see what Docker was given:
                  sudo cat /etc/docker/daemon.json /etc/sysconfig/docker
              - together: ['Correct spec.docker. An option may not be set both as a flag and in daemon.json.', '@edit-cluster']
          - all:
              - |
                On this node, see what containerd was given:
                  sudo cat -n /etc/containerd/config*.toml
              - together:
                  - first:
                      - {when: TOML, do: 'Mend the TOML of spec.containerd.configOverride, at line {line or shown in the error}.'}
                      - &snapshotter {when: snapshotter, do: 'The node can''t use the snapshotter {snapshotter or that is set}. Take it out of spec.containerd.configOverride or configAdditions, so that overlayfs applies.'}
                      - {when: 'mirrors.*config_path', do: 'Keep either the mirrors or config_path, not both, in spec.containerd.'}
                      - {when: 'default_runtime|corresponding runtime', do: 'Define the default runtime under runtimes, in spec.containerd.configOverride or in the hook that edits the file (as NVIDIA''s does).'}
                      - Correct configOverride, configAdditions or registryMirrors under spec.containerd. containerd 2 has other keys than 1.x.
                  - '@edit-either'
      - '@roll-out'

  - id: runtime.start-failed
    about: Its version or storage driver doesn't fit the image's kernel, C library or file system, or a hook broke it.
    capture: ['snapshotter \\*"(?P<snapshotter>\w+)']
    fix:
      - first:
          - when: *docker
            all:
              - &docker-log |
                On this node, read Docker's own account:
                  systemctl status docker; sudo journalctl -u docker -n 50 --no-pager
              - together: ['Match spec.docker.version and spec.docker.storage (overlay2) to the image, choose a newer spec.image, or mend the hook that changes Docker.', '@edit-either']
          - all:
              - |
                On this node, read its own account:
                  sudo journalctl -u containerd -n 50 --no-pager
              - together:
                  - first:
                      - *snapshotter
                      - Remove any spec.containerd.version or runc version, so that kOps's default applies, or choose a newer spec.image.
                  - '@edit-either'
      - '@roll-out'

  - id: runtime.cri-unavailable
    about: The runtime is down, its CRI plugin didn't load, or it and kubelet are too far apart in version.
    fix:
      - first:
          - when: *docker
            all:
              - *docker-log
              - |
                If a hook or a script stopped or reinstalled Docker (as GPU hooks do), mend that in spec.hooks. Then, on this node, start it:
                  sudo systemctl start docker
              - '@check-here'
          - when: 'unknown service|Unimplemented|CRI v1'
            for: unknown service
            all:
              - |
                On this node, see whether the CRI plugin loaded, and containerd's version:
                  sudo ctr plugins ls | grep cri; containerd --version
              - together: ['If it didn''t, take cri out of disabled_plugins, or mend spec.containerd.configOverride. Kubernetes 1.26 and later needs containerd 1.6 or later: remove an older spec.containerd.version.', '@edit-either']
              - '@roll-out'
          - all:
              - |
                On this node, see why containerd is down:
                  systemctl status containerd; sudo journalctl -u containerd -n 50 --no-pager
              - |
                If it was only stopped, start it on this node, and find the script that stopped it. kubelet reconnects by itself:
                  sudo systemctl start containerd
              - '@check-here'

  - id: runtime.hung
    about: Its calls time out, so kubelet marks the node NotReady. A slow disk, a stuck mount or shim, or too many containers does that.
    fix:
      - |
        On this node, see whether the runtime answers, and what is stuck waiting for I/O:
          sudo timeout 20 crictl ps; uptime; ps -eo stat,pid,wchan:20,comm | grep ^D
      - first:
          - when: *docker
            do: |
              Downtime for this node's pods, which restart with Docker. On this node:
                sudo systemctl restart docker
          - |
            On this node, restart containerd; running containers stay up. (On a node with Docker, restart that, which restarts them.)
              sudo systemctl restart containerd
      - together: ['Only if it hangs again:', {do: '@replace', with: {force: ' --force'}}]
      - '@check'

  - id: runtime.image-pull
    about: The registry can't be reached, refuses the node, limits the rate, or doesn't have it.
    capture: ['image:? \\*"(?P<image>(?:(?P<host>[\w-]+\.[\w.-]+)(?::\d+)?/)?[\w./:@-]+)']
    notes: ['The image is {image}.', {when: 'k8s\.gcr\.io', do: 'k8s.gcr.io is frozen; its successor is registry.k8s.io.'}]
    fix:
      - |
        On this node, get the registry's own answer:
          sudo crictl pull {image}
      - first:
          - {when: 'x509:', do: '@outside-certificate'}
          - when: 'toomanyrequests|\b429\b|rate limit'
            for: rate limit
            do: '{host or The registry} limits the rate. Wait, or pull through a mirror with spec.assets.containerProxy or spec.containerd.registryMirrors, which takes an apply and a new node.'
          - when: '\.dkr\.ecr\.(?s:.*)(unauthorized|forbidden|denied|\b40[13]\b|no basic auth)'
            for: ECR refuses
            do: 'ECR refuses this node. The role {iam_role or of this node} needs ecr:GetAuthorizationToken, BatchGetImage and GetDownloadUrlForLayer, which spec.iam.allowContainerRegistry gives it on the next apply. A repository in another account must admit that role in its own policy too.'
          - when: 'unauthorized|forbidden|denied|\b40[13]\b|no basic auth'
            for: refused
            do: '{host or The registry} refuses this node. Let its {cloud_identity} pull from there, or renew the dockerconfig secret, which takes a new node.'
          - when: 'not found|manifest unknown|\b404\b|no match for platform'
            for: not found
            all:
              - '{host or The registry} answers, but has no such image for this platform. Push it there, and kubelet pulls it within five minutes.'
              - together: ['If the name is wrong, correct it (spec.assets.containerRegistry, or the pause image under spec.containerd or spec.kubelet), apply, and replace this node.', '@edit-cluster']
          - {do: '@open-path', with: {path_needed: '{cloud_egress}'}}
      - '@check'
