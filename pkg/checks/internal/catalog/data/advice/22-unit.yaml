causes:
  - id: unit.crash-loop
    about: Its last words before an exit are the best lead.
    capture: ['listen tcp \S*:(?P<port>\d+): bind', '^(?P<unit>[\w@.-]+\.service): ']
    fix:
      - '@unit-log'
      - first:
          - &port
            if: '{port}'
            for: address already in use
            do: |
              On this node, find what holds its port, and stop that:
                sudo ss -ltnp 'sport = :{port}'
          - when: '203/EXEC'
            do: |
              systemd can't run its program. On this node, check that the file exists, and is not on a noexec mount or blocked by SELinux:
                systemctl show -p ExecStart {unit}
          - {when: 'duplicate metrics collector', do: 'Both gossip protocols are memberlist. Set one of them to mesh in spec.gossipConfig, apply, and replace the node.'}
          - '@report-it'
      - '@check-here'

  - id: pod.crash-loop
    about: Its last words before an exit are the best lead.
    capture: ['listen tcp \S*:(?P<port>\d+): bind', 'feature gate:? \\*"?(?P<gate>[A-Z]\w+)']
    fix:
      - '@pod-log'
      - first:
          - *port
          - {if: '{gate}', do: 'Remove the feature gate {gate} from that component in the spec, apply, and replace the node.'}
          - {when: 'go-runner|executable file not found|exec format error|exec: ', for: its program is missing, do: 'The image doesn''t fit the manifest, or this machine''s architecture. Remove any image override from the spec, and use a released kops that supports this Kubernetes version.'}
          - {when: 'PostStartHook|post-start', do: 'The API server times out on its own requests. Check etcd''s latency and the node''s free CPU, and look for a webhook that blocks it.'}
          - '@report-it'
      - '@check-here'
