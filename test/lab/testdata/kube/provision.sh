#!/bin/bash
# Does nodeup's work inside sandbox.sh: writes the keys, configs and image of a control-plane node.
set -euo pipefail
: "${LAB_KUBE_SANDBOX:?runs only inside sandbox.sh}"
cd "$(dirname "$0")"

# Kubernetes refuses a loopback address for a node.
address=172.20.0.10
ip address add $address/32 dev lo
printf '127.0.0.1 localhost\n%s %s\n' $address "$HOSTNAME" >/etc/hosts
echo "$HOSTNAME" >/etc/hostname
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id

install -D -m 644 containerd.toml /etc/containerd/config.toml
install -D -m 644 kubelet.yaml /var/lib/kubelet/kubelet.conf
mkdir -p /etc/kubernetes/manifests /etc/cni/net.d
# The node needs a network config to become Ready. No pod uses it.
echo '{"cniVersion": "0.4.0", "name": "pods", "type": "loopback"}' >/etc/cni/net.d/10-pods.conf

# runc gets by with read-only cgroups only in its rootless mode.
printf '#!/bin/sh\nexec runc --rootless=true "$@"\n' >/run/lab/runc
chmod +x /run/lab/runc

sed "s/@VERSION@/$(kubeadm version -o short | grep -o '^v[0-9.]*')/; s/@ADDRESS@/$address/" kubeadm.yaml >/run/lab/kubeadm.yaml
kubeadm init phase certs all --config /run/lab/kubeadm.yaml
kubeadm init phase kubeconfig all --config /run/lab/kubeadm.yaml --kubeconfig-dir /srv/kubernetes
sed -i "s/$address:443/127.0.0.1:443/" /srv/kubernetes/*.conf
cp /srv/kubernetes/kubelet.conf /var/lib/kubelet/kubeconfig

# The one image holds sleep, to keep a pod's sandbox open. A pod mounts its program from the node.
mkdir /run/lab/image
cd /run/lab/image
{ echo /bin/sleep; ldd /bin/sleep | grep -o '/[^ ]*'; } | tar --create --dereference --file layer --files-from -
printf '{"os": "linux", "architecture": "%s", "config": {"Cmd": ["/bin/sleep", "infinity"]}, "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}' \
	"$(dpkg --print-architecture)" "$(sha256sum layer | cut -d' ' -f1)" >config
echo '[{"RepoTags": ["localhost/base:1"], "Config": "config", "Layers": ["layer"]}]' >manifest.json
tar --create --file ../image.tar manifest.json config layer
