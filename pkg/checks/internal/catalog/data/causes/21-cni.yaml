causes:
  - id: cni.not-initialized
    title: The node has no CNI config, so it stays NotReady
    vague: true
    grace: 5m
    remote: true
    rules:
      - from: [kubelet, runtime]
        when: ['cni plugin not initialized | cni config uninitialized | NetworkPluginNotReady | no network config found in /etc/cni | networks found in /etc/cni | No CNI configuration file in | failed to find plugin * in path | /var/lib/calico/nodename: no such file | /run/flannel/subnet.env: no such file']
        unless: 'during init | failed to reload cni configuration | Kubenet does not have netConfig'
        any_pod: true
        priority: 35
        samples: ['Container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:docker: network plugin is not ready: cni config uninitialized',
          'Error adding network: failed to find plugin "loopback" in path [/opt/cni/bin]']
        misses: ['msg="failed to load cni during init, please check CRI plugin status" error="cni plugin not initialized"']
      - from: [kubelet]
        when: ['CrashLoopBackOff', 'container=calico-node | container=install-cni | container=cilium-agent | container=kube-flannel | container=aws-node | container=weave | container=kube-router']
        priority: 30
        samples: ['with CrashLoopBackOff: "back-off 20s restarting failed container=install-cni pod=calico-node-x_kube-system(1)"']
        misses: ['with CrashLoopBackOff: "back-off 20s restarting failed container=coredns pod=coredns-x_kube-system(1)"']

  - id: cni.apiserver-unreachable
    title: The network agent can't reach the API server
    grace: 5m
    remote: true
    explains: [cni.not-initialized]
    rules:
      - from: [cni, kubelet, runtime]
        when: ['tcp 100.64.0.1:443 | tcp 10.96.0.1:443 | tcp 10.43.0.1:443 | tcp 172.20.0.1:443 | tcp 10.100.0.1:443 | Unable to contact k8s api-server | unable to create k8s client | Failed to create SubnetManager | Hit error connecting to datastore | error getting ClusterInformation | CNI kubeconfig | Failed to communicate with K8S Server | [kube-peers] Could not get peers', '@network']
        any_pod: true
        priority: 43
        samples: ['Failed to create SubnetManager: error retrieving pod spec: Get https://100.64.0.1:443/api/v1/pods/x: dial tcp 100.64.0.1:443: i/o timeout']
        misses: ['msg="Establishing connection to apiserver" host="https://100.64.0.1:443"']
      - from: [cni]
        when: ['@api-call', '@network']
        named_only: true
        priority: 41
        samples: ['Failed to list *v1.Node: Get "https://api.internal.a.example.com/api/v1/nodes": dial tcp: lookup api.internal.a.example.com: no such host']
        misses: ['Get "http://localhost:9099/liveness": connection refused']

  - id: cni.pod-cidr-missing
    title: The node has no pod CIDR, or no addresses left for pods
    grace: 5m
    remote: true
    explains: [cni.not-initialized]
    rules:
      - from: [cni, kubelet, runtime, static-pod]
        when: ['pod cidr not assigned | PodCIDR not available | Kubenet does not have netConfig | no remaining CIDRs | CIDRNotAvailable | InsufficientFreeAddressesInSubnet | failed to assign an IP address to container | no IP addresses available in range | no available IP addresses | no available IP/Prefix addresses']
        any_pod: true
        samples: ['Error registering network: failed to acquire lease: node "a" pod cidr not assigned']
        misses: ['Updating Pod CIDR originalPodCIDR="" newPodCIDR="100.96.1.0/24"']

  - id: cni.agent-failing
    title: The network add-on's agent crashes, or never becomes ready
