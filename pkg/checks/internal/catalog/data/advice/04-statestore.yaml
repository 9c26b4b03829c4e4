causes:
  - id: statestore.region-lookup-denied
    about: It needs the bucket's region before it can read anything.
    notes:
      - {kops: '-1.35', do: 'Two calls were denied: s3:GetBucketLocation, and ec2:DescribeRegions, which it falls back on. The first is usual for a bucket in another account.'}
      - {kops: '1.36-', do: 'Two calls were denied: s3:GetBucketLocation, and the HeadBucket that it falls back on.'}
      - {kops: '-1.8', do: 'kOps 1.9.0 added ec2:DescribeRegions to its roles.'}
      - {kops: 1.22-1.22, do: 'Workers lost ec2:DescribeRegions in 1.22; 1.23.0 gives it back.'}
    capture: ['s3://(?P<bucket>[a-z0-9.-]+)', 'bucket "?(?P<bucket>[a-z0-9.-]{3,})"?(?::|$)']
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

  - id: statestore.access-denied
    about: The role, the bucket's policy, a VPC endpoint's policy or the bucket's KMS key refuses it. Without permission to list, a missing object reads as denied too.
    capture: ['(?P<object>(?:s3|gs|do|hos|scw|swift|azureblob)://[^ ":]+)', 'to perform: (?P<action>[\w-]+:\w+)', 'assumed-role/(?P<iam_role>[\w.+=,@-]+)']
    notes: ['The object is {object}.', 'The denied action is {action}.']
    fix:
      - 'Allow this node''s role to read {object}, and kms:Decrypt if the bucket has its own key. Check the bucket''s and the endpoint''s policies for a Deny.'
      - '@role-policy'
      - {cloud: aws, do: 'For a bucket in another account, export KOPS_STATE_S3_ACL=bucket-owner-full-control before you apply.'}
      - '@apply'

  - id: statestore.not-found
    about: The bucket or the instance group was deleted or renamed, or the last change was only half applied.
    capture: ['(?P<object>(?:s3|gs|do|hos|scw|swift|azureblob)://[^ ":]+)']
    notes: ['The object is {object}.', {kops: '-1.21', do: 'From 1.22 kOps writes cluster-completed.spec in place of cluster.spec, so an old launch template fails this way.'}]
    fix:
      - |
        On your workstation, check that the cluster and this node's group are in the store:
          kops get instancegroups --name {cluster}
      - '@apply'
      - If the group was renamed or kOps was upgraded, replace the instance so that it gets current user-data.

  - id: statestore.unreachable
    about: The subnet has no route to the storage service, or its name doesn't resolve.
    capture: ['(?:Get|Head|Post) "?https?://(?P<host>[\w.-]+)']
    fix:
      - |
        On this node, test the path:
          curl -sS -m 10 -o /dev/null https://{host}/
      - In your cloud's console, give the subnet a NAT route or a gateway endpoint for the storage service. Check spec.egressProxy and S3_ENDPOINT if you use them.
      - 'Wait: nodeup tries again every 30 seconds.'
