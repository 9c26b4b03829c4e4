causes:
  - id: service.hook-failed
    about: The unit comes from spec.hooks. It is your own, not kOps's or etcd's, whatever its name.
    capture: ['systemd restart (?P<unit>[\w@.-]*\w)', 'Unit (?P<needed>[\w@.-]+) not found']
    notes:
      - {kops: '-1.34', do: 'nodeup never finishes, so it keeps redoing its work and re-reading the state store: applying can then swap certificates under a running API server ("valid for service-account, not api...").'}
      - {kops: '-1.18', role: control-plane, do: 'Each time, it also stops kubelet.'}
      - {kops: '1.35-', do: 'nodeup only queues the start, so it reports success all the same.'}
    fix:
      - |
        On this node, read the hook and its output:
          systemctl cat {unit}; sudo journalctl -u {unit} -n 50 --no-pager
      - together:
          - {if: '{needed}', do: 'It needs {needed}, which this node doesn''t have. Take that out of its requires or manifest.'}
          - {when: 'docker', do: 'A hook that calls docker can''t run on a node with only containerd.'}
          - '@edit-either'
          - 'Repair the entry for {unit or the hook} in spec.hooks, or add "disabled: true" to it.'
      - together:
          - {kops: '-1.34', if: '!worker', do: 'Don''t upgrade kOps or Kubernetes while a control-plane node''s nodeup loops: it takes up at once whatever is applied.'}
          - '@apply'
      - '@replace'
      - {kops: '-1.20', if: '!worker', do: 'Way back, if an upgrade was applied meanwhile and the API''s certificate is now for "service-account": apply again with the kOps version that the node runs.'}
      - '@check'

  - id: service.start-failed
    about: The reason is in the unit's own log.
    capture:
      - '(?P<program>[\w.-]+): command not found'
      - '(?:Executable|spawning|locate executable) ''?(?P<program>/[\w./-]+)'
      - '(?:systemd restart |^)(?P<unit>[\w@.-]+\.service)'
    fix:
      - |
        On this node, this gives the reason:
          systemctl status {unit}; sudo journalctl -u {unit} -n 50 --no-pager
      - first:
          - when: 'kubelet\b.*(no such file|missing)|203/EXEC'
            all: ['{program or The unit''s program} is missing or can''t be run. nodeup puts kOps''s own programs back.', '@rerun', '@check']
          - if: '{program}'
            for: a missing program
            all:
              - together: ['The node lacks {program or that program}. Install it here to go on now. For new nodes, add its package to spec.packages or to the image, or choose a spec.image that this kOps supports.', '@edit-group']
              - '@apply'
              - '@check'
          - {when: D-Bus, all: ['It can''t talk to systemd. Check that dbus is installed and running, and add it to the image if not.', '@recover']}
          - '@recover'

  - id: service.hung
    about: A oneshot unit has no timeout. It deadlocks if it waits for something that only comes later in the boot, such as the API server.
    notes: [{kops: '-1.34', do: 'nodeup waits for it in silence.'}, {kops: '1.35-', do: 'The units ordered after it wait too.'}]
    fix:
      - |
        On this node, see what it waits for:
          systemctl list-jobs; systemctl status {unit}
      - together: ['If it is a hook, take the wait out, or add a line such as TimeoutStartSec=300 to its manifest in spec.hooks.', '@edit-either']
      - '@roll-out'

  - id: service.image-load-failed
    about: nodeup hands it to the runtime, which is down, out of space or can't read it. The error says "docker" for containerd too.
    fix:
      - |
        On this node, check the runtime and the disk, and mend what they show:
          sudo journalctl -u containerd -u docker -n 50 --no-pager; df -h /var/lib
      - {when: 'error pulling', do: 'This is a pull ahead of time: check that the image exists, and that the node can reach and sign in to its registry.'}
      - '@recover'
