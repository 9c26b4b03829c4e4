# The marks that a timeline shows, and its words for them.
marks:
  - {name: script-started, milestone: the user-data script started}
  - {name: nodeup-fetched, milestone: the script fetched nodeup}
  - {name: installer-done, milestone: the user-data script finished}
  - {name: nodeup-started, milestone: nodeup started}
  - {name: nodeup-finished, milestone: nodeup finished}
  - {name: nodeup-gave-up, milestone: nodeup gave up}
  - {name: warm-pool, milestone: the instance entered a warm pool}
  - {name: protokube-started, milestone: protokube started}
  - {name: gossip-connected, milestone: gossip connected}
  - {name: runtime-up, milestone: the container runtime came up}
  - {name: kubelet-started, milestone: kubelet started}
  - {name: etcd-volume-mounted, milestone: etcd's volume was mounted}
  - {name: etcd-serving, milestone: etcd began to serve}
  - {name: apiserver-serving, milestone: the API server began to serve}
  - {name: node-registered, milestone: kubelet registered the node}
  - {name: cni-agent-up, milestone: the network add-on came up}
  - {name: node-ready, milestone: the node became Ready}
  - {name: node-not-ready, milestone: the node became NotReady}
