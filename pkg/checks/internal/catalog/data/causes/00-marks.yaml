# Lines that show progress, and lines that tell a fact about the node.
marks:
  - {name: script-started, from: [userdata], when: ['== nodeup node config starting ==']}
  - {name: nodeup-fetched, from: [userdata], when: ['== Downloaded | Running nodeup | nodeup version 1.'], unless: error running nodeup}
  - {name: installer-done, from: [userdata], when: ['== nodeup node config done ==']}
  - {name: cloud-init-finished, from: [userdata], when: ['Cloud-init v. * finished at']}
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
  - {name: kubelet-started, from: [kubelet], when: ['Started kubelet | Starting kubelet main sync loop'], unless: 'Started kubelet: The Kubernetes | Started kubelet.service'}
  - {name: node-registered, from: [kubelet], when: ['Successfully registered node | was previously registered']}
  - name: node-ready
    from: [kubelet]
    when: ['event=NodeReady | Recording NodeReady event | as it just became ready | status is now: NodeReady | Node became ready']
    unless: 'Server rejected event | Unable to write event'
  - {name: node-not-ready, from: [kubelet], when: ['event=NodeNotReady | Recording NodeNotReady event | Node became not ready']}
  - {name: etcd-volume-mounted, from: [etcd], when: ['mounted master volume | Setting data dir to | Found volume * mounted at device']}
  - {name: etcd-serving, from: [etcd], when: ['ready to serve client requests | elected leader | became leader at term | controller loop complete | published local member']}
  - {name: apiserver-serving, from: [apiserver, protokube], when: ['Serving securely on * :443 | successfully connected to the apiserver']}
  # These two are no progress, but tell how to take the line that they are on.
  - name: about-others # a fault of some other node or pod: a warning, once this node has joined
    from: [boot, addon]
    when: ['Unable to authenticate the request | verify err: | bootstrap failed to build | callback challenge failed | issue err: | wrong APIVersion | error identifying node | failed to get provider ID | failed to assign an IP address | no available IP | failed to garbage collect | must evict pod | IP addresses available | health check for peer | grpc-ping | rafthttp: failed to dial | unable to reach member | discovered peer | no available nodes | peer intercommunications | prober detected unhealthy | etcd has unhealthy members']
  - name: may-hold-secret
    from: [boot, nodeup-info, hook, addon]
    when: ['secret= | token= | password= | passwd= | key= | key_id= | secret-secondary= | _proxy= | --gossip-secret | --password | password: | secret: | -key-data | docker login | Bearer']

facts:
  - {name: kops_version, from: [nodeup, nodeup-info, userdata], when: ['nodeup version 1.'], capture: 'nodeup version (\d+\.\d+[\w.+-]*)'}
  - {name: kops_version, from: [userdata, nodeup-info], when: ['/kops/1. | _kops_1_'], capture: '/kops/(1\.\d+\.[\w.-]+)/'}
  - {name: cluster, from: [protokube], when: ['cluster-id:'], capture: 'cluster-id: ([a-z0-9.-]+\.[a-z]+)'}
  - {name: cluster, from: [nodeup, nodeup-info, kubelet], when: ['kops-controller.internal. | api.internal.'], capture: '(?:lookup |https://)(?:kops-controller|api)\.internal\.([a-z0-9.-]+\.[a-z]+)[ :/]'}
  - {name: cluster, from: [nodeup, nodeup-info, protokube], when: ['@store-object'], capture: '://[^ "]+/([a-z0-9.-]+\.[a-z]+)/(?:cluster[.-]|igconfig/|pki/|addons/|instancegroup/)'}
  - {name: state_store, from: [nodeup, nodeup-info, protokube], when: ['@store-object'], capture: '\b((?:s3|gs|do|hos|scw|swift|azureblob|linode)://[^ "]+?)/(?:cluster\.spec|cluster-completed|igconfig/|pki/|addons/|instancegroup/)'}
  - {name: instance_group, from: [nodeup, nodeup-info], when: ['/igconfig/ | /instancegroup/'], capture: '/(?:igconfig/[a-z-]+|instancegroup)/([\w.-]+)'}
  - {name: role, value: control-plane, from: [nodeup, nodeup-info], when: ['/igconfig/master/ | /igconfig/control-plane/ | /instancegroup/master | manifests/kube-controller-manager.manifest | /manifests/etcd']}
  - {name: role, value: control-plane, from: [kubelet], when: ['kube-system/etcd-manager- | kube-system/kube-scheduler- | https://127.0.0.1/api']}
  - {name: role, value: control-plane, from: [protokube], when: ['error applying channel | checking channel | apply channel output']}
  - {name: role, value: worker, from: [nodeup, nodeup-info], when: ['BootstrapClient | failed to get node config from server | request to kops-controller failed | /igconfig/node/ | kops-controller returned status']}
  - {name: cloud, value: aws, from: [nodeup, nodeup-info, protokube], when: ['ec2metadata | ec2imds | ec2 metadata | .amazonaws.com | AWS regions | .compute.internal | ecr-credential-provider']}
  - {name: cloud, value: gce, from: [nodeup, nodeup-info, protokube], when: ['Reading file gs:// | metadata.google.internal']}
  - {name: cloud, value: azure, from: [nodeup, nodeup-info, protokube], when: ['azureblob://']}
  - {name: cloud, value: openstack, from: [nodeup, nodeup-info, protokube], when: ['swift:// | authenticating to keystone']}
  - {name: region, from: [nodeup-info], when: ['got region from metadata | unable to get bucket location from region'], capture: 'region(?: from metadata:)? "([a-z0-9-]+)"'}
  - {name: dns, value: gossip, from: [nodeup-info, protokube], when: ['gossip DNS | initializing secondary gossip | Querying for seeds']}
  - {name: kubernetes_version, from: [nodeup, nodeup-info], when: ['/bin/linux/ * /kubelet'], capture: '/v(1\.\d+\.\d+)/bin/linux/'}
  - {name: kubernetes_version, from: [kubelet], when: ['kubeletVersion=v'], capture: 'kubeletVersion="v([\d.]+)'}
  - {name: runtime, from: [nodeup-info], when: ['Downloading * /containerd/releases | Downloading * /docker-'], capture: '(containerd-\d+\.\d+\.\d+|docker-\d+\.\d+\.\d+)'}
  - {name: os, from: [nodeup-info], when: ['Detected OS {'], capture: 'Detected OS \{\w+ ([\w .]+)\}'}
