causes:
  - id: statestore.region-lookup-denied
    about: It needs the bucket's region before it can read anything.
    notes:
      - {kops: '-1.35', do: 'Two calls were denied: s3:GetBucketLocation, and ec2:DescribeRegions, which it falls back on. The first is usual for a bucket in another account.'}
      - {kops: '1.36-', unless: AWS regions, do: 'Two calls were denied: s3:GetBucketLocation, and the HeadBucket that it falls back on.'}
      - {kops: '-1.8', do: 'kOps 1.9.0 added ec2:DescribeRegions to its roles.'}
      - {kops: 1.22-1.22, do: 'Workers lost ec2:DescribeRegions in 1.22; 1.23.0 gives it back.'}
    capture: ['bucket \\?"?(?P<bucket>[a-z0-9.-]{3,})\\?"?(?::|$)']
    fix:
      - together:
          - '@edit-cluster'
          - kops: '-1.35'
            do: |
              Add these statements, keeping any that are there:
                spec:
                  additionalPolicies:
                    {policy_role or node}: |
                      [{"Effect": "Allow", "Action": "s3:GetBucketLocation", "Resource": "arn:{partition}:s3:::{bucket}"},
                       {"Effect": "Allow", "Action": "ec2:DescribeRegions", "Resource": "*"}]
          - kops: '1.36-'
            unless: AWS regions
            do: |
              Add this statement, keeping any that are there:
                spec:
                  additionalPolicies:
                    {policy_role or node}: |
                      [{"Effect": "Allow", "Action": ["s3:GetBucketLocation", "s3:ListBucket"], "Resource": "arn:{partition}:s3:::{bucket}"}]
          - {do: '@own-profile', with: {action: 's3:GetBucketLocation'}}
      - '@apply'
      - 'Wait: nodeup tries again every 30 seconds, so there is no need to replace the node.'
      - '@check'

  - id: statestore.access-denied
    about: The node's {cloud_identity} lacks the permission, or the store's own policy or key refuses it. Without permission to list, a missing object reads as denied too.
    notes: ['The object is {object}.', 'The denied action is {action}.']
    fix:
      - first:
          - when: 'kms:|KMS\.'
            for: the bucket's KMS key
            all:
              - 'The bucket''s KMS key refuses, not the bucket. Check that {resource or the key} is enabled, and that its key policy admits the role {iam_role or of this node}.'
              - {do: '@grant', with: {action: '{action or kms:Decrypt}'}}
          - {when: explicit deny|service control polic|permissions boundary|VPC endpoint policy, do: '@grant'}
          - cloud: aws
            all:
              - |
                On your workstation, check that the object exists, and whether the bucket's policy shuts out the role {iam_role or of this node}. A VPC endpoint's policy can too:
                  aws s3 ls {object}
                  aws s3api get-bucket-policy --bucket {bucket}
              - For a bucket in another account, allow the role in the bucket's policy, and export KOPS_STATE_S3_ACL=bucket-owner-full-control before you apply.
              - first:
                  - {when: 'pki/private/(ca|kubernetes-ca)\b', if: '!control-plane', do: 'Never let workers read the CA''s private key. A worker that asks for it has a nodeup from another release than its role: apply with one version, and replace it.'}
                  - 'Applying restores the access that kOps gives. A group with its own iam.profile gets none: allow s3:GetObject on {object or the object} for that role yourself.'
              - '@apply'
          - cloud: gce
            known: true
            all:
              - |
                On your workstation, see who may read the bucket:
                  gcloud storage buckets get-iam-policy gs://{bucket}
              - The group's service account needs roles/storage.objectViewer there (the control plane's, roles/storage.objectAdmin), and the instance a storage scope. Applying restores what kOps grants; for a service account of your own, grant it yourself.
              - '@apply'
          - cloud: azure
            known: true
            all:
              - In the Azure portal, check that the scale set's managed identity has Storage Blob Data Contributor on the storage account, and that the account's firewall admits this subnet. A new assignment takes some minutes to spread. Applying restores kOps's own.
              - '@apply'
          - {when: 'swift://', do: 'In the OpenStack dashboard, give the user or application credential that kops ran with read access to the container {bucket or of the state store}, in the same project.'}
          - 'In {cloud_console}, let the keys that kops ran with read the bucket {bucket or of the state store}. If you make new keys, export them, apply, and replace the node.'
      - '@recover'

  - id: statestore.not-found
    about: The bucket or the instance group was deleted or renamed, or the last change was only half applied.
    notes:
      - 'The object is {object}.'
      - {kops: '-1.21', when: 'cluster\.spec', for: cluster.spec, do: 'From 1.22 kOps writes cluster-completed.spec in place of cluster.spec, so a node from an old {cloud_template} fails this way.'}
    fix:
      - |
        On your workstation, check that the store has the cluster and the group {ig or of this node}:
          kops get instancegroups --name {cluster}
      - {when: 'NoSuchBucket|ContainerNotFound|bucket does', for: no bucket, do: 'The bucket {bucket or itself} is gone or misnamed. Restore it with its contents. Don''t apply to an empty store, which would make new CAs.'}
      - '@apply'
      - together: ['nodeup finds the object within 30 seconds. Only if the group was renamed, the store moved or kOps was upgraded does the node need new user-data.', '@replace']
      - '@check'

  - id: statestore.unreachable
    about: The subnet has no path to the storage service, or its name doesn't resolve.
    notes:
      - 'The endpoint is {host}.'
      - {when: dualstack, do: 'It is the dual-stack name, which an allow list or a private zone may lack.'}
    fix:
      - '@test-path'
      - {do: '@open-path', with: {path_needed: '{cloud_api_path}'}}
      - '@recover'
