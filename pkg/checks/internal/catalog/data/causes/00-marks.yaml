# Lines that show progress.
terms:
  cni-agent-up: ['Calico node started successfully', 'Daemon initialization completed', 'Serving cilium API at', 'Successfully copied CNI plugin binary', 'Foregrounding IPAM daemon',
    'Serving RPC Handler', 'Waiting for all goroutines to exit', 'Running backend.', 'Listening for HTTP control messages', 'Starting network route controller', 'handling current node']

marks:
  - {name: script-started, from: [userdata], when: ['== nodeup node config starting ==']}
  - {name: nodeup-fetched, from: [userdata], when: ['== Downloaded | Running nodeup | nodeup version 1. | == nodeup node config done =='], unless: error running nodeup}
  - {name: installer-done, from: [userdata], when: ['== nodeup node config done ==']}
  - {name: cloud-init-finished, from: [userdata], when: ['Cloud-init v. * finished at']}
  # The code sets these three: from nodeup's last round or "success", from systemd's word that it ended well, which it also
  # does when it is turned away, and from the deadline that ends it.
  - {name: nodeup-finished}
  - {name: nodeup-exited}
  - {name: nodeup-gave-up}
  - {name: nodeup-started, from: [nodeup, nodeup-info], when: ['nodeup version 1.']}
  - {name: bucket-found, from: [nodeup-info], when: ['found bucket in region | Found bucket * in region']}
  - {name: bucket-lookup-fell-back, from: [nodeup-info], when: ['unable to get bucket location']}
  - {name: warm-pool, from: [nodeup-info], when: ['instance is entering warm pool']}
  - {name: left-warm-pool, from: [nodeup-info], when: ['instance is entering the ASG']}
  - {name: gossip-seeded, from: [protokube], when: ['Got seeds:']}
  - {name: gossip-reseeded, from: [protokube], when: ['Got seeds: | Seeding successful']}
  - {name: gossip-connected, from: [protokube], when: [']: connection added | DNSView changed: * api.internal']}
  - {name: protokube-running, from: [protokube], when: ['Updating hosts file with snapshot | DNSView changed | successfully connected to the apiserver | checking channel']}
  - {name: protokube-started, from: [protokube], when: ['protokube version 0.']}
  - {name: channels-applied, from: [protokube], when: ['apply channel output was: * No update required'], unless: 'error updating | error applying'}
  - {name: runtime-up, from: [runtime], when: ['Daemon has completed initialization | Start streaming server | Start cni network conf syncer']}
  - {name: runtime-socket-closed, from: [kubelet], when: ['@runtime-socket-closed'], unless: 'Registration of the | factory failed'}
  - {name: kubelet-started, implied_by: kubelet, from: [kubelet], when: ['Started kubelet | Starting kubelet main sync loop'], unless: 'Started kubelet: The Kubernetes | Started kubelet.service'}
  - {name: cni-not-used, from: [kubelet], when: ['networking managed by * kubenet | networking managed by * kubernetes.io/no-op']}
  - {name: node-registered, from: [kubelet], when: ['Successfully registered node | was previously registered']}
  - name: node-ready
    from: [kubelet]
    when: ['event=NodeReady | Recording NodeReady event | as it just became ready | status is now: NodeReady | Node became ready']
    unless: 'Server rejected event | Unable to write event'
  - {name: node-not-ready, from: [kubelet], when: ['event=NodeNotReady | Recording NodeNotReady event | Node became not ready']}
  - {name: etcd-volume-mounted, from: [etcd], when: ['mounted master volume | Setting data dir to | Found volume * mounted at device']}
  - {name: etcd-serving, from: [etcd], when: ['ready to serve client requests | elected leader | became leader at term | controller loop complete | published local member | serving client traffic']}
  - {name: etcd-upgrading, from: [etcd], when: ['doing in-place upgrade to | quarantining cluster for upgrade | controller loop complete']}
  - {name: apiserver-starting, from: [apiserver], when: ['external host was not specified | admission controller(s) successfully']}
  - {name: apiserver-serving, from: [apiserver, protokube], when: ['Serving securely on * :443 | Serving securely on * :6443 | Serving securely on * :8443 | successfully connected to the apiserver']}
  - {name: apiserver-container-runs, from: [kubectl-output], when: ['ago Running kube-apiserver | ago Up * k8s_kube-apiserver_']}
  - {name: node-initialized, from: [controller], when: ['Successfully initialized node * with cloud provider']}
  # A Node's Ready condition in a dump is this node's own. In a paste it may be another's.
  - {name: node-ready, from: [kubectl-output], known_component_only: true, when: ['condition Ready=True']}
  - {name: node-not-ready, from: [kubectl-output], known_component_only: true, when: ['condition Ready=False | condition Ready=Unknown']}
  - {name: pasted-ready, from: [kubectl-output], when: ['kubelet is posting ready status | Your cluster * is ready']}
  - {name: pasted-not-ready, from: [kubectl-output], when: ['KubeletNotReady | Kubelet stopped posting node status | Kubelet never posted node status | has not yet joined cluster']}
  # kubelet doesn't say that the API server is back, but its watches fill again.
  - {name: api-answered-kubelet, from: [kubelet], when: ['Caches populated | Observed pod startup duration | SyncLoop ADD source=api | SyncLoop UPDATE source=api | SyncLoop (ADD, api) | SyncLoop (UPDATE, api)']}
  - name: api-answered
    own_program: true
    from: [static-pod, controller, cni]
    when: ['Caches populated | Caches are synced | successfully acquired lease | Starting workers | Connected to apiserver | Datastore is ready | Successful communication with the Cluster']
  - name: pod-running
    own_program: true
    from: [static-pod, controller, apiserver]
    when: ['attempting to acquire leader lease | successfully acquired lease | Caches are synced | Starting workers | Applying DNS changeset']
  - name: cni-agent-up
    own_program: true
    from: [cni]
    when: ['@cni-agent-up']
  - {name: package-installed, from: [userdata, nodeup], when: ['Running transaction | Complete! | Processing triggers for']}
  - {name: etcd-peer-back, from: [etcd], when: ['peer * became active | peer became active | established a TCP streaming connection with | established TCP streaming connection with remote peer']}
  - {name: pasted-pod-ready, from: [kubectl-output], when: ['ContainersReady True']}
