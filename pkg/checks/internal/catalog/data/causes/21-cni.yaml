every_cause: {stage: network, proves_node: true}

causes:
  - id: cni.not-initialized
    title: The node has no CNI config, so it stays NotReady
    symptom_only: true
    grace: 5m
    follows_control_plane: true
    rules:
      - from: [kubelet, runtime]
        when: ['cni plugin not initialized | cni config uninitialized | NetworkPluginNotReady | no network config found in /etc/cni | networks found in /etc/cni | No CNI configuration file in | failed to find plugin * in path | /var/lib/calico/nodename: no such file | /run/flannel/subnet.env: no such file']
        unless: 'during init | failed to reload cni configuration | Kubenet does not have netConfig'
        any_pod: true
        level: symptom
        samples: ['Container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:docker: network plugin is not ready: cni config uninitialized',
          'Error adding network: failed to find plugin "loopback" in path [/opt/cni/bin]']
        misses: ['msg="failed to load cni during init, please check CRI plugin status" error="cni plugin not initialized"']

  - id: cni.apiserver-unreachable
    title: The network agent can't reach the API server
    cleared_by: [api-answered, cni-agent-up]
    grace: 5m
    follows_control_plane: true
    explains: [cni.not-initialized, cni.agent-failing]
    rules:
      - from: [cni]
        when: ['@api-call | @service-address', '@network']
        known_component_only: true
        level: broad
        samples: ['Failed to list *v1.Node: Get "https://api.internal.a.example.com/api/v1/nodes": dial tcp: lookup api.internal.a.example.com: no such host']
        misses: ['Get "http://localhost:9099/liveness": connection refused']
      - from: [cni, kubelet, runtime]
        when: ['Unable to contact k8s api-server | unable to create k8s client | Failed to create SubnetManager | Hit error connecting to datastore | error getting ClusterInformation | CNI kubeconfig | Failed to communicate with K8S Server | [kube-peers] Could not get peers', '@network']
        any_pod: true
        samples: ['Failed to create SubnetManager: error retrieving pod spec: dial tcp 100.64.0.1:443: i/o timeout']
        misses: ['Failed to create SubnetManager: error retrieving pod spec: Unauthorized']
      - from: [cni, kubelet, runtime]
        when: ['@service-address', '@network', '@cni-words']
        unless: '@local-api'
        any_pod: true
        level: broad
        samples: ['plugin type="calico" failed (add): Get "https://10.96.0.1:443/apis": dial tcp 10.96.0.1:443: connect: no route to host']
        misses: ['plugin type="calico" failed (add): dial tcp 10.96.0.10:53: connect: no route to host']

  - id: cni.pod-cidr-missing
    title: The node has no pod CIDR, or no addresses left for pods
    grace: 5m
    follows_control_plane: true
    explains: [cni.not-initialized, cni.agent-failing]
    rules:
      - from: [cni, kubelet, runtime, static-pod]
        when: ['pod cidr not assigned | PodCIDR not available | Kubenet does not have netConfig | no remaining CIDRs | CIDRNotAvailable | InsufficientFreeAddressesInSubnet | failed to assign an IP address to container | no IP addresses available in range | no available IP addresses | no available IP/Prefix addresses']
        any_pod: true
        samples: ['Error registering network: failed to acquire lease: node "a" pod cidr not assigned']
        misses: ['Updating Pod CIDR originalPodCIDR="" newPodCIDR="100.96.1.0/24"']

  - id: cni.agent-failing
    title: The network add-on's agent crashes, or never becomes ready
    cleared_by: [cni-agent-up]
    grace: 5m
    last_words_of: [cni]
    explains: [cni.not-initialized]
    rules:
      - from: [kubelet, kubectl-output]
        about: [cni]
        when: ['@pod-failing']
        level: symptom
        samples: ['"Error syncing pod, skipping" err="back-off 5m0s restarting failed container=calico-node" pod="kube-system/calico-node-x7k2m"', 'kube-system   aws-node-x7k2m   0/1   CrashLoopBackOff   7   12m']
        misses: ['kube-system   aws-node-termination-handler-x7k2m   0/1   CrashLoopBackOff   7   12m']
      - from: [cni]
        fatal: true
        when: ['subsys= | @cni-name']
        level: symptom
        samples: ['level=fatal msg="Error while creating daemon" error="something new" subsys=daemon']
        misses: ['level=warning msg="Unable to update ipcache" subsys=daemon']
      - from: [cni, kubelet, kubectl-output]
        when: ['calico/node is not ready | Calico node failed to start | Retrying waiting for IPAM-D | Timed out waiting for IPAM daemon | failed to connect service :50051 | is already using the IPv4 address | Felix is not live | bird/confd is not live | dial unix /var/run/cilium/cilium.sock | dial tcp 127.0.0.1:50051']
        any_pod: true
        level: broad
        samples: ['Readiness probe failed: calico/node is not ready: felix is not ready']
        misses: ['Calico node started successfully']
