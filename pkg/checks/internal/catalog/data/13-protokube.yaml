causes:
  - id: protokube.image-missing
    title: protokube's image or binary isn't on the node
    about: nodeup didn't get as far as installing it, or the image was garbage-collected.
    grace: 2m
    cleared_by: [protokube-started]
    explains: [gossip.name-unresolved, apiserver.not-listening]
    fix:
      - |
        On this node, see whether nodeup finished:
          sudo journalctl -u kops-configuration -n 20 --no-pager
      - '@rerun'
    rules:
      - from: [protokube, runtime, nodeup]
        when: ['Unable to find image protokube | pull access denied for protokube | repository protokube not found | library/protokube * not found | image protokube * not found | /opt/kops/bin/protokube: No such file | protokube.service: * status=203/EXEC | assets for expr: protokube | assets for expr: channels']
        priority: 55
        samples: ['Unable to find image ''protokube:1.15.0'' locally', 'protokube.service: Main process exited, code=exited, status=203/EXEC']
        misses: ['Error response from daemon: No such container: protokube', 'ctr: container "protokube" in namespace "k8s.io": not found']

  - id: protokube.channels-apply-failed
    title: The cluster's add-ons can't be applied
    about: Until they are, kops-controller, the CNI and DNS stay at their old version or don't exist, and new workers may be refused.
    control_plane: true
    capture: ['updating \\?"(?P<addon>[\w.-]+)', 'The (?P<kind>\w+) \\?"(?P<object>[\w.-]+)\\?" is invalid']
    notes: ['The add-on is {addon}.', {kops: '-1.21', do: 'One failing add-on stops all that follow it.'}]
    grace: 10m
    cleared_by: [channels-applied]
    explains: [bootstrap.version-skew, bootstrap.role-rejected, bootstrap.refused, bootstrap.dns-placeholder, cni.not-initialized]
    fix:
      - {kops: '-1.35', do: 'On this node, find the object and the reason: sudo journalctl -u protokube -n 200 --no-pager'}
      - {kops: '1.36-', do: 'On this node, find the object and the reason: sudo sh -c ''tail -n 100 /var/log/pods/kube-system_kops-channels-*/*/*.log'''}
      - |
        For "field is immutable" (as with flannel from 1.20 to 1.21), the object must be recreated, and what it runs is down for about a minute. On your workstation, preview, then drop --dry-run:
          kubectl -n kube-system delete {kind} {object} --dry-run=client
      - For "failed calling webhook", repair or remove that webhook. The add-ons are retried every minute.
    rules:
      - from: [protokube]
        when: ['error applying update | error updating addon from | not all objects were applied | error from apply on | error running kubectl']
        unless: '@local-api'
        priority: 45
        samples: ['error updating "networking.flannel": error applying update from "networking.flannel/k8s-1.12.yaml": error running kubectl']
        misses: ['Applying update from "s3://b/c/addons/coredns/k8s-1.12.yaml"']
      - from: [protokube]
        when: ['field is immutable | failed calling webhook | no matches for kind']
        named_only: true
        priority: 46
        samples: ['The DaemonSet "kube-flannel-ds" is invalid: spec.selector: Invalid value: field is immutable']
        misses: ['daemonset.apps/kube-flannel-ds configured']
      - from: [protokube]
        when: ['error applying channel | error in apply iteration']
        priority: 25
        samples: ['error applying channel "s3://b/c/addons/bootstrap-channel.yaml": error running channels: exit status 1']
        misses: ['checking channel: "s3://b/c/addons/bootstrap-channel.yaml"']
