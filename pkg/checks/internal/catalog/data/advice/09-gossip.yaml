causes:
  - id: gossip.no-private-ip
    about: memberlist advertises only private addresses, and the VPC's range is not private. Every node in this VPC has the fault, and no kOps release fixes it.
    fix:
      - |
        There is no need to rebuild the VPC. On your workstation, set these two to "":
          kops edit cluster {cluster}
          spec.gossipConfig.secondary.protocol
          spec.dnsControllerGossipConfig.secondary.protocol
      - '@apply'
      - '@roll'

  - id: gossip.seeds-failed
    about: It finds them by listing the cluster's instances. Without them the node never learns the control plane's addresses.
    fix:
      - If the error is a denial, allow listing instances (on AWS, ec2:DescribeInstances). If it is a timeout, give the subnet a route to the cloud's API.
      - '@role-policy'
      - '@apply'

  - id: gossip.peers-unreachable
    about: A firewall blocks the gossip ports, the secret differs, or no other node is up.
    fix:
      - In your cloud's console, allow TCP 3998-3999, and TCP and UDP 3993 and 4000, between all nodes. Check that spec.gossipConfig.secret didn't change.
      - '@control-plane'

  - id: gossip.name-unresolved
    about: Under gossip the name comes from protokube, not from DNS, so the resolver's answer means nothing. protokube is down here, can't reach its peers, or the control plane hasn't published the name.
    fix:
      - |
        On this node, this tells which:
          sudo journalctl -u protokube -n 50 --no-pager
      - '@control-plane'
