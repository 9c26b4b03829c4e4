causes:
  - id: cni.not-initialized
    about: The network add-on's pod writes it. These lines don't show why it hasn't.
    fix:
      - |
        On this node, this settles it, as nodediag reads the pods' logs there:
          sudo nodediag
      - |
        If no network pod has started, look from your workstation. With spec.networking.cni, you have to install one yourself.
          kubectl -n kube-system get pods -o wide --field-selector spec.nodeName={node}

  - id: cni.apiserver-unreachable
    about: It uses the kubernetes Service's address, which needs kube-proxy, or a name from its own config.
    fix:
      - |
        On this node, check that kube-proxy runs and reaches the API:
          sudo tail -n 30 /var/log/kube-proxy.log
      - On your workstation, check the API's name in the agent's config (for Calico, the ConfigMap kubernetes-services-endpoint; for Cilium, KUBERNETES_SERVICE_HOST).

  - id: cni.pod-cidr-missing
    about: kube-controller-manager hasn't given it a range, the cluster's range is used up, or the subnet or instance type has no more addresses.
    fix:
      - |
        On your workstation, see whether the Node has a range:
          kubectl get node {node} -o jsonpath='{.spec.podCIDR}'
      - If it has none, read /var/log/kube-controller-manager.log on the control plane. With VPC addresses, check the subnet's free addresses and the instance type's limit.

  - id: cni.agent-failing
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.
