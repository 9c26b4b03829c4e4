# The node's client and kops-controller's own log use the same words, so most rules take both.
every_cause: {stage: bootstrap, only_nodeup_needs: true, one_exchange: true}

causes:
  - id: bootstrap.dns-not-found
    title: kops-controller's name has no DNS record
    grace: 15m
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['@controller-lookup | DNS not setup yet', '@no-such-host | (not found']
        unless: '@controller-said' # another server did answer
        samples: ['kops-controller DNS not setup yet (not found: lookup kops-controller.internal.a.example.com on 10.0.0.2:53: no such host)',
          'failed to get node config from server: lookup xxxxx on 127.0.0.53:53: no such host']
        misses: ['lookup dl.example on 10.0.0.2:53: no such host']

  - id: bootstrap.dns-placeholder
    title: kops-controller's name still points at the placeholder address
    grace: 15m
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['placeholder IP found | 203.0.113.123:3988 | [fd00:dead:add::]:3988']
        unless: '@controller-said' # another server did answer
        samples: ['kops-controller DNS not setup yet (placeholder IP found: [203.0.113.123])', 'Post "https://kops-controller.internal.a.example.com:3988/bootstrap": dial tcp 203.0.113.123:3988: i/o timeout']
        misses: ['dial tcp 203.0.113.12:3988: i/o timeout']

  - id: bootstrap.dns-resolver
    title: This node's DNS resolver fails
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['@controller-lookup', '@resolver-failed | @no-path | @refused']
        unless: '@controller-said' # another server did answer
        samples: ['lookup kops-controller.internal.a.example.com on 10.0.0.2:53: read udp 10.0.1.9:4410->10.0.0.2:53: i/o timeout']
        misses: ['Post "https://kops-controller.internal.a.example.com:3988/bootstrap": dial tcp 10.0.1.5:3988: i/o timeout']

  - id: bootstrap.refused
    title: Nothing listens on kops-controller's port
    grace: 15m
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['@controller-port', '@refused | @dropped']
        unless: '@controller-said' # another server did answer
        samples: ['Post "https://kops-controller.internal.a.example.com:3988/bootstrap": dial tcp 10.0.1.5:3988: connect: connection refused', 'Post "https://10.0.1.5:3988/bootstrap": EOF']
        misses: ['dial tcp 10.0.1.5:443: connect: connection refused']

  - id: bootstrap.timeout
    title: kops-controller doesn't answer
    grace: 15m
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['@controller-port', '@no-path']
        unless: '@controller-said' # another server did answer
        samples: ['Post "https://kops-controller.internal.a.example.com:3988/bootstrap": dial tcp 10.0.1.5:3988: connect: no route to host',
          'failed to get node config from server: Post "https://[REDACTED]/bootstrap": context deadline exceeded']
        misses: ['Get "https://dl.example/kubelet": dial tcp 198.51.100.7:443: i/o timeout',
          'error adding asset: dial tcp: lookup dl.k8s.io on 10.0.0.2:53: read udp 10.0.1.5:39884->10.0.0.2:53: i/o timeout']

  - id: bootstrap.tls
    title: kops-controller's certificate isn't trusted, or isn't for this name
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, nodeup-info]
        when: ['@controller-port', 'x509: | tls: | HTTP response to HTTPS client']
        unless: certificate has expired
        level: underlying
        samples: ['Post "https://10.0.1.5:3988/bootstrap": tls: failed to verify certificate: x509: certificate signed by unknown authority']
        misses: ['Post "https://10.0.1.5:3988/bootstrap": net/http: TLS handshake timeout']

  - id: bootstrap.sts-rejected
    title: STS refuses this node's signed request when kops-controller checks it
    refusal: true
    follows_control_plane: true
    explains: [bootstrap.rejected]
    rules:
      - from: [nodeup, controller]
        when: ['received status code * from STS']
        unless: 'received status code 500 | received status code 502 | received status code 503 | <Code>Throttling'
        level: underlying
        samples: ['bootstrap returned status code 403: failed to verify token: received status code 403 from STS: <ErrorResponse>']
        misses: ['failed to verify token: sending STS request: dial tcp: i/o timeout']

  - id: bootstrap.version-skew
    title: This node and kops-controller speak different versions of the protocol
    refusal: true
    follows_control_plane: true
    explains: [bootstrap.sts-rejected]
    rules:
      - from: [nodeup, controller]
        when: ['@controller-said', 'incorrect authorization type | decoding authorization token | unmarshalling authorization token | incorrect SHA | incorrect content-length | unexpected signed headers | unexpected APIVersion | failed to decode | unexpected key name | key name not enabled']
        unless: 'verify err: incorrect authorization type'
        level: underlying
        samples: ['kops-controller returned status code 403: failed to verify token: incorrect content-length']
        misses: ['kops-controller returned status code 403: failed to verify token']
      - from: [nodeup, controller]
        when: ['kops-controller did not return a']
        samples: ['kops-controller did not return a "kubelet-server" certificate']
        misses: ['kops-controller returned status code 200']

  - id: bootstrap.keypair-mismatch
    title: This node and kops-controller expect different CA keypairs
    refusal: true
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, controller]
        when: ['keypair ID * didnt match server']
        level: underlying
        samples: ['kops-controller returned status code 400: failed to issue "kubelet": request''s keypair ID "1" for kubernetes-ca didn''t match server''s "2"']
        misses: ['no keypair ID for "kubernetes-ca"']

  - id: bootstrap.role-rejected
    title: kops-controller doesn't accept this node's IAM role
    refusal: true
    follows_control_plane: true
    explains: [bootstrap.rejected]
    rules:
      - from: [nodeup, controller]
        when: ['does not contain acceptable node role | verify token: incorrect account | verify err: incorrect account | not in partion | not in partition']
        level: underlying
        samples: ['bootstrap returned status code 403: failed to verify token: arn "arn:aws:sts::1:assumed-role/custom/i-1" does not contain acceptable node role']
        misses: ['bootstrap returned status code 403: failed to verify token: incorrect SHA']

  - id: bootstrap.rejected
    title: kops-controller refuses this node, and only its own log says why
    refusal: true
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, kubelet.unauthorized, cni.not-initialized]
    rules:
      - from: [nodeup, controller]
        when: ['bootstrap returned status code 40 | kops-controller returned status code 40 | failed to verify token | bootstrap * verify err:']
        unless: 'status code 400 | status code 404 | status code 409'
        level: symptom
        samples: ['kops-controller returned status code 403: failed to verify token']
        misses: ['kops-controller returned status code 404: page not found']
      - from: [controller]
        when: ['verify err: incorrect authorization type']
        warning_only: true # every nodeup sends a token of the one type, so this is a probe or a scanner
        level: underlying
        samples: ['bootstrap 10.0.3.4:40112 verify err: incorrect authorization type']
        misses: ['bootstrap 10.0.3.4:40112 verify err: incorrect SHA']

  - id: bootstrap.already-registered
    title: A Node of this name is already registered
    ends_nodeup: true
    logged_once: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup-info, nodeup]
        when: ['returned status code 409 | node already registered | already joined to kubernetes cluster']
        harmless_with: kubelet-started
        level: underlying
        samples: ['kops-controller returned status code 409']
        misses: ['Operation cannot be fulfilled on nodes "a": status code 409']
      - from: [controller]
        when: ['already exists; denying to avoid node-impersonation']
        warning_only: true # a joined node's reboot leaves it, and so does the probe
        harmless_with: kubelet-started
        level: underlying
        samples: ['bootstrap 10.0.3.4:40112 node "i-1" already exists; denying to avoid node-impersonation attacks']
        misses: ['bootstrap 10.0.3.4:40112 success']

  - id: bootstrap.node-config-missing
    title: kops-controller can't build this instance group's config
    refusal: true
    follows_control_plane: true
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, controller]
        when: ['failed to build node config']
        level: underlying
        samples: ['kops-controller returned status code 400: failed to build node config']
        misses: ['getting node config for &{APIVersion:bootstrap.kops.k8s.io/v1alpha1}']

  - id: bootstrap.challenge-failed
    title: kops-controller can't call this node back
    explains: [kubelet.apiserver-unreachable, cni.not-initialized]
    rules:
      - from: [nodeup, controller]
        when: ['400: callback failed | error starting challenge listener | callback challenge failed']
        level: underlying
        samples: ['kops-controller returned status code 400: callback failed']
        misses: ['performed successful callback challenge with 10.0.1.9:3987']

  - id: bootstrap.controller-error
    title: kops-controller fails on its own side
    follows_control_plane: true
    explains: [bootstrap.rejected]
    rules:
      - from: [nodeup, controller]
        when: ['@controller-said', 'returned status code 50 | sending STS request | describing instance for arn | missing instance id | issuing certificate: | failed to read body | received status code 50 | <Code>Throttling']
        level: overriding
        samples: ['kops-controller returned status code 500: internal error', 'bootstrap returned status code 403: failed to verify token: sending STS request: Post "https://sts.amazonaws.com/": dial tcp: i/o timeout']
        misses: ['bootstrap returned status code 403: failed to verify token: received status code 403 from STS']
