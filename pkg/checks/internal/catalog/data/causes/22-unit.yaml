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
        when: ['failed to run Kubelet']
        level: symptom
        samples: ['failed to run Kubelet: something new']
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
        when: ['exec: /go-runner | exec: /usr/local/bin/kube- | exec: /etcd-manager | exec: /kops-controller', 'no such file | not found | permission denied | exec format error']
        level: broad
        samples: ['OCI runtime create failed: exec: "/go-runner": stat /go-runner: no such file or directory']
        misses: ['OCI runtime create failed: exec: "/app": stat /app: no such file or directory']
