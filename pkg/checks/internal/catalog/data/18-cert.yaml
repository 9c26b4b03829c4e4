causes:
  - id: cert.expired
    title: A certificate has expired, or is about to
    about: nodeup issues certificates when a node boots, so a node that has run for over a year outlives them. Older Go programs use the same words when the clock is behind.
    explains: [etcd.no-quorum, kubelet.unauthorized, cni.apiserver-unreachable]
    fix:
      - 'On this node, check the clock with timedatectl. sudo nodediag --probe names the certificate, if it is on this node.'
      - etcd-manager renews its certificates only from kOps 1.15.3, 1.16.2 and 1.17.0. With an older one, upgrade to such a patch release first.
      - '@roll'
    rules:
      - from: [boot]
        when: ['x509: certificate has expired | remote error: tls: expired certificate | client certificate is expired | client certificate has expired']
        unless: '@others-tls'
        priority: 70
        samples: ['x509: certificate has expired or is not yet valid: current time 2025-03-01T00:00:00Z is after 2025-02-01T00:00:00Z']
        misses: ['failed calling webhook "a.example": x509: certificate has expired or is not yet valid']

  - id: cert.untrusted-ca
    title: A certificate is from a CA that the other side doesn't trust
    about: Inside the cluster, a CA rotation is half done. For a public host, a proxy intercepts TLS or the image's CA bundle is old.
    explains: [etcd.no-quorum, kubelet.unauthorized, cni.apiserver-unreachable, asset.download-failed]
    fix:
      - |
        For a public host, add the proxy's CA to the image. Otherwise, on your workstation, see where the rotation stands:
          kops get keypairs all --name {cluster}
      - '@apply'
      - '@roll'
    rules:
      - from: [boot]
        when: ['certificate signed by unknown authority | remote error: tls: bad certificate | remote error: tls: unknown certificate authority']
        unless: '@others-tls | rejected connection from'
        priority: 70
        samples: ['Get "https://127.0.0.1/api": x509: certificate signed by unknown authority']
        misses: ['http: TLS handshake error from 10.0.0.4:5512: remote error: tls: bad certificate',
          'PullImage "shop.example/web:1" from image service failed: Get https://shop.example/v2/: x509: certificate signed by unknown authority']

  - id: cert.wrong-name
    title: A certificate is not valid for the name that was used
    about: The name is missing from the certificate, or leads to another server.
    capture: [', not (?P<host>[\w.-]*\w)']
    notes:
      - 'The name is {host}.'
      - {kops: '-1.20.0', do: 'If it is "valid for service-account": kOps 1.19.0 to 1.19.2 and 1.20.0 reissue the keypair that a 1.18 nodeup installs for the API server. 1.19.3 and 1.20.1 fix that; to recover, apply with the old version again.'}
    explains: [etcd.no-quorum, cni.apiserver-unreachable]
    fix:
      - 'If the name is one of this cluster''s API names, add it to spec.additionalSans, on your workstation (kops edit cluster {cluster}). That doesn''t help with "valid for service-account".'
      - '@apply'
      - '@roll'
    rules:
      - from: [boot]
        when: ['x509: certificate is valid for | not valid for any names | doesnt contain any IP SANs | relies on legacy Common Name']
        unless: '@others-tls'
        priority: 70
        samples: ['Get "https://api.internal.a.example.com/api": x509: certificate is valid for service-account, not api.internal.a.example.com']
        misses: ['Get "https://10.0.1.9:10250/stats": x509: cannot validate certificate because it doesn''t contain any IP SANs']
