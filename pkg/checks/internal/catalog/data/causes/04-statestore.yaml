every_cause: {usual_stage: config, only_nodeup_needs: true, one_exchange: true}

causes:
  - id: statestore.region-lookup-denied
    title: nodeup isn't allowed to find the state store's region
    also_quotes: [bucket-lookup-fell-back]
    explains: [nodeup.failing, etcd.no-quorum, apiserver.not-listening]
    rules:
      - from: [nodeup, protokube, etcd]
        when: ['@region-lookup', '@denied | Could not retrieve location | did not return a bucket region']
        samples: ['error loading Cluster "s3://b/c/cluster.spec": Unable to list AWS regions: UnauthorizedOperation: You are not authorized',
          'error loading NodeupConfig "s3://b/c/x": getting location for bucket "b": operation error S3: HeadBucket, api error Forbidden: Forbidden']
        misses: ['unable to get bucket location from region "us-east-1"; scanning all regions: AccessDenied: Access Denied']

  - id: statestore.access-denied
    title: Reading the state store is denied
    explains: [keystore.keypair-missing, nodeup.failing, protokube.channels-apply-failed, etcd.no-quorum, apiserver.not-listening]
    rules:
      - from: [nodeup, protokube, etcd]
        when: ['@store', '@denied | status code: 403 | StatusCode: 403 | does not have storage.objects']
        unless: '@store-aside | @fetch | error downloading content from'
        samples: ['error loading Cluster "s3://b/c/cluster.spec": error fetching s3://b/c/cluster.spec: AccessDenied: Access Denied',
          'error loading NodeupConfig "azureblob://c/x": RESPONSE 403 ERROR CODE: AuthorizationPermissionMismatch',
          'error building loader: error reading secret from "s3://b/c/secrets/dockerconfig": AccessDenied: Access Denied',
          'unexpected error running etcd cluster reconciliation loop: error refreshing control store: error listing s3://b/c/backups/etcd/main/control: AccessDenied']
        misses: ['unable to read bundle "s3://b/c/pki/private/ca/keyset.yaml", falling back to directory-list method: AccessDenied',
          'error during backup cleanup: error listing s3://b/c/backups/etcd/main: AccessDenied']

  - id: statestore.not-found
    title: The state store lacks something that nodeup needs
    explains: [statestore.region-lookup-denied, nodeup.failing, protokube.channels-apply-failed, apiserver.not-listening]
    rules:
      - from: [nodeup, protokube]
        when: ['@store', '@absent']
        unless: 'falling back to directory-list | @fetch | error downloading content from'
        samples: ['error loading InstanceGroup "s3://b/c/instancegroup/old": file does not exist', 'error loading Cluster "gs://b/c/cluster.spec": googleapi: Error 404: Not Found']
        misses: ['open /etc/kubernetes/x: file does not exist']
      - from: [nodeup-info]
        cleared_by: [bucket-found]
        when: ['unable to get bucket location', 'NoSuchBucket']
        samples: ['unable to get bucket location from region "eu-west-1"; scanning all regions: NoSuchBucket: The specified bucket does not exist']
        misses: ['found bucket in region "eu-west-1"']

  - id: statestore.unreachable
    title: The state store can't be reached
    explains: [statestore.region-lookup-denied, asset.download-failed, package.repo-unreachable, nodeup.failing, protokube.channels-apply-failed, etcd.no-quorum, apiserver.not-listening]
    rules:
      - from: [nodeup, protokube, etcd]
        when: ['@store | @region-lookup', '@network | ServiceUnavailable | InternalError']
        unless: '@store-aside | @fetch | error downloading content from'
        samples: ["error loading Cluster \"s3://b/c/cluster.spec\": Unable to list AWS regions: RequestError: send request failed\ncaused by: Post https://ec2.us-east-1.amazonaws.com/: dial tcp 198.51.100.4:443: i/o timeout"]
        misses: ['Reading file "s3://b/c/cluster.spec"']
      - from: [nodeup-info]
        cleared_by: [bucket-found]
        when: ['unable to get bucket location', '@network']
        unless: '@metadata | @no-credentials | proxyconnect'
        needs_support: true
        samples: ['unable to get bucket location from region "eu-west-1"; scanning all regions: RequestError: send request failed']
        misses: ['unable to get bucket location from region "eu-west-1"; scanning all regions: AccessDenied']
