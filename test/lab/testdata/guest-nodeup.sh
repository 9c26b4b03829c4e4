#!/bin/bash
# Stands in for nodeup, protokube and kubelet. They fail on the first boot, and work on the second.
klog() { echo "$1$(date +'%m%d %T.%6N') $$ $2:1] $3"; }

case $1 in
nodeup)
	echo "nodeup version 1.20.0 (git-v1.20.0)"
	[ -e /lab/repaired ] || systemctl start protokube
	for ((round = 0; ; round++)); do
		[ -e /lab/repaired ] && [ $round = 2 ] && break
		klog I executor.go "Tasks: 60 done / 70 total; 1 can run"
		klog W executor.go 'error running task "BootstrapClient/BootstrapClient" (9m0s remaining to succeed): lookup kops-controller.internal.lab.k8s.local on 127.0.0.53:53: server misbehaving'
		sleep 5
	done
	systemctl start kubelet
	klog I executor.go "Tasks: 70 done / 70 total; 0 can run"
	printf success
	;;
protokube)
	klog E main.go "Error initializing secondary gossip: create memberlist: Failed to get final advertise address: No private IP address found, and explicit IP not provided"
	exit 1
	;;
kubelet)
	klog I kubelet_node_status.go '"Successfully registered node" node="guest"'
	klog I kubelet_node_status.go '"Recording event message for node" node="guest" event="NodeReady"'
	exec sleep infinity
	;;
esac
