every_cause: {stage: control-plane, control_plane: true}

terms:
  control-plane-flag-rejected: ['Error: unknown flag', 'flag provided but not defined', 'Error: invalid argument * for --', 'Error: unrecognized feature gate', 'Error: cannot set feature gate',
    'Error: --', 'unknown api groups', 'invalid runtime-config', 'service-cluster-ip-range * too large', 'is not in the list of known controllers', 'Cipher suite * not supported or doesnt exist']
  admission-rejected: ['admission-plugins plugin * is unknown', 'unknown admission plugin', 'failed to initialize admission', 'failed to read plugin config',
    'unable to read admission control configuration']
  auth-setting-rejected: ['invalid authorization config', 'invalid authentication config', 'authorization-mode * not a valid mode', 'service-account-issuer is a required flag',
    'service-account-jwks-uri requires', 'service-account-issuer * valid URL', 'signing-key-file * are required', 'failed to parse service-account-issuer-key-file']
  control-plane-file-rejected: ['invalid audit', 'loading audit policy file', 'error * encryption provider configuration', 'no kind * registered for version kubescheduler',
    'no kind * registered for version kubeproxy', 'no kind * registered for version apiserver.', 'failed to read egress selector config']
  flag-file-missing: ['/srv/kubernetes/ * no such file', '/etc/kubernetes/ * no such file', '/srv/kubernetes/ * is a directory', '/etc/kubernetes/ * is a directory']

