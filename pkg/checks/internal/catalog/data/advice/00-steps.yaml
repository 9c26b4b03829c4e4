# Steps that many fixes share. They keep every fix safe to run as printed: preview first, say where it runs, warn of downtime.
steps:
  apply:
    - |
      On your workstation, with the kOps version that last applied, preview; then add --yes (or apply through Terraform):
        kops update cluster {cluster}
  replace:
    - {role: worker, do: 'Terminate this instance in your cloud''s console (its pods stop); its group starts a new one.'}
    - role: control-plane
      do: |
        Downtime if this is the only control-plane node. On your workstation, preview, then add --yes; wait for etcd before the next group:
          kops rolling-update cluster {cluster} --cloudonly --force --instance-group {ig}
  apply-and-replace: ['@apply', '@replace']
  roll:
    - |
      Downtime: this stops a group's instances without draining them. On your workstation, preview, then add --yes, for one control-plane group at a time (wait for etcd after each), then the workers' groups:
        kops rolling-update cluster {cluster} --cloudonly --force --instance-group $GROUP
  rerun:
    - |
      On this node, run nodeup again (it may restart kubelet):
        sudo systemctl restart --no-block kops-configuration
  retries:
    - {kops: '-1.34', do: 'Wait: nodeup retries by itself.'}
    - kops: '1.35-'
      do: |
        nodeup may have given up or be in a long sleep. On this node, run it again:
          sudo systemctl restart --no-block kops-configuration
  controller-log:
    - |
      On your workstation, read kops-controller's side:
        kubectl -n kube-system logs --tail=-1 -l k8s-app=kops-controller
  renew-controller:
    - |
      On your workstation, compare each kops-controller pod's image, and the DaemonSet's, with the nodes' kOps version:
        kubectl -n kube-system get ds,pods -l k8s-app=kops-controller -o custom-columns='NAME:.metadata.name,IMAGE:..image'
    - If the DaemonSet is old, an add-on that won't apply is holding it back. Run nodediag on a control-plane node and unblock that first.
    - |
      Its pods are replaced only when deleted. On your workstation, delete them one at a time, waiting until each new one is Running:
        kubectl -n kube-system delete pod $POD
  control-plane:
    - |
      The fault may be on the control plane. This settles it, from your workstation:
        nodediag ssh $CONTROL_PLANE_HOST
  role-policy:
    - cloud: aws
      do: 'On your workstation, add it to spec.additionalPolicies (kops edit cluster {cluster}). That is ignored for a group with its own iam.profile: then add it to the role {iam_role} itself.'
  issuers:
    - |
      Stop any rolling update. Then, on each control-plane node, see which issuers its API server accepts:
        sudo grep -o -e '--service-account-issuer=[^ ]*' /etc/kubernetes/manifests/kube-apiserver.manifest
