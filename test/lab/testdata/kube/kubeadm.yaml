# kubeadm only makes the certificates and kubeconfigs.
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: "@ADDRESS@", bindPort: 443}
nodeRegistration: {criSocket: "unix:///run/containerd/containerd.sock"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
# Left out, the version would be looked up on the internet.
kubernetesVersion: "@VERSION@"
certificatesDir: /srv/kubernetes
encryptionAlgorithm: ECDSA-P256
apiServer: {certSANs: [127.0.0.1]}
