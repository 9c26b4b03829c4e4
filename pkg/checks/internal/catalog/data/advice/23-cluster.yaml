causes:
  - id: cluster.launch-failed
    about: Auto Scaling's own message says why. The instance never joins, so no node's log shows this.
    capture:
      - '\b(?P<ami>ami-[0-9a-f]+)'
      - '\b(?P<subnet>subnet-[0-9a-f]+)'
      - 'sufficient (?P<type>[a-z][\w-]*\.[\w-]+) capacity|instance type \((?P<type>[\w.-]+)\)'
    fix:
      - first:
          - when: '(?i)Lifecycle Action|Heartbeat Timeout'
            for: lifecycle hook
            all:
              - |
                The instances start, but a lifecycle hook abandons them. kops-warmpool does so when nodeup hasn't finished in 600 seconds, which is a fault in the boot. On your workstation, diagnose the group's pending instances before they are ended:
                  nodediag cluster {cluster} --region {region} --ssh
              - |
                If the hook is not kOps's, check whatever should complete it. On your workstation, list the hooks:
                  aws autoscaling describe-lifecycle-hooks --region {region} --auto-scaling-group-name {asg}
          - when: '(?i)KMS|Client\.InternalError|Client error on launch'
            for: KMS key
            all:
              - |
                The volume's KMS key is disabled, or Auto Scaling may not use it. It is the one that the group's spec names or, failing that, the account's default. On your workstation, find the default:
                  aws ec2 get-ebs-default-kms-key-id --region {region}
              - In the KMS console, enable that key or cancel its deletion, and let its key policy allow the role AWSServiceRoleForAutoScaling to use it and to create grants.
          - when: '(?i)VolumeLimitExceeded|volume limit'
            for: volume quota
            all:
              - |
                The account is at its EBS storage quota in this region. On your workstation, see the quotas:
                  aws service-quotas list-service-quotas --region {region} --service-code ebs
              - Ask for more in the Service Quotas console, or free some storage. An unattached volume may still be etcd's or a PersistentVolume, so delete none that you don't know.
          - when: '(?i)vCPU limit|VcpuLimitExceeded|instance limit|InstanceLimitExceeded|MaxSpotInstanceCountExceeded|Max spot instance count'
            for: instance quota
            all:
              - |
                The account is at its quota for this family of instances in this region. On your workstation, see the quotas:
                  aws service-quotas list-service-quotas --region {region} --service-code ec2
              - Ask for more in the Service Quotas console, or stop instances of that family that you don't need.
          - when: '(?i)free addresses|InsufficientFreeAddresses'
            for: addresses
            all:
              - |
                The subnet has no free address. On your workstation, see what holds them (the VPC CNI keeps spare ones):
                  aws ec2 describe-network-interfaces --region {region} --filters Name=subnet-id,Values={subnet}
              - together: ['@edit-group', 'and, unless you can free some, add a subnet with room to spec.subnets. A control-plane group must stay in the zone of its etcd volumes.']
              - '@apply-to-group'
          - when: '(?i)architecture'
            for: architecture
            all:
              - together: ['@edit-group', 'and give spec.image and every instance type one architecture. The message names the two that differ.']
              - '@apply-to-group'
          - when: '(?i)\bAMI\b|image id|InvalidAMI'
            for: image
            all:
              - |
                The group's image is gone, disabled or not yet ready. On your workstation, see its state, and wait if it is pending:
                  aws ec2 describe-images --region {region} --include-disabled --image-ids {ami}
              - together: ['@edit-group', 'and set spec.image to an image that this account can run in this region.']
              - '@apply-to-group'
          - when: '(?i)sufficient \S+ capacity|Insufficient\w*Capacity|UnfulfillableCapacity|no Spot capacity'
            for: capacity
            all:
              - together:
                  - AWS has no capacity for {type or the group's instance types} in its zones just now. The group keeps trying, so waiting may be enough.
                  - '@edit-group'
                  - and choose another spec.machineType of the same architecture, or list several in spec.mixedInstancesPolicy.instances.
                  - {when: '(?i)spot', do: 'For Spot, more types help most; or raise onDemandAboveBase there.'}
              - '@apply-to-group'
          - when: '(?i)not supported'
            for: type and zone
            all:
              - |
                The instance type isn't offered in the group's zone, or not with its settings. On your workstation, see where it is:
                  aws ec2 describe-instance-type-offerings --region {region} --location-type availability-zone --filters Name=instance-type,Values={type}
              - together: ['@edit-group', 'and set spec.machineType to a type that its zones offer.']
              - '@apply-to-group'
          - when: '(?i)security group.* does not exist|InvalidGroup\.NotFound'
            for: deleted security group
            all:
              - together: ['@edit-group', 'and take the deleted security group out of spec.additionalSecurityGroups, if it is there. Applying makes kOps''s own again.']
              - '@apply-to-group'
          - when: '(?i)key pair.* does not exist|InvalidKeyPair'
            for: deleted key pair
            all:
              - together: ['@edit-cluster', 'and, if spec.sshKeyName names the deleted key pair, name one that exists. Applying imports kOps''s own again.']
              - '@apply-to-group'
          - |
            On your workstation, read the group's activities, and mend what their messages name:
              aws autoscaling describe-scaling-activities --region {region} --auto-scaling-group-name {asg} --max-items 10
      - '@check-and-resume'

  - id: cluster.instance-impaired
    about: A failed system check is AWS's host, a failed instance check the machine's own kernel, memory or network, and a failed EBS check one of its volumes.
    fix:
      - first:
          - when: 'the system status'
            for: system check
            do: |
              The host has the fault, and a new instance gets another. On your workstation, see whether AWS has scheduled an event:
                aws ec2 describe-instance-status --region {region} --instance-ids {instance_id}
          - when: 'attached EBS'
            for: EBS check
            do: |
              A new instance doesn't mend a volume that outlives it, such as etcd's. On your workstation, see which one has the fault:
                aws ec2 describe-volumes --region {region} --filters Name=attachment.instance-id,Values={instance_id}
                aws ec2 describe-volume-status --region {region} --filters Name=volume-status.status,Values=impaired
          - |
            On your workstation, look at the console for a kernel panic or a lack of memory. A fault in the image comes back with each new instance:
              aws ec2 get-console-output --region {region} --instance-id {instance_id} --latest --output text
      - '@replace-instance'
      - '@check'

  - id: cluster.no-control-plane
    about: Its etcd members are down with it. Without a majority of them there is no API, and no node can join.
    fix:
      - |
        On your workstation, see who scaled the group down or ended its instance, in case that was meant:
          aws autoscaling describe-scaling-activities --region {region} --auto-scaling-group-name {asg} --max-items 10
      - when: 'desires 0'
        all:
          - together:
              - '@edit-group'
              - |
                and give it one instance, which finds its etcd volumes by their tags:
                  spec:
                    minSize: 1
                    maxSize: 1
          - '@apply-to-group'
      - '@check-and-resume'
