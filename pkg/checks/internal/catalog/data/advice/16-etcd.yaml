causes:
  - id: etcd.volume
    about: It is still attached to the old instance, is in another zone, has lost its tags, or its KMS key is off limits.
    capture: ['volume "?(?P<volume>vol-[0-9a-f]+)']
    notes: ['The volume is {volume}.']
    fix:
      - In your cloud's console, find the volumes tagged k8s.io/etcd/main and k8s.io/etcd/events, and check their zone, attachment and key.
      - Detach one only after the old instance has stopped. Never delete it; it holds the cluster's state.

  - id: etcd.no-quorum
    about: More than half of the control-plane nodes must be up and able to reach each other.
    fix:
      - Stop any rolling update, and replace no more control-plane nodes.
      - |
        From your workstation, see what holds up the other members:
          nodediag ssh $CONTROL_PLANE_HOSTS
      - In your cloud's console, allow TCP 2380-2381 and 3994-3997 between them. Restoring a backup (etcd-manager-ctl) loses recent changes, and is the last resort.

  - id: etcd.version-unsupported
    about: Each etcd-manager image holds only some versions, and it needs the one that the volume was last run with too.
    capture: ['unknown etcd version (?P<etcd_version>v[\d.]*\d)']
    notes: ['The missing version is {etcd_version}.']
    fix:
      - 'On your workstation, unset spec.etcdClusters[].version (kops edit cluster {cluster}). If the data is still at that version, go back to a kOps that has it, and upgrade etcd there first.'
      - '@apply-and-replace'

  - id: etcd.database-full
    about: It refuses every write until space is freed and the alarm is cleared.
    fix:
      - On a control-plane node, save a snapshot with etcdctl, and look at endpoint status.
      - Compact, then defragment one member at a time (each is unavailable meanwhile), then run etcdctl alarm disarm.
      - 'For more room, set ETCD_QUOTA_BACKEND_BYTES in spec.etcdClusters[].manager.env, on your workstation (kops edit cluster {cluster}).'

  - id: etcd.start-failed
    about: Its data is damaged or from another cluster, or etcd-manager lacks something that it needs.
    fix:
      - |
        On this node, read the lines before the exit:
          sudo tail -n 100 /var/log/etcd.log /var/log/etcd-events.log
      - Snapshot the volume before you change it. Replace a member's data only while the others have quorum; otherwise restore a backup.

  - id: etcd.upgrade-blocked
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.
