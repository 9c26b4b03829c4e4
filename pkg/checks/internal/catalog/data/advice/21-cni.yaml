causes:
  - id: cni.not-initialized
    about: The network add-on's pod writes it. These lines don't show why it hasn't.
    fix:
      - |
        On your workstation, see whether a network agent (calico-node, cilium, aws-node) runs on the node:
          kubectl -n kube-system get pods -o wide --field-selector spec.nodeName={node}
      - |
        If it crashes, its log has the reason. On this node, nodediag reads that too:
          sudo nodediag
      - If there is none, check its DaemonSet's tolerations, and that the control plane applies add-ons. With spec.networking.cni, you have to install one yourself.
      - '@check'

  - id: cni.apiserver-unreachable
    about: It uses the kubernetes Service's address, which needs kube-proxy, or a name from its own config.
    notes: ['It dials {address}.']
    fix:
      - '@service-address'
      - If the host can't either, mend kube-proxy, or allow TCP 443 from the nodes to the control plane in the {cloud_firewall}.
      - {when: 'calico|felix|tigera', for: Calico, do: 'Calico''s eBPF mode runs without kube-proxy: check the API''s name in its ConfigMap kubernetes-services-endpoint.'}
      - {when: 'cilium|subsys=', for: Cilium, do: 'Without kube-proxy, Cilium needs the API''s own name in KUBERNETES_SERVICE_HOST. Check that, or set spec.kubeProxy.enabled back to true.'}
      - '@check'

  - id: cni.pod-cidr-missing
    about: kube-controller-manager hasn't given it a range, the cluster's range is used up, or the subnet or instance type has no more addresses.
    fix:
      - first:
          - when: 'datastore|ipamd|aws-node|aws-cni|\bENI|AddNetworkReply|InsufficientFreeAddresses|assign an IP address to container'
            for: addresses from the VPC
            all:
              - |
                On your workstation, see how many addresses the subnets have left:
                  aws ec2 describe-subnets --filters Name=tag-key,Values=kubernetes.io/cluster/{cluster} --query 'Subnets[].[SubnetId,AvailableIpAddressCount]' --output table
              - If none, add a subnet to the group. Otherwise the instance type has reached its limit of interfaces; choose a larger one, lower spec.kubelet.maxPods, or turn on prefix delegation.
          - when: 'no IP addresses available in range'
            do: The node's own range is used up, often by leases that dead pods left in /var/lib/cni/networks. Drain the node and clear those, or lower spec.kubelet.maxPods.
          - all:
              - |
                On your workstation, see whether the Node has a range:
                  kubectl get node {node} -o jsonpath='{.spec.podCIDR}'
              - |
                If it has none, see why, on a control-plane node. If the range is used up, delete Nodes that are gone; it can't simply be changed on a running cluster:
                  sudo grep -i cidr /var/log/kube-controller-manager.log | tail
      - '@check'

  - id: cni.agent-failing
    about: Until it is ready the node has no pod network, and stays NotReady.
    fix:
      - '@pod-log'
      - first:
          - {when: 'BGP|BIRD', for: BGP, do: 'Calico can''t reach its peers. Allow TCP 179 and IP protocol 4 between all nodes in the {cloud_firewall}, delete Nodes that are gone, and check that it picked the right interface (ipv4AutoDetectionMethod under spec.networking.calico).'}
          - {when: 'already using the IPv', do: 'Another Node holds this address in Calico. Delete that Node if its instance is gone. If both are alive, Calico picked the wrong interface: set ipv4AutoDetectionMethod under spec.networking.calico.'}
          - when: 'IPAM-?D'
            for: ipamd
            do: |
              ipamd doesn't come up; it needs the API server, the EC2 API and its IAM permissions. On this node, see which it lacks:
                sudo tail -n 50 /var/log/aws-routed-eni/ipamd.log
          - {when: 'overlaps', for: overlapping ranges, do: 'The pod range overlaps one of the host''s routes. Give the CNI a range outside the {cloud_network}''s (spec.nonMasqueradeCIDR and spec.podCIDR). On a cluster in use, that takes a rebuild.'}
          - {when: 'iptables|nftables|ipset|\bbpf\b|module|kernel', for: the kernel or iptables, do: 'The agent doesn''t get on with this image''s kernel or firewall rules. Remove the host rule that the error names, or go back to the spec.image that last worked.'}
          - together: ['Correct the option under spec.networking that the error names, and remove any pinned version of the CNI. After applying, delete the failing pod; no node needs replacing.', '@edit-cluster']
      - '@check'
