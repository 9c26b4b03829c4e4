causes:
  - id: auth.token-rejected
    about: nodeup and kubelet use certificates and are unaffected, so the node registers while its pods fail.
    notes:
      - {unless: &signature 'cryptographic primitive|invalid signature|no keys found', do: 'The first suspect is a changed serviceAccountIssuer. kOps 1.26 drops masterInternalName, which changes it, and so does turning on serviceAccountIssuerDiscovery.'}
    fix:
      - first:
          - when: *signature
            for: invalid signature
            all:
              - |
                Stop any rolling update. Tokens are signed with a key that this API server doesn't verify with. On each control-plane node, compare the keys:
                  sudo sh -c 'sha256sum /srv/kubernetes/kube-apiserver/service-account.pub; grep -ho -e "--service-account-[a-z-]*file=[^ ]*" /etc/kubernetes/manifests/*'
              - '@keypairs'
              - Finish the rotation of the service-account keypair, or trust the old one again, and take out any override of those files. Apply, and replace only the control-plane nodes that differ, one at a time.
          - all:
              - '@issuers'
              - |
                If they differ, pin spec.kubeAPIServer.serviceAccountIssuer to the old value. On your workstation, this gives the steps:
                  nodediag explain auth.issuer-changed
      - |
        Once the API servers agree, delete each failing pod from your workstation, one at a time, so that it gets a new token:
          kubectl -n {namespace or kube-system} delete pod {pod} --context {cluster}
      - '@check'

  - id: auth.issuer-changed
    about: The default serviceAccountIssuer changes from kOps 1.20 to 1.21, from 1.25 to 1.26 if masterInternalName was set, and on turning on serviceAccountIssuerDiscovery. Old and new API servers then reject each other's tokens.
    capture: ['pods hold tokens from (?P<old_issuer>https://[\w./-]*\w), but']
    fix:
      - '@issuers'
      - together:
          - '@edit-cluster'
          - |
            and merge the issuer of the nodes that were not yet replaced. Keep that name's DNS record, and add the name to spec.additionalSans:
              spec:
                kubeAPIServer:
                  serviceAccountIssuer: {old_issuer}
          - {kops: 1.21-1.21, known: true, do: 'Set serviceAccountJWKSURI too: the issuer, then /openid/v1/jwks.'}
      - '@apply'
      - together: ['Replace only the control-plane nodes that have the new issuer.', '@roll-control-plane']
      - To move to the new issuer later, which takes kOps 1.28.5, add it to additionalServiceAccountIssuers, then swap the two, then drop the old one after 24 hours, rolling the control plane each time.
      - '@check'
