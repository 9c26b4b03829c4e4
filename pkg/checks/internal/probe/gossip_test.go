package probe_test

import (
	"net"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

const protokubeUnit = "lib/systemd/system/protokube.service"

func kopsHostsBlock(entries string) string {
	return "# Begin host entries managed by kops - do not edit\n" + entries + "\n# End host entries managed by kops\n"
}

func TestAGossipNameAloneIsNoGossip(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	self := kopsHostsBlock("127.0.0.1\tapi.internal." + testkit.GossipCluster)
	for _, version := range []string{"1.36.2", "1.37.0", "unknown"} {
		tree := testkit.NewTree(t).Kops(version, "ControlPlane", testkit.GossipCluster, "")
		testkit.WantProbe(t, live(t, tree), "gossip", "skipped", "no gossip")
		node := live(t, tree.Put("etc/hosts", self).Put("lib/systemd/system/kubelet.service", "[Service]\n"))
		if testkit.WantProbe(t, node, "gossip", "skipped", "no gossip"); node.Facts.DNS != report.DNSNone {
			t.Errorf("%s: dns is %q", version, node.Facts.DNS)
		}
	}
	booting := testkit.NewTree(t).Kops("1.24.0", "Node", testkit.GossipCluster, "")
	wantNoFailedProbe(t, live(t, booting.Journal(booted(time.Minute, "1.24.0"))))
}

func TestGossipGetsTimeToBringTheNames(t *testing.T) {
	t.Parallel()
	for ago, want := range map[time.Duration]string{20 * time.Second: "skipped", time.Hour: "gossip.name-unresolved"} {
		log := booted(ago, "1.24.0").Say("protokube.service", "protokube", 9, "protokube version 0.1")
		testkit.WantProbe(t, live(t, testkit.NewTree(t).Kops("1.24.0", "Node", testkit.GossipCluster, "").Journal(log)), "dns", want, "not in /etc/hosts")
	}
}

func TestANameInHostsIsFoundInAnyCaseAndRooted(t *testing.T) {
	t.Parallel()
	const suffix = ".internal." + testkit.GossipCluster
	hosts := kopsHostsBlock("127.0.0.1\tapi" + suffix + " kops-controller" + suffix)
	for host, want := range map[string]string{
		"Kops-Controller" + suffix: "pass", "kops-controller" + suffix + ".": "pass", "kops-controllers" + suffix: "gossip.name-unresolved",
	} {
		tree := testkit.NewTree(t).Kops("1.24.0", "Node", testkit.GossipCluster, "ConfigServer:\n  servers: ['https://"+host+":1/']\n")
		testkit.WantProbe(t, live(t, tree.Put("etc/hosts", hosts)), "dns", want, host)
	}
}

func TestGossipProbe(t *testing.T) {
	t.Parallel()
	// This memberlist peer loses the first ping.
	peer, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer peer.Close()
	go func() {
		_, _, err := peer.ReadFrom(make([]byte, 100))
		for err == nil {
			var from net.Addr
			if _, from, err = peer.ReadFrom(make([]byte, 100)); err == nil {
				_, err = peer.WriteTo([]byte("\x02\x81\xa5SeqNo\x01"), from)
			}
		}
	}()
	names := kopsHostsBlock("127.0.0.1\tapi.internal." + testkit.GossipCluster)
	for _, test := range []struct{ role, listen, hosts, want, words string }{
		{"Node", peer.LocalAddr().String(), names, "pass", "1 of 1 seeds"},
		{"Node", "127.0.0.1:1", names, "gossip.peers-unreachable", ""},
		{"Node", "127.0.0.1:1", "", "gossip.name-unresolved", ""},
		{"ControlPlane", "127.0.0.1:1", names, "pass", "no other seed"},
	} {
		unit := "[Service]\nExecStart=/opt/kops/bin/protokube --gossip=true --gossip-protocol=memberlist --gossip-protocol-secondary= --gossip-listen=" + test.listen + "\n"
		tree := testkit.NewTree(t).Kops("1.18.0", test.role, testkit.GossipCluster, "").Put(protokubeUnit, unit).Put("etc/hosts", test.hosts)
		testkit.WantProbe(t, live(t, tree), "gossip", test.want, test.words)
	}
}
