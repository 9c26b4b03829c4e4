# Whose certificate it is decides the fix. Only the cluster's own leads to its keys, or to replacing nodes.
causes:
  - id: cert.expired
    about: Older Go programs use the same words when the clock is behind.
    notes:
      - {when: &own '/apis?/(v1|[a-z.]+/v)|\b(api|kops-controller)\.internal\.|127\.0\.0\.1|:(4001|4002|2379|2380|2381|3988|399\d)\b|grpc: |^from (etcd|apiserver) |(srv|etc)/kubernetes|var/lib/kube|kubernetes-ca|kubeconfig', unless: &outside 'proxyconnect|calling webhook|oidc|adding asset|HTTP fetch|\bpull|\.\w+(:\d+)?/v2/|installing package|operation error|RequestError|(s3|gs|swift|azureblob)://|curl: ', do: 'nodeup issues certificates when a node boots, so a node that has run for over a year outlives them.'}
    fix:
      - |
        On this node, rule out the clock:
          timedatectl
      - first:
          - when: *own
            unless: *outside
            for: the cluster's own
            all:
              - {kops: '-1.16', when: 'etcd|:400[12]', do: 'etcd-manager renews its certificates only from kOps 1.15.3, 1.16.2 and 1.17.0. With an older one, apply with such a patch release first.'}
              - first:
                  - when: 'ca\.(crt|pem) expire'
                    all: ['@keypairs', 'It is a CA that expires, which a new node doesn''t mend. Rotate it by kOps''s page rotate-secrets.md (from 1.22), finishing each stage on every node before the next.']
                  - if: '!control-plane'
                    when: 'https://|serves a certificate|has an expired'
                    unless: '127\.0\.0\.1'
                    all: ['It is the control plane''s certificate, so replacing this node won''t help. New control-plane nodes get new ones; the CA stays.', {do: '@roll-control-plane', with: {force: ' --force'}}]
                  - together: ['A new node gets new certificates; the CA stays. Other nodes of this age are about to follow.', {do: '@replace', with: {force: ' --force'}}]
          - &webhook {when: calling webhook, do: 'The certificate is that of the admission webhook in the error, not the cluster''s. Have it issued afresh (cert-manager does, if it made it), and match the caBundle of its configuration.'}
          - {when: &named 'https?://|proxyconnect|curl|pull|package', for: 'a mirror''s, a registry''s or a proxy''s', do: '@outside-certificate'}
          - &whose |
            These lines don't say whose certificate it is. On this node, this names it if it is one of the cluster's; if not, mend it at the server that was called:
              sudo nodediag
      - '@check'

  - id: cert.untrusted-ca
    about: Inside the cluster, a CA rotation is half done. Outside it, the server has a private CA, a proxy intercepts TLS, or the image's CA bundle is old.
    fix:
      - first:
          - when: *own
            unless: *outside
            for: the cluster's own
            all:
              - '@keypairs'
              - If a rotation is under way, this node missed a stage of it and needs the present CAs. Distrust nothing until every node is replaced. If there is none, the name leads to another cluster, or to a load balancer with a certificate of its own.
              - '@apply-and-replace'
              - 'Way back: promote the previous keypair again, and trust it if it was distrusted; then apply, and roll the control plane.'
          - *webhook
          - {when: *named, for: 'a mirror''s, a registry''s or a proxy''s', do: '@outside-certificate'}
          - *whose
      - '@check'

  - id: cert.wrong-name
    about: The name is missing from the certificate, or leads to another server.
    capture: [', not (?P<host>[\w.-]*\w)', '(?:wanted to match|certificate for) (?P<host>[\w.-]*\w)']
    notes:
      - 'The name is {host}.'
      - {when: &reissued 'valid for \[?service-account', for: valid for service-account, do: 'kOps 1.19.0 to 1.19.2 and 1.20.0 reissue the keypair that a 1.18 nodeup installs for the API server; 1.19.3 and 1.20.1 don''t.'}
    fix:
      - first:
          - when: *reissued
            for: valid for service-account
            all:
              - |
                More names won't help. On your workstation, with the kOps version that the control plane runs (1.18), preview, then add --yes; that issues the right certificate again:
                  kops update cluster {cluster}
                With Terraform, run this instead (it writes the state store at once):
                  kops update cluster {cluster} --target terraform --out .
              - |
                On each control-plane node in turn, run nodeup again. Mend any failing hook, and later upgrade straight to 1.19.3 or 1.20.1:
                  sudo systemctl restart --no-block kops-configuration
          - when: 'etcd|:(4001|4002|2379|2380|2381)\b'
            unless: *outside
            for: etcd's
            do: The name of one etcd member leads to another, or a client checks all of them against the first one's name. Correct etcd's entries in /etc/hosts and any spec.kubeAPIServer.etcdServers; the API's own names don't matter here.
          - when: 'not (100\.6[4-9]|10|172|192)\.[\d.]*\.1\b'
            all:
              - together: ['If {host or that} is the kubernetes Service''s address, the service range has changed, as its default did in kOps 1.28. Set spec.serviceClusterIPRange back to the range that holds it.', '@edit-cluster']
              - '@apply'
              - '@roll-control-plane'
          - when: *own
            unless: *outside
            for: the API's
            all:
              - together:
                  - If the certificate is another cluster's, correct the name's DNS record instead.
                  - '@edit-cluster'
                  - |
                    and merge the name, keeping any that are there:
                      spec:
                        additionalSans:
                          - {host}
              - '@apply'
              - '@roll-control-plane'
          - *webhook
          - {when: *named, for: 'a mirror''s, a registry''s or a proxy''s', do: '@outside-certificate'}
          - *whose
      - '@check'
