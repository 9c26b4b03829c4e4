every_cause: {proves_node: true}

causes:
  - id: kubelet.bad-flag
    title: kubelet rejects a flag, feature gate, label or config value
    cleared_by: [kubelet-started]
    explains: [service.start-failed, pod.crash-loop]
    rules:
      - from: [kubelet]
        when: ['failed to parse kubelet flag | labels specified with --node-labels | failed to load kubelet config | failed to validate kubelet | failed to set feature gates from initial | unknown cloud provider * kubelet | kubelet * unknown cloud provider | unsupported CRI runtime | no client provided, cannot use webhook | failed to register CRI auth plugins | invalid eviction threshold | invalid eviction signal | failed to parse threshold | cannot reserve * resource | invalid taint spec | invalid taint effect']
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
        when: ['unknown flag: --', '--network-plugin | --container-runtime | --cni-bin-dir | --cni-conf-dir | --allow-privileged | --require-kubeconfig | --cadvisor-port | --non-masquerade-cidr | --image-pull-progress-deadline | --pod-infra-container-image | --register-schedulable | --babysit-daemons | --enable-custom-metrics | --network-plugin-mtu | --network-plugin-dir | --dynamic-config-dir | --configure-cbr0 | --reconcile-cidr | --experimental-mounter-path | --api-servers']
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
        unless: '@network | @denied | client-cert | client-key | certificate-authority | no configuration has been provided | cgroup | cloud provider | runtime.v1'
        known_component_only: true
        level: broad
        samples: ['"command failed" err="failed to run Kubelet: quantities must match the regular expression"']
        misses: ['pod spec is wrong: name must match the regular expression']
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
        when: ['is different from docker cgroup driver | Failed to start ContainerManager | mountpoint for * not found | not run on a host using cgroup v1 | system validation failed * cgroup | expected cgroupsPath to be of format | failed to run Kubelet * cgroup']
        unless: 'rootfs info | Registration of the'
        samples: ['failed to run Kubelet: misconfiguration: kubelet cgroup driver: "cgroupfs" is different from docker cgroup driver: "systemd"']
        misses: ['--cgroups-per-qos enabled, but --cgroup-root was not specified.  defaulting to /']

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
        unless: '@call-to-pod | @service-address | http://127.0.0.1: | http://localhost: | PostStartHook | /priorityclasses/ | plugin type= | network for sandbox | set up pod | /v2/ | cni config | networkPlugin'
        any_pod: true
        level: broad
        samples: ['"Unable to register node with API server" err="Post \"https://api.internal.a.example.com/api/v1/nodes\": dial tcp 203.0.113.123:443: i/o timeout"']
        misses: ['"Probe failed" output="Get \"http://100.96.1.4:8080/api/v1/health\": dial tcp 100.96.1.4:8080: connect: connection refused"',
          'v1.custom.example.com failed with: failing or missing response from https://100.66.1.1:443/apis/custom.example.com/v1: dial tcp 100.66.1.1:443: i/o timeout',
          'Trace[1]: "Get" url:/api/v1/namespaces/a/pods/x/log: dial tcp 10.0.0.4:10250: i/o timeout']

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
        when: ['is not allowed to modify node | cannot modify node | can only access node lease with the same name | can only access CSINode with the same name | can only read its own Node']
        samples: ['nodes "b" is forbidden: node "a" is not allowed to modify node "b"']
        misses: ['"Error getting node" err="node \"a\" not found"']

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
        when: ['Failed to initialize CSINode | Failed to ensure lease | failed to ensure node lease | Failed to list *v1. | Unable to register node', 'the server could not find the requested resource']
        unless: 'RuntimeClass | CSIDriver | v1beta1. | v1alpha1.'
        grace: 3m
        samples: ['Failed to initialize CSINode: error updating CSINode annotation: the server could not find the requested resource']
        misses: ['Failed to initialize CSINode: error updating CSINode annotation: nodes "a" not found']
