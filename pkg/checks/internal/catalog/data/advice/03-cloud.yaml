causes:
  - id: cloud.imds-unreachable
    about: It is switched off, blocked, sent through a proxy, or wants a token that this client doesn't get. The node's region and credentials come from it.
    fix:
      - cloud: aws
        do: |
          On your workstation, check that HttpEndpoint is enabled, and see HttpTokens and the hop limit:
            aws ec2 describe-instances --instance-ids {instance_id} --query 'Reservations[].Instances[].MetadataOptions'
      - first:
          - cloud: aws
            known: true
            when: 'hop limit|^from (controller|cni|addon) '
            for: from a container
            all:
              - together:
                  - '@edit-group'
                  - |
                    and merge this, which lets every pod on the node reach its role:
                      spec:
                        instanceMetadata:
                          httpPutResponseHopLimit: 2
              - '@apply-and-replace'
          - when: '(code:?|status) 401'
            for: '401'
            all:
              - together:
                  - This client sends no token. Upgrade it, or allow IMDSv1 until you can.
                  - '@edit-group'
                  - |
                    and merge:
                      spec:
                        instanceMetadata:
                          httpTokens: optional
              - '@apply-and-replace'
          - all:
              - cloud: aws
                do: |
                  If it is disabled, turn it on from your workstation. Preview, then drop --dry-run:
                    aws ec2 modify-instance-metadata-options --instance-id {instance_id} --http-endpoint enabled --dry-run
              - |
                On this node, look for a firewall rule or a route that stops 169.254.169.254, and remove it. With a proxy, that address belongs in spec.egressProxy.excludes:
                  ip route get 169.254.169.254; sudo iptables-save | grep 169.254.169.254
              - '@retries'
      - '@check'

  - id: cloud.no-credentials
    about: The instance has no {cloud_identity}, or the keys for the state store never reached it.
    fix:
      - first:
          - when: 'S3_(ACCESS|SECRET|ENDPOINT)|\b(hos|do|scw|linode)://'
            for: an S3-compatible store
            do: '@store-keys'
          - cloud: aws
            all:
              - |
                On your workstation, check that the instance has a profile, and that the profile holds a role:
                  aws ec2 describe-iam-instance-profile-associations --filters Name=instance-id,Values={instance_id}
              - Applying puts kOps's own profile back. For a group with its own spec.iam.profile, attach that profile and its role yourself; the node then goes on without being replaced.
              - {when: EnvAccessKeyNotFound, do: '@store-keys'}
          - {when: 's3://|EnvAccessKeyNotFound', do: '@store-keys'}
          - {cloud: openstack, known: true, do: 'Export the OS_ variables where you run kops, best those of an application credential: applying copies them into the user-data.'}
          - 'In {cloud_console}, check that the instance has its {cloud_identity}, and that it is enabled. Applying puts kOps''s own back.'
      - '@apply'
      - together: ['Only if you changed keys, or the instance still has no identity, does it need replacing.', '@replace']
      - '@check'

  - id: cloud.invalid-credentials
    about: They have expired, were revoked or recreated, or belong somewhere else. More permissions won't help.
    fix:
      - |
        On this node, rule out the clock:
          timedatectl
      - first:
          - {when: '\b(hos|do|scw|linode)://', all: &new-keys ['The store refuses its keys. Make new ones in {cloud_console}.', '@store-keys']}
          - cloud: aws
            all:
              - In the AWS console, check that the region is enabled, with its STS endpoint. In GovCloud or China, export AWS_REGION where you run kops, or nodeup asks the wrong partition. Renew any static keys there too.
              - If the role was recreated, the instance keeps the old one's credentials until it is replaced.
          - {when: 's3://', all: *new-keys}
          - cloud: azure
            known: true
            all:
              - In the Azure portal, check that the scale set's managed identity is on, or that the service principal's tenant and secret are still valid.
              - {when: '^from etcd|InvalidAuthenticationInfo|expired', do: 'If it worked at first, the program holds a token that it never renews, as some etcd-manager releases do. Restart it, on one control-plane node at a time, and look for a newer kOps release.'}
          - 'In {cloud_console}, check that the {cloud_identity} is still valid. Export a new one where you run kops: applying copies it into the user-data.'
      - together: ['If you changed keys or variables:', '@apply']
      - together: ['Only for new keys or variables, or a recreated identity, does the node need replacing.', '@replace']
      - '@check'

  - id: cloud.api-denied
    about: The node's {cloud_identity} lacks the permission, or a policy above it refuses the call.
    capture: ['operation error (?:EC2|KMS|Auto Scaling): (?P<operation>\w+)']
    notes: [{first: [{if: '{action}', do: 'The call is {action}.'}, 'The call is {operation}.']}]
    fix:
      - first:
          - {if: '!{action}', when: generating random seed|GenerateRandom, do: '@grant', with: {action: 'kms:GenerateRandom'}}
          - {if: '!{action} {operation}', when: operation error EC2, do: '@grant', with: {action: 'ec2:{operation}'}}
          - {if: '!{action}', when: 'UnauthorizedOperation(?s:.*)(describ|list|quer)\w+ .*instances|(describ|list|quer)\w+ .*instances(?s:.*)UnauthorizedOperation', do: '@grant', with: {action: 'ec2:DescribeInstances'}}
          - '@grant'
      - '@recover'

  - id: cloud.api-unreachable
    about: The subnet has no path to it, or its name doesn't resolve.
    notes:
      - 'The endpoint is {host}.'
      - {kops: 1.22-1.35, cloud: aws, when: 'kms|random seed', for: KMS, do: 'nodeup''s first call is to KMS, so a VPC without NAT needs a KMS endpoint too.'}
    fix:
      - '@test-path'
      - {do: '@open-path', with: {path_needed: '{cloud_api_path}'}}
      - '@recover'

  - id: cloud.proxy-failed
    about: Everything that leaves the node goes through it, so what was being fetched doesn't matter.
    notes: ['The proxy is {proxy}.']
    fix:
      - first:
          - {when: 'x509:|certificate', do: '@outside-certificate'}
          - all:
              - |
                On this node, ask through the proxy that the node is set to use:
                  (set -a; . /etc/environment; curl -sS -m 10 -o /dev/null -w '%{http_connect}\n' https://{host or dl.k8s.io}/)
              - first:
                  - {when: 'Authentication Required|\b407\b', for: '407', do: 'The proxy wants a login. Let the nodes'' subnets through without one.'}
                  - {when: 'Forbidden|\b403\b|service''s answer', for: Forbidden, do: 'The proxy is up and refuses this request. Add {host or the host} to its allow list, for the nodes'' subnets.'}
                  - {when: 'proxyconnect.*lookup|resolve proxy', for: its name, do: 'The proxy''s own name doesn''t resolve. Restore its DNS record, or attach its private zone to the {cloud_network}.'}
                  - 'The proxy {proxy or in spec.egressProxy} doesn''t answer. Start it, or open the {cloud_firewall} between the nodes and it.'
              - '@retries'
              - together: ['Only if its address is wrong, or {host or the host} should bypass it: correct spec.egressProxy or its excludes, apply, and replace this node.', '@edit-cluster']
      - '@check'

  - id: cloud.throttled
    about: The account has used up its request rate, often because many instances started at once.
    fix:
      - In {cloud_audit}, find what makes the calls. Scale in smaller steps, or ask for a higher quota. Don't replace nodes, which makes more calls.
      - '@recover'

  - id: cloud.tag-missing
    about: kOps's components learn their cluster and instance group from the instance's tags.
    fix:
      - first:
          - cloud: aws
            do: |
              On your workstation, look for KubernetesCluster, kubernetes.io/cluster/{cluster or NAME} and kops.k8s.io/instancegroup:
                aws ec2 describe-tags --filters Name=resource-id,Values={instance_id}
          - 'In {cloud_console}, compare the instance''s tags or labels with those of a working node.'
      - Stop whatever removes them, and put them back on this instance, which then goes on by itself. Applying restores them for new instances.
      - '@apply'
      - '@check'
