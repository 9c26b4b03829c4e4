# Steps that many fixes share. docs/fixes.md has the rules that they keep. Site files may name any of them.
steps:
  apply:
    - together:
        - first:
            - if: worker
              for: worker
              known: true
              do: |
                On your workstation, with the kOps version that the control plane runs (normally this node's, {version or which its log names}), preview, then add --yes:
                  kops update cluster {cluster}
            - |
              On your workstation, with the kOps version that this node runs ({version or its log names it}) and no newer, preview, then add --yes:
                kops update cluster {cluster}
        - |
          With Terraform, run this instead (it writes the state store at once), then terraform plan and apply:
            kops update cluster {cluster} --target terraform --out .
        - {kops: '1.19-', if: '!worker', do: 'If a newer kOps has applied since, add --allow-kops-downgrade.'}

  edit-cluster:
    - |
      On your workstation, edit the cluster:
        kops edit cluster {cluster}
  edit-group:
    - |
      On your workstation, edit this node's group:
        kops edit ig {ig} --name {cluster}
  edit-either:
    - |
      On your workstation, edit whichever holds it, the cluster or this node's group:
        kops edit cluster {cluster}
        kops edit ig {ig} --name {cluster}

  # Replacing, gentlest first. {force} is " --force" where the change leaves the launch template as it is.
  replace:
    - first:
        - if: control-plane !never-joined
          for: control-plane node that may have joined
          known: true
          together: ['@drain-instance', '@stop-group']
        - '@replace-instance'
  replace-instance:
    - first:
        - {if: never-joined, for: never joined, known: true, together: ['@control-plane-warning', '@delete-instance']}
        - together:
            - '@drain-instance'
            - if: '!joined'
              first:
                - {kops: '-1.18', known: true, do: 'If it never joined or the API is down, only terminate it.'}
                - If it never joined or the API is down, add --cloudonly. That skips the drain, which is downtime for any pod there.
  control-plane-warning:
    - {if: '!worker', do: 'Downtime if this is the only control-plane node. Replace those one at a time, and only while the others are healthy.'}
  drain-instance:
    - '@control-plane-warning'
    - first:
        - kops: '-1.18'
          known: true
          do: |
            On your workstation, drain this node, then terminate its instance in {cloud_console}:
              kubectl drain {node} --ignore-daemonsets --context {cluster}
        - kops: '1.19-'
          together:
            - |
              On your workstation, drain and replace this node. Preview, then add --yes:
                kops delete instance {instance_id} --name {cluster}
            - '@find-instance'
  delete-instance:
    - first:
        - {kops: '-1.18', known: true, do: 'Terminate this instance in {cloud_console}. If its Node is Ready after all, drain it first.'}
        - kops: '1.19-'
          together:
            - |
              On your workstation, replace this node. If its Node is Ready after all, leave out --cloudonly. Preview, then add --yes:
                kops delete instance --cloudonly {instance_id} --name {cluster}
            - '@find-instance'
  find-instance:
    - if: '!{instance_id}'
      do: |
        This lists the ids:
          kops get instances --name {cluster}
  stop-group:
    - |
      Downtime: only if the API is down, use this, which neither drains nor validates. Do one group at a time, and wait for etcd after each:
        kops rolling-update cluster {cluster} --cloudonly --instance-group {control_plane_ig}{force or }
  roll-control-plane:
    - together:
        - |
          Downtime with only one control-plane node. On your workstation, replace the control plane one group at a time. Preview, then add --yes:
            kops rolling-update cluster {cluster} --instance-group {control_plane_ig}{force or }
        - '@stop-group'
  roll-workers:
    - |
      Then, on your workstation, replace each workers' group. Preview, then add --yes:
        kops rolling-update cluster {cluster} --instance-group {worker_ig}{force or }
      Only for a group whose nodes never joined, add --cloudonly. It skips the drain, which is downtime for any pod there.
  roll:
    - '@roll-control-plane'
    - together: ['@roll-workers', 'If kOps finds nothing to replace, add --force.']
  apply-and-replace: ['@apply', '@replace']

  way-back:
    - first:
        - {if: nodeup-fails worker, do: 'Way back, if a change began this: undo it in the spec, then apply and replace the same nodes.'}
        - 'Way back, if a change began this: undo it in the spec, then apply and replace the same nodes. A completed Kubernetes or etcd upgrade can''t be undone.'
  check:
    - |
      On your workstation, check that it worked. A new node needs up to ten minutes:
        kops validate cluster --name {cluster}
  check-here:
    - |
      On this node, check that it worked:
        sudo nodediag
  # The end of a fix that changes the spec.
  roll-out: ['@apply', '@replace', '@way-back', '@check']

  rerun:
    - |
      On this node, run nodeup again (it may restart kubelet):
        sudo systemctl restart --no-block kops-configuration
  retries:
    - first:
        - {when: 'will retry in 30s', do: 'Wait: nodeup tries again every 30 seconds, so there is no need to replace the node.'}
        - {when: '^from userdata', do: 'Wait: the script tries again every minute, so there is no need to replace the node.'}
        - {when: '^from (kubelet|runtime|protokube|etcd|apiserver|static-pod|controller|cni|addon) ', do: 'Wait up to five minutes: it tries again by itself.'}
        - kops: 1.35-1.36
          # Only an older nodeup words its errors so.
          unless: 'bootstrap returned status|\(87\d\dh|status code: \d+, request id|RequestError:'
          do: |
            This nodeup stops after ten minutes, or waits ever longer between tries. On the stuck node, run it again:
              sudo systemctl restart --no-block kops-configuration
        - 'Wait a minute: nodeup retries by itself.'
  recover: ['@retries', '@check']

  unit-log:
    - |
      On this node, read the lines before the failure:
        sudo journalctl -u {unit} -n 200 --no-pager
  pod-log:
    - first:
        - when: '^from apiserver '
          do: |
            On this node, read its last lines:
              sudo tail -n 50 /var/log/kube-apiserver.log
        - when: '^from etcd '
          do: |
            On this node, read its last lines:
              sudo tail -n 100 /var/log/etcd.log /var/log/etcd-events.log
        - if: '{pod}'
          do: |
            On this node, read the pod's last lines:
              sudo sh -c 'tail -n 50 /var/log/pods/{namespace}_{pod}_*/*/*.log'
        - |
          On this node, find the containers that exit, and read the last lines of one with crictl logs:
            sudo crictl ps -a
  controller-log:
    - |
      On your workstation, read kops-controller's side:
        kubectl -n kube-system logs --tail=-1 -l k8s-app=kops-controller
  control-plane:
    - |
      The fault may be on the control plane. This settles it, from your workstation:
        nodediag ssh {control_plane_host}
  controller-image:
    - |
      On your workstation, compare kops-controller's image, in its DaemonSet and each pod, with the nodes' kOps version ({version or see their log}):
        kubectl -n kube-system get ds,pods -l k8s-app=kops-controller -o custom-columns='NAME:.metadata.name,IMAGE:..image'
  restart-controller:
    - |
      kops-controller's pods are replaced only when deleted. On your workstation, delete them one at a time, waiting until each new one is Running:
        kubectl -n kube-system delete pod {controller_pod} --context {cluster}
  renew-controller:
    - '@controller-image'
    - If the DaemonSet is old, an add-on that won't apply is holding it back. Diagnose a control-plane node, and unblock the add-ons first.
    - '@restart-controller'
  issuers:
    - |
      Stop any rolling update. Then, on each control-plane node, see which issuers its API server accepts:
        sudo grep -o -e '--service-account-issuer=[^ ]*' /etc/kubernetes/manifests/kube-apiserver.manifest
  report-it:
    - |
      If that doesn't point at your spec or image, make a redacted archive on this node, and attach it to a kOps issue:
        sudo nodediag bundle

  role-policy:
    - cloud: aws
      together:
        - '@edit-cluster'
        - first:
            - if: '{action}'
              do: |
                and add this statement, keeping any that are there:
                  spec:
                    additionalPolicies:
                      {policy_role or node}: |
                        [{"Effect": "Allow", "Action": "{action}", "Resource": "{resource or *}"}]
            - and add the action to spec.additionalPolicies.
        - '@own-profile'
  own-profile:
    - together:
        - {if: '{action} !{policy_role}', do: 'For a control-plane node, the key is master.'}
        - 'additionalPolicies is ignored for a group with its own iam.profile: then add it to the role {iam_role or of that profile} itself.'
  # What to do about a denied call, in each cloud's terms.
  grant:
    - first:
        - when: explicit deny|service control polic|permissions boundary|VPC endpoint policy|resource control polic
          do: 'The refusal comes from the policy that the error names, so no Allow on the role {iam_role or of this node} overrides it. Have its owner permit {action or the call} there.'
        - when: no resource-based policy allows
          do: 'It is the policy of {resource or the resource} itself that lacks an Allow, so more rights for the node won''t help. Have its owner admit the role {iam_role or of this node} to {action or the call} there.'
        - when: 'assumed-role/[\w-]+\.[\w-]+\.sa\.'
          all:
            - 'The caller is a service account''s own role, {iam_role or named in the error}, so the nodes'' policies don''t matter. Allow {action or the call} on that role; applying restores what kOps gives it.'
            - '@apply'
        - cloud: aws
          all: ['@role-policy', '@apply']
        - {cloud: gce, known: true, do: 'In the Google Cloud console, under IAM, give the group''s service account a role with {action or the permission that the error names}, and check the instance''s access scopes.'}
        - {cloud: azure, known: true, do: 'In the Azure portal, give the scale set''s managed identity a role with {action or the action that the error names}. A new assignment takes some minutes to spread.'}
        - 'In {cloud_console}, give the node''s {cloud_identity} the right to make that call.'

  test-path:
    - if: '{host}'
      do: |
        On this node, test the path to {host}. Any HTTP status means that it is open:
          curl -sS -m 10 -o /dev/null -w '%{http_code}\n' https://{server}/
  # Why {host} can't be reached. {path_needed} is the way out that it needs.
  open-path:
    - first:
        - {when: 'no such host|server misbehaving|resolve host|failure (in name resolution|resolving)|not resolve|:53: ', for: the name doesn't resolve, do: 'The node can''t resolve {host or the name}. In {cloud_console}, check the {cloud_network}''s DNS settings, and any private zone that hides that name.'}
        - {when: "not the service's answer", do: 'Something on the way, such as a filter or a captive proxy, answers in place of {host or the server}. Exempt that name from it.'}
        - {when: connection refused|connection reset|\bEOF\b, for: refused, do: '{host or The server} is reached but refuses the connection. Check that its name leads to the right address, that it is up, and that no firewall between rejects it.'}
        - when: '(dial tcp |\(|connect to )(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+[:) ]'
          for: a private address
          do: '{host or The server} has a private address, so NAT won''t help. In {cloud_console}, check that it is up, that this subnet has a route to it, and that the {cloud_firewall} on both sides admit TCP {tcp_port or 443}.'
        - 'If {host or the server} answers elsewhere but not here, give this subnet {path_needed or a way out} in {cloud_console}, and allow TCP {tcp_port or 443} out in the {cloud_firewall}. Behind a proxy, set spec.egressProxy.'

  # A certificate that is not the cluster's: a mirror's, a registry's, a proxy's or a cloud endpoint's.
  outside-certificate:
    - first:
        - when: proxyconnect
          do: |
            The certificate is the egress proxy's own, not the cluster's. Its address is in /etc/environment. On this node, see its issuer and dates:
              openssl s_client -connect {proxy} </dev/null | openssl x509 -noout -subject -issuer -dates
        - |
          The certificate is that of {host or a mirror or registry}, or of a proxy on the way, not the cluster's. On this node, see its issuer and dates:
            curl -svI -m 10 https://{server}/ 2>&1 | grep -iE 'subject|issuer|expire|certificate'
    - first:
        - {when: expired, for: expired, do: 'Have its owner renew it, or the intermediate that signed it. Nothing in the cluster needs to change.'}
        - {when: 'valid for|any names|IP SANs|Common Name|subject name', for: wrong name, do: 'Have its owner add {host or the name} to it, or use a name that it holds. If it is another server''s, correct the name''s DNS record.'}
        - |
          If the server leaves out its intermediate, have its owner mend that. If you trust the CA, add it to the image, or with the group's additionalUserData. Until then, add it on this node (shown for Debian and Ubuntu):
            sudo cp {ca_file} /usr/local/share/ca-certificates/site-ca.crt && sudo update-ca-certificates
    - first:
        - when: 'pull(?s:.*)unknown authority'
          do: |
            A running program doesn't reload its CAs. If you added one, restart the runtime on this node; containers stay up:
              sudo systemctl restart containerd
        - when: unknown authority
          do: |
            A running program doesn't reload its CAs. If you added one, restart the program on this node:
              sudo systemctl restart --no-block {unit or kops-configuration}
        - '@retries'
  copy-assets:
    - first:
        - kops: '-1.21'
          known: true
          do: |
            If you use spec.assets.fileRepository, fill it from your workstation. Preview, then add --yes:
              kops update cluster {cluster} --phase assets
        - kops: '1.22-'
          do: |
            If you use spec.assets.fileRepository, fill it from your workstation. Preview, then add --copy:
              kops get assets --name {cluster}
  keypairs:
    - first:
        - kops: '-1.21'
          known: true
          do: |
            On your workstation, see which keys and secrets the store holds:
              kops get secrets --name {cluster}
        - kops: '1.22-'
          do: |
            On your workstation, see which keypairs the store holds, and which are primary:
              kops get keypairs --name {cluster}
  store-keys:
    - 'For an S3-compatible store, export S3_ENDPOINT, S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY where you run kops. From 1.27 only the control plane gets them: move a gossip cluster to dns=none, or give its workers the keys through additionalUserData.'
  controller-address:
    - first:
        - when: &by-address '[\d\]]:3988'
          do: &servers |
            On this node, compare the addresses that nodeup was given with those of the API's load balancer or the control plane:
              sudo grep -A 6 servers: /opt/kops/conf/kube_env.yaml
          unless: kops-controller\.internal\S*:3988
        - {if: dns-none, do: *servers}
        - |
          On this node, compare the addresses with the running control-plane instances' main ones. An extra one may be a pod interface's, as with Cilium:
            getent ahosts kops-controller.internal.{cluster}
  dead-server:
    - first:
        - when: another address works
          do: |
            Another address works, but this nodeup never gets past the first entry of servers, however often it is run. On this node, put the working one first:
              sudoedit /opt/kops/conf/kube_env.yaml
        - kops: 1.35-1.36
          known: true
          when: *by-address
          unless: kops-controller\.internal\S*:3988
          do: |
            This nodeup never gets past the first dead entry of servers, however often it is run; on an IPv6-only node, that is any IPv4 one. If another address works, put it first, on this node:
              sudoedit /opt/kops/conf/kube_env.yaml
  etcd-restore:
    - |
      Last resort, if quorum can't be had: restore a backup, which loses every later change and can't be undone. On your workstation, list them:
        etcd-manager-ctl --backup-store={store}/backups/etcd/main list-backups
  service-address:
    - |
      On this node, see whether the host reaches the API through the Service's address (any HTTP status will do), and whether kube-proxy works:
        curl -ksS -m 10 -o /dev/null -w '%{http_code}\n' https://{address or 100.64.0.1}/; sudo tail -n 30 /var/log/kube-proxy.log

  # For a whole group, seen from outside.
  apply-to-group:
    - |
      On your workstation, with the kOps version that the control plane runs, preview, then add --yes. With Terraform, add --target terraform instead, then plan and apply. No running instance needs replacing:
        kops update cluster {cluster}
  # The last failure can be old, since AWS suspends a group that keeps failing.
  check-and-resume:
    - |
      On your workstation, check that it worked. AWS suspends a group after about a day of failed launches, so if it starts no instance, resume it:
        kops validate cluster --name {cluster}
        aws autoscaling resume-processes --region {region} --auto-scaling-group-name {asg} --scaling-processes Launch
