causes:
  - id: kubelet.bad-flag
    about: The spec sets something that this kubelet doesn't take, often since a Kubernetes upgrade, or a file that it needs is missing or damaged.
    capture:
      - '(?:unknown flag|not defined): --?(?P<flag>[\w-]+)'
      - 'for \\*"--(?P<flag>[\w-]+)\\*" flag'
      - 'feature gate:? \\*"?(?P<gate>[A-Z]\w+)'
    notes: ['The flag is --{flag}.', 'The feature gate is {gate}.']
    fix:
      - first:
          - when: 'invalid kubeconfig|config file \S*kubeconfig|kubeconfig: no such'
            for: a damaged kubeconfig
            all:
              - nodeup writes kubelet's kubeconfig, so the spec needs no change. Look for a hook that edits it, or a disk that was full.
              - {do: '@replace', with: {force: ' --force'}}
              - '@check'
          - when: 'CRI auth plugin|credential provider|plugin binary'
            for: a credential provider
            all:
              - |
                On this node, check that each provider in kubelet's credential config has its binary in the folder that kubelet is given:
                  tr ' ' '\n' </etc/sysconfig/kubelet | grep credential-provider
              - together: ['nodeup installs kOps''s own provider. If a hook or a file asset replaces the config or the folder, mend that.', '@edit-either']
              - '@roll-out'
          - all:
              - together:
                  - first:
                      - {if: '{gate}', for: a feature gate, do: 'Remove {gate or it} from featureGates under spec.kubelet and spec.masterKubelet.'}
                      - {when: 'unknown flag', do: &remove 'Remove or correct the field for {flag or what the error names} under spec.kubelet and spec.masterKubelet. If you didn''t set it, this kOps is too old for the Kubernetes version.'}
                      - {when: 'taint', for: a taint, do: 'Correct the group''s spec.taints. Each is key=value:Effect, where the effect is NoSchedule, PreferNoSchedule or NoExecute, in that case.'}
                      - {when: 'node-labels', for: a label, do: 'kubelet may not set those labels. Remove them from the group''s spec.nodeLabels; if they are kOps''s own, this kOps is too old for the Kubernetes version.'}
                      - {when: 'quantit|eviction', do: 'Correct the quantity in evictionHard, evictionSoft, kubeReserved or systemReserved under spec.kubelet: 200Mi or 10%, not 200MB.'}
                      - when: 'resolv\.conf'
                        do: |
                          kubelet's resolv.conf is missing. Turn systemd-resolved on in the image, or merge this if that file names a real server:
                            spec:
                              kubelet:
                                resolvConf: /etc/resolv.conf
                      - *remove
                  - '@edit-either'
              - '@roll-out'

  - id: kubelet.cgroup
    about: Its driver differs from the runtime's, a cgroup or a controller is missing, or the image has a cgroup version that this Kubernetes doesn't support.
    fix:
      - |
        On this node, see the version and the controllers:
          stat -fc %T /sys/fs/cgroup; cat /proc/cgroups /sys/fs/cgroup/cgroup.controllers
      - first:
          - when: reserved
            for: a reserved cgroup
            together:
              - kubelet doesn't create the reserved cgroups. Create them in a hook, or enforce only on pods; the reservations still count.
              - '@edit-either'
              - |
                Remove kubeReservedCgroup and systemReservedCgroup, and merge:
                  spec:
                    kubelet:
                      enforceNodeAllocatable: pods
          - when: cgroup driver|cgroupsPath|systemd cgroup
            for: the driver
            together: ['kubelet and the runtime need the same driver. Remove spec.kubelet.cgroupDriver and any driver under spec.containerd or spec.docker, so that kOps sets both.', '@edit-cluster']
          - when: cgroup ?v1
            for: cgroup v1
            together: ['Choose a spec.image with cgroup v2: Ubuntu 22.04, Debian 11, RHEL 9 or later.', '@edit-group']
          - together: ['Choose a spec.image whose kernel has the missing controller, and whose cgroup version this Kubernetes knows (v2 needs 1.25). Remove kernel options that turn one off.', '@edit-group']
      - '@roll-out'

  - id: kubelet.swap-enabled
    about: The image or a script turns swap on. Setting swappiness to 0 is not enough.
    fix:
      - |
        On this node, look, then turn it off; kubelet restarts by itself:
          swapon --show
          sudo swapoff -a
      - together:
          - For new nodes and reboots, take swap out of the image and /etc/fstab. Or allow it, and apply.
          - '@edit-cluster'
          - |
            and merge:
              spec:
                kubelet:
                  failSwapOn: false
      - '@check-here'

  - id: kubelet.apiserver-unreachable
    about: The API's name doesn't resolve or is stale, a firewall drops the packets, or the control plane is down.
    notes: ['kubelet dials {address}.']
    fix:
      - first:
          - if: '{address}'
            when: 'https://[\d.]+[:/]'
            do: |
              On this node, test the address, which must be that of the control plane or its load balancer:
                curl -ksS -m 10 https://{address}/livez
          - if: '{host}'
            do: |
              On this node, compare the addresses with those of the control plane or its load balancer:
                getent ahosts {host}
          - |
            On this node, compare the addresses with those of the control plane or its load balancer:
              getent ahosts api.internal.{cluster}
      - first:
          - {when: 'no such host|server misbehaving', if: gossip, do: 'Under gossip, protokube writes the name into /etc/hosts. Its journal says why it hasn''t.'}
          - {when: 'no such host|server misbehaving|203\.0\.113\.123', for: no record, do: 'The record is missing or out of this node''s sight. Check dns-controller, and that the zone is delegated or attached to the {cloud_network}.'}
          - {when: 'refused|\bEOF\b', for: refused, do: 'That address answers, but no API server does. Check the load balancer''s targets.'}
          - If the address is right, allow the API's port (TCP {tcp_port or 443}) from the nodes to the control plane and its load balancer, in the {cloud_firewall}, and check the routes between them.
      - '@control-plane'
      - '@check'

  - id: kubelet.unauthorized
    about: Its certificate has expired, is from another CA, or isn't allowed to act as a node. A new node gets a new one.
    fix:
      - |
        On this node, look at the certificate's dates and issuer:
          sudo awk '/client-certificate-data/ {print $NF}' /var/lib/kubelet/kubeconfig | base64 -d | openssl x509 -noout -subject -issuer -dates
      - If it is valid and a CA rotation is under way, finish that stage on the control plane first. If it has expired, other nodes of this age are about to follow.
      - {do: '@replace', with: {force: ' --force'}}
      - '@check'

  - id: kubelet.node-name-mismatch
    about: The API server lets a kubelet change only the Node that its certificate names.
    fix:
      - |
        On this node, compare the names with the two in the error:
          hostname -f; grep -o -e '--hostname-override=[^ ]*' /etc/sysconfig/kubelet
      - together:
          - Remove spec.kubelet.hostnameOverride, and any hook that renames the host.
          - {cloud: aws, do: 'Check the domain name in the VPC''s DHCP options. If one name is the instance id, kops-controller and this node differ in kOps version or in useIPBasedNodeNames: update kops-controller first.'}
          - '@edit-either'
      - '@roll-out'

  - id: kubelet.version-skew
    about: A kubelet may never be newer than the API server. That happens when a worker starts after an upgrade was applied, and before the control plane was replaced.
    fix:
      - |
        On your workstation, compare the API server's version with the kubelets':
          kubectl version; kubectl get nodes
      - first:
          - kops: '1.31-'
            do: |
              Upgrade the control plane first, one minor version at a time. This applies and rolls it, and then the workers (downtime with only one control-plane node). On your workstation, preview, then add --yes:
                kops reconcile cluster {cluster}
          - '@roll-control-plane'
      - 'Way back, until the first control-plane node is replaced: set spec.kubernetesVersion back, apply, and replace only the newer workers. If it is the kubelet that is too old, replace only this node.'
      - '@check'
