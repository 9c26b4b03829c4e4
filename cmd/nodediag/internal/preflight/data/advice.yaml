# What matters and kOps doesn't mention, but the spec can't decide or that blocks no boot. terms.yaml describes the language.
advice:
  - id: region-lookup
    title: Workers may not find the state store's region
    causes: [statestore.region-lookup-denied]
    crossed_at: kOps 1.8.0, to 1.8.x; 1.22.0, to 1.22.x
    applies: An AWS cluster keeps its state in S3.
    about: >-
      In this series the workers' role lacks ec2:DescribeRegions. nodeup needs it only if the bucket belongs to another
      account, which the spec doesn't show.
    source: pkg/model/iam/iam_builder.go
    at: [spec.configBase]
    when: [{term: aws}, {term: s3}, {any: [{kops: 1.8.0, to: '1.8'}, {kops: 1.22.0, to: '1.22'}]}]
    fix:
      - {when: {to: '1.8'}, do: 'If another account has the bucket, go to kOps 1.9.0 instead of 1.8, or do as below.'}
      - {when: {to: '1.22'}, do: 'If another account has the bucket, go to kOps 1.23.0 instead of 1.22, or do as below.'}
      - |
        Only for another account's bucket, add this statement to any that additionalPolicies has. That is ignored for a group with its own iam.profile: add it to that profile's role:
          spec:
            additionalPolicies:
              node: '[{"Effect": "Allow", "Action": ["ec2:DescribeRegions"], "Resource": ["*"]}]'
      - use: edit
      - use: upgrade
    has: [{upgrade: 1.21.5 1.22.6, says: ['ec2:DescribeRegions', 1.23.0]}, {upgrade: 1.7.1 1.8.1, says: [1.9.0]}]
    near_misses: [{upgrade: 1.21.5 1.23.0}, {upgrade: 1.22.0 1.22.6}, {cluster: {cloudProvider: openstack}}]

  - id: own-instance-profile
    title: A role that kOps doesn't manage needs more rights
    causes: [cloud.api-denied]
    crossed_at: kOps 1.22.0
    applies: A group has its own iam.profile.
    about: >-
      nodeup starts to call kms:GenerateRandom, and to read cluster-completed.spec and igconfig/ in the state store. kOps adds
      those rights only to its own roles.
    source: pkg/model/iam/iam_builder.go
    at: [group.spec.iam.profile]
    when: [{kops: 1.22.0, set: true}]
    found: the nodes use their own instance profile.
    fix:
      - In IAM, first allow the role of {value} kms:GenerateRandom, and s3:GetObject on cluster-completed.spec and igconfig/* under configBase.
      - use: upgrade
    has: [{upgrade: 1.21.5 1.22.0, group: {iam: {profile: 'arn:aws:iam::111122223333:instance-profile/own'}}, says: [workers, 'kms:GenerateRandom']}]
    near_misses: [{upgrade: 1.22.0 1.23.4}, {group: {iam: null}}]

  - id: internal-name-dropped
    title: Old workers use a name that new API servers lack
    causes: [cert.wrong-name]
    crossed_at: kOps 1.26.0
    applies: masterInternalName is not the default, and is not in additionalSans.
    about: >-
      Until they are replaced, workers keep calling the API by this name. It is most likely missing from new API servers'
      certificates, and nothing keeps its DNS record up to date.
    source: pkg/apis/kops/v1alpha2/cluster.go
    at: [spec.masterInternalName]
    when: [{kops: 1.26.0, term: custom-internal-name, none: [{field: 'spec.additionalSans[]', is: ['{value}']}]}]
    fix:
      - |
        Keep the name's DNS record pointing at the control plane until every node is rolled, and add it to any that additionalSans lists:
          spec:
            additionalSans:
            - {internal_name}
      - use: edit-then-upgrade
    has: [{upgrade: 1.25.4 1.26.0, cluster: {masterInternalName: cp.example.net, additionalSans: [other.example.net]}, says: ['- cp.example.net']}]
    near_misses: [{cluster: {additionalSans: [cp.example.net]}}, {cluster: {masterInternalName: api.internal.prod.example.com}}]

  - id: imds-tokens-required
    title: The metadata service starts to require tokens
    causes: [cloud.imds-unreachable]
    crossed_at: Kubernetes 1.27
    applies: A group on AWS has no instanceMetadata.httpTokens.
    about: >-
      New nodes require IMDSv2, with a hop limit of 1. Hooks that use IMDSv1 lose the metadata service, and so do pods that
      are not on the host's network.
    source: docs/releases/1.27-NOTES.md, pkg/model/awsmodel/autoscalinggroup.go
    unset: [group.spec.instanceMetadata.httpTokens]
    when: [{kubernetes: '1.27', term: aws}]
    found: the default goes from optional to required.
    fix:
      - |
        Check hooks and additionalUserData for calls without a token. If there are any, or to put it off, set this in {group}:
          spec:
            instanceMetadata:
              httpTokens: optional
      - use: edit
      - use: upgrade
    has: [{upgrade: 1.26.6 1.27.3 1.27, says: [workers, 'httpTokens: optional']}]
    near_misses: [{upgrade: 1.26.6 1.27.3}, {group: {instanceMetadata: {httpTokens: required}}}, {cluster: {cloudProvider: gce}}]

  - id: bootstrap-token-format
    title: An old kops-controller may refuse new workers
    causes: [bootstrap.version-skew]
    crossed_at: kOps 1.30.0
    applies: Every AWS cluster.
    about: The token that a worker bootstraps with has a new format, which a kops-controller from before 1.30 most likely refuses.
    source: upup/pkg/fi/cloudup/awsup/aws_authenticator.go and aws_verifier.go
    when: [{kops: 1.30.0, term: aws}]
    fix: [{use: controller-first}]
    has: [{upgrade: 1.29.2 1.30.0, says: [kops-controller]}]
    near_misses: [{upgrade: 1.30.0 1.31.0}, {cluster: {cloudProvider: gce}}]

  - id: kubelet-ahead
    title: A new worker can be ahead of the API server
    causes: [kubelet.version-skew]
    crossed_at: each Kubernetes minor from 1.31
    applies: Every cluster.
    about: If workers get the new version before the control plane is rolled, one that an autoscaler adds may never become Ready.
    source: docs/releases/1.31-NOTES.md and 1.32-NOTES.md
    when: [{kubernetes_moves: true, after: 1.31-}]
    fix: [{use: new-kubernetes}, {use: reconcile}, {use: validate}]
    has: [{upgrade: 1.30.4 1.31.0 1.31, says: [kops reconcile cluster]}, {upgrade: 1.33.2 1.34.3 1.34}]
    near_misses: [{upgrade: 1.29.2 1.30.4 1.30}, {upgrade: 1.31.0 1.32.4 1.31.9}]

  - id: containerd-2-override
    title: A containerd 1 config goes to containerd 2
    causes: [runtime.config-invalid]
    crossed_at: kOps 1.34 with Kubernetes 1.32
    applies: containerd.configOverride is set, and containerd.version is not.
    about: The default becomes containerd 2 on every new node, and kOps hands it your file as it stands.
    source: pkg/model/components/containerd.go
    at: [spec.containerd.configOverride]
    withhold: true
    when:
      - {to: 1.34-, after: 1.32-, set: true}
      - none: [{from: 1.34-, before: 1.32-}, {field: spec.containerd.version, set: true}]
    fix:
      - Try the file on one group first, on a test cluster or a group that you can spare. To put the move off, set containerd.version to the one that runs.
      - use: upgrade
    has:
      - {upgrade: 1.33.2 1.34.0, cluster: {containerd: {configOverride: version = 2}}, says: [one group]}
      - {upgrade: 1.34.3 1.34.3 1.32, cluster: {kubernetesVersion: 1.31.9}}
    near_misses: [{upgrade: 1.34.0 1.35.2}, {cluster: {kubernetesVersion: 1.31.9}}, {cluster: {containerd: {version: 1.7.28}}}]

  - id: containerd-additions-v3
    title: containerd's settings move in config version 3
    causes: [runtime.config-invalid]
    crossed_at: kOps 1.36.0
    applies: A key of containerd.configAdditions, in the Cluster or a group, has io.containerd.grpc.v1.cri.
    about: For containerd 2, kOps writes config version 3, in which these settings belong to other plugins.
    source: docs/releases/1.36-NOTES.md, nodeup/pkg/model/containerd.go
    at: [spec.containerd.configAdditions.*, group.spec.containerd.configAdditions.*]
    withhold: true
    when: [{kops: 1.36.0, key: 'io\.containerd\.grpc\.v1\.cri'}]
    found: this key is where config version 2 has it.
    fix:
      - Move each key under io.containerd.cri.v1.runtime or io.containerd.cri.v1.images. The old kOps writes version 2, so apply nothing between this edit and the upgrade.
      - use: edit-then-upgrade
    has:
      - {upgrade: 1.35.2 1.36.0, group: {containerd: {configAdditions: {'plugins."io.containerd.grpc.v1.cri".enable_cdi': 'true'}}}, says: [workers]}
    near_misses:
      - upgrade: 1.36.0 1.36.2
      - group: {containerd: {configAdditions: {'plugins."io.containerd.grpc.v1.cri".enable_cdi': null, oom_score: 0}}}
