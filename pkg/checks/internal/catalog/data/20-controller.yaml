causes:
  - id: controller.dns-update-failed
    title: dns-controller can't write the cluster's DNS records
    about: Until it can, the API's and kops-controller's names keep the placeholder or an old address. One zone that it can't read blocks all updates.
    control_plane: true
    explains: [bootstrap.dns-placeholder, bootstrap.dns-not-found, bootstrap.timeout, kubelet.apiserver-unreachable]
    fix:
      - 'On your workstation, check that spec.dnsZone names the right zone (kops get cluster {cluster} -o yaml), and that no annotation asks for a name in another zone.'
      - For a denial, allow the Route 53 action that the error names. For throttling or a 503, wait; it retries.
      - '@role-policy'
      - '@apply'
    rules:
      - from: [controller, protokube]
        when: ['Unexpected error in DNS controller | error applying DNS changeset | error querying for zones | no suitable zone found | Error building DNS controller | Error initializing DNS provider | error listing hosted zones']
        priority: 82
        samples: ['Unexpected error in DNS controller, will retry in 5s: no suitable zone found for "api.a.example.com."',
          'Error building DNS controller: error listing hosted zones: AccessDenied']
        misses: ['querying all DNS zones (no cached results)']

  - id: controller.node-identify-failed
    title: A controller can't match a Node to its cloud instance
    about: The Node gets neither its labels nor its addresses, and keeps the uninitialized taint. That is normal for a Node's first minutes, and for one that is being terminated.
    control_plane: true
    grace: 5m
    explains: [cni.pod-cidr-missing]
    fix:
      - |
        On your workstation, look for Nodes without a provider id, and at the cloud controller's pods:
          kubectl get nodes -o custom-columns=NAME:.metadata.name,ID:.spec.providerID
      - Check that the Node's name is the instance's id or private DNS name. Delete Nodes whose instances are gone.
    rules:
      - from: [controller, kubelet, static-pod]
        when: ['error identifying node | error fetching current instance name from cloud provider | providerID was not set for node | failed to get provider ID for node | failed to get instance ID from cloud provider | failed to get instance metadata for node | failed to get external ID from cloud provider']
        unless: 'but state is terminated | but state is shutting-down'
        priority: 77
        samples: ['error identifying node "a": providerID was not set for node a',
          'failed to run Kubelet: error fetching current instance name from cloud provider: instance not found']
        misses: ['error checking if node a is shutdown: Invalid format for AWS instance ()']
