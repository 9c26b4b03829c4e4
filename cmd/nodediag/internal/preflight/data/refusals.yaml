# What the new kOps refuses with an error of its own. It reaches no node, so it is advice, and it is given whenever the new
# kOps would refuse, crossed or not. terms.yaml describes the language.
refusals:
  - id: gossip-removed
    title: kOps refuses gossip DNS
    crossed_at: kOps 1.37
    applies: The cluster uses gossip, or has gossipConfig or dnsControllerGossipConfig.
    about: Gossip goes, and protokube with it. The move to another kind of DNS has to be made with kOps 1.36.
    source: docs/releases/1.37-NOTES.md
    when: [{to: 1.37-}]
    variants:
      - {at: [metadata.name], when: [{term: gossip}], found: The name makes this a gossip cluster.}
      - {at: [spec.gossipConfig|dnsControllerGossipConfig]}
    fix:
      - |
        If the cluster is not on kOps 1.36 yet, upgrade to that first. With 1.36, remove gossipConfig and dnsControllerGossipConfig, and move a gossip cluster to a hosted zone or to dns=none:
          spec:
            topology:
              dns:
                type: None
      - use: roll-then-recheck
    has:
      - {upgrade: 1.36.2 1.37.0, name: prod.k8s.local, says: [dns=none]}
      - {name: prod.example.com, cluster: {gossipConfig: {protocol: mesh}}}
    near_misses: [{upgrade: 1.35.2 1.36.2}, {cluster: {topology: {dns: {type: None}}}}]

  - id: classic-load-balancer
    title: kOps refuses a Classic load balancer
    crossed_at: kOps 1.37
    applies: On AWS, api.loadBalancer has class Classic, or no class.
    about: The API's load balancer has to be a Network one, and the move has to be made with kOps 1.36.
    source: docs/releases/1.37-NOTES.md
    when: [{to: 1.37-, term: aws}]
    variants:
      - {at: [spec.api.loadBalancer.class], when: [{is: [Classic]}]}
      - {unset: [spec.api.loadBalancer.class], when: [{field: spec.api.loadBalancer, present: true}], found: With no class it is Classic.}
    fix:
      - |
        Downtime of the API while clients move to the new load balancer's address. If the cluster is not on kOps 1.36 yet, upgrade to that first. With 1.36, set:
          spec:
            api:
              loadBalancer:
                class: Network
      - use: roll-then-recheck
    has:
      - {upgrade: 1.36.2 1.37.0, cluster: {api: {loadBalancer: {class: Classic}}}, says: ['class: Network']}
      - cluster: {api: {loadBalancer: {class: null, type: Public}}}
    near_misses: [{cluster: {api: {loadBalancer: {class: Network}}}}, {cluster: {api: {loadBalancer: null}}}, {cluster: {cloudProvider: gce}}]

  - id: containerd-too-old
    title: kOps refuses this containerd
    crossed_at: kOps 1.37
    applies: containerd.version is below 2.1.0.
    about: kOps needs containerd 2.1.0 or later.
    source: docs/releases/1.37-NOTES.md
    at: [spec.containerd.version, group.spec.containerd.version]
    when: [{to: 1.37-, version: '-2.0'}]
    found: containerd is held at {value}.
    fix: ['Unset {field}, so that kOps chooses.', {use: edit}, {use: recheck}]
    has: [{upgrade: 1.36.2 1.37.0, cluster: {containerd: {version: 2.0.7}}, says: [Unset]}]
    near_misses: [{upgrade: 1.35.2 1.36.2}, {cluster: {containerd: {version: 2.1.0}}}]

  - id: docker-removed
    title: kOps refuses Docker
    crossed_at: Kubernetes 1.24; kOps 1.29 for the section
    applies: containerRuntime is docker, or there is a docker section.
    about: From Kubernetes 1.24 the runtime can only be containerd.
    source: pkg/apis/kops/validation/validation.go
    variants:
      - {at: [spec.containerRuntime], when: [{after: 1.24-, is: [docker]}]}
      - {at: [spec.docker], when: [{to: 1.29-}]}
    fix:
      - |
        Check for hooks that call docker, and mend any gossip-public-cidr trap first. Then remove the docker section, and move to containerd:
          spec:
            containerRuntime: containerd
      - use: roll-then-recheck
    has:
      - {upgrade: 1.23.4 1.24.5 1.24, cluster: {containerRuntime: docker}, says: [hooks]}
      - {upgrade: 1.28.7 1.29.0, cluster: {containerRuntime: null, docker: {}}}
    near_misses: [{upgrade: 1.23.4 1.24.5}, {cluster: {containerRuntime: containerd, docker: {}}}]

  - id: cni-removed
    title: kOps refuses this CNI
    crossed_at: kOps 1.19, 1.23, 1.28; Kubernetes 1.23, 1.26, 1.28
    applies: >-
      networking has romana (kOps 1.19), lyftvpc (kOps 1.23), weave (Kubernetes 1.23 or kOps 1.28), external (Kubernetes 1.26),
      canal (Kubernetes 1.28) or flannel (Kubernetes 1.28 with kOps 1.28 to 1.31).
    about: The cluster needs another CNI before the upgrade.
    source: pkg/apis/kops/validation/validation.go
    variants:
      - {at: [spec.networking.romana], when: [{to: 1.19-}]}
      - {at: [spec.networking.lyftvpc], when: [{to: 1.23-}]}
      - {at: [spec.networking.weave], when: [{any: [{after: 1.23-}, {to: 1.28-}]}]}
      - {at: [spec.networking.external], when: [{after: 1.26-}]}
      - {at: [spec.networking.canal], when: [{after: 1.28-}]}
      - {at: [spec.networking.flannel], when: [{after: 1.28-, to: 1.28.0-1.31}]}
    fix:
      - >-
        Downtime of the pods' network, unless the new CNI's own guide to migrating avoids it. Change the CNI first, with
        {old_kops}, and try that on a test cluster. For external, it is enough to write cni in its place.
      - use: recheck
    has:
      - {upgrade: 1.27.3 1.28.7 1.28, cluster: {networking: {flannel: {}}}, says: [spec.networking.flannel]}
      - {upgrade: 1.18.3 1.19.3, cluster: {networking: {romana: {}}}}
      - {upgrade: 1.22.6 1.23.4, cluster: {networking: {lyftvpc: {}}}}
      - {upgrade: 1.22.6 1.23.4 1.23, cluster: {networking: {weave: {}}}}
      - {upgrade: 1.25.4 1.26.6 1.26, cluster: {networking: {external: {}}}}
      - {upgrade: 1.27.3 1.32.4 1.28, cluster: {networking: {canal: {}}}}
    near_misses:
      - upgrade: 1.27.3 1.32.0 1.28
      - {upgrade: 1.27.3 1.28.7, cluster: {networking: {canal: {}}}}
      - {upgrade: 1.22.6 1.23.4, cluster: {networking: {weave: {}}}}

  - id: etcd-version-dropped
    title: kOps refuses this etcd
    crossed_at: kOps 1.27, 1.28, 1.36
    applies: An etcd cluster's version is 3.1 (kOps 1.27), 3.2 or 3.3 (1.28), or 3.4 (1.36).
    about: >-
      Don't just unset the version. etcd-manager needs the old binary to upgrade the data, and without it control-plane
      nodes stop with etcd.version-unsupported.
    source: pkg/model/components/etcdmanager/options.go
    at: ['spec.etcdClusters[].version']
    when: [{any: [{to: 1.27-, version: '3.1'}, {to: 1.28-, version: 3.2-3.3}, {to: 1.36-, version: '3.4'}]}]
    fix:
      - See that etcd has a fresh backup, since its data can't be taken back. Raise {field} by one minor version, and repeat these steps for each further one.
      - use: roll-then-recheck
    has:
      - {upgrade: 1.27.3 1.28.0, cluster: {etcdClusters: [{name: main, version: 3.3.10}]}, says: [3.3.10, one minor version]}
      - {upgrade: 1.26.6 1.27.0, cluster: {etcdClusters: [{name: main, version: v3.1.12}]}}
      - {upgrade: 1.35.2 1.36.0, cluster: {etcdClusters: [{name: main, version: 3.4.13}]}}
    near_misses: [{upgrade: 1.26.6 1.27.3}, {cluster: {etcdClusters: [{name: main, version: 3.4.13}]}}]

  - id: legacy-iam
    title: kOps refuses the legacy IAM policies
    crossed_at: kOps 1.19
    applies: iam is missing, or iam.legacy is true.
    about: The strict policies that take their place grant less, and workloads that use a node's role may notice.
    source: docs/releases/1.19-NOTES.md
    when: [{to: 1.19-}]
    variants:
      - {at: [spec.iam.legacy], when: [{is_true: true}]}
      - {unset: [spec.iam], found: With no iam section the policies are the legacy ones.}
    fix:
      - |
        Grant what workloads need in additionalPolicies, or in the role itself for a group with its own iam.profile, and set:
          spec:
            iam:
              legacy: false
      - use: edit
      - use: apply-first
      - use: recheck
    has: [{upgrade: 1.18.3 1.19.3, cluster: {iam: {legacy: true}}, says: ['legacy: false']}, {cluster: {iam: null}}]
    near_misses: [{upgrade: 1.17.2 1.18.3}, {cluster: {iam: {legacy: false}}}]

  - id: kubernetes-unsupported
    title: This kOps doesn't run this Kubernetes
    crossed_at: kOps 1.18
    applies: Kubernetes is newer than the new kOps's own minor version, or older than the oldest that it runs.
    about: Each kOps runs Kubernetes up to its own minor version, and only some before it.
    source: upup/pkg/fi/cloudup/apply_cluster.go
    when: [{to: 1.18-, unsupported: true}]
    found: Kubernetes {kubernetes} is out of the range of {new_kops}.
    fix: ['Upgrade in steps: kOps by a minor version, then Kubernetes to the same one. Run nodediag preflight for each step.']
    has: [{upgrade: 1.24.5 1.25.4 1.26, says: [in steps]}, {upgrade: 1.26.6 1.32.0}, {upgrade: 1.19.3 1.25.4}]
    near_misses: [{upgrade: 1.24.5 1.25.4 1.25.16}, {upgrade: 1.25.4 1.31.0}, {upgrade: 1.16.4 1.17.2 1.18}]

  - id: setting-refused
    title: kOps refuses this setting
    crossed_at: kOps 1.20, 1.24, 1.29, 1.35; Kubernetes 1.25, 1.26
    applies: >-
      The Cluster has a removed flag that kOps validates, PodSecurityPolicy enabled (Kubernetes 1.25),
      kubeAPIServer.admissionControl (Kubernetes 1.26), or a kubelet's podInfraContainerImage (kOps 1.35).
    about: kops update cluster stops until the setting is gone.
    source: pkg/apis/kops/validation/validation.go
    variants:
      - at: [spec.kubelet|masterKubelet|kubeAPIServer|kubeControllerManager|kubeScheduler|kubeProxy.*]
        when: [{flag_refused: true}]
        found: '{component} has dropped {flag}.'
      - at: ['spec.kubeAPIServer.enableAdmissionPlugins|appendAdmissionPlugins|admissionControl[]']
        when: [{after: 1.25-, is: [PodSecurityPolicy]}]
        found: Kubernetes 1.25 removes the plugin.
      - at: [spec.kubeAPIServer.admissionControl]
        when: [{after: 1.26-}]
        found: enableAdmissionPlugins takes its place.
      - at: [spec.kubelet|masterKubelet.podInfraContainerImage]
        when: [{to: 1.35-, set: true}]
        found: containerd.sandboxImage takes its place.
    fix: ['Remove {field}, and move its value to any field that takes its place.', {use: edit}, {use: recheck}]
    has:
      - {upgrade: 1.23.4 1.24.5 1.24, cluster: {kubelet: {networkPluginMTU: 9001}}, says: [--network-plugin-mtu]}
      - {upgrade: 1.24.5 1.25.4 1.25, cluster: {kubelet: null, kubeAPIServer: {appendAdmissionPlugins: [PodSecurityPolicy]}}}
      - {upgrade: 1.25.4 1.26.6 1.26, cluster: {kubelet: null, kubeAPIServer: {admissionControl: [NodeRestriction]}}, says: [enableAdmissionPlugins]}
      - {upgrade: 1.34.3 1.35.0, cluster: {kubelet: null, masterKubelet: {podInfraContainerImage: 'pause:3.9'}}, says: [containerd.sandboxImage]}
    near_misses:
      - upgrade: 1.23.4 1.24.5
      - {cluster: {kubelet: null}, group: {kubelet: {networkPluginMTU: 9001}}}
      - {upgrade: 1.24.5 1.25.4 1.25, cluster: {kubelet: null, kubeAPIServer: {disableAdmissionPlugins: [PodSecurityPolicy]}}}
