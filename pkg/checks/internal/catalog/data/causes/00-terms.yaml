# Inner errors, which say why, and envelopes, which say what was being done. Rules combine them as "@name".
terms:
  no-such-host: ['no such host', 'Name or service not known', 'NXDOMAIN']
  resolver-failed: ['server misbehaving', 'lookup * read udp', 'lookup * dial udp', 'lookup * :53: i/o timeout', 'lookup * :53: read',
    'Temporary failure in name resolution', 'Try again later * lookup']
  refused: ['connection refused', 'was refused - did you specify']
  dropped: [': EOF', 'unexpected EOF', 'connection reset by peer', 'http2: client connection lost', 'write tcp * use of closed network connection']
  no-path: ['i/o timeout', 'connection timed out', 'no route to host', 'network is unreachable', 'TLS handshake timeout',
    'request canceled', 'Client.Timeout', 'timeout awaiting response headers', 'context deadline exceeded', 'operation timed out', 'host is down']
  network: ['@no-such-host', '@resolver-failed', '@refused', '@dropped', '@no-path', 'send request failed', 'request send failed', 'dial tcp']
  denied: ['AccessDenied', 'Access Denied', 'UnauthorizedOperation', 'not authorized to perform', 'explicit deny', 'api error Forbidden',
    'Forbidden: Forbidden', 'AllAccessDisabled', 'KMS.DisabledException', 'googleapi: Error 403', 'AuthorizationPermissionMismatch',
    'AuthorizationFailed', 'AuthorizationFailure', 'RESPONSE 403', 'Request forbidden', 'but got 403 instead', 'Insufficient Permission']
  http-404: ['StatusCode: 404', 'status code: 404', '404 - Not Found', '404 Not Found']
  absent: ['file does not exist', 'NoSuchBucket', 'NoSuchKey', 'api error NotFound', 'HeadBucket * StatusCode: 404', 'googleapi: Error 404',
    'BlobNotFound', 'ContainerNotFound', 'Resource not found', 'but got 404 instead', 'object doesnt exist', 'bucket doesnt exist']
  store: ['error loading Cluster', 'error loading InstanceGroup', 'error loading NodeupConfig', 'unable to read bundle', 'error reading etcd manifest',
    'healthcheck manifest', 'kops-channels manifest', 'error reading addons from', 'error reading manifest', 'error fetching s3://',
    'error listing s3://', 'error reading s3://', 'error reading gs://', 'error listing gs://', 'azureblob://', 'swift://',
    'error fetching do://', 'from keystore', 'error reading cluster configuration', 'error reading secret', 'error fetching secret', 'error refreshing control store',
    's3:// * /pki/', 'gs:// * /pki/', 's3:// * /secrets/', 'gs:// * /secrets/']
  # Reads and writes of the store that a boot survives.
  store-aside: ['falling back to directory-list', 'during backup', 'to do backup', 'error copying * /backups/', 'error writing * /backups/']
  store-object: ['/cluster.spec', '/cluster-completed.spec', '/igconfig/', '/pki/issued/', '/pki/private/', '/addons/', '/instancegroup/']
  region-lookup: ['Unable to list AWS regions', 'listing AWS regions', 'Could not retrieve location for AWS bucket', 'getting location for bucket',
    'did not return a bucket region']
  metadata: ['ec2imds', 'ec2metadata', 'ec2 metadata', 'AWS metadata', 'ec2 meta-data', 'EC2 IMDS', '169.254.169.254', 'fd00:ec2::254',
    'metadata.google.internal', 'IMDSv2 token', 'from GCE metadata', 'openstack metadata']
  no-credentials: ['NoCredentialProviders', 'no valid providers in chain', 'no EC2 IMDS role found', 'no EC2 instance role found',
    'EC2RoleRequestError', 'EC2 IMDS role credentials', 'failed to refresh cached credentials', 'could not find default credentials',
    'GCE metadata instance/service-accounts * not defined', 'ManagedIdentityCredential', 'Identity not found',
    'NoCredentialsError', 'Unable to locate credentials']
  cloud-call: ['generating random seed', 'error describing instances', 'failed to get machine type', 'describing instance type',
    'lifecylce action', 'lifecycle action', 'lifecycle hook', 'failed to assign prefix', 'error querying for EC2 instance', 'error listing AWS instances',
    'operation error EC2', 'operation error KMS', 'operation error Auto Scaling', 'https://ec2.', 'https://kms.', 'https://autoscaling.',
    'Error initializing AWS', 'Error initializing cloud', 'could not init cloud provider', 'perform: ec2:', 'perform: kms:GenerateRandom',
    'perform: autoscaling:', 'ipamd init:', 'ipamd: can not initialize', 'error querying for EC2 volumes', 'compute.googleapis.com']
  # Cloud errors that a boot survives.
  cloud-aside: ['while getting AWS credentials', 'credentials from ECR', 'error when calling AWS APIs', 'credential provider plugin', 'from provider plugin', 'Unable to read bucket encryption', 'load balancer', 'falling back to IMDSv1',
    'unable to get region from metadata', 'unable to get bucket location', '@store-aside', 'failed to pull', 'ErrImagePull', 'CreateTags', 'route controller']
  # A port needs the character after it, or it would match the start of a random source port.
  controller-port: [':3988/', ':3988:', 'Post http * /bootstrap:']
  controller-lookup: ['lookup kops-controller.internal', 'node config from server: lookup', 'BootstrapClient: lookup']
  controller-said: ['bootstrap returned status code', 'kops-controller returned status code', 'failed to verify token', 'verify err:']
  fetch: ['error adding asset', 'error doing HTTP fetch', 'error downloading HTTP content', 'error doing HEAD on', 'failed to download image',
    'error response from http', 'unexpected response from http']
  package: ['error installing package', 'error update packages', 'error updating packages', 'list of available packages', 'dpkg --configure -a',
    'error listing installed packages', 'error installing local package']
  api-call: ['Unable to register node', 'Failed to ensure lease', 'failed to ensure node lease', 'Failed to list', 'Failed to watch',
    'Error updating node status', 'error getting node', 'Unable to write event', 'Failed to contact API server', 'Failed creating a mirror pod',
    'Failed to get status for pod', 'Failed to update lease', 'failed to update node lease', 'error retrieving resource lock', 'Failed to retrieve node info',
    'error querying kubernetes version', 'failed to connect to the apiserver', '@kubectl-cant-connect',
    'cannot create certificate signing request', '/api/v1/', '/apis/', '/version', '/healthz?timeout', '/api?timeout']
  kubectl-cant-connect: ['Unable to connect to the server', 'The connection to the server']
  local-api: ['127.0.0.1:443:', '127.0.0.1:8080:', '127.0.0.1:6443:', '[::1]:443:', '[::1]:8080:', '[::1]:6443:', 'https://127.0.0.1/', 'https://127.0.0.1:443/',
    'server 127.0.0.1', 'https://localhost']
  # The first address of the service range, which only pods call. 127.0.0.1 ends the same way, so rules rule that out.
  service-address: ['.0.1:443:', '.0.1:443/', ':5e4f:ce::1]:443', 'kubernetes.default.svc']
  local-etcd: ['127.0.0.1:4001:', '127.0.0.1:4002:', '127.0.0.1:2379', 'localhost:4001', 'localhost:2379', '[::1]:2379']
  # Requests that look like calls to the API server, but go to a pod.
  call-to-pod: ['probe', 'webhook', 'failing or missing response', 'error trying to reach service', 'OpenAPI', 'metrics.k8s.io', 'lifecycle hook', ':10250:']
  # Certificate errors that concern some other client or service.
  others-tls: ['TLS handshake error from', 'webhook', 'metrics.k8s.io', 'OpenAPI', 'aggregat * failing or missing response', 'oidc authenticator', 'probe failed', ':10250',
    'PullImage', 'Pull image', 'ErrImagePull', 'failed to pull']
  boot-image: ['/pause', 'pause:', 'pause-amd64', 'sandbox image', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kube-proxy', '/etcd', 'etcd-manager',
    'kops-controller', 'dns-controller', 'kops-utils', 'cloud-controller-manager', 'protokube', 'calico', 'cilium', 'flannel', 'weave-kube', 'weave-net', '/canal-',
    'amazon-k8s-cni', 'aws-node', 'kube-router', 'kindnet']
  cni-name: ['calico', 'cilium', 'flannel', 'weave', 'canal', 'amazon-k8s-cni', 'aws-node', 'kube-router', 'kindnet']
  cni-words: ['@cni-name', 'subsys=', 'felix', 'kube-peers', 'ipamd', 'startup.go', 'plugin type=', 'networkPlugin', 'K8S Server', 'communicating with apiserver', 'CNI kubeconfig',
    'ClusterInformation', 'SubnetManager', 'connecting to datastore']
  # What a program says of a value that it won't take.
  rejected-value: ['must be specified', 'must be set', 'must be a ', 'must be greater', 'must be less', 'must be between', 'must be one of', 'must match', 'must not be', 'cannot be set',
    'cannot be used', 'can only be used', 'is required', 'are required', 'invalid value', 'Unsupported value', 'invalid configuration', 'mutually exclusive', 'is not a valid', 'not a valid',
    'strict decoding error', 'error converting YAML', 'cannot unmarshal', 'unknown field', 'invalid CIDR', 'invalid duration', 'missing unit in duration', 'no kind * is registered']
  pod-failing: ['CrashLoopBackOff', 'restarting failed container', 'RunContainerError', 'CreateContainerError', 'CreateContainerConfigError', 'StartError', 'failed liveness probe', 'failed startup probe',
    'ContainerCannotRun', 'terminated reason=Error', 'terminated reason=OOMKilled', 'Init:Error', '0/1 Error', '0/2 Error', '1/2 Error', '0/1 OOMKilled']
  bad-option: ['unknown flag:', 'unknown shorthand flag', 'flag provided but not defined', 'unrecognized feature gate', 'feature is locked to',
    'invalid argument * for --', 'bad flag syntax', 'unrecognized key:', 'flag needs an argument']
