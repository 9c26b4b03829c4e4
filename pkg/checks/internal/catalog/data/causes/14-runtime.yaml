terms:
  runtime-config-unreadable: ['failed to load TOML', 'failed to unmarshal TOML', 'containerd: toml:', 'containerd: Near line', 'unable to configure the Docker daemon with file',
    'expected containerd config version']
  runtime-config-rejected: ['invalid plugin config', 'invalid cri image config', 'plugin has invalid configuration', 'failed to load plugin * .cri error=invalid',
    'cannot be set when config_path is provided', 'invalid disabled plugin URI', 'invalid required plugin URI', 'invalid plugin key URI', 'no corresponding runtime configured in',
    'root and state must be different paths', 'specified both as a flag and in the configuration file', 'directives dont match any configuration option',
    'unknown log opt', 'invalid mirror: ']
  runtime-wont-load: ['containerd: * GLIBC_', 'runc: * GLIBC_', 'dockerd: * GLIBC_', 'containerd: error while loading shared', 'runc: error while loading shared',
    'dockerd: error while loading shared', 'runc: symbol lookup error', 'containerd: symbol lookup error']
  # containerd 2 names the plugin after the error.
  cri-plugin-failed: ['failed to load plugin * .cri error', 'failed to load plugin * id=io.containerd.grpc.v1.cri', 'failed to load plugin * id=io.containerd.cri.v1',
    'failed to create CRI service', 'Failed to run CRI service']
  runtime-socket-closed: ['containerd.sock: connect:', 'dockershim.sock: connect:', 'cri-dockerd.sock: connect:', 'crio.sock: connect:', 'Cannot connect to the Docker daemon']
  cri-not-served: ['unknown service runtime.v1', 'validate CRI v1', 'CRI v1 runtime API is not implemented', 'containerd.sock * context deadline', 'failed to get docker version',
    'get remote runtime typed version failed', 'Version from runtime service failed', 'failed to create kubelet: * docker']
  runtime-call-failed: ['ListPodSandbox * from runtime service failed', 'ListContainers * from runtime service failed', 'Status from runtime service failed',
    'Version from runtime service failed', 'GenericPLEG: Unable to retrieve pods', 'Container runtime sanity check failed', 'Container garbage collection failed', 'ContainerGCFailed']
  # The pod was removed, or kubelet stopped, while a container started.
  start-abandoned: ['context canceled', 'is not running', 'already stopped', 'has stopped', 'cannot start a stopped', 'namespace path: lstat', 'no running task found']

