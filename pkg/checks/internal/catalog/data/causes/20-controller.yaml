causes:
  - id: controller.dns-update-failed
    title: dns-controller can't write the cluster's DNS records
    control_plane: true
    explains: [bootstrap.dns-placeholder, bootstrap.dns-not-found, bootstrap.timeout, kubelet.apiserver-unreachable]
    rules:
      - from: [controller, protokube]
        when: ['Unexpected error in DNS controller | error applying DNS changeset | error querying for zones | no suitable zone found | Error building DNS controller | Error initializing DNS provider | error listing hosted zones']
        priority: 82
        samples: ['Unexpected error in DNS controller, will retry in 5s: no suitable zone found for "api.a.example.com."',
          'Error building DNS controller: error listing hosted zones: AccessDenied']
        misses: ['querying all DNS zones (no cached results)']

  - id: controller.node-identify-failed
    title: A controller can't match a Node to its cloud instance
    control_plane: true
    grace: 5m
    explains: [cni.pod-cidr-missing]
    rules:
      - from: [controller, kubelet, static-pod]
        when: ['error identifying node | error fetching current instance name from cloud provider | providerID was not set for node | failed to get provider ID for node | failed to get instance ID from cloud provider | failed to get instance metadata for node | failed to get external ID from cloud provider']
        unless: 'but state is terminated | but state is shutting-down'
        priority: 77
        samples: ['error identifying node "a": providerID was not set for node a',
          'failed to run Kubelet: error fetching current instance name from cloud provider: instance not found']
        misses: ['error checking if node a is shutdown: Invalid format for AWS instance ()']

  - id: controller.apiserver-unreachable
    title: A boot controller can't reach the API server

  - id: controller.cloud-provider-failed
    title: The cloud controller can't start or sign in
