causes:
  - id: statestore.region-lookup-denied
    title: nodeup isn't allowed to find the state store's region
    about: It needs the bucket's region before it can read anything.
    notes:
      - {kops: '-1.35', do: 'Two calls were denied: s3:GetBucketLocation, and ec2:DescribeRegions, which it falls back on. The first is usual for a bucket in another account.'}
      - {kops: '1.36-', do: 'Two calls were denied: s3:GetBucketLocation, and the HeadBucket that it falls back on.'}
      - {kops: '-1.8', do: 'kOps 1.9.0 added ec2:DescribeRegions to its roles.'}
      - {kops: 1.22-1.22, do: 'Workers lost ec2:DescribeRegions in 1.22; 1.23.0 gives it back.'}
    capture: ['s3://(?P<bucket>[a-z0-9.-]+)', 'bucket "?(?P<bucket>[a-z0-9.-]{3,})"?(?::|$)']
    explains: [nodeup.failing, etcd.no-quorum, apiserver.not-listening]
    fix:
      - kops: '-1.35'
        do: |
          Allow these statements for this node's role:
            {"Effect": "Allow", "Action": "s3:GetBucketLocation", "Resource": "arn:{partition}:s3:::{bucket}"},
            {"Effect": "Allow", "Action": "ec2:DescribeRegions", "Resource": "*"}
      - kops: '1.36-'
        do: |
          Allow this statement for this node's role:
            {"Effect": "Allow", "Action": ["s3:GetBucketLocation", "s3:ListBucket"], "Resource": "arn:{partition}:s3:::{bucket}"}
      - '@role-policy'
      - '@apply'
      - 'Wait: nodeup tries again every 30 seconds.'
    rules:
      - from: [nodeup, protokube, etcd]
        when: ['@region-lookup', '@denied | Could not retrieve location | did not return a bucket region']
        priority: 60
        samples: ['error loading Cluster "s3://b/c/cluster.spec": Unable to list AWS regions: UnauthorizedOperation: You are not authorized',
          'error loading NodeupConfig "s3://b/c/x": getting location for bucket "b": operation error S3: HeadBucket, api error Forbidden: Forbidden']
        misses: ['unable to get bucket location from region "us-east-1"; scanning all regions: AccessDenied: Access Denied']

  - id: statestore.access-denied
    title: Reading the state store is denied
    about: The role, the bucket's policy, a VPC endpoint's policy or the bucket's KMS key refuses it. Without permission to list, a missing object reads as denied too.
    capture: ['(?P<object>(?:s3|gs|do|hos|scw|swift|azureblob)://[^ ":]+)', 'to perform: (?P<action>[\w-]+:\w+)', 'assumed-role/(?P<iam_role>[\w.+=,@-]+)']
    notes: ['The object is {object}.', 'The denied action is {action}.']
    explains: [keystore.keypair-missing, nodeup.failing, protokube.channels-apply-failed, etcd.no-quorum, apiserver.not-listening]
    fix:
      - 'Allow this node''s role to read {object}, and kms:Decrypt if the bucket has its own key. Check the bucket''s and the endpoint''s policies for a Deny.'
      - '@role-policy'
      - {cloud: aws, do: 'For a bucket in another account, export KOPS_STATE_S3_ACL=bucket-owner-full-control before you apply.'}
      - '@apply'
    rules:
      - from: [nodeup, protokube, etcd]
        when: ['@store', '@denied | status code: 403 | StatusCode: 403 | does not have storage.objects']
        unless: '@store-aside'
        priority: 55
        samples: ['error loading Cluster "s3://b/c/cluster.spec": error fetching s3://b/c/cluster.spec: AccessDenied: Access Denied',
          'error loading NodeupConfig "azureblob://c/x": RESPONSE 403 ERROR CODE: AuthorizationPermissionMismatch',
          'error building loader: error reading secret from "s3://b/c/secrets/dockerconfig": AccessDenied: Access Denied',
          'unexpected error running etcd cluster reconciliation loop: error refreshing control store: error listing s3://b/c/backups/etcd/main/control: AccessDenied']
        misses: ['unable to read bundle "s3://b/c/pki/private/ca/keyset.yaml", falling back to directory-list method: AccessDenied',
          'error during backup cleanup: error listing s3://b/c/backups/etcd/main: AccessDenied']

  - id: statestore.not-found
    title: The state store lacks something that nodeup needs
    about: The bucket or the instance group was deleted or renamed, or the last change was only half applied.
    capture: ['(?P<object>(?:s3|gs|do|hos|scw|swift|azureblob)://[^ ":]+)']
    notes: ['The object is {object}.', {kops: '-1.21', do: 'From 1.22 kOps writes cluster-completed.spec in place of cluster.spec, so an old launch template fails this way.'}]
    explains: [statestore.region-lookup-denied, nodeup.failing, protokube.channels-apply-failed, apiserver.not-listening]
    cleared_by: [bucket-found]
    fix:
      - |
        On your workstation, check that the cluster and this node's group are in the store:
          kops get instancegroups --name {cluster}
      - '@apply'
      - If the group was renamed or kOps was upgraded, replace the instance so that it gets current user-data.
    rules:
      - from: [nodeup, protokube]
        when: ['@store', '@absent']
        unless: falling back to directory-list
        priority: 55
        samples: ['error loading InstanceGroup "s3://b/c/instancegroup/old": file does not exist', 'error loading Cluster "gs://b/c/cluster.spec": googleapi: Error 404: Not Found']
        misses: ['open /etc/kubernetes/x: file does not exist']
      - from: [nodeup-info]
        when: ['unable to get bucket location', 'NoSuchBucket']
        priority: 56
        samples: ['unable to get bucket location from region "eu-west-1"; scanning all regions: NoSuchBucket: The specified bucket does not exist']
        misses: ['found bucket in region "eu-west-1"']

  - id: statestore.unreachable
    title: The state store can't be reached
    about: The subnet has no route to the storage service, or its name doesn't resolve.
    capture: ['(?:Get|Head|Post) "?https?://(?P<host>[\w.-]+)']
    explains: [statestore.region-lookup-denied, asset.download-failed, package.repo-unreachable, nodeup.failing, protokube.channels-apply-failed, etcd.no-quorum, apiserver.not-listening]
    cleared_by: [bucket-found]
    fix:
      - |
        On this node, test the path:
          curl -sS -m 10 -o /dev/null https://{host}/
      - In your cloud's console, give the subnet a NAT route or a gateway endpoint for the storage service. Check spec.egressProxy and S3_ENDPOINT if you use them.
      - 'Wait: nodeup tries again every 30 seconds.'
    rules:
      - from: [nodeup, protokube, etcd]
        when: ['@store | @region-lookup', '@network | ServiceUnavailable | InternalError']
        unless: '@store-aside'
        priority: 54
        samples: ["error loading Cluster \"s3://b/c/cluster.spec\": Unable to list AWS regions: RequestError: send request failed\ncaused by: Post https://ec2.us-east-1.amazonaws.com/: dial tcp 198.51.100.4:443: i/o timeout"]
        misses: ['Reading file "s3://b/c/cluster.spec"']
      - from: [nodeup-info]
        when: ['unable to get bucket location', '@network']
        unless: '@metadata | @no-credentials | proxyconnect'
        hint: true
        samples: ['unable to get bucket location from region "eu-west-1"; scanning all regions: RequestError: send request failed']
        misses: ['unable to get bucket location from region "eu-west-1"; scanning all regions: AccessDenied']
