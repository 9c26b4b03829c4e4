causes:
  - id: keystore.parse-error
    about: A newer kops wrote it, in a format that this nodeup can't read, or else the object is damaged.
    notes:
      - 'The object is {object}.'
      - {kops: '-1.8.0', do: 'This nodeup takes keyset.yaml, which kOps 1.9 introduced, for a certificate; 1.8.1 fixes that.'}
    fix:
      - first:
          - when: 'error loading certificate \\?"\S*keyset\.yaml|try to read as a certificate'
            for: keyset.yaml read as a certificate
            all:
              - |
                Nodes need a nodeup that knows keyset.yaml. Don't delete the file. On your workstation, with kOps 1.8.1 or the newer one that wrote it, preview, then add --yes:
                  kops update cluster {cluster}
                With Terraform, run this instead (it writes the state store at once), then terraform plan and apply:
                  kops update cluster {cluster} --target terraform --out .
              - together: ['@control-plane-warning', 'Terminate this instance in {cloud_console}; the next one gets the new nodeup.']
          - all:
              - '@keypairs'
              - 'If kops can''t read it either, restore {object or the keyset} from the bucket''s earlier versions or a backup. Never delete or recreate a CA. nodeup then goes on by itself.'
              - If kops reads it, this nodeup is too old for it. Apply with the kOps release that wrote it, and replace the node.
      - '@check'

  - id: keystore.keypair-missing
    about: An upgrade or a key rotation was applied only in part, or the spec names a secret that was never created.
    capture: ['(?P<secret>encryptionconfig|dockerconfig|ciliumpassword)']
    fix:
      - first:
          - if: '{secret}'
            for: a secret
            all:
              - |
                On your workstation, create the secret. For encryptionconfig, use the very keys that encrypted the cluster's Secrets, or they can't be read:
                  kops create secret {secret} -f {secret_file} --name {cluster}
              - '@retries'
          - all:
              - '@keypairs'
              - If a keyset that the cluster has been using is gone, restore it from the bucket's earlier versions first. Applying creates missing ones, and a new CA or service-account key locks out every node and pod.
              - '@apply'
              - together: ['nodeup finds a restored keyset by itself. Only if it still fails after a minute does the node need new user-data.', '@replace']
      - '@check'
