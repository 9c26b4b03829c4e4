causes:
  - id: apiserver.bad-flag
    about: That usually follows a Kubernetes upgrade which removed something that the spec still sets.
    capture: ['(?:unknown flag|not defined): --?(?P<flag>[\w-]+)']
    notes: ['The flag is --{flag}.']
    fix:
      - 'On your workstation, correct spec.kubeAPIServer, kubeControllerManager, kubeScheduler, etcdClusters or the file asset that the error names (kops edit cluster {cluster}).'
      - '@apply-and-replace'

  - id: apiserver.etcd-unreachable
    about: etcd on this node isn't serving yet. Its own log has the reason.
    fix:
      - |
        On this node, this settles it:
          sudo tail -n 100 /var/log/etcd.log /var/log/etcd-events.log

  - id: apiserver.not-listening
    about: These lines don't show why. Its own log, or etcd's, does; an empty log means that kubelet never started the pod.
    fix:
      - |
        On this node, this settles it:
          sudo tail -n 50 /var/log/kube-apiserver.log /var/log/etcd.log
