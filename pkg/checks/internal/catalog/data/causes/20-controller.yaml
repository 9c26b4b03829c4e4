every_cause: {stage: control-plane, control_plane: true, proves_node: true}

causes:
  - id: controller.dns-update-failed
    title: dns-controller can't write the cluster's DNS records
    explains: [bootstrap.dns-placeholder, bootstrap.dns-not-found, bootstrap.timeout, kubelet.apiserver-unreachable]
    rules:
      - from: [controller, protokube]
        when: ['Unexpected error in DNS controller | error applying DNS changeset | error querying for zones | no suitable zone found | Error building DNS controller | Error initializing DNS provider | error listing hosted zones | error initializing DNS cache | failed to submit all changes for the following zones']
        level: underlying
        samples: ['Unexpected error in DNS controller, will retry in 5s: no suitable zone found for "api.a.example.com."',
          'Error building DNS controller: error listing hosted zones: AccessDenied']
        misses: ['querying all DNS zones (no cached results)']

  - id: controller.node-identify-failed
    title: A controller can't match a Node to its cloud instance
    grace: 5m
    explains: [cni.pod-cidr-missing]
    rules:
      - from: [controller, kubelet, static-pod]
        when: ['error identifying node | error fetching current instance name from cloud provider | providerID was not set for node | failed to get provider ID for node | failed to get instance ID from cloud provider | failed to get instance metadata for node | failed to get external ID from cloud provider | failed to get node modifiers from cloud provider']
        unless: 'but state is terminated | but state is shutting-down | UnauthorizedOperation'
        level: underlying
        samples: ['error identifying node "a": providerID was not set for node a',
          'failed to run Kubelet: error fetching current instance name from cloud provider: instance not found']
        misses: ['error checking if node a is shutdown: Invalid format for AWS instance ()']

  - id: controller.apiserver-unreachable
    title: A boot controller can't reach the API server
    grace: 10m
    cleared_by: [api-answered]
    explains: [bootstrap.dns-placeholder, bootstrap.dns-not-found, bootstrap.refused, controller.dns-update-failed, pod.crash-loop]
    rules:
      - from: [controller]
        when: ['@api-call | @service-address', '@network']
        unless: '@call-to-pod | @local-api'
        known_component_only: true
        level: broad
        samples: ['error listing nodes: Get "https://100.64.0.1:443/api/v1/nodes": dial tcp 100.64.0.1:443: i/o timeout']
        misses: ['Get "https://route53.amazonaws.com/2013-04-01/hostedzone": dial tcp 192.0.2.1:443: i/o timeout']
      - from: [controller]
        when: ['Unexpected error in event watch | dns-controller/pkg/ | kops-controller * unable to start manager | lock kube-system/kops-controller | lock kube-system/cloud-controller-manager', '@network']
        unless: '@local-api'
        samples: ['Unexpected error in event watch, will retry: error listing pods: dial tcp 100.64.0.1:443: i/o timeout']
        misses: ['Unexpected error in event watch, will retry: pods is forbidden']
      - from: [controller] # of the boot's programs, only the controllers start this way and use the service address
        when: ['unable to start manager | Failed to get API Group-Resources | unable to load configmap based request-header-client-ca-file', '@service-address', '@network']
        unless: '@local-api | panic: | @cni-words'
        level: broad
        samples: ['unable to load configmap based request-header-client-ca-file: Get "https://100.64.0.1:443/api/v1/namespaces": dial tcp 100.64.0.1:443: i/o timeout']
        misses: ['unable to load configmap based request-header-client-ca-file: Get "https://127.0.0.1:443/api/v1/namespaces": dial tcp 127.0.0.1:443: i/o timeout']

  - id: controller.cloud-provider-failed
    title: The cloud controller can't start or sign in
    grace: 5m
    cleared_by: [node-initialized]
    last_words_of: [aws-cloud-controller, cloud-controller, openstack-cloud-provider, hcloud-cloud-controller, azure-cloud-controller, cloud-node-manager,
      digitalocean-cloud-controller, scaleway-cloud-controller]
    explains: [controller.node-identify-failed, cni.pod-cidr-missing, cni.not-initialized, pod.crash-loop]
    rules:
      - from: [controller, static-pod]
        when: ['Cloud provider could not be initialized | Cloud provider is nil | Couldnt open cloud provider configuration | hcloud/newCloud:']
        level: broad
        samples: ['Cloud provider could not be initialized: could not init cloud provider "openstack": something new']
        misses: ['Successfully initialized node i-1 with cloud provider']
      - from: [controller]
        fatal: true
        when: ['cloud-controller-manager | k8s.io/cloud-provider/ | k8s.io/cloud-provider-aws/ | k8s.io/cloud-provider-gcp/ | cloud-provider-openstack/pkg/openstack | cloud-provider-azure/pkg/provider']
        unless: '@control-plane-noise | @lost-lease | k8s.io/kubernetes/ | -csi- | /csi/'
        level: symptom
        samples: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/cloud-provider-aws/pkg/providers/v1.newAWSCloud()']
        misses: ['panic: nil pointer dereference goroutine 1 [running]: k8s.io/cloud-provider-gcp/x.New() k8s.io/kubernetes/cmd/kubelet/app.Run()']
