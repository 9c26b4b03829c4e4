causes:
  - id: protokube.image-missing
    about: nodeup didn't get as far as installing it, or the image was garbage-collected.
    fix:
      - |
        On this node, see whether nodeup finished:
          sudo journalctl -u kops-configuration -n 20 --no-pager
      - '@rerun'
      - '@check-here'

  - id: protokube.channels-apply-failed
    about: Until they are, kops-controller, the CNI and DNS stay at their old version or don't exist, and new workers may be refused.
    capture:
      - 'updating \\?"(?P<addon>[\w.-]+)'
      - '(?P<kind>[A-Z]\w+)(?:\.[a-z0-9.]+)? \\*"(?P<object>[\w.-]+)\\*" is invalid'
      - 'calling webhook \\*"(?P<webhook>[\w.-]+)'
    notes: ['The add-on is {addon}.', {kops: '-1.21', do: 'One failing add-on stops all that follow it.'}]
    fix:
      - first:
          - kops: '-1.35'
            unless: apply iteration
            do: |
              On this node, find the object and the reason:
                sudo journalctl -u protokube -n 200 --no-pager
          - |
            On this node, find the object and the reason:
              sudo sh -c 'tail -n 100 /var/log/pods/kube-system_kops-channels-*/*/*.log'
      - first:
          - when: 'immutable'
            for: field is immutable
            do: |
              The object must be recreated, as flannel's from 1.20 to 1.21. Downtime: what it runs is gone until the add-on is applied, about a minute. On your workstation, preview, then drop --dry-run:
                kubectl -n kube-system delete {kind} {object} --context {cluster} --dry-run=client
          - when: calling webhook
            for: failed calling webhook
            do: |
              The webhook {webhook or in the error} is down, and blocks the apply. On your workstation, find it; then repair its pods, or set its failurePolicy to Ignore for now:
                kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations
          - {when: no matches for kind, for: no matches for kind, do: 'The API server doesn''t serve that kind: its CRD is missing, or the add-on is too old for this Kubernetes version. Install the CRD, or update the entry in spec.addons.'}
          - Mend the object that is rejected. If it is one of kOps's own and was edited by hand, undo that edit; if it is from spec.addons, correct its manifest.
      - together: ['Wait: the add-ons are retried every minute. If kops-controller was held back, it needs new pods afterwards.', '@restart-controller']
      - '@check'
