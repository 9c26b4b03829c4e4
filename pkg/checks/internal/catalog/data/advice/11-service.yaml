causes:
  - id: service.hook-failed
    about: The unit comes from spec.hooks. It is your own, not kOps's or etcd's, whatever its name.
    notes:
      - {kops: '-1.34', do: 'nodeup never finishes, so it keeps redoing its work and re-reading the state store: a kops update cluster can then swap certificates under a running API server ("valid for service-account, not api...").'}
      - {kops: '-1.18', role: control-plane, do: 'Each time, it also stops kubelet.'}
      - {kops: '1.35-', do: 'nodeup only queues the start, so it reports success all the same.'}
    fix:
      - |
        On this node, read the hook and its output:
          systemctl cat {unit}; sudo journalctl -u {unit} -n 50 --no-pager
      - {kops: '-1.34', do: 'Don''t upgrade kOps or Kubernetes while a control-plane node''s nodeup loops.'}
      - 'On your workstation, repair the hook or set disabled: true on it (kops edit cluster {cluster}, or kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'

  - id: service.start-failed
    about: The reason is in the unit's own log.
    fix:
      - |
        On this node, this gives the reason:
          systemctl status {unit}; sudo journalctl -u {unit} -n 50 --no-pager
      - '@retries'

  - id: service.hung
    about: A oneshot unit has no timeout. It deadlocks if it waits for something that only comes later in the boot, such as the API server.
    notes: [{kops: '-1.34', do: 'nodeup waits for it in silence.'}, {kops: '1.35-', do: 'The units ordered after it wait too.'}]
    fix:
      - |
        On this node, see what it waits for:
          systemctl list-jobs; systemctl status {unit}
      - 'If it is a hook, give it a timeout or take the wait out, on your workstation (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: service.image-load-failed
    about: nodeup hands it to the runtime, which is down, out of space or can't read it. The error says "docker" for containerd too.
    fix:
      - |
        On this node, check the runtime and the disk:
          sudo journalctl -u containerd -u docker -n 50 --no-pager; df -h /var/lib
      - '@retries'
