causes:
  - id: service.hook-failed
    title: A hook's unit fails
    about: The unit comes from spec.hooks. It is your own, not kOps's or etcd's, whatever its name.
    notes:
      - {kops: '-1.34', do: 'nodeup never finishes, so it keeps redoing its work and re-reading the state store: a kops update cluster can then swap certificates under a running API server ("valid for service-account, not api...").'}
      - {kops: '-1.18', role: control-plane, do: 'Each time, it also stops kubelet.'}
      - {kops: '1.35-', do: 'nodeup only queues the start, so it reports success all the same.'}
    explains: [cert.wrong-name, config.hash-mismatch, service.hung, nodeup.failing]
    fix:
      - |
        On this node, read the hook and its output:
          systemctl cat {unit}; sudo journalctl -u {unit} -n 50 --no-pager
      - {kops: '-1.34', do: 'Don''t upgrade kOps or Kubernetes while a control-plane node''s nodeup loops.'}
      - 'On your workstation, repair the hook or set disabled: true on it (kops edit cluster {cluster}, or kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'
    rules:
      - from: [hook-task]
        when: ['error doing systemd | error doing systemctl | error writing systemd service']
        named_only: true
        samples: ['error running task "Service/backup.service" (9m1s remaining to succeed): error doing systemd restart backup.service: exit status 1']
        misses: ['Restarting service "backup.service"']

  - id: service.start-failed
    title: One of kOps's units can't be started
    about: The reason is in the unit's own log.
    vague: true
    explains: [runtime.cri-unavailable, service.image-load-failed, apiserver.not-listening]
    fix:
      - |
        On this node, this gives the reason:
          systemctl status {unit}; sudo journalctl -u {unit} -n 50 --no-pager
      - '@retries'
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
    about: A oneshot unit has no timeout. It deadlocks if it waits for something that only comes later in the boot, such as the API server.
    notes: [{kops: '-1.34', do: 'nodeup waits for it in silence.'}, {kops: '1.35-', do: 'The units ordered after it wait too.'}]
    explains: [nodeup.stalled, apiserver.not-listening]
    fix:
      - |
        On this node, see what it waits for:
          systemctl list-jobs; systemctl status {unit}
      - 'If it is a hook, give it a timeout or take the wait out, on your workstation (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: service.image-load-failed
    title: A container image can't be loaded
    about: nodeup hands it to the runtime, which is down, out of space or can't read it. The error says "docker" for containerd too.
    explains: [protokube.image-missing]
    fix:
      - |
        On this node, check the runtime and the disk:
          sudo journalctl -u containerd -u docker -n 50 --no-pager; df -h /var/lib
      - '@retries'
    rules:
      - from: [nodeup]
        when: ['error loading docker image | error pulling docker image | error ungzipping container image | ctr import failed']
        samples: ['error loading docker image with ''ctr --namespace k8s.io images import /tmp/x'': exit status 1: ctr: unrecognized image format']
        misses: ['LoadImageTask checking if image present not yet implemented']
