causes:
  - id: cloud.imds-unreachable
    title: The instance metadata service can't be used
    about: It is switched off, blocked, sent through a proxy, or wants a token that this client doesn't get. The node's region and credentials come from it.
    explains: [cloud.no-credentials, cloud.api-unreachable, statestore.region-lookup-denied, statestore.unreachable, gossip.seeds-failed, nodeup.failing, etcd.volume]
    fix:
      - cloud: aws
        do: |
          On your workstation, check that HttpEndpoint is enabled, and see HttpTokens and the hop limit:
            aws ec2 describe-instances --instance-ids {instance_id} --query 'Reservations[].Instances[].MetadataOptions'
      - On this node, check that no firewall rule drops 169.254.169.254. With a proxy, that address belongs in spec.egressProxy.excludes.
      - 'For a client in a container, set spec.instanceMetadata.httpPutResponseHopLimit to 2; for a 401 from an old nodeup, httpTokens to optional (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'
    rules:
      - from: [nodeup, protokube, kubelet, etcd, cni, controller, static-pod, apiserver]
        when: ['@metadata', '@network | status code: 401 | StatusCode: 401 | status code: 403 | StatusCode: 403 | 401 Unauthorized | 401 - Unauthorized | 403 Forbidden | failed to get API token | fallback to IMDSv1 is disabled | access disabled to EC2 IMDS | StatusCode: 50 | status code: 50']
        unless: '@cloud-aside | proxyconnect | operation error ec2imds * StatusCode: 404'
        priority: 78
        samples: ['failed to get region from ec2 metadata: operation error ec2imds: GetRegion, request canceled, context deadline exceeded',
          "NoCredentialProviders: no valid providers in chain\ncaused by: EC2MetadataError: failed to make EC2Metadata request\n\tstatus code: 401, request id: "]
        misses: ['failed to get "ipv6-prefix" from ec2 meta-data: operation error ec2imds: GetMetadata, http response error StatusCode: 404']
      - from: [nodeup, protokube]
        when: ['from AWS metadata | from ec2 metadata | error querying ec2 metadata']
        unless: '@http-404 | file does not exist'
        priority: 30
        samples: ['error reading instance-id from AWS metadata: unexpected response']
        misses: ['error reading local-hostname from AWS metadata: status code: 404']
      - from: [kubelet, etcd, static-pod, controller, cni]
        when: ['failed to make EC2Metadata request | request to EC2 IMDS failed | EC2 instance metadata is not available']
        unless: '@cloud-aside | @http-404'
        priority: 30
        samples: ['failed to run Kubelet: could not init cloud provider "aws": unable to determine AWS zone: EC2MetadataError: failed to make EC2Metadata request']
        misses: ['error querying metadata for public-ipv4: failed to make EC2Metadata request, status code: 404']

  - id: cloud.no-credentials
    title: The instance has no cloud credentials
    about: It has no instance profile, the profile has no role, or the keys for the state store never reached it.
    grace: 1m
    explains: [statestore.region-lookup-denied, statestore.unreachable, gossip.seeds-failed, nodeup.failing, etcd.volume, apiserver.not-listening]
    fix:
      - cloud: aws
        do: |
          On your workstation, check that the instance has a profile, and that the profile holds a role:
            aws ec2 describe-iam-instance-profile-associations --filters Name=instance-id,Values={instance_id}
      - For an S3-compatible store, export S3_ENDPOINT, S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY where you run kops. From 1.27 only the control plane gets them.
      - '@apply-and-replace'
    rules:
      - from: [nodeup, protokube, kubelet, etcd, controller]
        when: ['@no-credentials | cannot be empty when S3_ENDPOINT | required S3_ENDPOINT env var | Missing environment variable [OS_ | DIGITALOCEAN_ACCESS_TOKEN is required | HCLOUD_TOKEN is required | .openstack/config: no such file | swift:// * error getting section of']
        unless: '@cloud-aside'
        priority: 76
        samples: ['generating random seed: NoCredentialProviders: no valid providers in chain. Deprecated.', 'S3_ACCESS_KEY_ID cannot be empty when S3_ENDPOINT is not empty',
          'error reading gs://b/c/cluster.spec: google: could not find default credentials',
          'error loading Cluster "swift://b/c/cluster.spec": error loading config file: open /root/.openstack/config: no such file or directory']
        misses: ['while getting AWS credentials NoCredentialProviders: no valid providers in chain. Deprecated.']

  - id: cloud.invalid-credentials
    title: The cloud rejects this node's credentials
    about: They have expired, belong to another partition or to a role that was recreated, or the region isn't enabled. More permissions won't help.
    explains: [statestore.region-lookup-denied, gossip.seeds-failed, bootstrap.sts-rejected, bootstrap.rejected, nodeup.failing, etcd.volume]
    fix:
      - On this node, rule out the clock with timedatectl.
      - In your cloud's console, check that the region (and, on AWS, its STS endpoint) is enabled. Renew any static keys where you run kops.
      - '@apply-and-replace'
    rules:
      - from: [nodeup, protokube, kubelet, etcd, controller, cni]
        when: ['InvalidClientTokenId | InvalidIdentityToken | IDPCommunicationError | InvalidAccessKeyId | ExpiredToken | InvalidToken: | AuthFailure | UnrecognizedClientException | SignatureDoesNotMatch | InvalidSignatureException | openstack * Authentication failed | swift:// * Authentication failed | googleapi: Error 401 | InvalidAuthenticationInfo | invalid_grant | unable to authenticate (unauthorized)']
        unless: '@cloud-aside | from STS: | @controller-said'
        priority: 76
        samples: ['error describing instances: AuthFailure: AWS was not able to validate the provided access credentials',
          'error building openstack authenticated client: Authentication failed',
          'could not init cloud provider "aws": WebIdentityErr: failed to retrieve credentials caused by: InvalidIdentityToken: No OpenIDConnect provider found']
        misses: ['failed to verify token: received status code 403 from STS: <Code>SignatureDoesNotMatch</Code>',
          'error getting credentials from ECR for 1.dkr.ecr.us-east-1.amazonaws.com UnrecognizedClientException: invalid']
      - from: [nodeup-info]
        when: ['unable to get bucket location', 'InvalidToken: | InvalidAccessKeyId | ExpiredToken']
        hint: true
        samples: ['unable to get bucket location from region "us-east-1"; scanning all regions: InvalidAccessKeyId: The key does not exist']
        misses: ['unable to get bucket location from region "us-east-1"; scanning all regions: AccessDenied: Access Denied']

  - id: cloud.api-denied
    title: A policy denies a cloud call that the boot needs
    about: The node's role lacks the action, or a permissions boundary, an endpoint policy or a service control policy denies it.
    capture: ['to perform: (?P<action>[\w-]+:\w+)', 'assumed-role/(?P<iam_role>[\w.+=,@-]+)']
    notes: ['The call is {action}.']
    explains: [gossip.seeds-failed, nodeup.failing, etcd.volume, controller.node-identify-failed, cni.pod-cidr-missing, cni.not-initialized]
    fix:
      - 'Allow {action} for this node''s role. An "explicit deny" has to be lifted in the policy that the error names; no Allow overrides it.'
      - '@role-policy'
      - '@apply'
      - '@retries'
    rules:
      - from: [nodeup, protokube, kubelet, etcd, controller, cni]
        when: ['@denied', '@cloud-call']
        unless: '@cloud-aside | @region-lookup'
        samples: ['generating random seed: AccessDeniedException: User: arn:aws:sts::1:assumed-role/n/i-1 is not authorized to perform: kms:GenerateRandom']
        misses: ['Unable to list AWS regions: operation error EC2: DescribeRegions, api error UnauthorizedOperation']
      - from: [nodeup, protokube, cni]
        when: ['@denied']
        unless: '@cloud-aside'
        named_only: true
        priority: 25
        samples: ['error tagging the instance: UnauthorizedOperation: You are not authorized to perform this operation.']
        misses: ['Unable to read bucket encryption policy for "b": AccessDenied']

  - id: cloud.api-unreachable
    title: A cloud API can't be reached
    about: The subnet has no route to it, no VPC endpoint for it, or its name doesn't resolve.
    capture: ['"?https://(?P<host>[\w.-]+)']
    notes: ['The endpoint is {host}.', {kops: 1.22-1.35, cloud: aws, do: 'nodeup''s first call is to KMS, so a VPC without NAT needs a KMS endpoint too.'}]
    explains: [gossip.seeds-failed, nodeup.failing, etcd.volume, apiserver.not-listening]
    fix:
      - |
        On this node, test the path:
          curl -sS -m 10 -o /dev/null https://{host}/
      - In your cloud's console, give the subnet a NAT route or a VPC endpoint for that service, and allow TCP 443 out.
      - '@retries'
    rules:
      - from: [nodeup, protokube, kubelet, etcd]
        when: ['@cloud-call', '@network']
        unless: '@cloud-aside | @region-lookup'
        samples: ["generating random seed: RequestError: send request failed\ncaused by: Post \"https://kms.eu-west-1.amazonaws.com/\": dial tcp 198.51.100.9:443: i/o timeout"]
        misses: ['AWS API Request: ec2/DescribeInstances']

  - id: cloud.proxy-failed
    title: The egress proxy is down or refuses the request
    about: Everything that leaves the node goes through it, so what was being fetched doesn't matter.
    explains: [userdata.download-failed, cloud.api-unreachable, statestore.unreachable, asset.download-failed, package.repo-unreachable, runtime.image-pull]
    fix:
      - |
        On this node, see which proxy is set and whether it answers:
          grep -i proxy /etc/environment
      - Repair the proxy, or allow the host on it. nodeup then recovers by itself.
      - 'If the address or the excludes are wrong, correct spec.egressProxy on your workstation (kops edit cluster {cluster}), then apply and replace the node.'
    rules:
      - from: [boot]
        when: ['proxyconnect tcp | Proxy Authentication Required | from proxy after CONNECT | CONNECT tunnel failed | Could not resolve proxy | Proxy tunneling failed']
        priority: 80
        samples: ['Get "https://dl.example/x": proxyconnect tcp: dial tcp 10.0.0.8:3128: connect: connection refused']
        misses: ['Using iptables Proxier.']
      - from: [nodeup, nodeup-info, protokube]
        when: [': Forbidden | : Service Unavailable | : Bad Gateway']
        regex: '(Get|Head|Post|Put) "?https://\S+: (Forbidden|Service Unavailable|Bad Gateway)'
        unless: 'error downloading url | unable to get bucket location | /api/v1/ | /apis/'
        priority: 80
        samples: ['error doing HTTP fetch of "https://dl.example/x": Get "https://dl.example/x": Forbidden']
        misses: ['error fetching s3://b/k: Forbidden: Forbidden']

  - id: cloud.throttled
    title: A cloud API is throttling this node
    about: The account has used up its request rate, often because many instances started at once.
    grace: 2m
    explains: [gossip.seeds-failed, nodeup.failing, etcd.volume]
    fix:
      - In your cloud's console, find what makes the calls (on AWS, CloudTrail). Scale in smaller steps, or ask for a higher quota.
      - '@retries'
    rules:
      - from: [nodeup, protokube, kubelet, etcd]
        when: ['RequestLimitExceeded | Throttling: | ThrottlingException | Rate exceeded | SlowDown: | rateLimitExceeded | googleapi: Error 429']
        unless: '@cloud-aside | client-side throttling | pull QPS'
        priority: 74
        samples: ['error describing instances: RequestLimitExceeded: Request limit exceeded.']
        misses: ['Waited for 1.1s due to client-side throttling: not priority and fairness']
      - from: [nodeup]
        when: ['retry quota exceeded']
        priority: 15
        samples: ['failed to get rate limit token, retry quota exceeded, 0 available, 5 requested']
        misses: ['resource quota evaluation timed out']

  - id: cloud.tag-missing
    title: The instance lacks a tag that kOps relies on
    about: kOps's components learn their cluster and instance group from the instance's tags.
    explains: [gossip.seeds-failed, controller.node-identify-failed, bootstrap.node-config-missing, unit.crash-loop]
    fix:
      - In your cloud's console, check the instance for KubernetesCluster and kops.k8s.io/instancegroup, and stop whatever removes them.
      - '@apply-and-replace'
    rules:
      - from: [protokube, nodeup, kubelet, etcd, controller, static-pod]
        when: ['not found on this instance | cluster-id is required | AWS cloud failed to find ClusterID | tag not set on instance | did not find * tag on instance']
        priority: 60
        samples: ['Error initializing AWS: "Cluster tag \"KubernetesCluster\" not found on this instance (\"i-1\")"']
        misses: ['cluster-id: a.example.com']
