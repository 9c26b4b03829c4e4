every_cause: {stage: control-plane, control_plane: true, proves_node: true}

terms:
  etcd-volume-not-attached: ['Error attaching volume', 'Error attaching EBS volume', 'VolumeInUse', 'unable to attach master volumes', 'Waiting for device * to be attached',
    'Waiting for volume * to be attached', 'waiting for volumes']
  etcd-volume-not-mounted: ['no volumes were mounted', 'multiple volumes were mounted', 'unable to mount master volume', 'Waiting for volume * to be mounted',
    'error formatting and mounting disk', 'found multiple existing mounts of', 'device already mounted at * we want']
  etcd-manager-lacks-peers: ['etcd has unhealthy members', 'cant expand cluster - dont have quorum', 'Want to expand cluster but no available nodes', 'insufficient peers',
    'not enough peers', 'to reach quorum', 'unable to reach any cluster member']
  etcd-lacks-leader: ['publish error: etcdserver', 'failed to publish local member', 'etcdserver: no leader', '/health * no leader', 'is starting a new election',
    'since quorum is not active', 'cluster is unavailable or misconfigured * has no leader', 'health check for peer * could not connect', 'prober detected unhealthy status']
  etcd-manager-cant-run: ['error running etcd: ', 'etcd exited with error', 'etcd process exited', 'error initializing etcd server', 'error loading etcd- * -ca keypair',
    '/pki/etcd-manager * no such file', 'must issue restore-backup command', 'error restoring backup on peer', 'error getting persistent peer id', 'error building etcd controller']
  etcd-membership-wrong: ['to match --initial-cluster', 'cluster ID mismatch', 'member has been permanently removed', 'data-dir used by this member must be removed',
    'has already been bootstrapped', 'cannot fetch cluster info from peer', 'error validating peerURLs', 'couldnt find local name * initial cluster']
  etcd-data-damaged: ['crc mismatch', 'walpb:', 'wal: file not found', 'wal: max entry size limit exceeded', 'read wal error', 'failed to find database snapshot', 'snap: * not found',
    'database file * is missing', 'database file * does not match with snapshot', 'recovering backend from snapshot', 'tocommit( * is out of range', 'freepages: failed to get all',
    'found data inconsistency with peers', 'etcdserver: corrupt cluster', 'alarm:CORRUPT']
  etcd-cant-open: ['error verifying flags', 'etcdmain: listen tcp', 'etcdmain: error listing data dir', 'etcdmain: cannot access data', 'without ETCD_UNSUPPORTED_ARCH',
    'level:panic * etcdserver', 'level:fatal * etcdmain']
  etcd-manager-wont-start: ['backup-store is required', 'pki-dir is required', 'unknown volume-provider', 'error initializing backup store', 'error initializing command store',
    'error doing mkdirs on base directory', 'error creating private API server', 'cannot find self * in list of peers', 'self node was not included in cluster', 'error starting etcd:']
  etcd-signature: ['etcdmain:', 'etcdserver:', 'etcdserver/membership:', 'mvcc:', 'mvcc/backend:', 'rafthttp:', 'caller:etcdmain/', 'caller:etcdserver/', 'caller:embed/',
    'caller:backend/', 'caller:mvcc/', 'caller:membership/', 'caller:flags/ * ETCD_', 'pkg/flags: * ETCD_', 'go.etcd.io/etcd/server', 'go.etcd.io/raft', 'coreos/etcd/raft']
  pod-volume: ['for pod', 'PersistentVolume', 'pvc-', 'AttachVolume.Attach', 'FailedAttachVolume', 'kubernetes.io/aws-ebs', 'EBS volume * to instance']

