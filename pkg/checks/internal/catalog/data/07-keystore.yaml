causes:
  - id: keystore.parse-error
    title: nodeup can't parse an object in the key store
    about: Most often a newer kops wrote it, in a format that this nodeup can't read. Otherwise the object is damaged.
    capture: ['(?P<object>[a-z0-9]+://[^ ":]+/(?:pki|secrets)/[^ ":]+)']
    notes: ['The object is {object}.', {kops: '-1.8.0', do: 'This nodeup takes keyset.yaml, which kOps 1.9 introduced, for a certificate; 1.8.1 fixes that.'}]
    explains: [keystore.keypair-missing, apiserver.not-listening]
    fix:
      - 'On your workstation, find the newest kops that has written to this cluster, and use that one from now on (1.8.1 at least). If only one version ever has, restore {object} from the bucket''s versions. Never delete or recreate a CA.'
      - '@apply-and-replace'
    rules:
      - from: [nodeup]
        when: ['could not parse certificate | could not parse private key | error parsing keyset | error parsing bundle | error mapping bundle | object was not a keyset | error parsing secret from | unknown format for private key']
        priority: 57
        samples: ['error building loader: error parsing bundle "s3://b/c/pki/private/ca/keyset.yaml": error parsing keyset: yaml: line 2']
        misses: ['Parsing pem block: "CERTIFICATE"']

  - id: keystore.keypair-missing
    title: A keypair or secret is missing from the store
    about: An upgrade or a key rotation was applied only in part, or the spec names a secret that was never created.
    explains: [apiserver.not-listening]
    fix:
      - |
        On your workstation, see what the store holds (before 1.22, kops get secrets):
          kops get keypairs all --name {cluster}
      - Create a missing encryptionconfig, dockerconfig or ciliumpassword with kops create secret. Applying creates missing keypairs, so if a running cluster's CA is gone, restore it from the bucket's versions first.
      - '@apply-and-replace'
    rules:
      - from: [nodeup]
        when: ['unable to found certificate | unable to find CA * in keystore | unable to find etcd-clients-ca | unable to found private key | unable to find certificate: | unable to find private key: | cannot issue certificates | no keypair ID for | did not find keypair | no keypair with id | missing keypairID | keypairID * missing from | could not load encryptionconfig secret']
        priority: 45
        samples: ['error building loader: no keypair ID for "kubernetes-ca"', 'ca key for "etcd-clients-ca" was not found; cannot issue certificates',
          'error building loader: unable to find CA key "ca" in keystore']
        misses: ['CA private key was not found']
      - from: [nodeup]
        when: ['not found']
        regex: '(?i)(certificate|private key|keypair|keyset|secret) \\?"[^"]+" (was )?not found|(secret|token) not found: '
        named_only: true
        priority: 45
        samples: ['error building loader: keyset "apiserver-aggregator-ca" not found', 'error building loader: Secret not found: "kube"']
        misses: ['exec: "tar": executable file not found in $PATH']
