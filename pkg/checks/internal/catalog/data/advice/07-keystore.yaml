causes:
  - id: keystore.parse-error
    about: Most often a newer kops wrote it, in a format that this nodeup can't read. Otherwise the object is damaged.
    capture: ['(?P<object>[a-z0-9]+://[^ ":]+/(?:pki|secrets)/[^ ":]+)']
    notes: ['The object is {object}.', {kops: '-1.8.0', do: 'This nodeup takes keyset.yaml, which kOps 1.9 introduced, for a certificate; 1.8.1 fixes that.'}]
    fix:
      - 'On your workstation, find the newest kops that has written to this cluster, and use that one from now on (1.8.1 at least). If only one version ever has, restore {object} from the bucket''s versions. Never delete or recreate a CA.'
      - '@apply-and-replace'

  - id: keystore.keypair-missing
    about: An upgrade or a key rotation was applied only in part, or the spec names a secret that was never created.
    fix:
      - |
        On your workstation, see what the store holds (before 1.22, kops get secrets):
          kops get keypairs all --name {cluster}
      - Create a missing encryptionconfig, dockerconfig or ciliumpassword with kops create secret. Applying creates missing keypairs, so if a running cluster's CA is gone, restore it from the bucket's versions first.
      - '@apply-and-replace'
