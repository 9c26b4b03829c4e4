every_cause: {stage: network, proves_node: true}

terms:
  cni-config-absent: ['cni plugin not initialized', 'cni config uninitialized', 'NetworkPluginNotReady', 'no network config found in /etc/cni', 'networks found in /etc/cni',
    'No CNI configuration file in', 'failed to find plugin * in path', '/var/lib/calico/nodename: no such file', '/run/flannel/subnet.env: no such file']
  cni-api-call: ['Unable to contact k8s api-server', 'unable to create k8s client', 'Unable to connect to Kubernetes apiserver', 'Unable to initialize Kubernetes subsystem',
    'Failed to create SubnetManager', 'Hit error connecting to datastore', 'error getting ClusterInformation', 'CNI kubeconfig', 'Failed to communicate with K8S Server',
    'error communicating with apiserver', 'Unable to reach API Server', 'Failed to check API server connectivity', '[kube-peers] Could not', 'maximum retries obtaining node list']
  pod-addresses-used-up: ['no remaining CIDRs', 'CIDRNotAvailable', 'failed to acquire lease: out of subnets', 'InsufficientFreeAddressesInSubnet',
    'InsufficientCidrBlocks', 'failed to assign an IP address to container', 'no IP addresses available in range', 'no IP addresses available in network', 'no available IP addresses',
    'no available IP/Prefix addresses', 'cilium * range is full', 'cilium * No more IPs available', 'IPAM allocated only 0', 'Assigned 0 out of 1 requested IPv']
  aws-node-failing: ['Retrying waiting for IPAM-D', 'Timed out waiting for IPAM daemon', 'Failed to wait for IPAM daemon to complete', 'failed to connect service :50051',
    'dial tcp 127.0.0.1:50051', 'Initialization failure: * ipamd', 'ipamd init: failed', 'ipamd: can not initialize', 'ipamd: failed to validate configuration',
    'aws-k8s-agent * Initialization failure', 'Failed to get primary IF', 'Failed to configure system parameters', 'Failed to configure IPv6 settings', 'Failed to install CNI binaries',
    'Failed to generate 10-awsconflist', 'AWS_VPC_K8S_CNI_VETHPREFIX cannot be', 'WARM_PREFIX_TARGET = 0 is not supported']
  calico-failing: ['Calico node failed to start', 'is already using the IPv4 address', 'startup.go * Terminating', 'startup/utils.go * Terminating', 'Unable to auto-detect an IPv4 address',
    'Couldnt autodetect an IPv4 address', 'Failed to connect to Typha, giving up', 'Didnt find any ready Typha instances', 'Invalid CIDR specified in CALICO_',
    'mode specified in CALICO_', 'Invalid IP autodetection method', 'Unable to access datastore to query node configuration', 'Unable to set node resource configuration',
    'Unable to set global default configuration', 'Failed to create default IPv * pool']
  cilium-failing: ['dial unix /var/run/cilium/cilium.sock', 'unable to connect to Cilium daemon', 'unable to connect to Cilium agent', 'failed to create cilium agent client',
    'daemon creation failed']
  flannel-failing: ['Error registering network:', 'Failed to create SubnetManager', 'Failed to find any valid interface to use', 'Failed to check br_netfilter',
    'Error fetching backend:', 'cni0 already has an IP address different from']
  weave-failing: ['overlaps with existing route * on host', 'IP allocation was seeded by different peers', 'Inconsistent bridge state detected', 'Failed to install the Weave CNI plugin',
    '[kube-peers] Could not get peers', 'dial tcp 127.0.0.1:6784']
  kube-router-failing: ['failed to run kube-router', 'failed to parse kube-router config']
  cni-signature: ['@cni-name', 'subsys=', 'module=agent', 'unable to run agent', 'failed to populate object graph', 'felix/', 'confd/', 'startup.go', 'cni-installer/',
    'amazon-vpc-cni-k8s', 'aws-k8s-agent', 'kopeio/networking']

