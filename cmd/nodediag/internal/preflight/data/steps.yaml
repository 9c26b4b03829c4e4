# Steps that fixes share. A step with a condition says so in its words too, since nodediag explain shows them all.
steps:
  edit:
    - when: {in_group: false}
      do: |
        For a field of the Cluster, make that change on your workstation, with {old_kops}:
          kops edit cluster {cluster}
    - when: {in_group: true}
      do: |
        For a field of a group, make that change on your workstation, with {old_kops}:
          kops edit instancegroup {group} --name {cluster}
  apply-first:
    - when: {spec_ahead: true}
      do: If spec.kubernetesVersion is already the new one, put back the one that runs, for now. It is too new for {old_kops}.
    - |
      On your workstation, still with {old_kops}, preview; then add --yes. With Terraform, add --target terraform instead, and plan and apply. Until the upgrade, the way back is to undo the edit and apply again:
        kops update cluster {cluster}
  roll:
    - when: {in_group: false}
      do: |
        Downtime of the API if there is only one control-plane node. On your workstation, replace the nodes that are out of date, which drains and validates. Preview; then add --yes:
          kops rolling-update cluster {cluster}
    - when: {in_group: true}
      do: |
        Downtime of the API if the group has the only control-plane node. On your workstation, replace one group at a time, which drains and validates. Preview; then add --yes:
          kops rolling-update cluster {cluster} --instance-group {group}
  recheck:
    - |
      On your workstation, with {old_kops}, see that this entry has gone, and deal with any other trap before you go on:
        kops get --name {cluster} -o yaml | nodediag preflight --from {from} --to {to} --kubernetes {kubernetes} -
  new-kubernetes:
    - when: {kubernetes_moves: true}
      do: |
        If Kubernetes moves too, set spec.kubernetesVersion to a release of {kubernetes}. On your workstation, with {new_kops}:
          kops edit cluster {cluster}
  update:
    - use: new-kubernetes
    - |
      On your workstation, with {new_kops}, preview; then add --yes. With Terraform, add --target terraform instead, and plan and apply:
        kops update cluster {cluster}
  upgrade:
    - use: new-kubernetes
    - when: {none: [{term: reconciles}]}
      do: |
        Downtime of the API if there is only one control-plane node. On your workstation, upgrade with {new_kops} (from kOps 1.31, this way only if Kubernetes keeps its minor version): preview each command; then add --yes. With Terraform, give the first --target terraform instead, and plan and apply:
          kops update cluster {cluster}
          kops rolling-update cluster {cluster}
    - use: reconcile
    - use: validate
  reconcile:
    - when: {term: reconciles}
      do: |
        Downtime of the API if there is only one control-plane node. From kOps 1.31, a move to another Kubernetes minor takes the control plane first. With Terraform (--target terraform), apply and roll the control plane's groups before the rest. Otherwise, on your workstation, with {new_kops}, preview; then add --yes:
          kops reconcile cluster {cluster}
  validate:
    - |
      On your workstation, check the result. A control plane can't be taken back to an older minor version of Kubernetes or etcd, and an older kOps (1.19 or later) applies only with --allow-kops-downgrade:
        kops validate cluster --name {cluster}
  edit-then-upgrade: [{use: edit}, {use: recheck}, {use: upgrade}]
  roll-then-upgrade: [{use: edit}, {use: apply-first}, {use: roll}, {use: recheck}, {use: upgrade}]
  # For what the new kOps refuses: it won't upgrade at all until the entry has gone.
  roll-then-recheck: [{use: edit}, {use: apply-first}, {use: roll}, {use: recheck}]
  controller-first:
    - Pause autoscaling (cluster-autoscaler, Karpenter, scaling policies), so that no worker starts before kops-controller is new.
    - use: update
    - |
      Downtime of the API if there is only one control-plane node. On your workstation, roll the control plane alone. Preview; then add --yes:
        kops rolling-update cluster {cluster} --instance-group-roles Master
    - |
      On your workstation, see which image each kops-controller pod has. If the DaemonSet itself is old, an add-on that won't apply holds it back: run nodediag on a control-plane node, and mend that first:
        kubectl -n kube-system get ds,pods -l k8s-app=kops-controller -o custom-columns='NAME:.metadata.name,IMAGE:..image'
    - |
      On your workstation, delete each pod that has the old image, one at a time, waiting until its successor runs:
        kubectl -n kube-system delete pod "${POD:?}"
    - |
      Only then replace the workers, and resume autoscaling. On your workstation, preview; then add --yes:
        kops rolling-update cluster {cluster}
    - use: validate
