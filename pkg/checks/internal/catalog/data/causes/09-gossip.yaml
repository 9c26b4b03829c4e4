every_cause: {stage: gossip}

causes:
  - id: gossip.no-private-ip
    title: 'protokube can''t start gossip: this node has no private address'
    cleared_by: [protokube-running]
    explains: [gossip.peers-unreachable, bootstrap.dns-not-found, bootstrap.dns-resolver]
    rules:
      - from: [protokube, controller]
        when: ['No private IP address found | Failed to get final advertise address']
        samples: ['error initializing gossip: create memberlist: Failed to get final advertise address: No private IP address found, and explicit IP not provided']
        misses: ['setting advertise address explicitly addr=10.0.0.4 port=4000']
      - from: [protokube, controller]
        when: ['couldnt deduce an advertise address']
        samples: ['couldn''t deduce an advertise address: no private IP found, explicit advertise addr not provided']
        misses: ['resolved peers to following addresses peers=10.0.0.4:4000']

  - id: gossip.seeds-failed
    title: protokube can't list its gossip peers from the cloud
    cleared_by: [gossip-reseeded]
    explains: [gossip.peers-unreachable, gossip.name-unresolved]
    rules:
      - from: [protokube]
        when: ['error getting seeds | error finding gossip seeds | initializing * gossip: error querying']
        unless: '@no-credentials'
        level: underlying
        samples: ['error getting seeds: error querying for EC2 instances: UnauthorizedOperation: You are not authorized']
        misses: ['Querying for seeds']

  - id: gossip.peers-unreachable
    title: No gossip peer answers
    grace: 10m
    follows_control_plane: true
    cleared_by: [gossip-connected]
    explains: [gossip.name-unresolved]
    rules:
      - from: [protokube]
        when: ['error during connection attempt | error connecting to seeds']
        unless: 'ourself | Multiple connections | :3998]' # dns-controller's port, which only one node has
        needs_support: true
        confirmed_by: gossip-seeded
        harmless_with: gossip-connected
        samples: ['->[10.0.1.5:3999] error during connection attempt: dial tcp4 :0->10.0.1.5:3999: connect: connection timed out']
        misses: ['->[10.0.1.5:3999] attempting connection']

  - id: gossip.name-unresolved
    title: A .k8s.local name never reached /etc/hosts
    blocks: bootstrap
    grace: 15m
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['kops-controller.internal * .k8s.local', '@no-such-host | @resolver-failed | DNS not setup yet (not found']
        samples: ['lookup kops-controller.internal.a.k8s.local on 127.0.0.53:53: server misbehaving']
        misses: ['lookup kops-controller.internal.a.example.com on 127.0.0.53:53: server misbehaving']
      - from: [nodeup]
        when: ['lookup kops-controller.internal * .k8s.local on']
        level: symptom
        samples: ['lookup kops-controller.internal.a.k8s.local on 127.0.0.53:53: ser>']
        misses: ['Post "https://kops-controller.internal.a.k8s.local:3988/bootstrap": con>']
