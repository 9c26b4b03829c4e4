causes:
  - id: cloud.imds-unreachable
    about: It is switched off, blocked, sent through a proxy, or wants a token that this client doesn't get. The node's region and credentials come from it.
    fix:
      - cloud: aws
        do: |
          On your workstation, check that HttpEndpoint is enabled, and see HttpTokens and the hop limit:
            aws ec2 describe-instances --instance-ids {instance_id} --query 'Reservations[].Instances[].MetadataOptions'
      - On this node, check that no firewall rule drops 169.254.169.254. With a proxy, that address belongs in spec.egressProxy.excludes.
      - 'For a client in a container, set spec.instanceMetadata.httpPutResponseHopLimit to 2; for a 401 from an old nodeup, httpTokens to optional (kops edit ig {ig} --name {cluster}).'
      - '@apply-and-replace'

  - id: cloud.no-credentials
    about: It has no instance profile, the profile has no role, or the keys for the state store never reached it.
    fix:
      - cloud: aws
        do: |
          On your workstation, check that the instance has a profile, and that the profile holds a role:
            aws ec2 describe-iam-instance-profile-associations --filters Name=instance-id,Values={instance_id}
      - For an S3-compatible store, export S3_ENDPOINT, S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY where you run kops. From 1.27 only the control plane gets them.
      - '@apply-and-replace'

  - id: cloud.invalid-credentials
    about: They have expired, belong to another partition or to a role that was recreated, or the region isn't enabled. More permissions won't help.
    fix:
      - On this node, rule out the clock with timedatectl.
      - In your cloud's console, check that the region (and, on AWS, its STS endpoint) is enabled. Renew any static keys where you run kops.
      - '@apply-and-replace'

  - id: cloud.api-denied
    about: The node's role lacks the action, or a permissions boundary, an endpoint policy or a service control policy denies it.
    capture: ['to perform: (?P<action>[\w-]+:\w+)', 'assumed-role/(?P<iam_role>[\w.+=,@-]+)']
    notes: ['The call is {action}.']
    fix:
      - 'Allow {action} for this node''s role. An "explicit deny" has to be lifted in the policy that the error names; no Allow overrides it.'
      - '@role-policy'
      - '@apply'
      - '@retries'

  - id: cloud.api-unreachable
    about: The subnet has no route to it, no VPC endpoint for it, or its name doesn't resolve.
    capture: ['"?https://(?P<host>[\w.-]+)']
    notes: ['The endpoint is {host}.', {kops: 1.22-1.35, cloud: aws, do: 'nodeup''s first call is to KMS, so a VPC without NAT needs a KMS endpoint too.'}]
    fix:
      - |
        On this node, test the path:
          curl -sS -m 10 -o /dev/null https://{host}/
      - In your cloud's console, give the subnet a NAT route or a VPC endpoint for that service, and allow TCP 443 out.
      - '@retries'

  - id: cloud.proxy-failed
    about: Everything that leaves the node goes through it, so what was being fetched doesn't matter.
    fix:
      - |
        On this node, see which proxy is set and whether it answers:
          grep -i proxy /etc/environment
      - Repair the proxy, or allow the host on it. nodeup then recovers by itself.
      - 'If the address or the excludes are wrong, correct spec.egressProxy on your workstation (kops edit cluster {cluster}), then apply and replace the node.'

  - id: cloud.throttled
    about: The account has used up its request rate, often because many instances started at once.
    fix:
      - In your cloud's console, find what makes the calls (on AWS, CloudTrail). Scale in smaller steps, or ask for a higher quota.
      - '@retries'

  - id: cloud.tag-missing
    about: kOps's components learn their cluster and instance group from the instance's tags.
    fix:
      - In your cloud's console, check the instance for KubernetesCluster and kops.k8s.io/instancegroup, and stop whatever removes them.
      - '@apply-and-replace'
