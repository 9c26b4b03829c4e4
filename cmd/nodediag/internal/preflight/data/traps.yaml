# What the spec and the versions decide, and kOps's validation lets through. terms.yaml describes the language.
traps:
  - id: sts-regional-endpoint
    title: An old kops-controller turns new workers away
    causes: [bootstrap.sts-rejected]
    crossed_at: kOps 1.21.1
    applies: An AWS cluster on kOps and Kubernetes 1.19 or later, in one of the 15 regions that used the global STS host.
    about: >-
      New workers sign their bootstrap request for the region's own STS host, and every kops-controller from before 1.21.1
      answers 403. Its pods are replaced only when they are deleted, so an old one can outlast the roll.
    source: kubernetes/kops#12043
    at: ['spec.subnets[].zone']
    once: true
    when:
      - {kops: 1.21.1, from: 1.19.0-, before: 1.19-, term: aws}
      - matches: '^(us-(east|west)-[12]|ca-central-1|sa-east-1|eu-(west-[123]|central-1|north-1)|ap-(south-1|northeast-1|southeast-[12]))(\D|$)'
    found: Zone {value} is in a region that used the global STS host.
    fix: [{use: controller-first}]
    has:
      - {upgrade: 1.21.0 1.21.1, says: [us-east-1a, kops-controller, autoscaling]}
      - {upgrade: 1.19.0 1.22.6, cluster: {subnets: [{name: a, zone: ap-southeast-2c}]}}
      - {upgrade: 1.20.3 1.21, cluster: {subnets: [{name: a, zone: us-west-2-lax-1a}]}}
    near_misses:
      - upgrade: 1.20.3 1.21.0
      - upgrade: 1.21.1 1.21.5
      - upgrade: 1.18.3 1.21.5
      - cluster: {kubernetesVersion: 1.18.20}
      - cluster: {subnets: [{name: a, zone: ap-northeast-2a}]}
      - cluster: {cloudProvider: openstack}

  - id: flannel-selector
    title: The flannel add-on can't be updated
    causes: [protokube.channels-apply-failed]
    crossed_at: kOps 1.21.0
    applies: The CNI is flannel.
    about: >-
      The new DaemonSet has a label less in its selector, and a selector can't be changed. Control-plane nodes try to
      apply the add-on for ever, and in kOps 1.21 the add-ons that come after it wait.
    source: upup/models/cloudup/resources/addons/networking.flannel
    at: [spec.networking.flannel]
    when: [{kops: 1.21.0}]
    fix:
      - use: update
      - |
        Downtime for new pods, which may get no network until the DaemonSet is back, in about a minute. Once kops update is applied, on your workstation, delete it:
          kubectl -n kube-system delete daemonset kube-flannel-ds
      - |
        On your workstation, see that it is back and ready before you roll any node:
          kubectl -n kube-system get daemonset kube-flannel-ds
    has: [{upgrade: 1.20.3 1.21.0, cluster: {networking: {flannel: {backend: vxlan}}}, says: [kube-flannel-ds]}]
    near_misses:
      - upgrade: 1.21.0 1.21.5
      - cluster: {networking: {flannel: null, canal: {}}}

  - id: issuer-internal-name
    title: The service-account issuer changes
    causes: [auth.issuer-changed]
    crossed_at: kOps 1.26.0
    applies: masterInternalName is not the default, Kubernetes is 1.21 or later, and the issuer is derived from that name.
    about: >-
      kOps ignores masterInternalName from 1.26, and the default issuer goes with it. Old and new API servers then reject
      each other's tokens, so the CNI can't start on the first new control-plane node.
    source: pkg/model/components/discovery.go
    at: [spec.masterInternalName]
    when:
      - {kops: 1.26.0, before: 1.21-, term: custom-internal-name}
      - none:
          - {field: spec.kubeAPIServer.serviceAccountIssuer, set: true}
          - {field: spec.serviceAccountIssuerDiscovery.discoveryStore, set: true}
          - all:
              - {field: spec.kubeAPIServer.anonymousAuth, is_true: true}
              - {field: 'spec.kubernetesApiAccess[]', is: [0.0.0.0/0, '::/0']}
    found: The issuer goes from {issuer} to https://api.internal.{cluster}.
    fix:
      - |
        Pin the issuer that the cluster has, and add its name to any that additionalSans lists:
          spec:
            additionalSans:
            - {internal_name}
            kubeAPIServer:
              serviceAccountIssuer: {issuer}
      - use: edit-then-upgrade
    has:
      - upgrade: 1.25.4 1.26.0
        cluster: {masterInternalName: cp.example.net}
        says: ['serviceAccountIssuer: https://cp.example.net', additionalSans]
      - cluster: {kubeAPIServer: {anonymousAuth: true}, kubernetesApiAccess: [10.0.0.0/8]}
      - cluster: {kubeAPIServer: {anonymousAuth: false}, kubernetesApiAccess: [0.0.0.0/0], additionalSans: [cp.example.net]}
    near_misses:
      - upgrade: 1.26.0 1.27.3
      - cluster: {masterInternalName: api.internal.prod.example.com}
      - cluster: {masterInternalName: ''}
      - cluster: {kubernetesVersion: 1.20.15}
      - cluster: {kubeAPIServer: {serviceAccountIssuer: 'https://cp.example.net'}}
      - cluster: {serviceAccountIssuerDiscovery: {discoveryStore: 's3://discovery'}}
      - cluster: {kubeAPIServer: {anonymousAuth: true}, kubernetesApiAccess: [10.0.0.0/8, '::/0']}

  - id: gossip-public-cidr
    title: Gossip finds no private address without Docker
    causes: [gossip.no-private-ip]
    crossed_at: Docker to containerd, before kOps 1.37
    applies: A gossip cluster has nodes in a subnet that is not private, and gossipConfig.secondary.protocol is not "".
    about: >-
      memberlist advertises only private addresses, and the only one on these nodes is most likely that of Docker's bridge.
      With containerd it has none, so protokube exits and no .k8s.local name resolves.
    source: protokube/cmd/protokube/main.go, pkg/model/components/defaults.go
    at: [node-ranges]
    when:
      - {to: '-1.36', term: gossip}
      - {field: runtime-before, is: [docker]}
      - {field: runtime-after, is: [containerd]}
      - none:
          - inside: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, 198.18.0.0/15, 192.88.99.0/24]
          - {field: spec.gossipConfig.secondary.protocol, is: ['']}
    found: '{value} is not private, and holds the nodes of {group}.'
    fix:
      - |
        The VPC can stay. Turn memberlist off, with gossipConfig.secondary.protocol and dnsControllerGossipConfig.secondary.protocol:
          spec:
            gossipConfig:
              secondary:
                protocol: ""
            dnsControllerGossipConfig:
              secondary:
                protocol: ""
      - use: edit-then-upgrade
    has:
      - upgrade: 1.19.3 1.20.3 1.20
        name: prod.k8s.local
        cluster: {subnets: [{name: a, cidr: 172.32.0.0/19}]}
        says: ['spec.subnets[0].cidr', 172.32.0.0/19, workers]
      - {cluster: {subnets: [{name: a}], networkCIDR: 172.0.0.0/8}, says: [spec.networkCIDR]}
      - {upgrade: 1.23.4 1.24.5 1.24, cluster: {containerRuntime: docker}}
      - {upgrade: 1.24.5 1.24.5 1.24, cluster: {kubernetesVersion: 1.23.9, docker: {}}}
      - {upgrade: 1.19.3 1.20.3, cluster: {kubernetesVersion: 1.20.7}}
      - cluster: {gossipConfig: {secondary: {protocol: memberlist}}}
      - group: {subnets: null}
    near_misses:
      - upgrade: 1.19.3 1.20.3
      - upgrade: 1.20.3 1.21.5 1.21
      - upgrade: 1.19.3 1.37.0 1.32
      - name: prod.example.com
      - cluster: {topology: {dns: {type: None}}}
      - cluster: {containerRuntime: docker}
      - cluster: {containerRuntime: containerd}
      - cluster: {docker: {logLevel: warn}}
      - cluster: {gossipConfig: {secondary: {protocol: ''}}}
      - cluster: {subnets: [{name: a, cidr: 198.19.0.0/19}, {name: unused, cidr: 172.32.0.0/19}], networkCIDR: 172.32.0.0/16}
      - group: {role: Bastion}

  - id: master-keypair-reissued
    title: This release reissues the API server's certificate
    causes: [cert.wrong-name]
    crossed_at: kOps 1.19.0, to 1.19.0-1.19.2 or 1.20.0
    applies: Every cluster.
    about: >-
      kops update reissues the master keypair for the name service-account, even with --target terraform. An old
      control-plane node serves that certificate once its nodeup runs again: after a reboot, or at once if a failing hook
      keeps nodeup looping.
    source: pkg/model/pki.go
    when: [{kops: 1.19.0}, {any: [{to: 1.19.0-1.19.2}, {to: 1.20.0}]}]
    fix:
      - Don't run kops update cluster with {new_kops}, not even with --target terraform. Go to kOps 1.19.3 (or 1.20.1) instead.
      - |
        On your workstation, with {old_kops}, check that upgrade:
          kops get --name {cluster} -o yaml | nodediag preflight --from {from} --to 1.19.3 -
    has: [{upgrade: 1.18.3 1.19.0, says: [1.19.3, 1.20.1]}, {upgrade: 1.17.2 1.19.2}, {upgrade: 1.18.3 1.20.0}]
    near_misses: [{upgrade: 1.18.3 1.19}, {upgrade: 1.18.3 1.20.1}, {upgrade: 1.19.0 1.19.2}]

  - id: keyset-format
    title: An old nodeup can't read the new keystore
    causes: [keystore.parse-error]
    crossed_at: kOps 1.9.0
    applies: The cluster is on kOps 1.8.0 or earlier.
    about: >-
      kOps writes a keyset.yaml beside each certificate. Any node that starts with the old nodeup, after a reboot or from
      an autoscaler, takes that file for a certificate and stops.
    source: docs/releases/1.8-NOTES.md
    when: [{kops: 1.9.0, from: '-1.8.0'}]
    fix:
      - |
        Downtime of the API if there is only one control-plane node. On your workstation, first upgrade with kOps 1.8.1, whose nodeup skips the file: preview each command; then add --yes. With Terraform, give the first --target terraform instead, and plan and apply:
          kops update cluster {cluster}
          kops rolling-update cluster {cluster}
      - |
        On your workstation, check that every node is back, and only then go on to {new_kops}:
          kops validate cluster --name {cluster}
    has: [{upgrade: 1.8.0 1.9.0, says: [1.8.1]}, {upgrade: 1.7 1.10}]
    near_misses: [{upgrade: 1.8 1.9.0}, {upgrade: 1.7.1 1.8.1}]

  - id: distro-dropped
    title: nodeup doesn't know this OS
    causes: [host.unsupported-distro]
    crossed_at: kOps 1.18, 1.23, 1.28, 1.29, 1.36
    applies: A group's image names an OS that the old kOps knows and the new one doesn't.
    about: kOps doesn't check images. On each new node of the group, nodeup stops before it installs anything.
    source: util/pkg/distributions/identify.go
    at: [group.spec.image]
    when: [{os_dropped: true}]
    found: the image is {os}, which {new_kops} doesn't know.
    fix:
      - First set spec.image of {group} to an OS that both {old_kops} and {new_kops} know.
      - use: roll-then-upgrade
    has:
      - {upgrade: 1.35.2 1.36.0, group: {image: ubuntu/images/ubuntu-focal-20.04-amd64}, says: [workers, Ubuntu 20.04, --instance-group workers]}
      - group: {image: amazon/amzn2-ami-kernel-5.10-hvm}
      - group: {image: debian-10-amd64-20230601}
      - {upgrade: 1.17.2 1.18.0, group: {image: CoreOS-stable-2512.3.0-hvm}}
      - {upgrade: 1.22.6 1.23.4, group: {image: CentOS Linux 7 x86_64}}
      - {upgrade: 1.22.6 1.23.1, group: {image: ubuntu-bionic}}
      - {upgrade: 1.23.2 1.28.0, group: {image: ubuntu-18.04}}
      - {upgrade: 1.28.7 1.29.0, group: {image: ubuntu-impish}}
    near_misses:
      - upgrade: 1.34.3 1.35.2
      - upgrade: 1.36.0 1.36.2
      - group: {role: Bastion}
      - group: {image: amazon/al2023-ami-2023.8}
      - group: {image: RHEL-8.10.0_HVM}
      - group: {image: ami-0123456789abcdef0}
      - {upgrade: 1.22.6 1.23.2, group: {image: ubuntu-bionic}}
      - {upgrade: 1.23.1 1.28.0, group: {image: ubuntu-bionic}}
      - {upgrade: 1.22.6 1.23.4, group: {image: CentOS Stream 9}}

  - id: cgroup-v1-image
    title: kubelet refuses an OS with cgroup v1
    causes: [kubelet.cgroup]
    crossed_at: Kubernetes 1.35
    applies: A group's image names Ubuntu 20.04, Debian 10, Amazon Linux 2, RHEL 8 or Rocky 8, and nodeup still knows it.
    about: kubelet exits on each new node of the group, and kOps has no field for failCgroupV1, which would let it start.
    source: KEP-5573, kubernetes/test-infra#36215
    at: [group.spec.image]
    when: [{kubernetes: '1.35', os_cgroup_v1: true, unless: distro-dropped}]
    found: the image is {os}, which boots with cgroup v1 by default.
    fix:
      - 'First set spec.image of {group} to an OS with cgroup v2: Ubuntu 22.04, Debian 11, Amazon Linux 2023, RHEL 9, Rocky 9, or later.'
      - use: roll-then-upgrade
    has:
      - {upgrade: 1.34.3 1.35.2 1.35, group: {image: ubuntu-focal}, says: [workers, cgroup v2, kops reconcile cluster prod.example.com]}
      - {upgrade: 1.34.3 1.36.2 1.35, group: {image: Rocky-8-EC2-Base}}
    near_misses:
      - upgrade: 1.34.3 1.35.2
      - upgrade: 1.34.3 1.36.2 1.35
      - group: {image: Rocky-9-EC2-Base}

  - id: cgroup-driver-default
    title: kubelet and the runtime get different cgroup drivers
    causes: [kubelet.cgroup]
    crossed_at: Kubernetes 1.20
    applies: Just one of kubelet.cgroupDriver and docker.execOpt says cgroupfs, and there is no containerd.configOverride.
    about: >-
      The side that the spec leaves open moves to systemd, on every new node. With Docker, kubelet exits. With containerd,
      most likely no pod starts.
    source: pkg/model/components/kubelet.go, docker.go and containerd.go
    when:
      - {kubernetes: '1.20', none: [{field: spec.containerd.configOverride, set: true}]}
    variants:
      - at: [spec.kubelet.cgroupDriver]
        when: [{term: kubelet-on-cgroupfs, none: [{term: docker-on-cgroupfs}]}]
        found: kubelet stays on cgroupfs, but the runtime doesn't.
      - at: ['spec.docker.execOpt[]']
        when: [{is: [native.cgroupdriver=cgroupfs], term: docker-on-cgroupfs, none: [{term: kubelet-on-cgroupfs}]}]
        found: Docker stays on cgroupfs, but kubelet doesn't.
    fix:
      - Remove {field}, so that both sides use systemd.
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.19.3 1.20.3 1.20, cluster: {kubelet: {cgroupDriver: cgroupfs}}, says: [spec.kubelet.cgroupDriver, systemd]}
      - {cluster: {kubelet: null, docker: {execOpt: [native.cgroupdriver=cgroupfs]}}, says: [spec.docker.execOpt]}
      - cluster: {containerRuntime: containerd, docker: {execOpt: [native.cgroupdriver=cgroupfs]}}
    near_misses:
      - upgrade: 1.19.3 1.20.3
      - cluster: {kubelet: {cgroupDriver: systemd}}
      - cluster: {docker: {execOpt: [native.cgroupdriver=cgroupfs]}}
      - cluster: {kubelet: null, containerRuntime: containerd, docker: {execOpt: [native.cgroupdriver=cgroupfs]}}
      - cluster: {containerd: {configOverride: version = 2}}

  - id: apiserver-file-unmounted
    title: The API server's pod loses sight of a file
    causes: [apiserver.bad-flag]
    crossed_at: kOps 1.22.0
    applies: A file field of kubeAPIServer is under /srv/kubernetes/, outside the directories that stay mounted.
    about: >-
      The pod gets /srv/kubernetes/kube-apiserver/ in place of all of /srv/kubernetes/. On each new control-plane node,
      kube-apiserver can't open the file and exits.
    source: docs/releases/1.22-NOTES.md, nodeup/pkg/model/kube_apiserver.go
    when:
      - {kops: 1.22.0, matches: '^/srv/kubernetes/.'}
      - none:
          - matches: '^/srv/kubernetes/(ca\.crt$|kube-apiserver/)'
          - beside: spec.kubeAPIServer.auditLogPath
          - {to: 1.26.6-, beside: spec.kubeAPIServer.auditPolicyFile}
    variants:
      - at:
          - spec.kubeAPIServer.auditPolicyFile|auditWebhookConfigFile|admissionControlConfigFile|oidcCAFile
          - spec.kubeAPIServer.authenticationTokenWebhookConfigFile|authorizationWebhookConfigFile
      - at: [spec.kubeAPIServer.encryptionProviderConfig]
        when: [{none: [{field: spec.encryptionConfig, is_true: true}]}]
    fix:
      - |
        Move the file to /srv/kubernetes/kube-apiserver/. Set the path of its fileAssets entry to the same as the field:
          spec:
            kubeAPIServer:
              {key}: /srv/kubernetes/kube-apiserver/{file}
      - use: edit-then-upgrade
    has:
      - upgrade: 1.21.5 1.22.0
        cluster: {kubeAPIServer: {oidcCAFile: /srv/kubernetes/assets/oidc.pem}}
        says: ['oidcCAFile: /srv/kubernetes/kube-apiserver/oidc.pem', fileAssets]
      - cluster: {kubeAPIServer: {auditLogPath: '-'}}
      - cluster: {kubeAPIServer: {oidcCAFile: /srv/kubernetes/kube-apiserver-oidc.pem}}
      - cluster: {kubeAPIServer: {oidcCAFile: null, encryptionProviderConfig: /srv/kubernetes/encryption.yaml}}
      - {upgrade: 1.21.5 1.26.5, cluster: {kubeAPIServer: {oidcCAFile: null, auditPolicyFile: /srv/kubernetes/assets/audit.yaml}}}
    near_misses:
      - upgrade: 1.22.0 1.23.4
      - cluster: {kubeAPIServer: {oidcCAFile: /srv/kubernetes/ca.crt}}
      - cluster: {kubeAPIServer: {oidcCAFile: /srv/kubernetes/kube-apiserver/oidc/ca.pem}}
      - cluster: {kubeAPIServer: {oidcCAFile: /etc/ssl/oidc.pem}}
      - cluster: {kubeAPIServer: {auditLogPath: /srv/kubernetes/assets/audit.log}}
      - cluster: {encryptionConfig: true, kubeAPIServer: {oidcCAFile: null, encryptionProviderConfig: /srv/kubernetes/encryption.yaml}}
      - {upgrade: 1.21.5 1.26.6, cluster: {kubeAPIServer: {auditPolicyFile: /srv/kubernetes/assets/audit.yaml}}}

  - id: audit-dir-mounted-twice
    title: The API server's manifest mounts a directory twice
    causes: [apiserver.not-listening]
    crossed_at: kOps 1.26.6 alone
    applies: kubeAPIServer.auditPolicyFile is directly in /srv/kubernetes/kube-apiserver/.
    about: >-
      This release mounts the audit policy's directory even where the pod has it already. kubelet rejects the manifest
      ("must be unique"), so no API server starts on a new control-plane node.
    source: nodeup/pkg/model/kube_apiserver.go, kubernetes/kops#15399
    at: [spec.kubeAPIServer.auditPolicyFile]
    when: [{kops: 1.26.6, to: 1.26.6, matches: '^/srv/kubernetes/kube-apiserver/[^/]+$'}]
    fix:
      - |
        Use kOps 1.26.5 or 1.27.0 instead. Or give the policy a directory of its own, here and in the path of its fileAssets entry, and go on as below:
          spec:
            kubeAPIServer:
              auditPolicyFile: /srv/kubernetes/kube-apiserver/audit/{file}
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.26.5 1.26.6, cluster: {kubeAPIServer: {auditPolicyFile: /srv/kubernetes/kube-apiserver/policy.yaml}}, says: [1.26.5, 1.27.0]}
      - upgrade: 1.25 1.26
    near_misses:
      - upgrade: 1.25.4 1.26.5
      - upgrade: 1.26.5 1.27.0
      - upgrade: 1.26.6 1.26.6
      - cluster: {kubeAPIServer: {auditPolicyFile: /srv/kubernetes/kube-apiserver/audit/policy.yaml}}

  - id: service-range-default
    title: The range of Services' addresses moves
    causes: [cert.wrong-name]
    crossed_at: kOps 1.28.0
    applies: serviceClusterIPRange is unset, and nonMasqueradeCIDR is IPv4 and doesn't start at 100.64.0.0.
    about: >-
      kOps stops deriving the range from nonMasqueradeCIDR. The kubernetes Service keeps its address, which the certificates
      of new control-plane nodes lack, so the CNI and other pods most likely can't connect to them.
    source: docs/releases/1.28-NOTES.md, upup/pkg/fi/cloudup/populate_cluster_spec.go
    at: [spec.nonMasqueradeCIDR]
    when:
      - {kops: 1.28.0, inside: [0.0.0.0/0]}
      - none: [{starts_at: 100.64.0.0}, {field: spec.serviceClusterIPRange, set: true}]
    found: serviceClusterIPRange is unset, so it goes from {service_range} to 100.64.0.0/13.
    fix:
      - |
        Pin the range that the cluster has:
          spec:
            serviceClusterIPRange: {service_range}
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.27.3 1.28.0, cluster: {nonMasqueradeCIDR: 172.24.0.0/14}, says: ['serviceClusterIPRange: 172.24.0.0/17']}
      - {cluster: {nonMasqueradeCIDR: 10.1.2.3/8}, says: ['serviceClusterIPRange: 10.0.0.0/12']}
      - {cluster: {nonMasqueradeCIDR: 100.96.0.0/11}, says: [100.96.0.0/14]}
    near_misses:
      - upgrade: 1.28.0 1.29.2
      - cluster: {nonMasqueradeCIDR: 100.64.0.0/12}
      - cluster: {nonMasqueradeCIDR: '::/0'}
      - cluster: {nonMasqueradeCIDR: null}
      - cluster: {serviceClusterIPRange: 172.24.0.0/17}

  - id: openstack-s3-credentials
    title: Workers lose their credentials for the state store
    causes: [cloud.no-credentials]
    crossed_at: kOps 1.27.0
    applies: A gossip cluster on OpenStack keeps its state in S3.
    about: >-
      Under gossip, new workers still read the state store, but kOps stops giving them the S3_* variables. Their nodeup
      fails with EnvAccessKeyNotFound.
    source: docs/releases/1.27-NOTES.md, pkg/model/bootstrapscript.go
    at: [spec.configBase]
    when:
      - {kops: 1.27.0, term: s3}
      - {field: spec.cloudProvider, is: [openstack], term: gossip}
    fix:
      - |
        Either give the workers the S3_* variables yourself, through cloud-init (additionalUserData), after which this entry still shows. Or move to dns=none (topology.dns.type: None, kOps 1.26 or later), where they don't read the store, and go on as below:
          spec:
            topology:
              dns:
                type: None
      - use: roll-then-upgrade
    has: [{upgrade: 1.26.6 1.27.0, name: prod.k8s.local, cluster: {cloudProvider: openstack}, says: [dns=none, cloud-init]}]
    near_misses:
      - upgrade: 1.27.0 1.28.7
      - name: prod.example.com
      - cluster: {topology: {dns: {type: None}}}
      - cluster: {configBase: 'swift://state/prod.k8s.local'}
      - cluster: {cloudProvider: aws}

  - id: feature-gate-removed
    title: A feature gate has been removed
    causes: &by-section [kubelet.bad-flag, apiserver.bad-flag, pod.crash-loop]
    crossed_at: the Kubernetes release that removes it
    applies: The gate is in a component's featureGates, with any value.
    about: A component that is given a gate it doesn't have exits with "unrecognized feature gate".
    source: the Kubernetes binaries
    at: &gates
      - spec.kubelet|masterKubelet|kubeAPIServer|kubeControllerManager|kubeScheduler|kubeProxy.featureGates.*
      - group.spec.kubelet.featureGates.*
    when: [{gate_removed: true}]
    found: '{release} removes {key}, so {component} won''t start on {nodes}.'
    fix:
      - First remove {field}.
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.24.5 1.25.4 1.25, cluster: {kubelet: {featureGates: {IPv6DualStack: 'true'}}}, says: [Kubernetes 1.25, kubelet.bad-flag]}
      - {cluster: {kubelet: null, kubeProxy: {featureGates: {IPv6DualStack: false}}}, says: [pod.crash-loop, kube-proxy]}
      - {cluster: {kubelet: null, kubeScheduler: {featureGates: {IPv6DualStack: 'true'}}}, says: [apiserver.bad-flag]}
      - {cluster: {kubelet: null}, group: {kubelet: {featureGates: {IPv6DualStack: 'true'}}}, says: [kops edit instancegroup workers]}
      - {upgrade: 1.24.5 1.25.4, cluster: {kubernetesVersion: 1.25.3}}
    near_misses:
      - upgrade: 1.24.5 1.25.4
      - upgrade: 1.25.4 1.26.6 1.26
      - cluster: {kubelet: {featureGates: {IPv6DualStack: null, NotInTheTable: 'true', CSIMigration: 'true'}}}
      - {cluster: {kubelet: null}, group: {role: Bastion, kubelet: {featureGates: {IPv6DualStack: 'true'}}}}

  - id: feature-gate-locked
    title: A feature gate is locked to the other value
    causes: *by-section
    crossed_at: the Kubernetes release that locks it
    applies: The gate is in a component's featureGates, with a value other than the locked one.
    about: A component that is asked to change a locked gate exits with "cannot set feature gate".
    source: the Kubernetes binaries
    at: *gates
    when: [{gate_locked: true}]
    found: '{release} locks {key} to {locked_to}, so {component} won''t start on {nodes}.'
    fix:
      - First remove {field}. The feature's behaviour changes, so test your workloads with the locked value before the upgrade.
      - use: roll-then-upgrade
    has:
      - {upgrade: 1.24.5 1.25.4 1.25, cluster: {kubeAPIServer: {featureGates: {PodSecurity: 'false'}}}, says: [locks PodSecurity to true]}
      - {upgrade: 1.20.3 1.21.5 1.21, cluster: {kubeAPIServer: {featureGates: {LegacyNodeRoleBehavior: 'true'}}}, says: [to false]}
      - {upgrade: 1.24.5 1.25.4, cluster: {kubernetesVersion: 1.25.3}, says: [put back]}
    near_misses:
      - upgrade: 1.25.4 1.26.6 1.26
      - upgrade: 1.24.5 1.28.7 1.28
      - cluster: {kubeAPIServer: {featureGates: {PodSecurity: 'True'}}}

  - id: flag-removed
    title: A field sets a flag that has been removed
    causes: [kubelet.bad-flag, apiserver.bad-flag]
    crossed_at: the Kubernetes release that removes it
    applies: The field is set, and kOps's validation doesn't refuse it.
    about: kOps passes the field on as a flag, and the component exits with "unknown flag".
    source: the Kubernetes binaries, pkg/apis/kops/componentconfig.go
    at:
      - spec.kubelet|masterKubelet|kubeAPIServer|kubeControllerManager|kubeScheduler|kubeProxy.*
      - group.spec.kubelet.*
    when: [{flag_removed: true, unless: setting-refused}]
    found: '{release} removes {flag}, so {component} won''t start on {nodes}.'
    fix:
      - First remove {field}.
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.23.4 1.24.5 1.24, cluster: {kubeAPIServer: {insecurePort: 0}}, says: [--insecure-port, apiserver.bad-flag]}
      - {cluster: {kubeAPIServer: null, kubelet: {networkPluginName: cni}}, group: {kubelet: {networkPluginName: cni}}, says: [workers]}
      - {upgrade: 1.33.2 1.34.3 1.34, cluster: {masterKubelet: {registerSchedulable: false}}, says: [kubelet.bad-flag]}
      - {upgrade: 1.22.6 1.23.4 1.23, cluster: {kubeScheduler: {usePolicyConfigMap: true}}}
      - {upgrade: 1.24.5 1.28.7 1.25, cluster: {kubeControllerManager: {experimentalClusterSigningDuration: 1h}}}
    near_misses:
      - upgrade: 1.23.4 1.24.5
      - cluster: {kubeAPIServer: null, kubelet: {networkPluginName: cni, address: 0.0.0.0}}
      - {upgrade: 1.22.6 1.23.4 1.23, cluster: {kubeScheduler: {usePolicyConfigMap: false}}}
      - {upgrade: 1.24.5 1.29.0 1.25, cluster: {kubeControllerManager: {experimentalClusterSigningDuration: 1h}}}
      - {upgrade: 1.32.4 1.33.2 1.33, cluster: {kubelet: {cloudProvider: external}}}

  - id: admission-plugin-removed
    title: An admission plugin has been removed
    causes: [apiserver.bad-flag]
    crossed_at: Kubernetes 1.20, 1.21, 1.25, 1.30, 1.31
    applies: >-
      A list of admission plugins has PodPreset (1.20), DenyEscalatingExec or DenyExecOnPrivileged (1.21), PodSecurityPolicy
      (1.25), SecurityContextDeny (1.30) or PersistentVolumeLabel (1.31).
    about: On each new control-plane node, kube-apiserver exits because the plugin "is unknown", even if it is only being disabled.
    source: kube-apiserver's list of plugins
    at: ['spec.kubeAPIServer.enableAdmissionPlugins|appendAdmissionPlugins|disableAdmissionPlugins|admissionControl[]']
    when:
      - unless: setting-refused
        any:
          - {kubernetes: '1.20', is: [PodPreset]}
          - {kubernetes: '1.21', is: [DenyEscalatingExec, DenyExecOnPrivileged]}
          - {kubernetes: '1.25', is: [PodSecurityPolicy]}
          - {kubernetes: '1.30', is: [SecurityContextDeny]}
          - {kubernetes: '1.31', is: [PersistentVolumeLabel]}
    found: '{release} removes {value}.'
    fix:
      - First take {value} off the list. If you rely on what it enforces, put something in its place before you do.
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.29.2 1.30.4 1.30, cluster: {kubeAPIServer: {appendAdmissionPlugins: [NodeRestriction, SecurityContextDeny]}}, says: [Kubernetes 1.30 removes]}
      - {upgrade: 1.19.3 1.20.3 1.20, cluster: {kubeAPIServer: {admissionControl: [PodPreset]}}}
      - {upgrade: 1.20.3 1.21.5 1.21, cluster: {kubeAPIServer: {enableAdmissionPlugins: [DenyExecOnPrivileged]}}}
      - {upgrade: 1.24.5 1.25.4 1.25, cluster: {kubeAPIServer: {disableAdmissionPlugins: [PodSecurityPolicy]}}}
      - {upgrade: 1.30.4 1.31.0 1.31, cluster: {kubeAPIServer: {enableAdmissionPlugins: [PersistentVolumeLabel]}}}
    near_misses:
      - upgrade: 1.29.2 1.30.4
      - cluster: {kubeAPIServer: {appendAdmissionPlugins: [PersistentVolumeLabel]}}
      - cluster: {kubeAPIServer: {appendAdmissionPlugins: null, admissionControl: [SecurityContextDeny]}}
      - {upgrade: 1.24.5 1.25.4 1.25, cluster: {kubeAPIServer: {enableAdmissionPlugins: [PodSecurityPolicy]}}}

  - id: runtime-config-removed
    title: runtimeConfig names an API that has been removed
    causes: [apiserver.bad-flag]
    crossed_at: Kubernetes 1.20, 1.21
    applies: kubeAPIServer.runtimeConfig has settings.k8s.io/v1alpha1 (1.20) or batch/v2alpha1 (1.21). Most other retired APIs do no harm.
    about: On each new control-plane node, kube-apiserver exits with "unknown api groups" or "has not been registered".
    source: kube-apiserver
    at: [spec.kubeAPIServer.runtimeConfig.*]
    when:
      - any:
          - {kubernetes: '1.20', key: '^settings\.k8s\.io/v1alpha1$'}
          - {kubernetes: '1.21', key: '^batch/v2alpha1$'}
    found: '{release} removes {key}.'
    fix:
      - First remove {key} from spec.kubeAPIServer.runtimeConfig.
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.20.3 1.21.5 1.21, cluster: {kubeAPIServer: {runtimeConfig: {batch/v2alpha1: 'false'}}}, says: [batch/v2alpha1]}
      - {upgrade: 1.19.3 1.20.3 1.20, cluster: {kubeAPIServer: {runtimeConfig: {settings.k8s.io/v1alpha1: 'true'}}}}
    near_misses:
      - upgrade: 1.19.3 1.20.3 1.20
      - cluster: {kubeAPIServer: {runtimeConfig: {batch/v2alpha1: null, autoscaling/v2beta1: 'true'}}}

  - id: swap-unlimited
    title: kubelet drops UnlimitedSwap
    causes: [kubelet.bad-flag]
    crossed_at: Kubernetes 1.30
    applies: 'A kubelet section has memorySwapBehavior: UnlimitedSwap.'
    about: kOps still accepts the value, but kubelet rejects a config file that has it, and exits.
    source: kubelet, pkg/apis/kops/validation/validation.go
    at: [spec.kubelet|masterKubelet.memorySwapBehavior, group.spec.kubelet.memorySwapBehavior]
    when: [{kubernetes: '1.30', is: [UnlimitedSwap]}]
    found: kubelet won't start on {nodes}.
    fix:
      - |
        Change {field} to LimitedSwap, under which only Burstable pods swap:
          memorySwapBehavior: LimitedSwap
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.29.2 1.30.4 1.30, group: {kubelet: {memorySwapBehavior: UnlimitedSwap}}, says: [workers, LimitedSwap]}
      - {group: {kubelet: null}, cluster: {masterKubelet: {memorySwapBehavior: UnlimitedSwap}}, says: [control-plane nodes]}
    near_misses:
      - upgrade: 1.29.2 1.30.4
      - group: {kubelet: {memorySwapBehavior: LimitedSwap}}
