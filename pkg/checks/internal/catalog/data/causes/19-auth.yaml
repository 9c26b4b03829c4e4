every_cause: {stage: network, proves_node: true}

causes:
  - id: auth.token-rejected
    title: The API server rejects pods' service-account tokens
    explains: [cni.agent-failing, cni.not-initialized, cni.apiserver-unreachable]
    rules:
      - from: [cni, addon, controller, kubelet, runtime]
        when: ['connection is unauthorized: Unauthorized | CNI kubeconfig * Unauthorized | Connection to the datastore is unauthorized']
        any_pod: true
        samples: ['Unable to create token for CNI kubeconfig error=Unauthorized']
        misses: ['Unable to create token for CNI kubeconfig error=context deadline exceeded']
      - from: [cni, addon, controller]
        when: [': Unauthorized | error=Unauthorized | err=Unauthorized | asked for the client to provide credentials']
        unless: '@call-to-pod | UnauthorizedOperation | 401 Unauthorized | kubelet/kubelet.go | pkg/kubelet/ | Unable to register node'
        known_component_only: true
        samples: ['Failed to watch *v1.Namespace: failed to list *v1.Namespace: Unauthorized']
        misses: ['ec2 call failed: UnauthorizedOperation',
          'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: Unauthorized']
      - from: [cni]
        when: ['unable to create k8s client | Unable to contact k8s api-server | Failed to create SubnetManager', 'Unauthorized | provide credentials']
        samples: ['level=error msg="Unable to contact k8s api-server" error=Unauthorized']
        misses: ['level=error msg="Unable to contact k8s api-server" error="dial tcp 100.64.0.1:443: i/o timeout"']
      - from: [apiserver, kubelet]
        when: ['Unable to authenticate the request * invalid bearer token']
        unless: 'token has expired | has been invalidated | Token is expired | token is not valid yet | not found | does not match claim | context canceled'
        grace: 5m
        samples: ['"Unable to authenticate the request" err="[invalid bearer token, square/go-jose: error in cryptographic primitive]"']
        misses: ['"Unable to authenticate the request" err="[invalid bearer token, service account token has expired]"']

  - id: auth.issuer-changed
    title: Pods' tokens are from another issuer than an API server accepts
    found_by: issuer-conflict
    explains: [auth.token-rejected]
