# Who writes which lines. Where several components fit a name, the first wins.
components:
  - name: nodeup # its errors; see nodeup-info
    units: [kops-configuration]
    identifiers: [nodeup]
    files: [kops-configuration, nodeup]
    klog_files: [executor.go, assetstore.go, s3context.go, topological_sort.go, changes.go, package.go, archive.go, identify.go,
      build_flags.go, load_image.go, bootstrap_client.go, service.go, task.go, loader.go, vfs_castore.go]
    host_only: true
    stage: tasks
    place: nodeup.failing
  - name: nodeup-info # nodeup's other lines, which quote many errors that are harmless
    outside_boot: true
    host_only: true
    place: nodeup.failing
  - name: hook-task # nodeup's errors about a hook's unit
    host_only: true
  - name: hook # a hook's own output
    outside_boot: true
    host_only: true
  - name: userdata
    script_units: [cloud-final, cloud-init, cloud-init-main, cloud-config, google-startup-scripts, oem-cloudinit, user-configdrive]
    identifiers: [cloud-init, cloud-final, startup-script, google_metadata_script_runner, GCEMetadataScripts, coreos-cloudinit, user-data]
    files: [cloud-init, cloud-init-output]
    host_only: true
    stage: user-data
    place: userdata.not-run
    cleared_by: [nodeup-fetched]
    log: sudo tail -n 200 /var/log/cloud-init-output.log
  - name: kops-setup # the scripts that nodeup installs to prepare the network
    units: [kubernetes-iptables-setup, cni-iptables-setup, flannel-tx-checksum-offload-disable]
    identifiers: [iptables-setup, cni-iptables-setup]
    host_only: true
    quiet: true
    stage: tasks
    place: service.start-failed
  - name: protokube
    units: [protokube]
    identifiers: [protokube, channels]
    files: [protokube, kops-channels, channels]
    klog_files: [gossip.go, aws_volume.go, gce_volume.go, kube_boot.go, channels.go, addon.go, apply_channel.go, channel_version.go,
      volume_mounter.go, labeler.go, glogger.go, cluster.go]
    place: protokube.image-missing
    down_explains: [gossip.name-unresolved, gossip.peers-unreachable, bootstrap.dns-not-found, bootstrap.dns-resolver,
      kubelet.apiserver-unreachable, apiserver.not-listening]
  - name: runtime
    exits_with: ['containerd: ', 'failed to start daemon: ', 'Error starting daemon: ']
    units: [containerd, docker, crio]
    identifiers: [containerd, dockerd, dockerd-current, crio, cri-dockerd]
    files: [containerd, docker, cri-o, crio]
    host_only: true
    quiet: true
    stage: kubelet
    place: runtime.start-failed
    up_at: [runtime-up]
    down_explains: [runtime.cri-unavailable, runtime.hung, service.start-failed, service.image-load-failed, protokube.image-missing, apiserver.not-listening]
  - name: kubelet
    fatal_errors: [Failed to start ContainerManager, Failed to start cAdvisor, Failed to run kubelet, Failed to initialize internal modules, Failed to listen and serve]
    exits_with: ['Error: ', 'error: ']
    units: [kubelet]
    identifiers: [kubelet, kubelet-wrapper, kubelet.daemon]
    files: [kubelet]
    klog_files: [kubelet.go, kubelet_node_status.go, pod_workers.go, kuberuntime_manager.go, kuberuntime_sandbox.go, remote_runtime.go,
      remote_image.go, eviction_manager.go, status_manager.go, container_manager_linux.go, cgroup_manager_linux.go, cpu_manager.go,
      cni.go, csi_plugin.go, docker_service.go, kubelet_network_linux.go, prober.go, kuberuntime_image.go, kuberuntime_container.go,
      kubelet_pods.go, nodelease.go, image_gc_manager.go, node_container_manager_linux.go, memory_manager.go, docker_sandbox.go, setters.go,
      kubelet_network.go, kubelet_volumes.go, kubelet_getters.go, container_gc.go, container_log_manager.go, cri_stats_provider.go, volume_manager.go, topology_manager.go,
      qos_container_manager_linux.go, pod_container_deletor.go, pod_startup_latency_tracker.go, nodeinfomanager.go, kubenet_linux.go, kuberuntime_gc.go, watchdog_linux.go]
    exit_sources: [server.go, run.go, options.go]
    host_only: true
    stage: kubelet
    place: kubelet.bad-flag
    down_explains: [apiserver.not-listening, cni.not-initialized]
  - name: etcd
    units: [etcd]
    identifiers: [etcd, etcd-manager]
    files: [etcd, etcd-events, etcd-cilium, etcd-leases, etcd-manager, etcd-manager-main, etcd-manager-events, etcd-manager-cilium, etcd-manager-leases]
    klog_files: [etcdserver.go, etcdprocess.go, mounter.go, peers.go, boot.go, etcdclusterstate.go, leadership.go, newcluster.go,
      reconcile_configuration.go]
    several_programs: true
    in_container: true
    stage: control-plane
    place: etcd.start-failed
    up_at: [etcd-serving]
    log: sudo tail -n 200 /var/log/{program}.log
    any_program: etcd
    down_explains: [apiserver.etcd-unreachable, etcd.no-quorum]
  - name: apiserver
    exits_with: ['Error: ', 'error: ']
    units: [kube-apiserver]
    identifiers: [kube-apiserver, apiserver]
    files: [kube-apiserver]
    klog_files: [storage_decorator.go, authentication.go, clientconn.go, instance.go, hooks.go, storage_scheduling.go, storage_rbac.go, genericapiserver.go,
      writers.go, healthz.go, cacher.go, repairip.go, apf_controller.go, available_controller.go, local_available_controller.go, remote_available_controller.go,
      autoregister_controller.go, crdregistration_controller.go, apiservice_controller.go, cluster_authentication_trust_controller.go, crd_finalizer.go, master.go]
    exit_sources: [run.go]
    in_container: true
    stage: control-plane
    place: apiserver.bad-flag
    up_at: [apiserver-serving, pod-running]
    log: sudo tail -n 200 /var/log/kube-apiserver.log
    down_explains: [apiserver.not-listening]
  - name: static-pod
    fatal_errors: [Error starting controller, Error running ProxyServer, Error building controller context]
    exits_with: ['Error: ', 'error: ']
    identifiers: [kube-controller-manager, kube-scheduler, kube-proxy]
    files: [kube-controller-manager, kube-scheduler, kube-proxy]
    klog_files: [controllermanager.go, proxier.go, conntrack.go, server_others.go, server_linux.go, range_allocator.go, node_ipam_controller.go,
      cidr_allocator.go, garbagecollector.go, graph_builder.go, resource_quota_controller.go, daemon_controller.go, replica_set.go, attach_detach_controller.go,
      scheduler.go, schedule_one.go, node_tree.go]
    exit_sources: [server.go]
    several_programs: true
    in_container: true
    stage: control-plane
    place: apiserver.bad-flag
    up_at: [pod-running]
    log: sudo tail -n 200 /var/log/{program}.log
    any_program: 'kube-[cps]*'
    down_explains: [cni.apiserver-unreachable, cni.pod-cidr-missing]
  - name: controller
    exits_with: ['Error: ', 'error: ']
    identifiers: [kops-controller, dns-controller, cloud-controller-manager, aws-cloud-controller-manager]
    files: [kops-controller, dns-controller, external-dns, aws-cloud-controller, cloud-controller, openstack-cloud-provider, hcloud-cloud-controller,
      azure-cloud-controller, cloud-node-manager, digitalocean-cloud-controller, scaleway-cloud-controller]
    klog_files: [dnscontroller.go, dnscache.go, node_controller.go, node_config.go, legacy_node_controller.go, awsipam.go, tagging_controller.go]
    several_programs: true
    in_container: true
    stage: control-plane
    place: controller.dns-update-failed
    up_at: [pod-running]
    log: sudo tail -n 100 /var/log/containers/{program}*.log
    any_program: '*-controller'
  - name: cni
    identifiers: [calico-node, cilium, cilium-agent, flanneld, kube-router, weave, aws-node]
    files: [calico, calico-node, canal, cilium, cilium-agent, kube-flannel, flannel, weave, weave-net, aws-node, aws-routed-eni_ipamd, ipamd,
      kube-router, kindnet, kopeio-networking, install-cni]
    klog_files: [vxlan.go, vxlan_network.go, kube-router.go, network_routes_controller.go, network_services_controller.go, network_policy_controller.go]
    in_container: true
    stage: network
    place: cni.agent-failing
    up_at: [cni-agent-up]
    log: sudo tail -n 100 /var/log/containers/{program}*.log
    any_program: '*_kube-system_'
    down_explains: [cni.not-initialized]
  - name: addon # any other pod in a system namespace; these are named so that they aren't taken for the pods above
    files: [coredns, kube-dns, ebs-csi, aws-node-termination, calico-kube-controllers, calico-apiserver, cilium-envoy, etcd-operator, kube-proxy-exporter,
      weave-scope, cilium-test, etcd-backup, etcd-defrag]
    outside_boot: true
    place: pod.crash-loop
  - name: kubectl-output # what the API server says of a Node or a pod
    identifiers: [kubectl]
    place: kubelet.bad-flag
    log: sudo journalctl -u kubelet -n 200 --no-pager
  - name: kernel
    identifiers: [kernel]
    files: [kern, dmesg]
    outside_boot: true
    host_only: true
    place: host.out-of-memory
  - name: system # systemd and journald, where they speak of no boot unit
    identifiers: [systemd, systemd-journald, systemd-journal]
    outside_boot: true
    host_only: true
    place: host.disk-full

machine:
  generic_identifiers: [bash, sh, docker, ctr, env, sudo, hyperkube, k3s, rke2, rc.local, go-runner]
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
    - {starts: configure iptables for kubernetes cni, unit: cni-iptables-setup.service}
    - {starts: configure iptables for kubernetes, unit: kubernetes-iptables-setup.service}
  system_namespaces: [kube-system, calico-system, tigera-operator, kube-flannel, cilium]
