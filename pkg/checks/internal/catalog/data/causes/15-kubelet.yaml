every_cause: {proves_node: true}

terms:
  kubelet-settings-unreadable: ['failed to parse kubelet flag', 'failed to load kubelet config', 'failed to validate kubelet', 'failed to set feature gates from initial',
    'failed to merge kubelet configs']
  kubelet-setting-rejected: ['labels specified with --node-labels', 'unknown cloud provider * kubelet', 'kubelet * unknown cloud provider', 'kubelet * built-in cloud providers are disabled',
    'unsupported CRI runtime', 'container runtime endpoint address was not specified', 'no client provided, cannot use webhook', 'failed to register CRI auth plugins', 'bad --node-ip',
    'invalid taint spec', 'invalid taint effect', 'kubelet * not known to be namespaced']
  kubelet-reservation-rejected: ['invalid eviction threshold', 'unsupported eviction signal', 'failed to parse threshold', 'cannot reserve * resource',
    'static policy requires systemreserved', 'kubelet * unknown policy:', 'kubelet * failed to parse quantity', 'soft eviction threshold * grace period', 'grace period * soft eviction threshold']
  kubelet-removed-flag: ['--network-plugin', '--container-runtime', '--cni-bin-dir', '--cni-conf-dir', '--require-kubeconfig', '--cadvisor-port', '--non-masquerade-cidr',
    '--image-pull-progress-deadline', '--pod-infra-container-image', '--register-schedulable', '--babysit-daemons', '--enable-custom-metrics', '--dynamic-config-dir',
    '--configure-cbr0', '--reconcile-cidr', '--experimental-mounter-path', '--api-servers', '--allow-privileged', '--keep-terminated-pod-volumes', '--docker-disable-shared-pid',
    '--seccomp-profile-root', '--experimental-allowed-unsafe-sysctls']
  not-kubelets-setting: ['@network', '@denied', 'client-cert', 'client-key', 'certificate-authority', 'no configuration has been provided', 'cgroup', 'cloud provider', 'runtime.v1',
    'checkpoint']

