every_cause: {stage: tasks}

causes:
  - id: service.hook-failed
    title: A hook's unit fails
    found_by: failed-hook
    beside_boot: true
    explains: [cert.wrong-name, config.hash-mismatch, service.hung, nodeup.failing]
    rules:
      - from: [hook-task]
        when: ['error doing systemd | error doing systemctl | error writing systemd service']
        known_component_only: true
        samples: ['error running task "Service/backup.service" (9m1s remaining to succeed): error doing systemd restart backup.service: exit status 1']
        misses: ['Restarting service "backup.service"']

  - id: service.start-failed
    title: One of kOps's units can't be started
    found_by: failed-start
    last_words_of: [kops-setup]
    symptom_only: true
    explains: [runtime.cri-unavailable, service.image-load-failed, apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['error doing systemd | error doing systemctl']
        unless: kops-configuration
        level: symptom
        samples: ['error running task "Service/docker.service" (9m1s remaining to succeed): error doing systemd restart docker.service: exit status 1']
        misses: ['error doing systemd restart kops-configuration.service: exit status 1']
      - from: [kubelet, runtime, protokube]
        when: ['Failed at step * spawning | Failed to locate executable | Unable to locate executable | .service: Executable * missing']
        level: symptom
        samples: ['containerd.service: Failed at step EXEC spawning /usr/bin/containerd: No such file or directory']
        misses: ['Starting containerd container runtime...']
      - from: [kops-setup]
        when: ['command not found | No such file or directory | cant initialize iptables | No chain/target/match | Failed at step']
        known_component_only: true
        samples: ['/opt/kops/bin/iptables-setup: line 6: iptables: command not found']
        misses: ['Add rules to accept all inbound TCP/UDP/ICMP packets']
      - from: [protokube]
        when: ['error ensuring kubelet started | error starting kubelet: exit status']
        level: symptom
        samples: ['error ensuring kubelet started: error starting kubelet: exit status 5']
        misses: ['ensuring that kubelet systemd service is running']

  - id: service.hung
    title: A unit's start never returns
    found_by: hung-unit
    explains: [nodeup.stalled, apiserver.not-listening]

  - id: service.image-load-failed
    title: A container image can't be loaded
    explains: [protokube.image-missing]
    rules:
      - from: [nodeup]
        when: ['error loading docker image | error pulling docker image | error ungzipping container image | ctr import failed']
        samples: ['error loading docker image with ''ctr --namespace k8s.io images import /tmp/x'': exit status 1: ctr: unrecognized image format']
        misses: ['LoadImageTask checking if image present not yet implemented']
