causes:
  - id: protokube.image-missing
    about: nodeup didn't get as far as installing it, or the image was garbage-collected.
    fix:
      - |
        On this node, see whether nodeup finished:
          sudo journalctl -u kops-configuration -n 20 --no-pager
      - '@rerun'

  - id: protokube.channels-apply-failed
    about: Until they are, kops-controller, the CNI and DNS stay at their old version or don't exist, and new workers may be refused.
    capture: ['updating \\?"(?P<addon>[\w.-]+)', 'The (?P<kind>\w+) \\?"(?P<object>[\w.-]+)\\?" is invalid']
    notes: ['The add-on is {addon}.', {kops: '-1.21', do: 'One failing add-on stops all that follow it.'}]
    fix:
      - {kops: '-1.35', do: 'On this node, find the object and the reason: sudo journalctl -u protokube -n 200 --no-pager'}
      - {kops: '1.36-', do: 'On this node, find the object and the reason: sudo sh -c ''tail -n 100 /var/log/pods/kube-system_kops-channels-*/*/*.log'''}
      - |
        For "field is immutable" (as with flannel from 1.20 to 1.21), the object must be recreated, and what it runs is down for about a minute. On your workstation, preview, then drop --dry-run:
          kubectl -n kube-system delete {kind} {object} --dry-run=client
      - For "failed calling webhook", repair or remove that webhook. The add-ons are retried every minute.
