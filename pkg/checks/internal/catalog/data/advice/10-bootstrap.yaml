causes:
  - id: bootstrap.dns-not-found
    about: dns-controller hasn't written it, the zone isn't delegated, or a private zone isn't attached to this VPC.
    fix:
      - |
        On your workstation, check the zone's delegation or VPC association, and read dns-controller's log:
          kubectl -n kube-system logs -l k8s-app=dns-controller
      - '@control-plane'

  - id: bootstrap.dns-placeholder
    about: kOps creates the record with 203.0.113.123, and dns-controller replaces it once the control plane runs. That hasn't happened, so the fault is not on this node.
    fix: ['@control-plane']

  - id: bootstrap.dns-resolver
    about: The lookup of kops-controller's name got an error or no answer, which is different from there being no record.
    fix:
      - |
        On this node, see which servers it asks, and whether any name resolves:
          cat /etc/resolv.conf; resolvectl status; getent hosts kops-controller.internal.{cluster}
      - In your cloud's console, check the VPC's DNS support and DHCP options, and the zone's name servers.
      - '@retries'

  - id: bootstrap.refused
    about: The control plane answers, but no kops-controller pod runs there, or its load balancer has no healthy target.
    fix:
      - |
        On your workstation, look at its pods:
          kubectl -n kube-system get pods -l k8s-app=kops-controller -o wide
      - '@control-plane'
      - '@retries'

  - id: bootstrap.timeout
    about: A firewall drops the packets, or the name points at an instance that is gone or at an address that isn't the node's own.
    fix:
      - |
        On this node, compare the addresses with those of the running control-plane instances:
          getent ahosts kops-controller.internal.{cluster}
      - If they are right, allow TCP 3988 from the nodes to the control plane and its load balancer, in your cloud's console.
      - '@control-plane'
      - '@retries'

  - id: bootstrap.tls
    about: A CA rotation is half done, or the name leads to another cluster.
    fix:
      - |
        On this node, check that the name leads to this cluster's control plane:
          getent ahosts kops-controller.internal.{cluster}
      - '@apply'
      - '@roll'

  - id: bootstrap.sts-rejected
    about: From kOps 1.21.1 nodes sign for the regional STS endpoint, and an older kops-controller refuses them because it asks the global one (and the reverse). A wrong clock has the same result. More IAM permissions won't help.
    fix:
      - On this node, rule out the clock with timedatectl.
      - '@renew-controller'
      - '@retries'

  - id: bootstrap.version-skew
    about: One side was upgraded and the other wasn't. kops-controller's pods keep their old version until they are deleted. More IAM permissions won't help.
    fix: ['@renew-controller', 'If it is this node that is old, replace it.', '@retries']

  - id: bootstrap.keypair-mismatch
    about: 'A CA rotation is half done: one side has the promoted keypair and the other doesn''t.'
    fix:
      - |
        On your workstation, see which keypair is primary:
          kops get keypairs kubernetes-ca --name {cluster}
      - '@apply'
      - '@roll'

  - id: bootstrap.role-rejected
    about: It reads its list of node roles once, when it starts, so a role that was added later is refused. More IAM permissions won't help.
    capture: ['assumed-role/(?P<iam_role>[\w.+=,@-]+)']
    notes: ['The role is {iam_role}.']
    fix:
      - 'On your workstation, check that the group''s spec.iam.profile is the one that this instance runs with, and in the cluster''s account (kops get ig {ig} --name {cluster} -o yaml).'
      - '@apply'
      - '@renew-controller'

  - id: bootstrap.rejected
    about: The usual reasons are a role that it doesn't know, an older kops-controller that checks against another STS endpoint, and a wrong clock. More IAM permissions for the node won't help.
    fix:
      - '@controller-log'
      - Look for "verify err" beside this node's address, and for a "failed to verify token" line just before it. nodediag analyze reads that log too.
      - '@retries'

  - id: bootstrap.already-registered
    about: kops-controller issues nothing for a name that is Ready. nodeup then exits 0 without configuring anything, and systemd reports success. That is harmless only when a joined node reboots.
    fix:
      - |
        On your workstation, check which instance the Node belongs to:
          kubectl get node {node} -o wide
      - |
        If that instance is gone, delete the Node from your workstation (its pods are evicted):
          kubectl delete node {node}
      - '@rerun'

  - id: bootstrap.node-config-missing
    about: The group's nodeup config isn't in the state store, or the instance lacks the tag that names its group.
    fix:
      - '@controller-log'
      - 'Check that the group exists (kops get ig --name {cluster}) and that the instance has the tag kops.k8s.io/instancegroup.'
      - '@apply'

  - id: bootstrap.challenge-failed
    about: On this cloud it proves a node's identity by connecting to the node's TCP port 3987.
    fix:
      - In your cloud's console, allow TCP 3987 from the control plane to the nodes. On this node, check that nothing else listens there (sudo ss -ltnp).
      - '@retries'

  - id: bootstrap.controller-error
    about: It can't reach the API server, STS or the cloud's API, or it can't sign. Nothing is wrong with this node.
    fix: ['@controller-log', '@control-plane', '@retries']
