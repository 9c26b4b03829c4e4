causes:
  - id: controller.dns-update-failed
    about: Until it can, the API's and kops-controller's names keep the placeholder or an old address. One zone that it can't read blocks all updates.
    capture: ['for zone \\?"?(?P<zone>[\w.-]*\w)']
    notes: ['The zone is {zone}.']
    fix:
      - first:
          - when: 'throttl|rate exceeded|ServiceUnavailable|\b(429|503)\b|PriorRequestNotComplete'
            for: throttled
            do: 'Calls to {cloud_dns} are throttled or failing, so permissions are not at fault. Wait, since dns-controller retries, and find what else in the account calls it so often.'
          - when: 'timeout|no such host|send request failed|no route'
            all: ['@test-path', {do: '@open-path', with: {path_needed: '{cloud_egress}'}}]
          - all:
              - |
                On your workstation, check spec.dnsZone, and remove any dns.alpha.kubernetes.io annotation that asks for a name in a zone that isn't this cluster's:
                  kubectl get services,ingresses,pods --all-namespaces -o yaml | grep dns.alpha.kubernetes.io/
              - when: 'denied|not authorized|forbidden|\b403\b'
                for: denied
                all: ['Only if dns-controller should manage {zone or that zone}, grant the call, as follows.', {do: '@grant', with: {policy_role: master}}]
      - '@check'

  - id: controller.node-identify-failed
    about: The Node gets neither its labels nor its addresses, and keeps the uninitialized taint. That is normal for a Node's first minutes, and for one that is being terminated.
    fix:
      - |
        On your workstation, look for Nodes without a provider id:
          kubectl get nodes -o custom-columns=NAME:.metadata.name,ID:.spec.providerID
      - If all new Nodes lack one, the cloud controller is down; read its log. If a Node's instance is gone, delete that Node.
      - first:
          - {cloud: aws, do: 'A Node''s name must be its instance''s id or private DNS name. Remove spec.kubelet.hostnameOverride; an old cloud controller knows only IP-based hostnames, so check the subnet''s hostname type.'}
          - A Node's name must be its instance's. Remove spec.kubelet.hostnameOverride, and any hook that renames the host.
      - '@check'

  - id: controller.apiserver-unreachable
    about: A pod reaches the API through the kubernetes Service, which needs kube-proxy and, off the host's network, a working CNI.
    notes: ['It dials {address}.']
    fix:
      - first:
          - when: '127\.0\.0\.1'
            for: 127.0.0.1
            do: |
              It is this node's own API server that doesn't answer. On this node, see why:
                sudo tail -n 50 /var/log/kube-apiserver.log /var/log/etcd.log
          - all:
              - '@service-address'
              - If the host can't, mend kube-proxy or the control plane. If it can, the pod network is at fault; read the CNI agent's log, and check that the {cloud_firewall} let pods' addresses reach the control plane.
              - {cloud: aws, do: 'With the Amazon VPC CNI or Cilium''s ENI mode, images such as Ubuntu 22.04 need MACAddressPolicy=none for systemd-udevd. Use a current kOps patch release, which sets it, or the image that last worked.'}
      - '@check'

  - id: controller.cloud-provider-failed
    about: Until it runs, new Nodes keep the taint node.cloudprovider.kubernetes.io/uninitialized, and most pods can't be scheduled.
    fix:
      - |
        On your workstation, find the cloud controller's pods, and see their image:
          kubectl -n kube-system get daemonsets,deployments -o wide
      - first:
          - when: 'flag|go-runner|exec|usage'
            for: a flag or an entry point
            together: ['The image doesn''t fit its manifest: another version, or another entry point. Pin spec.cloudControllerManager.image to the release that last worked, or remove an override.', '@edit-cluster']
          - together: ['Check that the control plane''s {cloud_identity} is valid and may read instances, and correct spec.cloudConfig or spec.cloudControllerManager.', '@edit-cluster']
      - '@apply'
      - Once the add-on is updated, delete its failing pods one at a time. Don't remove the taint by hand.
      - '@check'
