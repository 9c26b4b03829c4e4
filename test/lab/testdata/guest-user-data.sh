#!/bin/bash
# Stands in for kOps's user-data script. Like the real one up to 1.34, it doesn't return while nodeup is stuck.
echo "== nodeup node config starting =="
systemd-run python3 -m http.server --bind 127.0.0.1 --directory /lab 8000
mkdir -p /opt/kops/conf
printf 'ClusterName: lab.k8s.local\nInstanceGroupName: nodes\nInstanceGroupRole: Node\n' >/opt/kops/conf/kube_env.yaml

unit() { # name, identifier, description, command, more settings
	printf '[Unit]\nDescription=%s\nStartLimitIntervalSec=0\n[Service]\nSyslogIdentifier=%s\nExecStart=/bin/bash %s\n%b\n[Install]\nWantedBy=multi-user.target\n' \
		"$3" "$2" "$4" "$5" >"/etc/systemd/system/$1.service"
}
unit kops-configuration nodeup 'Run kOps bootstrap (nodeup)' '/lab/nodeup.sh nodeup' Type=oneshot
unit protokube protokube 'Kubernetes Protokube Service' '/lab/nodeup.sh protokube' 'Restart=always\nRestartSec=3s'
unit kubelet kubelet 'Kubernetes Kubelet Server' '/lab/nodeup.sh kubelet' ''
unit lab lab 'The steps of the test' /lab/steps.sh 'StandardOutput=journal+console'
systemctl enable kops-configuration lab
systemctl start --no-block lab
echo "Running nodeup"
systemctl start kops-configuration
