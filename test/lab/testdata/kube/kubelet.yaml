apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
staticPodPath: /etc/kubernetes/manifests
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {x509: {clientCAFile: /srv/kubernetes/ca.crt}}
# As kOps sets it. With this, kubelet says nothing of a frozen runtime for minutes.
runtimeRequestTimeout: 15m
# The rest keeps kubelet from changing the machine, and from minding its swap or free space.
cgroupsPerQOS: false
enforceNodeAllocatable: []
oomScoreAdj: 0
volumePluginDir: /var/lib/kubelet/volumeplugins
makeIPTablesUtilChains: false
failSwapOn: false
evictionHard: {memory.available: 0%}
