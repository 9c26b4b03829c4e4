# Faults that show only from outside a node. `nodediag cluster` finds them, so they have no rules.
causes:
  - id: cluster.launch-failed
    title: A group can't launch instances, or they are ended as they launch

  - id: cluster.instance-impaired
    title: The cloud's status checks fail for this instance

  - id: cluster.no-control-plane
    title: A control-plane group has no instance
    control_plane: true
    explains: [bootstrap.dns-not-found, bootstrap.dns-placeholder, bootstrap.refused, bootstrap.timeout, kubelet.apiserver-unreachable]
