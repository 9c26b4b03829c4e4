every_cause: {proves_node: true}

causes:
  - id: cert.expired
    title: A certificate has expired, or is about to
    explains: [etcd.no-quorum, kubelet.unauthorized, cni.apiserver-unreachable]
    rules:
      - from: [boot]
        when: ['x509: certificate has expired | remote error: tls: expired certificate | client certificate is expired | client certificate has expired']
        unless: '@others-tls'
        level: underlying
        samples: ['x509: certificate has expired or is not yet valid: current time 2025-03-01T00:00:00Z is after 2025-02-01T00:00:00Z']
        misses: ['failed calling webhook "a.example": x509: certificate has expired or is not yet valid']

  - id: cert.untrusted-ca
    title: A certificate is from a CA that the other side doesn't trust
    explains: [etcd.no-quorum, kubelet.unauthorized, cni.apiserver-unreachable, asset.download-failed]
    rules:
      - from: [boot]
        when: ['certificate signed by unknown authority | remote error: tls: bad certificate | remote error: tls: unknown certificate authority']
        unless: '@others-tls | rejected connection from | rejected connection * remote error'
        level: underlying
        samples: ['Get "https://127.0.0.1/api": x509: certificate signed by unknown authority']
        misses: ['http: TLS handshake error from 10.0.0.4:5512: remote error: tls: bad certificate',
          'PullImage "shop.example/web:1" from image service failed: Get https://shop.example/v2/: x509: certificate signed by unknown authority']

  - id: cert.wrong-name
    title: A certificate is not valid for the name that was used
    explains: [etcd.no-quorum, cni.apiserver-unreachable]
    rules:
      - from: [boot]
        when: ['x509: certificate is valid for | not valid for any names | doesnt contain any IP SANs | relies on legacy Common Name']
        unless: '@others-tls'
        level: underlying
        samples: ['Get "https://api.internal.a.example.com/api": x509: certificate is valid for service-account, not api.internal.a.example.com']
        misses: ['Get "https://10.0.1.9:10250/stats": x509: cannot validate certificate because it doesn''t contain any IP SANs']
