every_cause: {stage: control-plane}

causes:
  - id: protokube.image-missing
    title: protokube's image or binary isn't on the node
    grace: 2m
    cleared_by: [protokube-started]
    explains: [gossip.name-unresolved, apiserver.not-listening]
    rules:
      - from: [protokube, runtime, nodeup]
        when: ['Unable to find image protokube | pull access denied for protokube | repository protokube not found | library/protokube * not found | image protokube * not found | /opt/kops/bin/protokube: No such file | protokube.service: * status=203/EXEC | assets for expr: protokube | assets for expr: channels']
        samples: ['Unable to find image ''protokube:1.15.0'' locally', 'protokube.service: Main process exited, code=exited, status=203/EXEC']
        misses: ['Error response from daemon: No such container: protokube', 'ctr: container "protokube" in namespace "k8s.io": not found']

  - id: protokube.channels-apply-failed
    title: The cluster's add-ons can't be applied
    outlasts_join: true
    control_plane: true
    grace: 10m
    cleared_by: [channels-applied]
    explains: [bootstrap.version-skew, bootstrap.role-rejected, bootstrap.refused, bootstrap.dns-placeholder, cni.not-initialized]
    rules:
      - from: [protokube]
        when: ['error applying update | error updating addon from | not all objects were applied | error from apply on | error running kubectl']
        unless: '@local-api'
        level: broad
        samples: ['error updating "networking.flannel": error applying update from "networking.flannel/k8s-1.12.yaml": error running kubectl']
        misses: ['Applying update from "s3://b/c/addons/coredns/k8s-1.12.yaml"']
      - from: [protokube]
        when: ['field is immutable | failed calling webhook | no matches for kind']
        known_component_only: true
        level: broad
        samples: ['The DaemonSet "kube-flannel-ds" is invalid: spec.selector: Invalid value: field is immutable']
        misses: ['daemonset.apps/kube-flannel-ds configured']
      - from: [protokube]
        when: ['error applying channel | error in apply iteration']
        level: symptom
        samples: ['error applying channel "s3://b/c/addons/bootstrap-channel.yaml": error running channels: exit status 1']
        misses: ['checking channel: "s3://b/c/addons/bootstrap-channel.yaml"']