causes:
  - id: apiserver.bad-flag
    title: A control-plane pod rejects a flag or a config file
    proves_node: true
    cleared_by: [apiserver-serving]
    explains: [apiserver.not-listening, etcd.start-failed]
    rules:
      - from: [apiserver, static-pod, etcd]
        when: ['@control-plane-flag-rejected | @admission-rejected | @auth-setting-rejected | @control-plane-file-rejected']
        samples: ['Error: unknown flag: --insecure-port', 'enable-admission-plugins plugin "PodSecurityPolicy" is unknown',
          '"command failed" err="unknown api groups batch/v2alpha1"',
          'no kind "KubeSchedulerConfiguration" is registered for version "kubescheduler.config.k8s.io/v1beta1"']
        misses: ['Flag --insecure-port has been deprecated', 'failed to set the MTU, error: invalid argument']
      - from: [apiserver, static-pod, etcd, controller]
        when: ['@bad-option']
        known_component_only: true
        samples: ['"command failed" err="unrecognized feature gate: TTLAfterFinished"']
        misses: ['feature gates: &{map[]}']
      - from: [apiserver, static-pod, controller]
        fatal: true
        when: ['@rejected-value | @flag-file-missing']
        unless: '@network | @denied | ClusterID | cloud provider'
        known_component_only: true
        level: broad
        samples: ['"command failed" err="oidc-issuer-url and oidc-client-id must be specified together"']
        misses: ['Error creating pod: spec.containers must be specified']
      - from: [apiserver] # the same, in a paste that names no writer
        when: ['@flag-file-missing']
        regex: '^[Ee]rror: '
        needs_support: true
        confirmed_by: apiserver-starting
        level: symptom
        samples: ['Error: open /srv/kubernetes/known_tokens.csv: no such file or directory']
        misses: ['cat: /srv/kubernetes/known_tokens.csv: No such file or directory']
      - from: [kubelet]
        when: ['Could not process manifest file | Cant process manifest file | Cant process config file', 'kube-apiserver | kube-controller-manager | kube-scheduler']
        unless: '.swp | .bak' # an editor's copy
        any_pod: true
        samples: ['"Could not process manifest file" err="couldn''t parse as pod" path="/etc/kubernetes/manifests/kube-apiserver.manifest"']
        misses: ['"Unable to read config path" path="/etc/kubernetes/manifests"']
      - from: [apiserver]
        when: ['kms-provider * failed | remote KMS provider | KMSv2 Provider', 'no such file | @refused | DeadlineExceeded']
        level: broad
        grace: 5m
        samples: ['[-]kms-provider-0 failed: dial unix /srv/kms.sock: connect: no such file or directory']
        misses: ['[+]kms-provider-0 ok']

  - id: apiserver.etcd-unreachable
    title: The API server can't reach etcd
    proves_node: true
    grace: 10m
    cleared_by: [apiserver-serving, node-registered, pod-running]
    explains: [apiserver.not-listening]
    rules:
      - from: [apiserver]
        when: ['Unable to create storage backend | error creating storage factory | error waiting for etcd connection | etcd cluster is unavailable or misconfigured']
        unless: '@flag-file-missing'
        level: broad
        samples: ['Error creating leases: error creating storage factory: context deadline exceeded']
        misses: ['Unable to create storage backend: open /etc/kubernetes/pki/etcd-client.crt: no such file or directory']
      - from: [apiserver]
        when: ['@local-etcd | addrConn.createTransport failed * :2379 | addrConn.createTransport failed * 127.0.0.1:400 | addrConn.createTransport failed * etcd- * :4001 | addrConn.createTransport failed * etcd- * :4002', '@refused | @no-path | @no-such-host']
        unless: 'operation was canceled | context canceled'
        level: broad
        samples: ['grpc: addrConn.createTransport failed to connect to {127.0.0.1:4001}. Err: dial tcp 127.0.0.1:4001: connect: connection refused',
          'grpc: addrConn.createTransport failed to connect to {https://etcd-a.internal.a.example.com:4001 0}. Err: dial tcp 10.0.3.3:4001: i/o timeout']
        misses: ['grpc: addrConn.createTransport failed to connect to {127.0.0.1:4001}. Err: dial tcp 127.0.0.1:4001: operation was canceled']
      - from: [apiserver] # all that it says when its wait for etcd ends
        when: ['Error: context deadline exceeded | command failed err=context deadline exceeded']
        regex: '^(Error: |"command failed" err=")context deadline exceeded"?$'
        known_component_only: true
        level: broad
        samples: ['Error: context deadline exceeded', '"command failed" err="context deadline exceeded"']
        misses: ['webhook call ended with error: context deadline exceeded']
      - from: [apiserver] # etcdctl ends with the same words, so a paste needs the API server's first lines too
        when: ['Error: context deadline exceeded']
        regex: '^Error: context deadline exceeded$'
        needs_support: true
        confirmed_by: apiserver-starting
        level: symptom
        samples: ['Error: context deadline exceeded']
        misses: ['webhook call ended with error: context deadline exceeded']
      - from: [apiserver, kubelet, kubectl-output]
        when: ['[-]etcd failed']
        harmless_with: pasted-ready
        unless: not yet established
        level: symptom
        samples: ['[-]etcd failed: reason withheld']
        misses: ['[+]etcd ok', '[-]etcd failed: etcd client connection not yet established']

  - id: apiserver.not-listening
    title: This node's API server is down
    symptom_only: true
    grace: 10m
    cleared_by: [apiserver-serving, node-registered, api-answered-kubelet, api-answered]
    explains: [kubelet.apiserver-unreachable, protokube.channels-apply-failed, controller.*, cni.apiserver-unreachable, bootstrap.controller-error,
      pod.crash-loop]
    rules:
      - from: [kubelet, static-pod, protokube, controller, cni]
        when: ['@local-api', '@refused | @no-path | @dropped | dial tcp']
        unless: '@call-to-pod | error during validation'
        any_pod: true
        level: broad
        samples: ['Failed to list *v1.Node: Get "https://127.0.0.1/api/v1/nodes": dial tcp 127.0.0.1:443: connect: connection refused',
          'Failed to list *v1.Pod: Get https://127.0.0.1/api/v1/pods: dial tcp 127.0.0.1:443: getsockopt: conn']
        misses: ['Get "http://127.0.0.1:9099/readiness": dial tcp 127.0.0.1:9099: connect: connection refused',
          'Readiness probe for "web" failed (failure): Get "http://127.0.0.1:8080/healthz": dial tcp 127.0.0.1:8080: connect: connection refused',
          'read tcp 127.0.0.1:44312->127.0.0.1:9099: read: connection reset by peer']
      - from: [kubelet, protokube]
        when: ['CrashLoopBackOff * container=kube-apiserver | failed to connect to the apiserver | error querying kubernetes version']
        level: symptom
        samples: ['with CrashLoopBackOff: "back-off 5m0s restarting failed container=kube-apiserver pod=kube-apiserver-a_kube-system(1)"']
        misses: ['successfully connected to the apiserver']
      - from: [kubelet]
        when: ['probe', 'kube-apiserver', '@local-api', '@refused']
        level: symptom
        samples: ['"Probe failed" probeType="Liveness" pod="kube-system/kube-apiserver-a" output="Get \"https://127.0.0.1:443/healthz\": dial tcp 127.0.0.1:443: connect: connection refused"']
        misses: ['"Probe failed" pod="kube-system/kube-apiserver-a" output="HTTP probe failed with statuscode: 500"']
      - from: [apiserver]
        fatal: true
        when: ['PostStartHook * failed']
        level: symptom
        samples: ['F0101 00:00:00.000000 1 hooks.go:203] PostStartHook "rbac/bootstrap-roles" failed: timed out waiting for the condition']
        misses: ['[+]poststarthook/rbac/bootstrap-roles ok']
      - from: [protokube] # anyone else's kubectl says this for want of a kubeconfig
        when: ['server localhost:8080 was refused']
        known_component_only: true
        level: broad
        samples: ['The connection to the server localhost:8080 was refused - did you specify the right host or port?']
        misses: ['kubectl apply -f manifest.yaml --server localhost:8080']
