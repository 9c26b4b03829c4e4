causes:
  - id: controller.dns-update-failed
    about: Until it can, the API's and kops-controller's names keep the placeholder or an old address. One zone that it can't read blocks all updates.
    fix:
      - 'On your workstation, check that spec.dnsZone names the right zone (kops get cluster {cluster} -o yaml), and that no annotation asks for a name in another zone.'
      - For a denial, allow the Route 53 action that the error names. For throttling or a 503, wait; it retries.
      - '@role-policy'
      - '@apply'

  - id: controller.node-identify-failed
    about: The Node gets neither its labels nor its addresses, and keeps the uninitialized taint. That is normal for a Node's first minutes, and for one that is being terminated.
    fix:
      - |
        On your workstation, look for Nodes without a provider id, and at the cloud controller's pods:
          kubectl get nodes -o custom-columns=NAME:.metadata.name,ID:.spec.providerID
      - Check that the Node's name is the instance's id or private DNS name. Delete Nodes whose instances are gone.

  - id: controller.apiserver-unreachable
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.

  - id: controller.cloud-provider-failed
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.