causes:
  - id: cni.not-initialized
    title: The node has no CNI config, so it stays NotReady
    symptom_only: true
    grace: 5m
    follows_control_plane: true
    rules:
      - from: [kubelet, runtime, kubectl-output]
        when: ['@cni-config-absent']
        unless: 'during init | failed to reload cni configuration | Kubenet does not have netConfig'
        harmless_with: cni-not-used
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
        unless: '@call-to-pod | cilium.sock | http://localhost | http://127.0.0.1 | @metadata'
        known_component_only: true
        level: broad
        samples: ['Failed to list *v1.Node: Get "https://api.internal.a.example.com/api/v1/nodes": dial tcp: lookup api.internal.a.example.com: no such host']
        misses: ['Get "http://localhost:9099/liveness": connection refused']
      - from: [cni, kubelet, runtime]
        when: ['@cni-api-call', '@network']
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
      - from: [cni] # a paste tells its writer by Cilium's fields or Calico's file names
        when: ['subsys=k8s | subsys=klog | module=agent. | felix/ | confd/ | watchercache.go', '@api-call', '@network']
        unless: '@local-api | cilium.sock'
        samples: ['level=error msg=k8sError error="Failed to watch *v1.Node: Get \"https://api.internal.a.example.com/api/v1/nodes\": i/o timeout" subsys=k8s']
        misses: ['level=error msg=k8sError error="Failed to watch *v1.Node: too old resource version" subsys=k8s']

  - id: cni.pod-cidr-missing
    title: The node has no pod CIDR, or no addresses left for pods
    grace: 5m
    follows_control_plane: true
    explains: [cni.not-initialized, cni.agent-failing]
    rules:
      - from: [cni, kubelet, runtime, static-pod, controller, kubectl-output]
        when: ['Kubenet does not have netConfig | @pod-addresses-used-up']
        any_pod: true
        samples: ['plugin type="aws-cni" failed (add): add cmd: failed to assign an IP address to container']
        misses: ['Updating Pod CIDR originalPodCIDR="" newPodCIDR="100.96.1.0/24"']
      - from: [cni]
        when: ['pod cidr not assigned | PodCIDR not available | Waiting for IPs to become available in CRD-backed | node.Spec.PodCIDR not set']
        cleared_by: [cni-agent-up]
        samples: ['Error registering network: failed to acquire lease: node "a" pod cidr not assigned']
        misses: ['All required IPs are available in CRD-backed allocation pool']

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
        when: ['@cni-signature']
        unless: '@lost-lease | k8s.io/kops/ | failed to run Kubelet'
        level: symptom
        samples: ['level=fatal msg="Error while creating daemon" error="something new" subsys=daemon']
        misses: ['level=warning msg="Unable to update ipcache" subsys=daemon']
      - from: [cni, kubelet, runtime, kubectl-output]
        when: ['@aws-node-failing | @calico-failing | @cilium-failing | @flannel-failing | @weave-failing | @kube-router-failing']
        any_pod: true
        level: broad
        samples: ['Calico node failed to start', 'Error registering network: operation not supported', 'Network 10.32.0.0/12 overlaps with existing route 10.40.0.0/16 on host']
        misses: ['Calico node started successfully']
      - from: [cni, kubelet, kubectl-output]
        when: ['calico/node is not ready | Felix is not live | bird/confd is not live | BIRD is not ready']
        harmless_with: pasted-pod-ready
        cleared_by: [] # Calico says that it has started before its probes run
        level: broad
        samples: ['Readiness probe failed: calico/node is not ready: felix is not ready']
        misses: ['Number of node(s) with BGP peering established = 2']
      - from: [kubectl-output]
        about: [cni]
        when: ['Warning * Unhealthy * probe failed']
        harmless_with: pasted-pod-ready
        level: symptom
        samples: ['kube-system   2m   Warning   Unhealthy   pod/cilium-x7k2m   Startup probe failed: HTTP probe failed with statuscode: 503']
        misses: ['kube-system   2m   Warning   Unhealthy   pod/coredns-1   Readiness probe failed: HTTP probe failed with statuscode: 503']
      - from: [kubectl-output] # an event that was pasted without its pod
        when: ['Warning * Unhealthy * probe failed', ':9879/healthz | :9876/healthz | :9099/liveness | :9099/readiness']
        level: symptom
        samples: ['Warning  Unhealthy  4m  kubelet  Startup probe failed: Get "http://127.0.0.1:9879/healthz": connection refused']
        misses: ['Warning  Unhealthy  4m  kubelet  Startup probe failed: Get "http://100.96.1.4:8080/healthz": connection refused']
      - from: [cni] # aws-node's own log ends here when ipamd doesn't come up
        when: ['Checking for IPAM connectivity']
        unless: connectivity ... ok
        level: symptom
        samples: ['Checking for IPAM connectivity... ']
        misses: ['checking for IPAM connectivity ... ok.']
      - from: [cni] # weave's last words
        when: ['FATA: 20']
        level: symptom
        samples: ['FATA: 2019/05/06 07:08:09.101112 creating bridge: something new']
        misses: ['INFO: 2019/05/06 07:08:09.101112 Launch detected - using supplied peer list']