causes:
  - id: runtime.config-invalid
    title: The container runtime rejects its config
    logged_once: true
    cleared_by: [runtime-up]
    explains: [runtime.start-failed]
    rules:
      - from: [runtime]
        when: ['@runtime-config-unreadable | @runtime-config-rejected']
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
        when: ['Error starting daemon | failed to start daemon | error initializing graphdriver | prior storage driver * failed | Error initializing network controller | @runtime-wont-load | @cri-plugin-failed']
        unless: '@runtime-config-rejected'
        samples: ['/usr/bin/containerd: /lib64/libc.so.6: version `GLIBC_2.32'' not found (required by /usr/bin/containerd)', 'failed to start daemon: Devices cgroup isn''t mounted',
          'level=warning msg="failed to load plugin" error="failed to find snapshotter \"zfs\"" id=io.containerd.cri.v1.images']
        misses: ['level=info msg="skip loading plugin \"io.containerd.snapshotter.v1.aufs\"..."']
      - from: [kubelet, runtime]
        when: ['OCI runtime create failed | failed to start sandbox container | failed to create containerd task | oci runtime error | failed to create shim | failed to start shim', 'kube-system | sandbox']
        unless: 'executable file not found | error mounting | container init was OOM-killed | exec: * no such file | exec: * permission denied | @start-abandoned'
        level: broad
        grace: 2m
        samples: ['"CreatePodSandbox for pod failed" err="failed to create shim task: OCI runtime create failed: runc did not terminate successfully" pod="kube-system/kube-proxy-a"']
        misses: ['StartContainer for "77" failed: OCI runtime create failed: exec: "app": executable file not found in $PATH',
          'failed to start sandbox container: failed to create containerd task: context canceled']
      - from: [kubelet, runtime, kubectl-output]
        when: ['exec: runc: | exec: docker-runc: | fork/exec * /runc: | runtime io.containerd.runc * binary not installed | no runtime for runc is configured']
        any_pod: true
        samples: ['OCI runtime create failed: unable to retrieve OCI runtime error: exec: "runc": executable file not found in $PATH',
          'failed to start shim: runtime "io.containerd.runc.v2" binary not installed "containerd-shim-runc-v2": file does not exist']
        misses: ['failed to get sandbox runtime: no runtime for "nvidia" is configured']
      - from: [kubelet, runtime]
        when: ['apparmor_parser | docker-default profile could not be loaded', 'failed | could not be loaded']
        level: broad
        samples: ['failed to create containerd container: get apparmor_parser version: exec: "apparmor_parser": executable file not found in $PATH']
        misses: ['apparmor="STATUS" operation="profile_load" comm="apparmor_parser"']
      - from: [runtime]
        when: ['level=fatal | level:fatal | failed to load listeners']
        known_component_only: true
        regex: '^(time="[^"]*" level=fatal |\{.*"level":"fatal"|failed to load listeners)'
        level: symptom
        samples: ['failed to load listeners: no sockets found via socket activation']
        misses: ['level=error msg="hook printed level=fatal"']
      - from: [runtime] # a paste names no writer, but these last words do
        fatal: true
        when: ['level=fatal', 'docker | containerd | graphdriver | devmapper']
        unless: '@cni-words | .sock | dockerconfig | docker.io'
        level: symptom
        samples: ['time="2018-01-02T03:04:05Z" level=fatal msg="Your Linux kernel version is not supported for running docker"']
        misses: ['level=fatal msg="connect endpoint unix:///run/containerd/containerd.sock: timed out"']
      - from: [runtime]
        when: ['containerd: failed to | containerd: mkdir | containerd: open | containerd: creating | containerd: load required plugin | containerd: required plugin']
        regex: '^containerd: [a-z]+ '
        level: symptom
        samples: ['containerd: creating temp mount location: mkdir /mnt/c: not a directory']
        misses: ['level=warning msg="containerd: failed to delete task"']

  - id: runtime.cri-unavailable
    title: kubelet can't talk to the container runtime
    grace: 1m
    cleared_by: [kubelet-started, runtime-up]
    explains: [pod.crash-loop, apiserver.not-listening, cni.not-initialized]
    rules:
      - from: [kubelet, kubectl-output]
        when: ['@runtime-socket-closed | @cri-not-served | container runtime is down | Container runtime not ready * RuntimeReady=false | Container runtime sanity check failed']
        # crictl tries Docker's socket first, and is refused without sudo.
        unless: 'Registration of the | factory failed | Skipping pod synchronization | ERRO[0 * dockershim.sock | .sock: connect: permission denied | unable to connect to CRI-O | not connect to containerd'
        any_pod: true
        level: broad
        samples: ['"command failed" err="failed to run Kubelet: validate service connection: validate CRI v1 runtime API for endpoint \"unix:///run/containerd/containerd.sock\""']
        misses: ['Registration of the docker container factory failed: Cannot connect to the Docker daemon at unix:///var/run/docker.sock',
          'skipping pod synchronization - [container runtime is down]',
          'FATA[0000] validate CRI v1 runtime API: dial unix /run/containerd/containerd.sock: connect: permission denied']

  - id: runtime.image-pull
    title: An image that the node needs to boot can't be pulled
    grace: 3m
    explains: [apiserver.etcd-unreachable, etcd.start-failed, cni.not-initialized, protokube.image-missing]
    rules:
      - from: [kubelet, runtime, kubectl-output]
        when: ['failed to get sandbox image | failed pulling image * pause | failed to pull * /pause | unable to pull sandbox image']
        unless: context canceled
        any_pod: true
        level: underlying
        samples: ['failed to get sandbox image "registry.k8s.io/pause:3.9": failed to pull image: dial tcp: i/o timeout']
        misses: ['Pulling image "registry.k8s.io/pause:3.9"']
      - from: [kubectl-output]
        about: [etcd, apiserver, static-pod, controller, cni]
        when: ['ErrImagePull | ImagePullBackOff | ErrImageNeverPull | InvalidImageName']
        unless: operator
        level: underlying
        samples: ['pod kube-system/cilium-x7k2m container config waiting reason=ImagePullBackOff restarts=0: Back-off pulling image']
        misses: ['pod shop/etcd-0 container etcd waiting reason=ImagePullBackOff restarts=0: Back-off pulling image "quay.io/coreos/etcd:v9"']
      - from: [kubelet, runtime]
        when: ['ErrImagePull | ImagePullBackOff | Back-off pulling image | ErrImageNeverPull | InvalidImageName | failed to pull | PullImage * failed | Pull image * failed | toomanyrequests', '@boot-image']
        unless: 'exporter | operator | hubble | bitnami | termination-handler | context canceled'
        level: underlying
        samples: ['"Error syncing pod, skipping" err="failed to \"StartContainer\" for \"calico-node\" with ImagePullBackOff" pod="kube-system/calico-node-x"',
          'failed to "StartContainer" for "kube-proxy" with InvalidImageName: "invalid reference format" pod="kube-system/kube-proxy-a"']
        misses: ['PullImage "shop.example/web:typo" failed: failed to pull and unpack image: not found']
      - from: [runtime]
        when: ['images/create returned error | Not continuing with pull after error', 'k8s.gcr.io | registry.k8s.io | https://gcr.io/v', '@network']
        level: underlying
        harmless_with: node-ready # the line names no image, and a node that got Ready has the boot's
        samples: ['Handler for POST /v1.38/images/create returned error: Get https://k8s.gcr.io/v2/: net/http: request canceled while waiting for connection']
        misses: ['Handler for POST /v1.38/images/create returned error: Get https://shop.example/v2/: i/o timeout']

  - id: runtime.hung
    title: The container runtime runs, but doesn't answer
    cleared_by: [runtime-up, runtime-socket-closed] # PLEG also goes stale when the runtime is stopped
    explains: [runtime.cri-unavailable, pod.crash-loop]
    needed_after_join: true
    rules:
      - from: [kubelet, kubectl-output]
        when: ['PLEG is not healthy: pleg was last seen active']
        unless: 'active 2562047h' # the zero time, at a start
        any_pod: true
        samples: ['Skipping pod synchronization: PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s']
        misses: ['PLEG is not healthy: pleg has yet to be successful']
      - from: [kubelet, kubectl-output]
        when: ['@runtime-call-failed', 'DeadlineExceeded | operation timeout | context deadline exceeded']
        unless: 'ContainerStatus | PodSandboxStatus | ImageStatus | .sock'
        grace: 2m
        samples: ['"ListPodSandbox with filter from runtime service failed" err="rpc error: code = DeadlineExceeded desc = context deadline exceeded"']
        misses: ['"ExecSync cmd from runtime service failed" err="rpc error: code = DeadlineExceeded"']
