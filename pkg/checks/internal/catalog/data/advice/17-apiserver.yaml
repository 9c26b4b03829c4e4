causes:
  - id: apiserver.bad-flag
    about: The spec sets something that this version doesn't take, often since a Kubernetes upgrade, or a file that it needs is missing or damaged.
    capture:
      - '(?:unknown flag|not defined): --?(?P<flag>[\w-]+)'
      - 'feature gate:? \\*"?(?P<gate>[A-Z]\w+)'
      - 'plugin \\*"(?P<plugin>\w+)\\*" is unknown'
      - '(?P<path>/(?:srv|etc|var|opt)/[\w./-]*\w)'
    notes: ['The flag is --{flag}.', 'The feature gate is {gate}.']
    fix:
      - first:
          # Go's own flag package words it this way; Kubernetes's programs don't use that.
          - when: 'flag provided but not defined'
            unless: etcd
            for: an add-on's image
            all:
              - |
                The pod's image doesn't fit the manifest that starts it: another version, or another entry point (go-runner). On your workstation, see the images of kops-controller and the other add-ons:
                  kubectl -n kube-system get daemonsets,deployments -o wide
              - together: ['Pin a floating tag to the release that last worked or remove an override (spec.cloudControllerManager.image, spec.etcdClusters[].manager.image), and use a released kops.', '@edit-cluster']
              - '@apply'
              - Once the add-on is updated, delete its failing pods one at a time. Only a static pod, such as etcd-manager, needs a new node.
              - '@check'
          - when: 'does not match public key|failed to find any PEM'
            for: a key that doesn't match
            all: ['A key and its certificate under /srv/kubernetes don''t belong together. Take out any hook or file asset that overwrites one; nodeup issues both afresh.', '@rerun', '@check']
          - all:
              - together:
                  - Stop any rolling update.
                  - first:
                      - {when: 'flag provided but not defined', do: 'The etcd-manager image is older or newer than this kOps. Remove spec.etcdClusters[].manager.image, and use a released kops.'}
                      - {if: '{gate}', for: a feature gate, do: 'Remove {gate or it} from featureGates under spec.kubeAPIServer, kubeControllerManager, kubeScheduler and kubeProxy.'}
                      - {when: 'unknown flag', do: &remove 'Remove or correct the field for {flag or what the error names} under spec.kubeAPIServer, kubeControllerManager or kubeScheduler. If you didn''t set it, this kOps is too old for the Kubernetes version.'}
                      - {when: 'admission', for: an admission plugin, do: 'Take {plugin or the plugin} off enableAdmissionPlugins, appendAdmissionPlugins and disableAdmissionPlugins under spec.kubeAPIServer.'}
                      - {when: 'no such file', for: a missing file, do: 'The pod doesn''t see {path or the file}. From kOps 1.22 the API server sees only /srv/kubernetes/kube-apiserver/ of /srv/kubernetes: move the file or socket there, in spec.fileAssets and in the field that names it. A KMS plugin must be running too.'}
                      - {when: 'audit', do: 'Correct the audit policy in spec.fileAssets. From Kubernetes 1.24 its apiVersion must be audit.k8s.io/v1.'}
                      - {when: 'oidc', do: 'Set both oidcIssuerURL and oidcClientID under spec.kubeAPIServer, or neither.'}
                      - {when: 'encryption', do: 'Correct the encryptionconfig secret, keeping every key that has been in use.'}
                      - {when: 'manifest|parse as pod', do: 'kubelet can''t read {path or the pod''s manifest}, which nodeup wrote whole. Mend or disable the hook or file asset that edits it.'}
                      - *remove
                  - '@edit-cluster'
              - '@roll-out'

  - id: apiserver.etcd-unreachable
    about: etcd on this node isn't serving. Its own log has the reason.
    fix:
      - |
        Stop any rolling update. On this node, this settles it:
          sudo tail -n 100 /var/log/etcd.log /var/log/etcd-events.log
      - Look for a volume that is missing or won't attach, peers that don't answer, and an expired certificate. The API server comes back by itself once etcd does.
      - '@check-here'

  - id: apiserver.not-listening
    about: These lines don't show why. Its own log, or etcd's, does; an empty log means that kubelet never started the pod.
    fix:
      - |
        Stop any rolling update. On this node, this settles it:
          sudo tail -n 50 /var/log/kube-apiserver.log /var/log/etcd.log
      - |
        If they are empty, on this node, see what kubelet says of the pod:
          sudo journalctl -u kubelet --no-pager | grep -E 'kube-apiserver|manifest' | tail
      - '@check-here'