causes:
  - id: etcd.volume
    title: etcd's volume can't be found, attached or mounted
    grace: 10m
    cleared_by: [etcd-volume-mounted, etcd-serving]
    explains: [etcd.no-quorum, etcd.start-failed]
    rules:
      - from: [etcd, protokube]
        when: ['@etcd-volume-not-attached | @etcd-volume-not-mounted']
        unless: '@pod-volume | querying for EC2 volumes * UnauthorizedOperation | querying for EC2 volumes * send request failed | querying for EC2 volumes * request send failed'
        level: underlying
        samples: ['Error attaching volume "vol-0a": VolumeInUse: vol-0a is already attached to an instance',
          'no volumes were mounted',
          'Waiting for device "/dev/xvdu" to be attached']
        misses: ['Waiting for volumes to attach and mount for pod "web"',
          'unable to attach master volumes: error querying for EC2 volumes: UnauthorizedOperation: You are not authorized']

  - id: etcd.no-quorum
    title: etcd can't reach enough of its members
    grace: 10m
    cleared_by: [etcd-serving]
    explains: [apiserver.etcd-unreachable]
    rules:
      - from: [etcd, apiserver, kubelet]
        when: ['@etcd-manager-lacks-peers | @etcd-lacks-leader']
        level: broad
        samples: ['etcdserver: publish error: etcdserver: request timed out',
          'can''t expand cluster - don''t have quorum']
        misses: ['we are not leader', 'apply request took too long']
      - from: [etcd]
        when: ['unable to grpc-ping discovered peer | rafthttp: failed to dial | unable to reach member | error running etcd cluster reconciliation loop * from peer | unable to connect to discovered peer | unexpected error from peer intercommunications | unable to reach peer * rpc error']
        cleared_by: [etcd-serving, etcd-peer-back]
        level: symptom
        samples: ['unable to grpc-ping discovered peer 10.0.1.5:3996: rpc error: code = Unavailable',
          'health-check unable to reach member 7: error building etcd client: context deadline exceeded',
          'rafthttp: failed to dial 1a2b on stream Message (dial tcp 203.0.113.123:2380: i/o timeout)']
        misses: ['connecting to peer "etcd-b" with TLS policy']

  - id: etcd.version-unsupported
    title: etcd-manager doesn't have the etcd version that is asked for
    cleared_by: [etcd-serving]
    explains: [etcd.no-quorum, etcd.start-failed]
    rules:
      - from: [etcd]
        when: ['unknown etcd version | dont support etcd version requested | does not support etcd v2 | cluster cannot be downgraded | server version is lower than determined cluster version']
        samples: ['error running etcd: unknown etcd version v3.4.3: not found in [/opt/etcd-v3.4.3]',
          'etcdserver/membership: cluster cannot be downgraded (current version: 3.2.24 is lower than determined cluster version: 3.3).']
        misses: ['etcd Version: 3.5.9']

  - id: etcd.database-full
    title: etcd is over its space quota
    explains: [apiserver.etcd-unreachable]
    rules:
      - from: [etcd, apiserver, kubelet, static-pod, protokube, controller]
        when: ['database space exceeded | alarm:NOSPACE | alarm NOSPACE raised | alarm raised * NOSPACE']
        any_pod: true
        samples: ['etcdserver: mvcc: database space exceeded']
        misses: ['enabled backend quota with default value']

  - id: etcd.start-failed
    title: etcd can't start
    cleared_by: [etcd-serving, apiserver-serving]
    explains: [etcd.no-quorum]
    rules:
      - from: [etcd]
        when: ['@etcd-manager-wont-start | @etcd-manager-cant-run | @etcd-membership-wrong | @etcd-data-damaged | @etcd-cant-open']
        unless: 'exited * signal: killed | containerd/containerd/ | docker/docker/' # etcd-manager restarts etcd by a kill, and the runtimes use bbolt too
        level: broad
        samples: ['rafthttp: request cluster ID mismatch (got 1 want 2)', 'open /etc/kubernetes/pki/etcd-manager-main/etcd-manager-ca.crt: no such file or directory',
          'etcd has 0 members registered; must issue restore-backup command to proceed',
          'etcdmain: failed to resolve http://etcd-a:2380 to match --initial-cluster=etcd-a=http://etcd-a:2380']
        misses: ['starting etcd with state cluster',
          'unexpected error running etcd cluster reconciliation loop: could not acquire leader lock',
          'etcd exited with error: signal: killed']
      - from: [kubelet]
        when: ['container=etcd * CrashLoopBackOff | CrashLoopBackOff * container=etcd']
        grace: 10m
        level: symptom
        samples: ['failed to "StartContainer" for "etcd-manager" with CrashLoopBackOff: "back-off 40s restarting failed container=etcd-manager pod=etcd-manager-main-a_kube-system(1)"']
        misses: ['failed to "StartContainer" for "web" with CrashLoopBackOff: "back-off 40s restarting failed container=web"']
      - from: [etcd]
        when: ['panic: | fatal error:', '/etcd/etcdserver. | /etcd/server/v3/ | /etcd/etcdmain. | /bbolt. | /etcd-manager/']
        unless: 'containerd/containerd/ | docker/docker/' # they keep their state in bbolt too
        regex: '^(panic|fatal error): '
        level: broad
        samples: ['panic: runtime error: invalid memory address goroutine 1 [running]: go.etcd.io/etcd/server/v3/etcdserver.NewServer()']
        misses: ['Observed a panic: boom in go.etcd.io/etcd/client/v3']
      - from: [etcd]
        when: ['level:fatal | level:panic']
        known_component_only: true
        level: symptom
        samples: ['{"level":"fatal","msg":"something new"}']
        misses: ['{"level":"warn","msg":"apply request took too long"}']
      - from: [etcd]
        fatal: true
        when: ['@etcd-signature']
        unless: 'etcdserver: request timed out | etcdserver: leader changed' # its clients quote these
        level: symptom
        samples: ['2020-01-02 03:04:05.000000 C | etcdmain: member count is unequal']
        misses: ['2020-01-02 03:04:05.000000 I | etcdmain: etcd Version: 3.4.3']

  - id: etcd.upgrade-blocked
    title: etcd-manager can't take the cluster to the version asked for
    grace: 10m
    cleared_by: [etcd-upgrading]
    explains: [etcd.no-quorum]
    rules:
      - from: [etcd]
        when: ['cannot upgrade/downgrade cluster when | cannot upgrade; insufficient info for peer | upgrade/downgrade needed, but | error doing backup before upgrade/downgrade']
        samples: ['unexpected error running etcd cluster reconciliation loop: cannot upgrade/downgrade cluster when not all members are healthy',
          'upgrade/downgrade needed, but we don''t have sufficient peers']
        misses: ['detected that we need to upgrade/downgrade etcd', 'can''t do in-place upgrade from "3.2.24" -> "3.4.3"']
