causes:
  - id: auth.token-rejected
    about: nodeup and kubelet use certificates and are unaffected, so the node registers and stays NotReady; the evidence is in /var/log/pods. The first suspect is a changed serviceAccountIssuer. kOps 1.26 drops masterInternalName, which changes it, and so does turning on IRSA.
    fix:
      - '@issuers'
      - 'If they differ, follow nodediag explain auth.issuer-changed. If they agree, delete the failing pods one at a time from your workstation, so that they get new tokens.'

  - id: auth.issuer-changed
    about: The default serviceAccountIssuer changes from kOps 1.20 to 1.21, from 1.25 to 1.26 if masterInternalName was set, and on turning on IRSA. Old and new API servers then reject each other's tokens.
    fix:
      - '@issuers'
      - 'On your workstation, set spec.kubeAPIServer.serviceAccountIssuer to the old value (kops edit cluster {cluster}). Keep the old name''s DNS record, and add the name to spec.additionalSans.'
      - '@apply'
      - Replace only the control-plane nodes that have the new issuer, one at a time, waiting for etcd after each (downtime if there is only one).
      - To move to the new issuer later (kOps 1.28.5 or later), add it to additionalServiceAccountIssuers, then swap the two, then drop the old one after 24 hours, rolling the control plane each time.
