every_cause: {usual_stage: config, only_nodeup_needs: true}

causes:
  - id: keystore.parse-error
    title: nodeup can't parse an object in the key store
    explains: [keystore.keypair-missing, apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['could not parse certificate | could not parse private key | error parsing keyset | error parsing bundle | error mapping bundle | object was not a keyset | error parsing secret from | unknown format for private key']
        samples: ['error building loader: error parsing bundle "s3://b/c/pki/private/ca/keyset.yaml": error parsing keyset: yaml: line 2']
        misses: ['Parsing pem block: "CERTIFICATE"']

  - id: keystore.keypair-missing
    title: A keypair or secret is missing from the store
    explains: [apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['unable to found certificate | unable to find CA * in keystore | unable to find etcd-clients-ca | unable to found private key | unable to find certificate: | unable to find private key: | cannot issue certificates | no keypair ID for | did not find keypair | no keypair with id | missing keypairID | keypairID * missing from | could not load encryptionconfig secret']
        level: broad
        samples: ['error building loader: no keypair ID for "kubernetes-ca"', 'ca key for "etcd-clients-ca" was not found; cannot issue certificates',
          'error building loader: unable to find CA key "ca" in keystore']
        misses: ['CA private key was not found']
      - from: [nodeup]
        when: ['not found']
        regex: '(?i)(certificate|private key|keypair|keyset|secret) \\?"[^"]+" (was )?not found|(secret|token) not found: '
        known_component_only: true
        level: broad
        samples: ['error building loader: keyset "apiserver-aggregator-ca" not found', 'error building loader: Secret not found: "kube"']
        misses: ['exec: "tar": executable file not found in $PATH']