causes:
  - id: kubelet.bad-flag
    title: kubelet rejects a flag, feature gate, label or config value
    cleared_by: [kubelet-started]
    explains: [service.start-failed, pod.crash-loop]
    rules:
      - from: [kubelet]
        when: ['@kubelet-settings-unreadable | @kubelet-setting-rejected | @kubelet-reservation-rejected']
        unless: 'no such file or directory | cgroup v1'
        samples: ['"command failed" err="failed to parse kubelet flag: unknown flag: --network-plugin"',
          'failed to run Kubelet: failed to create kubelet: failed to register CRI auth plugins: plugin binary executable /x did not exist',
          'failed to run Kubelet: no client provided, cannot use webhook authentication']
        misses: ['Flag --cgroup-driver has been deprecated, This parameter should be set via the config file']
      - from: [kubelet]
        when: ['@bad-option | invalid configuration:']
        unless: 'client-cert | client-key | certificate-authority | no configuration has been provided | OCI runtime'
        known_component_only: true
        samples: ['unrecognized feature gate: PodPriority']
        misses: ['invalid configuration: unable to read client-cert /var/lib/kubelet/pki/c.pem']
      - from: [kubelet]
        when: ['unknown flag: --', '@kubelet-removed-flag']
        samples: ['unknown flag: --cadvisor-port']
        misses: ['unknown flag: --verbose']
      - from: [kubelet]
        when: ['invalid Node Allocatable configuration | is not allowed to set the following labels | Unable to register node * is invalid:']
        cleared_by: [node-ready]
        samples: ['"Failed to start ContainerManager" err="invalid Node Allocatable configuration. Resource \"memory\" has a reservation of 4Gi, capacity of 2Gi"',
          'Unable to register node "a" with API server: nodes "a" is forbidden: is not allowed to set the following labels: node-role.kubernetes.io/node']
        misses: ['Updated Node Allocatable limit across pods']
      - from: [kubelet]
        fatal: true
        when: ['@rejected-value']
        unless: '@not-kubelets-setting'
        known_component_only: true
        level: broad
        samples: ['"command failed" err="failed to run Kubelet: quantities must match the regular expression"']
        misses: ['pod spec is wrong: name must match the regular expression']
      - from: [kubelet] # 1.21 to 1.24 log their last words as an ordinary error
        when: ['failed to run Kubelet', '@rejected-value']
        unless: '@not-kubelets-setting'
        level: broad
        samples: ['"Failed to run kubelet" err="failed to run Kubelet: invalid CIDR address: 10.0.0/8"']
        misses: ['failed to run Kubelet: could not init cloud provider "gce": a project is required']
      - from: [kubelet]
        when: ['Could not open resolv conf file | open * resolv.conf: no such file']
        any_pod: true
        cleared_by: []
        samples: ['"Could not open resolv conf file." err="open /run/resolv.conf: no such file or directory"']
        misses: ['Nameserver limits were exceeded, some nameservers have been omitted from resolv.conf']

  - id: kubelet.cgroup
    title: kubelet's cgroup settings don't fit the node
    explains: [service.start-failed, runtime.cri-unavailable]
    rules:
      - from: [kubelet]
        when: ['is different from docker cgroup driver | not run on a host using cgroup v1 | system validation failed * cgroup | failed to run Kubelet * cgroup | failed to run Kubelet * mountpoint for']
        samples: ['failed to run Kubelet: misconfiguration: kubelet cgroup driver: "cgroupfs" is different from docker cgroup driver: "systemd"']
        misses: ['--cgroups-per-qos enabled, but --cgroup-root was not specified.  defaulting to /']
      - from: [kubelet]
        when: ['Failed to start ContainerManager', 'cgroup | QOS containers | kubepods | .slice | for unit type | Cannot set property | mountpoint for']
        unless: 'rootfs info | checkpoint'
        samples: ['"Failed to start ContainerManager" err="failed to initialize top level QOS containers: root container [kubepods] doesn''t exist"']
        misses: ['"Failed to start ContainerManager" err="start cpu manager error: could not restore state from checkpoint"']
      - from: [kubelet, runtime, kubectl-output]
        when: ['expected cgroupsPath to be of format | cgroup-parent for systemd cgroup should be a valid slice | cgroup mountpoint does not exist | failed to find subsystem mount for required subsystem']
        any_pod: true
        samples: ['runc create failed: expected cgroupsPath to be of format "slice:prefix:name" for systemd cgroups']
        misses: ['level=warning msg="mountpoint for pids not found"']

  - id: kubelet.swap-enabled
    title: kubelet refuses to run with swap on
    cleared_by: [kubelet-started]
    explains: [service.start-failed]
    rules:
      - from: [kubelet]
        when: ['with swap on is not supported']
        unless: future version
        samples: ['failed to run Kubelet: Running with swap on is not supported, please disable swap!']
        misses: ['Running with swap on is not supported, please disable swap! This will be a fatal error in a future version']

  - id: kubelet.apiserver-unreachable
    title: kubelet can't reach the API server
    grace: 3m
    follows_control_plane: true
    cleared_by: [node-registered, api-answered-kubelet, api-answered]
    explains: [cni.not-initialized, cni.apiserver-unreachable]
    rules:
      - from: [kubelet, static-pod]
        when: ['@api-call | lookup api.internal', '@network']
        unless: '@call-to-pod | @service-address | http://127.0.0.1: | http://localhost: | PostStartHook | /priorityclasses/ | plugin type= | network for sandbox | set up pod | /v2/ | cni config | networkPlugin | @kubectl-cant-connect | error during validation | Validation failed'
        any_pod: true
        level: broad
        samples: ['"Unable to register node with API server" err="Post \"https://api.internal.a.example.com/api/v1/nodes\": dial tcp 203.0.113.123:443: i/o timeout"']
        misses: ['"Probe failed" output="Get \"http://100.96.1.4:8080/api/v1/health\": dial tcp 100.96.1.4:8080: connect: connection refused"',
          'v1.custom.example.com failed with: failing or missing response from https://100.66.1.1:443/apis/custom.example.com/v1: dial tcp 100.66.1.1:443: i/o timeout',
          'Trace[1]: "Get" url:/api/v1/namespaces/a/pods/x/log: dial tcp 10.0.0.4:10250: i/o timeout',
          'unexpected error during validation: error listing nodes: Get "https://api.a.example.com/api/v1/nodes": EOF']

  - id: kubelet.unauthorized
    title: The API server rejects kubelet's credentials
    grace: 3m
    cleared_by: [node-registered, api-answered-kubelet]
    explains: [cni.not-initialized]
    rules:
      - from: [kubelet]
        when: ['@api-call', ': Unauthorized | err=Unauthorized | User system:anonymous cannot | asked for the client to provide credentials | nodes is forbidden: User | is forbidden: User kubelet cannot | certificatesigningrequests * is forbidden:']
        unless: 'User system:kube- | User system:serviceaccount: | plugin type= | connection is unauthorized'
        samples: ['Unable to register node "a" with API server: Unauthorized',
          'Failed while requesting a signed certificate from the master: cannot create certificate signing request: Unauthorized',
          'Failed to list *v1.Service: services is forbidden: User "kubelet" cannot list services at the cluster scope']
        misses: ['failed to pull image: 401 Unauthorized']

  - id: kubelet.node-name-mismatch
    title: The node's name differs between kubelet, its certificate and the cloud
    cleared_by: [node-registered]
    explains: [kubelet.unauthorized, controller.node-identify-failed, cni.not-initialized]
    rules:
      - from: [kubelet, apiserver]
        when: ['is not allowed to modify node | cannot modify node | can only access node lease with the same name | can only access CSINode with the same name | can only read its own Node | cannot read * only its own Node object | can only create pods with spec.nodeName set to itself']
        unless: cannot read all nodes
        samples: ['nodes "b" is forbidden: node "a" is not allowed to modify node "b"']
        misses: ['"Error getting node" err="node \"a\" not found"', 'nodes is forbidden: node ''a'' cannot read all nodes, only its own Node object']

  - id: kubelet.version-skew
    title: kubelet and the API server are too far apart in version
    explains: [cni.not-initialized, pod.crash-loop, unit.crash-loop]
    rules:
      - from: [kubelet]
        when: ['is not a known field selector | field label not supported', 'spec.clusterIP | v1.Service']
        any_pod: true
        samples: ['failed to list *v1.Service: field label not supported: spec.clusterIP']
        misses: ['failed to list *v1.Service: Unauthorized']
      - from: [kubelet, kubectl-output]
        when: ['Failed to initialize CSINode | Failed to ensure lease | failed to ensure node lease | Failed to list *v1.Node: | Failed to list *v1.Service: | Failed to list *v1.Pod: | Unable to register node', 'the server could not find the requested resource']
        grace: 3m
        samples: ['Failed to initialize CSINode: error updating CSINode annotation: the server could not find the requested resource']
        misses: ['Failed to initialize CSINode: error updating CSINode annotation: nodes "a" not found',
          'failed to list *v1.PartialObjectMetadata: the server could not find the requested resource']
