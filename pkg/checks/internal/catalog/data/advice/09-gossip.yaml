causes:
  - id: gossip.no-private-ip
    about: memberlist advertises only private addresses, and the {cloud_network}'s range is not private. Every node in it has the fault, and no kOps release that has gossip fixes it.
    fix:
      - together:
          - There is no need to rebuild the {cloud_network}, since gossip works without memberlist. Turn it off by setting spec.gossipConfig.secondary.protocol, and the same for dns-controller, to "".
          - {when: 'initializing gossip', do: 'Here it is the first protocol, so also set that one to mesh.'}
          - '@edit-cluster'
          - |
            and merge:
              spec:
                gossipConfig:
                  secondary:
                    protocol: ""
                dnsControllerGossipConfig:
                  secondary:
                    protocol: ""
      - '@apply'
      # Up to 1.27 the gossip settings are in no user-data, so kOps sees nothing to replace.
      - first:
          - {kops: '-1.27', known: true, all: ['@roll-control-plane', '@roll-workers'], with: {force: ' --force'}}
          - {kops: '1.28-', known: true, all: ['@roll-control-plane', '@roll-workers']}
          - '@roll'
      - '@check'

  - id: gossip.seeds-failed
    about: It finds them by listing the cluster's instances. Without them the node never learns the control plane's addresses.
    fix:
      - first:
          - when: 'authenticat|\b401\b|token|credential'
            unless: UnauthorizedOperation|not authorized
            for: rejected credentials
            all:
              - |
                In {cloud_console}, check that the {cloud_identity} is still valid. If it worked at first, its token ran out; on this node, restart protokube to get a new one:
                  sudo systemctl restart protokube
          - when: 'timeout|deadline|no such host|no route|refused|unreachable|send request failed'
            for: no answer
            all: ['@test-path', {do: '@open-path', with: {path_needed: '{cloud_api_path}'}}]
          - {cloud: aws, do: '@grant', with: {action: '{action or ec2:DescribeInstances}'}}
          - 'In {cloud_console}, let the node''s {cloud_identity} list instances.'
      - 'Wait: protokube asks again every minute.'
      - '@check'

  - id: gossip.peers-unreachable
    about: A firewall blocks the gossip ports, the secret differs, or no other node is up.
    fix:
      - '@control-plane'
      - In {cloud_console}, allow TCP 3998-3999, and TCP and UDP 3993 and 4000, between all nodes in the {cloud_firewall}. Check that spec.gossipConfig.secret is the same as when the other nodes started.
      - '@check'

  - id: gossip.name-unresolved
    about: A .k8s.local name comes from /etc/hosts, not from DNS, so the resolver's answer means nothing.
    notes: [{kops: '-1.36', do: 'protokube writes it there: it is down here, can''t reach its peers, or the control plane hasn''t published the name.'}]
    fix:
      - first:
          - if: dns-none
            do: |
              Under dns=none, nodeup writes it. On this node, see why it couldn't:
                sudo journalctl -u kops-configuration --no-pager | grep -i hosts | tail
          - |
            On this node, this tells which:
              sudo journalctl -u protokube -n 50 --no-pager
      - '@control-plane'
      - '@check'
