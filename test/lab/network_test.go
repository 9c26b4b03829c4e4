//go:build lab

package lab

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/memberlist"

	"nodediag/internal/testkit"
)

func TestDNSAgainstDnsmasq(t *testing.T) {
	dnsmasq := func(t *testing.T, address string, records ...string) {
		serve(t, address+":53", append([]string{"dnsmasq", "-d", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--bind-interfaces", "--listen-address=" + address}, records...)...)
	}
	dnsmasq(t, "127.0.0.2", "--local=/com/", "--address=/internal.good.acmecorp.com/127.0.0.1", "--address=/internal.new.acmecorp.com/203.0.113.123")
	dnsmasq(t, "127.0.0.53") // with no upstream, it refuses everything
	worker := func(cluster, resolver string) testkit.Tree {
		return testkit.NewTree(t).Kops("1.24.0", "Node", cluster+".acmecorp.com", "").Put("etc/resolv.conf", "nameserver "+resolver)
	}
	testkit.WantProbe(t, probed(t, worker("good", "127.0.0.2")), "dns", "pass", "127.0.0.1")
	testkit.WantProbe(t, probed(t, worker("new", "127.0.0.2")), "dns", "bootstrap.dns-placeholder", "")
	testkit.WantProbe(t, probed(t, worker("none", "127.0.0.2")), "dns", "bootstrap.dns-not-found", "")
	testkit.WantProbe(t, probed(t, worker("good", "127.0.0.53").Put("run/systemd/resolve/resolv.conf", "nameserver 127.0.0.2")), "dns", "bootstrap.dns-resolver", "upstream has the record")
	dropping(t, "udp dport 53")
	testkit.WantProbe(t, probed(t, worker("good", "127.0.0.2")), "dns", "bootstrap.dns-resolver", "doesn't answer")
}

func TestEachAddressOfKopsControllerIsTried(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	ca := testkit.NewCA(t)
	certificate := ca.Issue(t, -time.Hour, testkit.Year, testkit.ControllerName)
	testkit.ServeTLS(t, "127.0.0.2:3988", certificate, testkit.Controller{T: t, Version: "1.21.1"})
	testkit.ServeTLS(t, "127.0.0.3:3988", certificate, testkit.Controller{T: t, Version: "1.20.3"})
	worker := func(addresses ...string) testkit.Tree {
		suffix := " " + testkit.ControllerName + "\n"
		return testkit.NewTree(t).Kops("1.21.1", "Node", testkit.Cluster, "").Put("srv/kubernetes/ca.crt", ca.PEM).Put("etc/hosts", strings.Join(addresses, suffix)+suffix)
	}
	testkit.WantProbe(t, probed(t, worker("127.0.0.2", "127.0.0.3")), "kops-controller", "bootstrap.version-skew", "127.0.0.2:3988 accepts")
	byAddress := "APIServerIPs: [127.0.0.2]\nConfigServer:\n  servers: ['https://127.0.0.2:3988/']\n  tlsServerName: " + testkit.ControllerName + "\n"
	testkit.WantProbe(t, probed(t, worker("127.0.0.9").Kops("1.26.0", "Node", testkit.Cluster, byAddress)), "kops-controller", "pass", "accepts")
	dropping(t, "ip daddr 127.0.0.3")
	testkit.WantProbe(t, probed(t, worker("127.0.0.3")), "kops-controller", "bootstrap.timeout", "")
	if node := probed(t, worker("127.0.0.2", "127.0.0.3")); node.Status == "stuck" {
		t.Errorf("one dead address of two gives %s", testkit.Digest(node))
	}
}

// In an IPv6-only subnet a name has both records, and only the AAAA one leads anywhere.
func TestAnIPv6OnlyNode(t *testing.T) {
	ca, name := testkit.NewCA(t), "api.internal."+testkit.Cluster
	testkit.ServeTLS(t, "[::1]:443", ca.Issue(t, -time.Hour, testkit.Year, name, "store.example"), testkit.Reply(200, testkit.ClusterSpec))
	tree := testkit.NewTree(t).Kops("1.18.0", "Node", testkit.Cluster, testkit.ConfigBase).Put("etc/ssl/cert.pem", ca.PEM).
		Put("etc/sysconfig/kops-configuration", "S3_ENDPOINT=store.example\nS3_ACCESS_KEY_ID=made-up-id\nS3_SECRET_ACCESS_KEY=made-up-key\n").
		Put("etc/resolv.conf", testkit.DNS{Records: map[string][]string{"*": {"192.0.2.1", "::1"}}}.Start(t)).
		Kubeconfig("https://"+name, ca, ca.Issue(t, -time.Hour, testkit.Year, "system:node:a"))
	node := probed(t, tree)
	testkit.WantProbe(t, node, "s3", "pass", "")
	testkit.WantProbe(t, node, "apiserver", "pass", "network is unreachable")
	dropping(t, "tcp dport 443")
	node = probed(t, tree)
	testkit.WantProbe(t, node, "s3", "statestore.unreachable", "")
	testkit.WantProbe(t, node, "apiserver", "kubelet.apiserver-unreachable", "")
}

// link adds an interface that leads nowhere.
func link(t *testing.T, name, address string) {
	sh(t, `ip link add "$1" type veth peer name "$1-end"; ip addr add "$2" dev "$1"; ip link set "$1" up; ip link set "$1-end" up`, name, address)
	t.Cleanup(func() { sh(t, `ip link delete "$1"`, name) })
}

func TestGossipAgainstARealMemberlist(t *testing.T) {
	(&testkit.AWS{}).Start(t)
	config := memberlist.DefaultLANConfig()
	config.Name, config.BindAddr, config.BindPort, config.AdvertisePort, config.LogOutput = "peer", "127.0.0.2", 4000, 4000, io.Discard
	peer, err := memberlist.Create(config)
	testkit.Check(t, err)
	defer func() { testkit.Check(t, peer.Shutdown()) }()
	mesh, err := net.Listen("tcp", "127.0.0.2:3999")
	testkit.Check(t, err)
	defer mesh.Close()
	go func() {
		for conn, err := mesh.Accept(); err == nil; conn, err = mesh.Accept() {
			_, _ = conn.Write([]byte("weave\x01\x02"))
			if said, _ := io.ReadAll(conn); len(said) > 0 {
				t.Errorf("the mesh peer was told %q", said)
			}
			conn.Close()
		}
	}()
	tree := testkit.NewTree(t).Kops("1.20.0", "Node", testkit.GossipCluster, "").
		Journal(anHourAgo().Klog("protokube", 9, "I gossip.go", "Got seeds: [127.0.0.2 127.0.0.4]"))
	link(t, "ens5", "170.42.33.9/19")
	node := probed(t, tree)
	if testkit.WantProbe(t, node, "gossip", "gossip.no-private-ip", "ens5 170.42.33.9/19"); node.Cause != "gossip.no-private-ip" {
		t.Error(testkit.Digest(node))
	}
	tree.Put("etc/hosts", "# Begin host entries managed by kops - do not edit\n127.0.0.2\tapi.internal."+testkit.GossipCluster+" kops-controller.internal."+testkit.GossipCluster+"\n# End host entries managed by kops\n")
	link(t, "docker0", "172.17.0.1/16")
	node = probed(t, tree)
	if testkit.WantProbe(t, node, "gossip", "gossip.no-private-ip", "only a container network"); !strings.Contains(testkit.Digest(node), "warning gossip.no-private-ip") {
		t.Error(testkit.Digest(node))
	}
	link(t, "ens6", "10.20.30.40/24")
	testkit.WantProbe(t, probed(t, tree), "gossip", "pass", "1 of 2 seeds answer on the mesh port; 1 of 2 seeds answer on the memberlist port")
	if members := peer.Members(); len(members) != 1 {
		t.Errorf("the probe joined the ring: %v", members)
	}
	dropping(t, "ip daddr 127.0.0.2")
	testkit.WantProbe(t, probed(t, tree), "gossip", "gossip.peers-unreachable", "")
}
