causes:
  - id: runtime.config-invalid
    title: The container runtime rejects its config
    logged_once: true
    cleared_by: [runtime-up]
    explains: [runtime.start-failed]
    rules:
      - from: [runtime]
        when: ['failed to load TOML | failed to unmarshal TOML | invalid plugin config | cannot be set when config_path is provided | unable to configure the Docker daemon with file | invalid disabled plugin URI | invalid plugin key URI | containerd: toml: | containerd: Near line | specified both as a flag and in the configuration file | failed to load plugin * .cri error=invalid']
        samples: ['containerd: failed to load TOML: /etc/containerd/config.toml: (9, 2): duplicated tables']
        misses: ['level=warning msg="failed to load plugin io.containerd.snapshotter.v1.devmapper" error="devmapper not configured"']
      - from: [runtime]
        when: ['@bad-option']
        known_component_only: true
        samples: ['Status: unknown flag: --storage-opts']
        misses: ['The "graph" config file option is deprecated']

  - id: runtime.start-failed
    title: The container runtime can't start, or can't start containers
    cleared_by: [runtime-up]
    explains: [runtime.cri-unavailable, runtime.image-pull, service.start-failed, service.image-load-failed]
    rules:
      - from: [runtime, kubelet]
        when: ['Error starting daemon | failed to start daemon | error initializing graphdriver | prior storage driver * failed | containerd: * GLIBC_ | runc: * GLIBC_ | containerd: error while loading shared | runc: error while loading shared | dockerd: error while loading shared | runc: symbol lookup error | failed to load plugin * .cri error | Error initializing network controller | failed to create CRI service']
        samples: ['/usr/bin/containerd: /lib64/libc.so.6: version `GLIBC_2.32'' not found (required by /usr/bin/containerd)', 'failed to start daemon: Devices cgroup isn''t mounted']
        misses: ['level=info msg="skip loading plugin \"io.containerd.snapshotter.v1.aufs\"..."']
      - from: [kubelet, runtime]
        when: ['OCI runtime create failed | failed to start sandbox container | failed to create containerd task | oci runtime error | failed to create shim | failed to start shim', 'kube-system | sandbox']
        unless: 'executable file not found | error mounting | container init was OOM-killed'
        level: broad
        samples: ['"CreatePodSandbox for pod failed" err="failed to create shim task: OCI runtime create failed: runc did not terminate successfully" pod="kube-system/kube-proxy-a"']
        misses: ['StartContainer for "77" failed: OCI runtime create failed: exec: "app": executable file not found in $PATH']
      - from: [kubelet, runtime]
        when: ['apparmor_parser | docker-default profile could not be loaded', 'failed | could not be loaded']
        level: broad
        samples: ['failed to create containerd container: get apparmor_parser version: exec: "apparmor_parser": executable file not found in $PATH']
        misses: ['apparmor="STATUS" operation="profile_load" comm="apparmor_parser"']
      - from: [runtime]
        when: ['level=fatal | level:fatal | failed to load listeners | containerd: failed to']
        known_component_only: true
        regex: '^(time="[^"]*" level=fatal |\{.*"level":"fatal"|failed to load listeners|containerd: failed to )'
        level: symptom
        samples: ['failed to load listeners: no sockets found via socket activation',
          'containerd: failed to create temp mount location: mkdir /mnt/c: not a directory']
        misses: ['level=error msg="containerd: failed to delete task"']

  - id: runtime.cri-unavailable
    title: kubelet can't talk to the container runtime
    grace: 1m
    cleared_by: [kubelet-started]
    explains: [pod.crash-loop, apiserver.not-listening, cni.not-initialized]
    rules:
      - from: [kubelet]
        when: ['unknown service runtime.v1 | validate CRI v1 | CRI v1 runtime API is not implemented | containerd.sock: connect: | containerd.sock * context deadline | dockershim.sock: connect: | Cannot connect to the Docker daemon | failed to get docker version | container runtime is down | get remote runtime typed version failed | Version from runtime service failed | failed to create kubelet: * docker | Container runtime not ready * RuntimeReady=false | Container runtime sanity check failed']
        unless: 'Registration of the | factory failed | Skipping pod synchronization'
        any_pod: true
        level: broad
        samples: ['"command failed" err="failed to run Kubelet: validate service connection: validate CRI v1 runtime API for endpoint \"unix:///run/containerd/containerd.sock\""']
        misses: ['Registration of the docker container factory failed: Cannot connect to the Docker daemon at unix:///var/run/docker.sock',
          'skipping pod synchronization - [container runtime is down]']

  - id: runtime.image-pull
    title: An image that the node needs to boot can't be pulled
    grace: 3m
    explains: [apiserver.etcd-unreachable, etcd.start-failed, cni.not-initialized, protokube.image-missing]
    rules:
      - from: [kubelet, runtime]
        when: ['failed to get sandbox image | failed pulling image * pause | failed to pull * /pause | unable to pull sandbox image']
        any_pod: true
        level: underlying
        samples: ['failed to get sandbox image "registry.k8s.io/pause:3.9": failed to pull image: dial tcp: i/o timeout']
        misses: ['Pulling image "registry.k8s.io/pause:3.9"']
      - from: [kubelet, runtime]
        when: ['ErrImagePull | ImagePullBackOff | ErrImageNeverPull | InvalidImageName | failed to pull | PullImage * failed | Pull image * failed | toomanyrequests', '@boot-image']
        unless: 'exporter | operator | hubble | bitnami'
        level: underlying
        samples: ['"Error syncing pod, skipping" err="failed to \"StartContainer\" for \"calico-node\" with ImagePullBackOff" pod="kube-system/calico-node-x"',
          'failed to "StartContainer" for "kube-proxy" with InvalidImageName: "invalid reference format" pod="kube-system/kube-proxy-a"']
        misses: ['PullImage "shop.example/web:typo" failed: failed to pull and unpack image: not found']
      - from: [runtime]
        when: ['images/create returned error | Not continuing with pull after error', 'k8s.gcr.io | registry.k8s.io | https://gcr.io/v', '@network']
        level: underlying
        samples: ['Handler for POST /v1.38/images/create returned error: Get https://k8s.gcr.io/v2/: net/http: request canceled while waiting for connection']
        misses: ['Handler for POST /v1.38/images/create returned error: Get https://shop.example/v2/: i/o timeout']

  - id: runtime.hung
    title: The container runtime runs, but doesn't answer
    explains: [runtime.cri-unavailable, pod.crash-loop]
    needed_after_join: true
    rules:
      - from: [kubelet, kubectl-output]
        when: ['PLEG is not healthy: pleg was last seen active']
        unless: 'active 2562047h' # the zero time, at a start
        any_pod: true
        samples: ['Skipping pod synchronization: PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s']
        misses: ['PLEG is not healthy: pleg has yet to be successful']
      - from: [kubelet]
        when: ['ListPodSandbox * from runtime service failed | ListContainers * from runtime service failed | Status from runtime service failed | Version from runtime service failed | GenericPLEG: Unable to retrieve pods | Container runtime sanity check failed', 'DeadlineExceeded | operation timeout | context deadline exceeded']
        unless: 'ContainerStatus | PodSandboxStatus | .sock'
        grace: 2m
        samples: ['"ListPodSandbox with filter from runtime service failed" err="rpc error: code = DeadlineExceeded desc = context deadline exceeded"']
        misses: ['"ExecSync cmd from runtime service failed" err="rpc error: code = DeadlineExceeded"']
