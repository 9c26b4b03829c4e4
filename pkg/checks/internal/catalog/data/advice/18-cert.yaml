causes:
  - id: cert.expired
    about: nodeup issues certificates when a node boots, so a node that has run for over a year outlives them. Older Go programs use the same words when the clock is behind.
    fix:
      - 'On this node, check the clock with timedatectl. sudo nodediag --probe names the certificate, if it is on this node.'
      - etcd-manager renews its certificates only from kOps 1.15.3, 1.16.2 and 1.17.0. With an older one, upgrade to such a patch release first.
      - '@roll'

  - id: cert.untrusted-ca
    about: Inside the cluster, a CA rotation is half done. For a public host, a proxy intercepts TLS or the image's CA bundle is old.
    fix:
      - |
        For a public host, add the proxy's CA to the image. Otherwise, on your workstation, see where the rotation stands:
          kops get keypairs all --name {cluster}
      - '@apply'
      - '@roll'

  - id: cert.wrong-name
    about: The name is missing from the certificate, or leads to another server.
    capture: [', not (?P<host>[\w.-]*\w)']
    notes:
      - 'The name is {host}.'
      - {kops: '-1.20.0', do: 'If it is "valid for service-account": kOps 1.19.0 to 1.19.2 and 1.20.0 reissue the keypair that a 1.18 nodeup installs for the API server. 1.19.3 and 1.20.1 fix that; to recover, apply with the old version again.'}
    fix:
      - 'If the name is one of this cluster''s API names, add it to spec.additionalSans, on your workstation (kops edit cluster {cluster}). That doesn''t help with "valid for service-account".'
      - '@apply'
      - '@roll'
