causes:
  - id: service.hook-failed
    title: A hook's unit fails
    explains: [cert.wrong-name, config.hash-mismatch, service.hung, nodeup.failing]
    rules:
      - from: [hook-task]
        when: ['error doing systemd | error doing systemctl | error writing systemd service']
        named_only: true
        samples: ['error running task "Service/backup.service" (9m1s remaining to succeed): error doing systemd restart backup.service: exit status 1']
        misses: ['Restarting service "backup.service"']

  - id: service.start-failed
    title: One of kOps's units can't be started
    vague: true
    explains: [runtime.cri-unavailable, service.image-load-failed, apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['error doing systemd | error doing systemctl']
        unless: kops-configuration
        priority: 30
        samples: ['error running task "Service/docker.service" (9m1s remaining to succeed): error doing systemd restart docker.service: exit status 1']
        misses: ['error doing systemd restart kops-configuration.service: exit status 1']
      - from: [kubelet, runtime, protokube]
        when: ['Failed at step * spawning | Failed to locate executable | Unable to locate executable | .service: Executable * missing']
        priority: 30
        samples: ['containerd.service: Failed at step EXEC spawning /usr/bin/containerd: No such file or directory']
        misses: ['Starting containerd container runtime...']

  - id: service.hung
    title: A unit's start never returns
    explains: [nodeup.stalled, apiserver.not-listening]

  - id: service.image-load-failed
    title: A container image can't be loaded
    explains: [protokube.image-missing]
    rules:
      - from: [nodeup]
        when: ['error loading docker image | error pulling docker image | error ungzipping container image | ctr import failed']
        samples: ['error loading docker image with ''ctr --namespace k8s.io images import /tmp/x'': exit status 1: ctr: unrecognized image format']
        misses: ['LoadImageTask checking if image present not yet implemented']
