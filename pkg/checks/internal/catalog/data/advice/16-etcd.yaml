causes:
  - id: etcd.volume
    about: It is still attached to the old instance, is in another zone, has lost its tags, or its encryption key is off limits.
    capture: ['volume \\?"?(?P<volume>vol-[0-9a-f]+|[0-9a-f]{8}-[0-9a-f-]{27})']
    notes: ['The volume is {volume}.']
    fix:
      - first:
          - cloud: aws
            do: |
              On your workstation, see the etcd volumes' zones, and what each is attached to:
                aws ec2 describe-volumes --filters Name=tag:KubernetesCluster,Values={cluster} Name=tag-key,Values=k8s.io/role/master,k8s.io/role/control-plane --query 'Volumes[].[VolumeId,AvailabilityZone,State,Attachments[0].InstanceId]' --output table
          - cloud: openstack
            known: true
            do: |
              On your workstation, see the volume's status and zone, and whether it is this member's:
                openstack volume show {volume}
          - 'In {cloud_console}, find this cluster''s etcd volumes (main and events), and check their zone, tags and attachment.'
      - Stop any rolling update. Detach the {cloud_disk} only once the instance that holds it has stopped, and never from a working member. Never delete it, since it holds the cluster's state.
      - If it is free, check that it is in this node's zone, and that the node's {cloud_identity} may attach it and use its key. etcd-manager tries again every minute, so don't replace the node.
      - '@check'

  - id: etcd.no-quorum
    about: More than half of the control-plane nodes must be up and able to reach each other.
    fix:
      - |
        Stop any rolling update, and replace no more control-plane nodes. From your workstation, see what holds up each other member:
          nodediag ssh {control_plane_host}
      - first:
          - &two-clusters {when: cluster ID mismatch, for: cluster ID mismatch, do: 'The members belong to two different etcd clusters: some were started on empty or foreign volumes. Stop any rolling update, snapshot every etcd volume, and find which side has your data before you remove any. Opening ports won''t help.'}
          - Start the members that are down. If they are up, allow TCP 2380-2381 and 3994-3997 between them, in the {cloud_firewall}.
      - '@etcd-restore'
      - '@check'

  - id: etcd.version-unsupported
    about: Each etcd-manager image holds only some versions, and it needs the one that the volume was last run with too.
    capture: ['unknown etcd version (?P<etcd_version>v[\d.]*\d)']
    notes: ['The missing version is {etcd_version}.']
    fix:
      - Stop any rolling update, and snapshot the etcd volumes. Don't edit or delete the state file on them.
      - together:
          - If the data has never run at {etcd_version or that version}, remove the version from spec.etcdClusters. If it has, set spec.etcdClusters[].manager.image to the image from before the upgrade, and raise etcd with that, one minor version at a time.
          - '@edit-cluster'
      - '@roll-out'

  - id: etcd.upgrade-blocked
    about: etcd-manager changes the version or the protocol only once it runs on every member, and goes one minor version at a time and never down.
    fix:
      - |
        On this node, see which members etcd-manager finds, and what it waits for:
          sudo tail -n 100 /var/log/etcd.log /var/log/etcd-events.log
      - Snapshot the etcd volumes, and check that the state store has a recent backup under backups/etcd.
      - first:
          - when: 'find node for member|http://'
            for: members without etcd-manager
            all:
              - The other members don't run etcd-manager yet, so this one can't join until they do. Moving to it takes the API down until the last control-plane node is replaced.
              - '@roll-control-plane'
          - all:
              - together: ['Set every version in spec.etcdClusters to the one that runs now, or the next minor.', '@edit-cluster']
              - '@apply-and-replace'
      - 'Way back: etcd can''t be downgraded once it has upgraded its data; that takes a restore.'
      - '@check'

  - id: etcd.database-full
    about: It refuses every write until space is freed and the alarm is cleared. Replacing nodes doesn't help, since the data stays on the volumes.
    fix:
      - |
        On a control-plane node, set up etcdctl as kOps's page etcd_administration.md says. Save a snapshot (it holds the cluster's Secrets), and note the size and the revision:
          etcdctl snapshot save /tmp/etcd-snapshot.db
          etcdctl endpoint status -w json
      - |
        On each control-plane node in turn, free the space; that member doesn't answer meanwhile. Compacting is needed only once:
          etcdctl compact {revision}
          etcdctl defrag --command-timeout=5m
      - |
        Then, on a control-plane node, allow writes again:
          etcdctl alarm disarm
      - together: ['If the live data is that large, delete what floods it, or raise ETCD_QUOTA_BACKEND_BYTES in spec.etcdClusters[].manager.env, which takes an apply and a new control plane.', '@edit-cluster']
      - '@check'

  - id: etcd.start-failed
    about: Its data is damaged or from another cluster, or etcd-manager lacks something that it needs.
    fix:
      - |
        On this node, read the lines before the exit:
          sudo tail -n 100 /var/log/etcd.log /var/log/etcd-events.log
      - first:
          - when: 'pki/etcd-manager|\.(key|crt): no such file'
            for: a missing key
            all:
              - together: ['The data is not at fault: this etcd-manager image wants files that this kOps doesn''t write. Remove spec.etcdClusters[].manager.image, or pin it to the tag that last worked.', '@edit-cluster']
              - '@apply-and-replace'
          - *two-clusters
          - all:
              - Stop any rolling update, and snapshot the {cloud_disk} before you change it. A new instance gets the same volume, so replacing the node won't help.
              - first:
                  - {when: 'peerURLs|permanently removed|member count|already been bootstrapped', do: 'This member doesn''t match the cluster''s member list. While the others have quorum, remove its old entry with etcdctl, and move its data folder aside, so that etcd-manager adds it afresh.'}
                  - Only while the other members have quorum, remove this one with etcdctl and move its data folder aside; etcd-manager then adds it afresh.
              - '@etcd-restore'
      - '@check'
