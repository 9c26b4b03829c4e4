every_cause: {usual_stage: config, only_nodeup_needs: true}

causes:
  - id: cloud.imds-unreachable
    title: The instance metadata service can't be used
    explains: [userdata.download-failed, cloud.no-credentials, cloud.api-unreachable, statestore.region-lookup-denied, statestore.unreachable, gossip.seeds-failed, nodeup.failing, etcd.volume]
    rules:
      - from: [nodeup, protokube, kubelet, etcd, cni, controller, static-pod, apiserver]
        when: ['@metadata', '@network | status code: 401 | StatusCode: 401 | status code: 403 | StatusCode: 403 | 401 Unauthorized | 401 - Unauthorized | 403 Forbidden | failed to get API token | fallback to IMDSv1 is disabled | access disabled to EC2 IMDS | StatusCode: 50 | status code: 50']
        unless: '@cloud-aside | proxyconnect | operation error ec2imds * StatusCode: 404'
        level: underlying
        samples: ['failed to get region from ec2 metadata: operation error ec2imds: GetRegion, request canceled, context deadline exceeded',
          "NoCredentialProviders: no valid providers in chain\ncaused by: EC2MetadataError: failed to make EC2Metadata request\n\tstatus code: 401, request id: "]
        misses: ['failed to get "ipv6-prefix" from ec2 meta-data: operation error ec2imds: GetMetadata, http response error StatusCode: 404']
      - from: [nodeup, protokube]
        when: ['from AWS metadata | from ec2 metadata | error querying ec2 metadata']
        unless: '@http-404 | file does not exist'
        level: symptom
        samples: ['error reading instance-id from AWS metadata: unexpected response']
        misses: ['error reading local-hostname from AWS metadata: status code: 404']
      - from: [kubelet, etcd, static-pod, controller, cni]
        when: ['failed to make EC2Metadata request | request to EC2 IMDS failed | EC2 instance metadata is not available']
        unless: '@cloud-aside | @http-404'
        level: symptom
        samples: ['failed to run Kubelet: could not init cloud provider "aws": unable to determine AWS zone: EC2MetadataError: failed to make EC2Metadata request']
        misses: ['error querying metadata for public-ipv4: failed to make EC2Metadata request, status code: 404']
      - from: [userdata]
        when: ['== Failed to get an IMDS token']
        samples: ['== Failed to get an IMDS token ==']
        misses: ['== Failed to get the instance profile name ==']
      - from: [userdata]
        when: ['Giving up on md from | Unable to get API token | IMDSs HTTP endpoint is probably disabled']
        samples: ['DataSourceEc2.py[CRITICAL]: Giving up on md from [http://169.254.169.254/latest/meta-data/instance-id] after 120 seconds']
        misses: ['url_helper.py[WARNING]: Calling http://169.254.169.254/latest/meta-data/instance-id failed [0/120s]']

  - id: cloud.no-credentials
    title: The instance has no cloud credentials
    grace: 1m
    explains: [controller.cloud-provider-failed, cni.agent-failing, userdata.download-failed, statestore.region-lookup-denied, statestore.unreachable, gossip.seeds-failed, nodeup.failing, etcd.volume, apiserver.not-listening]
    rules:
      - from: [nodeup, protokube, kubelet, etcd, controller, static-pod, cni]
        when: ['@no-credentials | cannot be empty when S3_ENDPOINT | required S3_ENDPOINT env var | Missing environment variable [OS_ | DIGITALOCEAN_ACCESS_TOKEN is required | HCLOUD_TOKEN is required | .openstack/config: no such file | swift:// * error getting section of']
        unless: '@cloud-aside'
        level: underlying
        samples: ['generating random seed: NoCredentialProviders: no valid providers in chain. Deprecated.', 'S3_ACCESS_KEY_ID cannot be empty when S3_ENDPOINT is not empty',
          'error reading gs://b/c/cluster.spec: google: could not find default credentials',
          'error loading Cluster "swift://b/c/cluster.spec": error loading config file: open /root/.openstack/config: no such file or directory']
        misses: ['while getting AWS credentials NoCredentialProviders: no valid providers in chain. Deprecated.']
      - from: [userdata]
        when: ['== Failed to get the instance profile | == Failed to get a service account token | == Failed to get a managed identity token']
        samples: ['== Failed to get the instance profile name ==']
        misses: ['== Failed to get an IMDS token ==']

  - id: cloud.invalid-credentials
    title: The cloud rejects this node's credentials
    explains: [cni.agent-failing, controller.cloud-provider-failed, statestore.region-lookup-denied, gossip.seeds-failed, bootstrap.sts-rejected, bootstrap.rejected, nodeup.failing, etcd.volume]
    rules:
      - from: [nodeup, protokube, kubelet, etcd, controller, cni, static-pod]
        when: ['InvalidClientTokenId | InvalidIdentityToken | IDPCommunicationError | InvalidAccessKeyId | ExpiredToken | InvalidToken: | AuthFailure | UnrecognizedClientException | SignatureDoesNotMatch | InvalidSignatureException | openstack * Authentication failed | swift:// * Authentication failed | googleapi: Error 401 | InvalidAuthenticationInfo | invalid_grant | unable to authenticate (unauthorized)']
        unless: '@cloud-aside | from STS: | @controller-said'
        level: underlying
        samples: ['error describing instances: AuthFailure: AWS was not able to validate the provided access credentials',
          'error building openstack authenticated client: Authentication failed',
          'could not init cloud provider "aws": WebIdentityErr: failed to retrieve credentials caused by: InvalidIdentityToken: No OpenIDConnect provider found']
        misses: ['failed to verify token: received status code 403 from STS: <Code>SignatureDoesNotMatch</Code>',
          'error getting credentials from ECR for 1.dkr.ecr.us-east-1.amazonaws.com UnrecognizedClientException: invalid']
      - from: [nodeup-info]
        when: ['unable to get bucket location', 'InvalidToken: | InvalidAccessKeyId | ExpiredToken']
        needs_support: true
        samples: ['unable to get bucket location from region "us-east-1"; scanning all regions: InvalidAccessKeyId: The key does not exist']
        misses: ['unable to get bucket location from region "us-east-1"; scanning all regions: AccessDenied: Access Denied']
      - from: [nodeup, protokube, kubelet, etcd, controller, static-pod]
        when: ['oauth2/token | oauth2/v2.0/token | /v3/auth/tokens | adal: Refresh request failed', '400 Bad Request | 401 Unauthorized | StatusCode=40 | Status Code = 40 | AADSTS']
        unless: '@metadata'
        level: underlying
        samples: ['POST https://login.microsoftonline.com/t/oauth2/token failed: StatusCode=401']
        misses: ['POST https://login.microsoftonline.com/t/oauth2/token: dial tcp: i/o timeout']

  - id: cloud.api-denied
    title: A policy denies a cloud call that the boot needs
    explains: [controller.cloud-provider-failed, cni.agent-failing, gossip.seeds-failed, nodeup.failing, etcd.volume, controller.node-identify-failed, cni.pod-cidr-missing, cni.not-initialized]
    rules:
      - from: [nodeup, protokube, kubelet, etcd, controller, cni, static-pod]
        when: ['@denied', '@cloud-call']
        unless: '@cloud-aside | @region-lookup'
        samples: ['generating random seed: AccessDeniedException: User: arn:aws:sts::1:assumed-role/n/i-1 is not authorized to perform: kms:GenerateRandom']
        misses: ['Unable to list AWS regions: operation error EC2: DescribeRegions, api error UnauthorizedOperation']
      - from: [nodeup, protokube, cni]
        when: ['@denied']
        unless: '@cloud-aside | @controller-said | @package | error doing systemd'
        known_component_only: true
        level: symptom
        samples: ['error tagging the instance: UnauthorizedOperation: You are not authorized to perform this operation.']
        misses: ['Unable to read bucket encryption policy for "b": AccessDenied']

  - id: cloud.api-unreachable
    title: A cloud API can't be reached
    explains: [controller.cloud-provider-failed, cni.agent-failing, gossip.seeds-failed, nodeup.failing, etcd.volume, apiserver.not-listening]
    rules:
      - from: [nodeup, protokube, kubelet, etcd, cni, controller]
        when: ['@cloud-call', '@network']
        unless: '@cloud-aside | @region-lookup'
        samples: ["generating random seed: RequestError: send request failed\ncaused by: Post \"https://kms.eu-west-1.amazonaws.com/\": dial tcp 198.51.100.9:443: i/o timeout"]
        misses: ['AWS API Request: ec2/DescribeInstances']

  - id: cloud.proxy-failed
    title: The egress proxy is down or refuses the request
    explains: [userdata.download-failed, cloud.api-unreachable, statestore.unreachable, asset.download-failed, package.repo-unreachable, runtime.image-pull]
    rules:
      - from: [boot, nodeup-info]
        when: ['proxyconnect tcp | Proxy Authentication Required | from proxy after CONNECT | CONNECT tunnel failed | Could not resolve proxy | Proxy tunneling failed']
        level: underlying
        samples: ['Get "https://dl.example/x": proxyconnect tcp: dial tcp 10.0.0.8:3128: connect: connection refused']
        misses: ['Using iptables Proxier.']
      - from: [nodeup, nodeup-info, protokube]
        when: [': Forbidden | : Service Unavailable | : Bad Gateway']
        regex: '(Get|Head|Post|Put) "?https://\S+: (Forbidden|Service Unavailable|Bad Gateway)'
        unless: 'error downloading url | unable to get bucket location | /api/v1/ | /apis/'
        level: underlying
        samples: ['error doing HTTP fetch of "https://dl.example/x": Get "https://dl.example/x": Forbidden']
        misses: ['error fetching s3://b/k: Forbidden: Forbidden']

  - id: cloud.throttled
    title: A cloud API is throttling this node
    grace: 2m
    explains: [gossip.seeds-failed, nodeup.failing, etcd.volume]
    rules:
      - from: [nodeup, protokube, kubelet, etcd]
        when: ['RequestLimitExceeded | Throttling: | ThrottlingException | Rate exceeded | SlowDown: | rateLimitExceeded | googleapi: Error 429']
        unless: '@cloud-aside | error on AWS request | Retryable error | client-side throttling | pull QPS'
        level: underlying
        samples: ['error describing instances: RequestLimitExceeded: Request limit exceeded.']
        misses: ['Waited for 1.1s due to client-side throttling: not priority and fairness']
      - from: [nodeup]
        when: ['retry quota exceeded']
        level: symptom
        samples: ['failed to get rate limit token, retry quota exceeded, 0 available, 5 requested']
        misses: ['resource quota evaluation timed out']
      - from: [protokube, nodeup, kubelet, etcd, controller] # the SDK tries again
        when: ['Got RequestLimitExceeded error on AWS request | Retryable error * RequestLimitExceeded | Retryable error * Throttling']
        needs_support: true
        samples: ['Got RequestLimitExceeded error on AWS request (ec2::DescribeInstances)']
        misses: ['AWS request: ec2 DescribeInstances']

  - id: cloud.tag-missing
    title: The instance lacks a tag that kOps relies on
    explains: [controller.cloud-provider-failed, gossip.seeds-failed, controller.node-identify-failed, bootstrap.node-config-missing, unit.crash-loop]
    rules:
      - from: [protokube, nodeup, kubelet, etcd, controller, static-pod]
        when: ['not found on this instance | cluster-id is required | AWS cloud failed to find ClusterID | no ClusterID Found | tag not set on instance | did not find * tag on instance']
        samples: ['Error initializing AWS: "Cluster tag \"KubernetesCluster\" not found on this instance (\"i-1\")"']
        misses: ['cluster-id: a.example.com']
