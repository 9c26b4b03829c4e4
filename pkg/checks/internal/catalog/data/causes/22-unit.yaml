terms:
  control-plane-signature: ['k8s.io/kubernetes/cmd/kube-', 'k8s.io/kubernetes/pkg/controlplane', 'k8s.io/kubernetes/pkg/master', 'k8s.io/kubernetes/pkg/registry/',
    'k8s.io/kubernetes/pkg/controller/', 'k8s.io/kubernetes/pkg/scheduler', 'k8s.io/kubernetes/pkg/proxy', '/var/lib/kube-scheduler/', '/var/lib/kube-proxy/',
    '/var/lib/kube-controller-manager/']
  kops-controller-signature: ['k8s.io/kops/cmd/kops-controller', 'k8s.io/kops/dns-controller', '/etc/kubernetes/kops-controller/']

causes:
  - id: unit.crash-loop
    title: A boot unit keeps exiting, with an error that nodediag doesn't know
    found_by: dying-unit
    last_words_of: [protokube, runtime, kubelet]
    symptom_only: true
    grace: 1m
    rules:
      - from: [protokube, kubelet, runtime]
        when: ['panic: | fatal error:']
        regex: '^(panic|fatal error): '
        known_component_only: true
        level: symptom
        samples: ['panic: duplicate metrics collector registration attempted']
        misses: ['Observed a panic: send on closed channel']
      - from: [kubelet]
        when: ['failed to run Kubelet | Failed to start ContainerManager | Failed to start cAdvisor | Failed to initialize internal modules | failed to construct kubelet dependencies | Failed to listen and serve']
        cleared_by: [kubelet-started]
        level: symptom
        samples: ['failed to run Kubelet: something new', '"Failed to start ContainerManager" err="failed to get rootfs info: something new"']
        misses: ['Starting kubelet main sync loop.']
      - from: [protokube]
        when: ['panic: | fatal error:', 'k8s.io/kops/protokube/']
        regex: '^(panic|fatal error): '
        level: symptom
        samples: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/kops/protokube/pkg/protokube.(*KubeBoot).syncOnce()']
        misses: ['recovered from a panic: k8s.io/kops/protokube/pkg']
      - from: [kubelet]
        when: ['panic: | fatal error:', 'k8s.io/kubernetes/pkg/kubelet | k8s.io/kubernetes/cmd/kubelet']
        regex: '^(panic|fatal error): '
        level: symptom
        samples: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/kubernetes/pkg/kubelet.NewMainKubelet()']
        misses: ['Observed a panic: k8s.io/kubernetes/pkg/kubelet']
      - from: [runtime]
        fatal: true
        when: ['containerd/containerd/ | docker/docker/daemon | docker/docker/cmd/dockerd | docker/libnetwork']
        unless: 'k8s.io/kubernetes/ | k8s.io/kops/ | containerd-shim | level=fatal'
        level: symptom
        samples: ['panic: invalid page type goroutine 1 [running]: github.com/containerd/containerd/metadata.(*DB).Init()']
        misses: ['panic: boom goroutine 1 [running]: github.com/containerd/containerd/cmd/containerd-shim-runc-v2.main()']

  - id: pod.crash-loop
    title: A pod that the node needs keeps dying, with an error that nodediag doesn't know
    symptom_only: true
    grace: 10m
    proves_node: true
    last_words_of: [etcd, apiserver, static-pod, controller]
    rules:
      - from: [kubelet, kubectl-output]
        about: [static-pod, controller, apiserver, etcd]
        when: ['@pod-failing | CreatePodSandboxError']
        level: symptom
        samples: ['"Error syncing pod, skipping" err="back-off 20s restarting failed container=kube-scheduler" pod="kube-system/kube-scheduler-i-1"', 'kube-system   kops-controller-w8n3f   0/1   CrashLoopBackOff   7   12m']
        misses: ['"Error syncing pod, skipping" err="back-off 20s restarting failed container=metrics-server" pod="kube-system/metrics-server-1"']
      - from: [kubelet, runtime, kubectl-output]
        when: ['exec: /go-runner | exec: /usr/local/bin/kube- | exec: /etcd-manager | exec: /kops-controller | exec /go-runner: | exec /usr/local/bin/kube- | exec /etcd-manager:', 'no such file | not found | permission denied | exec format error']
        level: broad
        samples: ['OCI runtime create failed: exec: "/go-runner": stat /go-runner: no such file or directory']
        misses: ['OCI runtime create failed: exec: "/app": stat /app: no such file or directory']
      - from: [static-pod, apiserver]
        when: ['failed to create listener: failed to listen on | Error running ProxyServer | unable to create proxier | Error starting controller']
        level: symptom
        samples: ['failed to create listener: failed to listen on 0.0.0.0:10257: listen tcp 0.0.0.0:10257: bind: address already in use']
        misses: ['Using iptables Proxier']
      - from: [controller] # kops-controller exits after each of these
        when: ['setup * unable to create server | setup * unable to create verifier | setup * unable to setup cloud IPAM | server verifiers not provided | unable to create controller * NodeController']
        level: symptom
        samples: ['setup "msg"="unable to create verifier" "error"="something new"']
        misses: ['setup "msg"="starting manager"']
      - from: [kubectl-output] # a row of crictl ps -a or docker ps -a
        when: ['ago Exited kube-apiserver | ago Exited ( * k8s_kube-apiserver_']
        harmless_with: apiserver-container-runs
        level: symptom
        samples: ['3f1c   9a2e   40 seconds ago   Exited   kube-apiserver   9   77b0   kube-apiserver-i-1']
        misses: ['3f1c   9a2e   40 seconds ago   Running   kube-apiserver   9   77b0   kube-apiserver-i-1']
      - from: [static-pod] # a paste names no writer, but these last words do
        fatal: true
        when: ['@control-plane-signature']
        unless: '@lost-lease | k8s.io/kubernetes/pkg/kubelet | k8s.io/kubernetes/cmd/kubelet'
        level: symptom
        samples: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/kubernetes/pkg/scheduler.New()']
        misses: ['F0101 00:00:00.000000 1 server.go:1] leaderelection lost goroutine 1 [running]: k8s.io/kubernetes/cmd/kube-scheduler/app.Run()']
      - from: [controller]
        fatal: true
        when: ['@kops-controller-signature']
        level: symptom
        samples: ['F0101 00:00:00.000000 1 main.go:1] failed to read configuration file "/etc/kubernetes/kops-controller/config/config.yaml": is empty']
        misses: ['I0101 00:00:00.000000 1 main.go:1] reading /etc/kubernetes/kops-controller/config/config.yaml']
