# The language of traps.yaml, advice.yaml and refusals.yaml.
#
# A rule tests each field that is present `at` its paths, or each that is `unset` there; with neither, the versions decide.
# It matches where all of `when` holds. Each of its `variants` is one more way to match, on top of `when`.
#
# A path starts at the Cluster, or with "group." at each InstanceGroup but bastions. "a|b" is either key, "*" any key, and
# "a[]" each item of a list. runtime-before, runtime-after and node-ranges are worked out as kOps would (derived.go).
#
# A condition holds if all its keys do:
#   kops, kubernetes: X         the upgrade crosses X
#   from, to, before, after     kOps, or Kubernetes, is in a range on that side: 1.19.0-1.19.2, 1.28-, -1.36, or 1.22
#   kubernetes_moves            the minor version goes up
#   spec_ahead                  spec.kubernetesVersion is already past what the old kOps runs
#   unsupported                 the new kOps doesn't run the new Kubernetes
#   field: PATH                 the keys below test any value there, instead of the rule's field
#     present, set, is_true     it is not null; nor an empty string; it is true
#     is: [A, B]                it is one of these, which may hold {cluster} and {value}
#     matches, key              a regular expression finds the value, or its key
#     version: RANGE            it is a version in the range
#     inside: [CIDR], starts_at it is an address range inside one of these; its first address is this
#     beside: PATH              it is a file in or below the directory of the file named there
#     in_group                  whether an InstanceGroup has it
#   gate_removed, gate_locked   the upgrade crosses that date in gates.tsv
#   flag_removed, flag_refused  it crosses the removal in flags.tsv; kOps refuses the field
#   os_dropped, os_cgroup_v1    releases.yaml says so of the image
#   unless: ID                  that rule doesn't match the same field
#   term: NAME                  a condition below
#   all, any, none: [...]       of other conditions
#
# Texts may hold the placeholders of words.go. In a step, an indented line is a command or YAML.
#
# Each rule `has` specs that meet it and `near_misses` that don't. `upgrade` is --from, --to and --kubernetes; `cluster` and
# `group` are merged into the specs of a plain cluster (rules_test.go); `says` must be in the finding. Every later example
# starts from the first.
terms:
  aws: {field: spec.cloudProvider, is: [aws]}
  s3: {field: spec.configBase, matches: '^s3://'}
  gossip:
    field: metadata.name
    matches: '\.k8s\.local$'
    none: [{field: spec.topology.dns.type, is: [None]}]
  custom-internal-name:
    set: true
    none: [{is: ['api.internal.{cluster}']}]
  kubelet-on-cgroupfs: {field: spec.kubelet.cgroupDriver, is: [cgroupfs]}
  docker-on-cgroupfs:
    all:
      - {field: 'spec.docker.execOpt[]', is: [native.cgroupdriver=cgroupfs]}
      - {field: runtime-after, is: [docker]}
  reconciles: {to: 1.31-, kubernetes_moves: true}

sections:
  kubelet: {component: kubelet, cause: kubelet.bad-flag, nodes: the nodes that get this section}
  masterKubelet: {component: kubelet, cause: kubelet.bad-flag, nodes: control-plane nodes}
  kubeAPIServer: {component: kube-apiserver, cause: apiserver.bad-flag, nodes: control-plane nodes}
  kubeControllerManager: {component: kube-controller-manager, cause: apiserver.bad-flag, nodes: control-plane nodes}
  kubeScheduler: {component: kube-scheduler, cause: apiserver.bad-flag, nodes: control-plane nodes}
  kubeProxy: {component: kube-proxy, cause: pod.crash-loop, nodes: every node}
