causes:
  - id: unit.crash-loop
    title: A boot unit keeps exiting, with an error that nodediag doesn't know
    vague: true
    grace: 1m
    rules:
      - from: [protokube, kubelet, runtime]
        when: ['panic: | fatal error:']
        regex: '^(panic|fatal error): '
        named_only: true
        priority: 20
        samples: ['panic: duplicate metrics collector registration attempted']
        misses: ['Observed a panic: send on closed channel']
      - from: [kubelet]
        when: ['failed to run Kubelet']
        priority: 20
        samples: ['failed to run Kubelet: something new']
        misses: ['Starting kubelet main sync loop.']
      - from: [protokube]
        when: ['panic: | fatal error:', 'k8s.io/kops/protokube/']
        regex: '^(panic|fatal error): '
        priority: 20
        samples: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/kops/protokube/pkg/protokube.(*KubeBoot).syncOnce()']
        misses: ['recovered from a panic: k8s.io/kops/protokube/pkg']
      - from: [kubelet]
        when: ['panic: | fatal error:', 'k8s.io/kubernetes/pkg/kubelet | k8s.io/kubernetes/cmd/kubelet']
        regex: '^(panic|fatal error): '
        priority: 20
        samples: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/kubernetes/pkg/kubelet.NewMainKubelet()']
        misses: ['Observed a panic: k8s.io/kubernetes/pkg/kubelet']

  - id: pod.crash-loop
    title: A pod that the node needs keeps dying, with an error that nodediag doesn't know
