causes:
  - id: bootstrap.dns-not-found
    about: dns-controller hasn't written it, the zone isn't delegated, or a private zone isn't attached to this {cloud_network}.
    fix:
      - first:
          - if: dns-none
            do: |
              Under dns=none there is no record: nodeup writes the name into /etc/hosts. On this node, see why it couldn't:
                sudo journalctl -u kops-configuration --no-pager | grep -i hosts | tail
          - all:
              - |
                On your workstation, see whether dns-controller has written the record:
                  kubectl -n kube-system logs --tail=50 -l k8s-app=dns-controller
              - If {cloud_dns} has kops-controller.internal.{cluster or CLUSTER}, this node doesn't see that zone. Attach a private zone to the {cloud_network}, or mend a public one's NS records.
              - '@control-plane'
      - '@recover'

  - id: bootstrap.dns-placeholder
    about: kOps creates the record with 203.0.113.123, and dns-controller replaces it once the control plane runs. That hasn't happened, so the fault is not on this node, and replacing it won't help.
    fix:
      - '@control-plane'
      - |
        If the control plane is healthy, read dns-controller's log. The API's name may be a placeholder too, so do it on a control-plane node:
          sudo sh -c 'tail -n 50 /var/log/pods/kube-system_dns-controller-*/*/*.log'
      - '@recover'

  - id: bootstrap.dns-resolver
    about: The lookup of kops-controller's name got an error or no answer, which is different from there being no record.
    capture: [' on (?P<resolver>[\d.]+):53']
    notes: ['The resolver is {resolver}.']
    fix:
      - |
        On this node, see which servers it asks, and whether any name resolves:
          cat /etc/resolv.conf; resolvectl status; getent hosts kops-controller.internal.{cluster} dl.k8s.io
      - first:
          - when: '127\.0\.0\.\d+:53.*refused|stub fails'
            for: the local stub
            do: |
              The node's own resolver is down. On this node, restart it:
                sudo systemctl restart systemd-resolved
          - In {cloud_console}, check the name servers that the {cloud_network} hands out, and that UDP and TCP 53 reach them. If only this name fails, check the zone's NS records and any forwarding rule.
      - '@recover'

  - id: bootstrap.refused
    about: The control plane answers, but no kops-controller pod runs there, or its load balancer has no healthy target. Replacing this node won't help.
    fix:
      - |
        On your workstation, see whether each control-plane node has a Running pod. If one crashes, its log says why:
          kubectl -n kube-system get pods -l k8s-app=kops-controller -o wide
      - '@control-plane'
      - '@dead-server'
      - '@recover'

  - id: bootstrap.timeout
    about: A firewall drops the packets, or the address is that of an instance that is gone, or one on which the control plane doesn't answer.
    fix:
      - '@controller-address'
      - If they are right, allow TCP 3988 from the nodes to the control plane and its load balancer, in the {cloud_firewall}. Applying restores kOps's own rules.
      - '@control-plane'
      - '@dead-server'
      - '@recover'

  - id: bootstrap.tls
    about: The name or address leads to another server, or a CA rotation is half done.
    fix:
      - first:
          - when: valid for|any names|IP SANs
            for: wrong name
            all:
              - '@controller-address'
              - The certificate is for another name, so this cluster's keys are not at fault. Correct the DNS record or the load balancer's targets, which may be stale or another cluster's. Under dns=none, a load balancer whose address changed needs an apply and a new control plane first.
              - '@recover'
          - all:
              - '@keypairs'
              - This node's user-data trusts another CA than kops-controller's. If a rotation is under way, finish its present stage on the control plane first. If there is none, the name leads to another cluster.
              - '@apply-and-replace'
              - '@check'

  - id: bootstrap.sts-rejected
    about: From kOps 1.21.1 nodes sign for the regional STS endpoint, and an older kops-controller refuses them because it asks the global one (and the reverse). A wrong clock has the same result. More IAM permissions won't help.
    fix:
      - |
        On the refused node, rule out the clock:
          timedatectl
      - '@renew-controller'
      - '@recover'

  - id: bootstrap.version-skew
    about: One side was upgraded and the other wasn't. kops-controller's pods keep their old version until they are deleted. More permissions won't help.
    fix: ['@renew-controller', '@retries', 'Only if it is the node that is old: apply, and replace that node alone.', '@check']

  - id: bootstrap.keypair-mismatch
    about: 'A CA rotation is half done: one side has the promoted keypair and the other doesn''t.'
    fix:
      - together: ['@keypairs', 'Compare the CA''s primary id with the two in the error.']
      - '@apply'
      - together: ['Only if the server''s id is not the primary one:', '@roll-control-plane']
      - {unless: '^from controller', together: ['If the request''s id is not the primary one:', '@replace-instance']}
      - 'Way back: promote the previous keypair again, apply and roll, as long as it hasn''t been distrusted.'
      - '@check'

  - id: bootstrap.role-rejected
    about: It reads its list of node roles once, when it starts, so a role that was added later is refused. More IAM permissions won't help.
    notes: ['The role is {iam_role}.']
    fix:
      - |
        On your workstation, check that a workers' group has the profile of the role {iam_role or in the error} in spec.iam.profile, in the cluster's own account:
          kops get instancegroups --name {cluster} -o yaml
      - '@apply'
      - '@restart-controller'
      - '@recover'

  - id: bootstrap.rejected
    about: The usual reasons are an identity that it doesn't know, a kops-controller of another version, and a wrong clock. More permissions for the node won't help.
    fix:
      - |
        On your workstation, let nodediag read kops-controller's side. The reason is in the "verify err" line with this node's address, or just before it:
          kubectl -n kube-system logs --tail=-1 -l k8s-app=kops-controller | nodediag analyze -
      - together: ['If this group or its identity is new, or kOps was just upgraded, kops-controller is out of date.', '@restart-controller']
      - '@recover'

  - id: bootstrap.already-registered
    about: kops-controller issues nothing for a name that is registered already. That is harmless when a joined node reboots and its kubelet runs.
    notes: [{when: '409', for: '409', do: 'nodeup then exits 0 without configuring anything, and systemd reports success.'}]
    fix:
      - |
        On your workstation, see which instance the Node belongs to. If it is this one and Ready, nothing is wrong:
          kubectl get node {node} -o custom-columns=NAME:.metadata.name,ID:.spec.providerID
      - |
        If it is an instance that is gone, delete the Node, and with it its pods. On your workstation, preview, then drop --dry-run:
          kubectl delete node {node} --context {cluster} --dry-run=client
      - '@rerun'
      - '@check'

  - id: bootstrap.node-config-missing
    about: The group's nodeup config isn't in the state store, or the instance lacks the tag that names its group.
    notes: ['The object is {object}.']
    fix:
      - {unless: '^from controller|NodeupConfig', do: '@controller-log'}
      - |
        On your workstation, check that the node's group exists, with the role that the path names. In {cloud_console}, check that the instance is tagged with that group:
          kops get instancegroups --name {cluster}
      - '@apply'
      - '@recover'

  - id: bootstrap.challenge-failed
    about: On this cloud it proves a node's identity by connecting to the node's TCP port 3987.
    fix:
      - |
        On the refused node, check that nothing but nodeup listens there:
          sudo ss -ltnp 'sport = :3987'
      - In {cloud_console}, allow TCP 3987 from the control plane to the nodes, in the {cloud_firewall} and any firewall in the image.
      - '@recover'

  - id: bootstrap.controller-error
    about: It can't reach the API server or the cloud's API, or it can't sign. Nothing is wrong with the refused node, so don't replace it.
    fix:
      - '@controller-log'
      - {when: 'sending STS request|describing instance', for: STS or EC2, do: 'It is the control plane that can''t reach STS or EC2. Give its subnets {cloud_api_path}.'}
      - '@control-plane'
      - '@recover'
