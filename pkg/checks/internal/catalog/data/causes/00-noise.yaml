# Errors that sound nodes print.
terms:
  noise: ['@script-noise', '@nodeup-noise', '@protokube-noise', '@runtime-noise', '@kubelet-noise', '@control-plane-noise', '@etcd-noise', '@kubectl-noise',
    '@container-churn-noise', '@controller-noise', '@cni-noise']
  script-noise: ['curl: command not found', 'wget: command not found', 'ensure machine-id configured', 'ci-info:', 'Fallback datasource', 'SSH HOST KEY',
    'no authorized SSH keys', 'is already the newest version', 'already installed', 'Total   % Received', 'Attempting download with', 'Failed to check for latest',
    'debconf: unable to', 'dpkg-preconfigure: unable to', 'deprecat', 'set -o errexit', 'pipefail', 'awaiting response']
  nodeup-noise: ['will treat as not', 'did not have ExecMainStartTimestamp', 'in Service::GetDependencies', 'Unable to find task', 'not yet implemented',
    'falling back to IMDSv1', 'Response has no supported checksum', 'DNSZone not specified', 'implies gossip DNS', 'CA private key was not found']
  protokube-noise: ['Cannot connect to ourself', 'Multiple connections to', 'connection shutting down due to error', 'error during connection attempt',
    'failed to join cluster', 'memberlist: ', 'No such container: protokube', 'container protokube in namespace', 'task protokube not found']
  runtime-noise: ['skip loading plugin', 'skip plugin', 'failed to load plugin io.containerd.snapshotter', 'could not use snapshotter', 'cleanup warnings', 'shim disconnected',
    'failed to load cni during init', 'failed to reload cni configuration', 'failed to initialize a tracing processor', 'invalid metric type', 'failed to load plugin * tracing',
    'ContainerStatus for * not found', 'ContainerStatus for * failed', 'error while dialing containerd', 'mountpoint for pids not found', 'Your kernel does not support', 'Your kernel doesnt support',
    'ignoring event', 'cleaning up dead shim', 'Failed to get podSandbox status for container event', 'ttrpc: received message on inactive stream', 'ExecSync for',
    'failed to handle container TaskExit', 'get state for', 'unknown status', 'error from *cgroupsv2.Manager.EventChan', 'Not using native diff', 'failed to retrieve * version',
    'Ignoring unknown key in TOML', 'Configuration migrated from version', 'error encountered during stream', 'failed to delete shim', 'failed to clean up after shim', 'copy shim log']
  kubelet-noise: ['has been deprecated', 'invalid capacity 0 on image filesystem', 'Image garbage collection failed once', 'pleg has yet to be successful',
    'status check may not have completed yet', 'ContainerStatus from runtime service failed', 'DeleteContainer returned error',
    'Failed to get node when trying to set owner ref',
    'Failed creating a mirror pod * already exists', 'Failed creating a mirror pod * PriorityClass', 'RuntimeConfig from runtime service failed', 'Flexvolume plugin directory',
    'checkpoint is not found', 'separate container filesystem', 'Unable to read manifest path', 'Unable to read config path', 'Failed to get the info of the filesystem',
    'unable to find data in memory cache', 'unable to find data for container', 'Failed to get system container stats', 'Nameserver limits', 'Registration of the * factory failed',
    'Failed to process watch event', 'unable to connect to Rkt', 'unable to connect to CRI-O', 'hairpin mode', 'Partial failure issuing cadvisor', 'Orphaned pod * found',
    'failed to get summary stats', 'Failed to get status for pod * is forbidden', 'no relationship found between node',
    'Couldnt get configMap', 'Couldnt get secret', 'not have completed yet', 'Container not found in pods containers', 'No cloud provider specified', 'MachineID in any of',
    'The manifest file is empty', 'Failed to initialize iptables rules', 'Failed to ensure that * chain exists', 'CPUAccounting not enabled', 'MemoryAccounting not enabled',
    'Could not configure a source for OOM detection', 'will not be pruned by the image garbage collector', 'Failed to update stats for container',
    'Error updating node status, will retry * the object has been modified', 'Failed to update lease * the object has been modified', 'watch of * ended with', 'too old resource version',
    'Unable to fetch container log stats', 'Failed to delete cgroup paths', 'cgroup v1 support is in maintenance mode', 'Using cgroup v1']
  control-plane-noise: ['http: TLS handshake error from', 'Skipping API', 'No authentication-kubeconfig provided',
    'No authorization-kubeconfig provided', 'Continuing without authentication configuration', 'To require authentication configuration lookup', 'configmap/extension-apiserver-authentication',
    'configmaps extension-apiserver-authentication', 'is forbidden: User system:kube-scheduler', 'is forbidden: User system:kube-controller-manager', 'operation was canceled', 'context canceled',
    'use of closed network connection', 'Resetting endpoints for master service', 'Unable to remove old endpoints', 'Kube-proxy configuration may be incomplete', 'Neither --kubeconfig nor --master',
    'the object has been modified', 'OpenAPI', 'metrics.k8s.io', 'Skipping a disabled controller', 'Failed to start service controller', 'but no cloud provider specified',
    'Failed to update statusUpdateNeeded', 'Missing timestamp for Node', 'Unknown proxy mode', 'Flag proxy-mode', 'Authorization is disabled', 'Authentication is disabled', 'Failed to load kernel module',
    'is deprecated', 'Error getting keys', 'Invalid format for AWS instance', 'MinimumReplicasUnavailable', 'serviceaccount * not found', 'No endpoints for kubernetes service', 'Setting the node IP',
    'Failed to retrieve node IP', 'Error while syncing ConfigMap * already exists', 'Found stale data, removed previous endpoints', 'Removing nodes from', 'Couldnt find controller * is disabled']
  etcd-noise: ['took too long', 'simple token is not cryptographically signed', 'rejected connection * :EOF', 'rejected connection * connection reset by peer', 'exited * signal: killed',
    'slow fdatasync', 'leader failed to send out heartbeat', 'we are not leader',
    'Running http and grpc server on single port', 'check file permission', 'server is likely overloaded', 'failed to send out heartbeat on time', 'waiting for ReadIndex response',
    'ignoring client auto TLS', 'recommended to set', 'isnt recommended to use default name', 'skipped leadership transfer', 'stopping grpc server', 'stopped grpc server',
    'stopping secure grpc server', 'stopped secure grpc server', 'setting up serving from embedded etcd failed', 'cannot detect storage schema version', 'failed to update storage version']
  kubectl-noise: ['#failure=', 'VALIDATION ERRORS', 'Validation Failed', 'cluster not yet healthy', 'node.kubernetes.io/not-ready:No', 'node.kubernetes.io/unreachable:No', 'terminationMessage',
    'terminationGracePeriod', 'failureThreshold', 'timeoutSeconds', 'PodSandbox with no error', 'KubeletHasSufficient', 'KubeletHasNo', 'kubelet has sufficient', 'kubelet has no disk pressure',
    'Total limits may be over 100 percent', '<unknown>', 'requiredDuringScheduling', 'terminated:', 'State: Terminated', 'Non-terminated Pods', 'Reason: Error']
  # What follows when pods come and go.
  container-churn-noise: ['RemoveStaleState', 'Failed to find container info', 'Error: No such container', 'Failed to remove container * not found', 'StopPodSandbox * not found',
    'container to stop must be in running or unknown state', 'failed to read podLogsRootDirectory', 'Failed to create existing container', 'Couldnt find network status for',
    'failed to read pod IP from plugin/docker', 'Unable to retrieve pull secret', 'Unable to retrieve some image pull secrets', 'MountVolume.SetUp failed * not registered',
    'Error preparing data for projected volume', 'Path does not exist path=/var/lib/kubelet/pods', 'Error proxying data from', 'failed to exec in container', 'ttrpc: closed',
    'Container failed to exit within', 'failed to collect filesystem stats', 'failed to add inotify watch for * memory.events', 'unable to parse max as a uint',
    'Setting volume ownership for', 'Deleted mirror pod', 'Trying to delete pod', 'using lenient decoding', 'loading cgroup for']
  controller-noise: ['failed to list *v1.PartialObjectMetadata', 'unable to retrieve the complete list of server APIs', 'failed to discover some groups', 'stale GroupVersion discovery',
    'couldnt get resource list for', 'Error syncing endpoint slices', 'EndpointSlice informer cache is out of date', 'because it is being terminated', 'failed to compute desired number of replicas',
    'Error getting instance metadata for node addresses * instance not found', 'error checking if node * is shutdown', 'Failed to update lock optimistically', 'Failed to update lease optimistically',
    'Post-timeout activity', 'would violate PodSecurity', 'is in use, skipping', 'nodePortAddresses is unset',
    '[-]poststarthook/ * failed: not finished', 'is forbidden: User system:kube-proxy', 'nfacct']
  cni-noise: ['assuming not on kubeadm', 'assuming not on rancher', 'Failed to remove * /var/lib/calico/shutdownTS', 'Ignore the error if * built-in',
    'Watch channel closed by remote', 'Watch error received from Upstream', 'Failed to auto-detect host MTU', 'Couldnt fetch previous * subnet file',
    'no subnet found for key: FLANNEL_', 'Iptables rule * missing; deleting and recreating', 'Some iptables rules are missing', 'Unable to update ipcache map entry on pod add',
    'Auto-disabling * feature', 'BPF system config check: NOT OK', 'Cannot detect bridge-nf support', 'WorkloadEndpoint does not exist in the datastore', 'Asked to release address but it doesnt exist',
    'dont delete WEP', 'Error checking version']
  # These only say that another program is down.
  lost-lease: ['finished without leader elect', 'leaderelection lost', 'leader election lost']
  echo: ['@lost-lease', 'Error getting the current node from lister', 'Error getting node * not found', 'Error getting current node from lister',
    'err=node * not found', 'failed to get node info', 'Unable to update cni config', 'failed to sync * cache: timed out waiting']
