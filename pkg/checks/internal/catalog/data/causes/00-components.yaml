# Who writes which lines. Where several components fit a name, the first wins.
components:
  - name: nodeup # its errors; see nodeup-info
    units: [kops-configuration]
    identifiers: [nodeup]
    files: [kops-configuration, nodeup]
    sources: [executor.go, assetstore.go, s3context.go, topological_sort.go, changes.go, package.go, archive.go, identify.go,
      build_flags.go, load_image.go, bootstrap_client.go, service.go, task.go, loader.go, vfs_castore.go]
  - name: nodeup-info # nodeup's other lines, which quote many errors that are harmless
    aside: true
  - name: hook-task # nodeup's errors about a hook's unit
  - name: hook # a hook's own output
    aside: true
  - name: userdata
    carriers: [cloud-final, cloud-init, cloud-init-main, cloud-config, google-startup-scripts, oem-cloudinit, user-configdrive]
    identifiers: [cloud-init, cloud-final, startup-script, google_metadata_script_runner, GCEMetadataScripts, coreos-cloudinit, user-data]
    files: [cloud-init, cloud-init-output]
  - name: protokube
    units: [protokube]
    identifiers: [protokube, channels]
    files: [protokube, kops-channels, channels]
    sources: [gossip.go, aws_volume.go, gce_volume.go, kube_boot.go, channels.go, addon.go, apply_channel.go, channel_version.go,
      volume_mounter.go, labeler.go, glogger.go, cluster.go]
    down_explains: [gossip.name-unresolved, gossip.peers-unreachable, bootstrap.dns-not-found, bootstrap.dns-resolver,
      kubelet.apiserver-unreachable, apiserver.not-listening]
  - name: runtime
    units: [containerd, docker, crio]
    identifiers: [containerd, dockerd, dockerd-current, crio]
    files: [containerd, docker]
    down_explains: [runtime.cri-unavailable, service.start-failed, service.image-load-failed, protokube.image-missing, apiserver.not-listening]
  - name: kubelet
    units: [kubelet]
    identifiers: [kubelet, kubelet-wrapper]
    files: [kubelet]
    sources: [kubelet.go, kubelet_node_status.go, pod_workers.go, kuberuntime_manager.go, kuberuntime_sandbox.go, remote_runtime.go,
      remote_image.go, eviction_manager.go, status_manager.go, container_manager_linux.go, cgroup_manager_linux.go, cpu_manager.go,
      cni.go, csi_plugin.go, docker_service.go, kubelet_network_linux.go, prober.go]
    exit_sources: [server.go, run.go, options.go]
    down_explains: [apiserver.not-listening, cni.not-initialized]
  - name: etcd
    units: [etcd]
    identifiers: [etcd, etcd-manager]
    files: [etcd, etcd-events, etcd-cilium, etcd-leases, etcd-manager]
    sources: [etcdserver.go, etcdprocess.go, mounter.go, peers.go, boot.go]
  - name: apiserver
    units: [kube-apiserver]
    identifiers: [kube-apiserver, apiserver]
    files: [kube-apiserver]
    sources: [storage_decorator.go, authentication.go, clientconn.go, instance.go]
    exit_sources: [run.go]
    in_container: true
  - name: static-pod
    identifiers: [kube-controller-manager, kube-scheduler, kube-proxy]
    files: [kube-controller-manager, kube-scheduler, kube-proxy]
  - name: controller
    identifiers: [kops-controller, dns-controller, cloud-controller-manager, aws-cloud-controller-manager]
    files: [kops-controller, dns-controller, external-dns, aws-cloud-controller, cloud-controller, openstack-cloud-provider, hcloud-cloud-controller]
    sources: [dnscontroller.go, dnscache.go, node_controller.go, node_config.go]
  - name: cni
    identifiers: [calico-node, cilium, cilium-agent, flanneld, kube-router, weave, aws-node]
    files: [calico, calico-node, canal, cilium, cilium-agent, kube-flannel, flannel, weave, weave-net, aws-node, aws-routed-eni_ipamd, ipamd,
      kube-router, kindnet, kopeio-networking, install-cni]
  - name: addon # any other pod in a system namespace
    aside: true
  - name: kernel
    identifiers: [kernel]
    files: [kern, dmesg]
    aside: true
  - name: system # systemd and journald, where they speak of no boot unit
    identifiers: [systemd, systemd-journald, systemd-journal]
    aside: true

machine:
  wrappers: [bash, sh, docker, ctr, env, sudo, hyperkube, k3s, rke2, rc.local, go-runner]
  own_units: [kops-configuration, kubelet, protokube, containerd, docker, docker-healthcheck, logrotate, chrony, chronyd, ntp, ntpd,
    systemd-timesyncd, kubernetes-iptables-setup, cni-iptables-setup, flannel-tx-checksum-offload-disable, node-authorizer,
    disable-automatic-updates, update-service]
  descriptions:
    - {starts: run kops bootstrap, unit: kops-configuration.service}
    - {starts: kubernetes protokube, unit: protokube.service}
    - {starts: kubernetes kubelet, unit: kubelet.service}
    - {starts: 'kubelet: the kubernetes', unit: kubelet.service}
    - {starts: containerd container runtime, unit: containerd.service}
    - {starts: docker application container engine, unit: docker.service}
  system_namespaces: [kube-system, calico-system, tigera-operator, kube-flannel, cilium]
