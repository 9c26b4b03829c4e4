causes:
  - id: kubelet.bad-flag
    about: That usually follows a Kubernetes upgrade which removed something that the spec still sets.
    capture: ['unknown flag: --(?P<flag>[\w-]+)']
    notes: ['The flag is --{flag}.']
    fix:
      - 'On your workstation, remove it from spec.kubelet or spec.masterKubelet (kops edit cluster {cluster}), or from the group''s kubelet or nodeLabels (kops edit ig {ig} --name {cluster}). If you didn''t set it, this kOps is too old for the Kubernetes version.'
      - '@apply-and-replace'

  - id: kubelet.cgroup
    about: Its driver differs from the runtime's, a controller is missing, or the image has a cgroup version that this Kubernetes doesn't support.
    fix:
      - |
        On this node, see the version and the controllers:
          stat -fc %T /sys/fs/cgroup; cat /proc/cgroups
      - 'On your workstation, set spec.kubelet.cgroupDriver to the runtime''s (kops edit cluster {cluster}), or choose an image with the cgroup version that it needs.'
      - '@apply-and-replace'

  - id: kubelet.swap-enabled
    about: The image or a script turns swap on. Setting swappiness to 0 is not enough.
    fix:
      - |
        On this node, look, then turn it off; kubelet restarts by itself:
          swapon --show
          sudo swapoff -a
      - 'For new nodes, take swap out of the image, or set spec.kubelet.failSwapOn to false on your workstation (kops edit cluster {cluster}).'

  - id: kubelet.apiserver-unreachable
    about: The API's name doesn't resolve or is stale, a firewall drops the packets, or the control plane is down.
    fix:
      - |
        On this node, compare the addresses with the control plane's; 203.0.113.123 means that the record was never written:
          getent ahosts api.internal.{cluster}
      - If they are right, allow TCP 443 from the nodes to the control plane, in your cloud's console.
      - '@control-plane'

  - id: kubelet.unauthorized
    about: Its certificate has expired, is from another CA, or isn't allowed to act as a node.
    fix:
      - |
        On this node, look at the certificate's dates and issuer:
          sudo awk '/client-certificate-data/ {print $2}' /var/lib/kubelet/kubeconfig | base64 -d | openssl x509 -noout -subject -issuer -dates
      - '@apply-and-replace'

  - id: kubelet.node-name-mismatch
    about: The API server lets a kubelet change only the Node that its certificate names.
    fix:
      - |
        On this node, compare the names with those in the error:
          hostname -f; grep -o -e '--hostname-override=[^ ]*' /etc/sysconfig/kubelet
      - 'On your workstation, remove spec.kubelet.hostnameOverride (kops edit cluster {cluster}), and check the domain name in the VPC''s DHCP options.'
      - '@apply-and-replace'

  - id: kubelet.version-skew
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.
