package probe

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-sockaddr"
	"github.com/hashicorp/memberlist"

	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

// maxSeeds is enough to find one live peer; a large cluster lists every instance.
const maxSeeds = 16

// dnsMode goes by the node's files. Where they can't tell, only protokube's own seeds show gossip: the cluster's name doesn't.
func (s *session) dnsMode() report.DNSMode {
	mode := s.Config.DNSMode(s.releases)
	if mode == "" && len(s.Seeds) > 0 {
		return report.Gossip
	}
	return mode
}

func (s *session) beforeProtokube() bool {
	return s.Logged.NodeupRan && !s.Logged.ProtokubeRan && !s.Config.Protokube.Installed && !s.kubeletRan()
}

// gossipSpreadsIn is ample for protokube to find its seeds, hear the names and write them down, which it does every 5 s.
const gossipSpreadsIn = time.Minute

// missingGossipNames is the failure of a node to which gossip has brought no names, once it has had the time.
func (s *session) missingGossipNames(detail string) outcome {
	o := fail("gossip.name-unresolved", "%s", detail)
	if s.Now.Sub(s.Logged.ProtokubeStarted).Abs() < gossipSpreadsIn {
		return o.excused("protokube has only just started")
	}
	return o
}

func probeGossip(ctx context.Context, s *session) outcome {
	switch {
	case s.dnsMode() != report.Gossip:
		return skip("this node's files show no gossip")
	case s.beforeProtokube():
		return skip("nodeup hasn't started protokube yet")
	}
	protokube := s.Config.Protokube
	if s.releases.Surely(0, 15) {
		protokube.MemberlistListen = ""
	}
	hosts := pass("kOps's block in /etc/hosts has %d entries", len(s.resolver.kopsBlock))
	if len(s.resolver.kopsBlock) == 0 {
		hosts = s.missingGossipNames("kOps's block in /etc/hosts is empty")
	}
	peers := s.pingSeeds(ctx, protokube)
	// These nodes find the API server without their peers, and the first control-plane node has none.
	if s.Facts.Role == report.ControlPlane || len(s.Config.Boot.APIServerIPs) > 0 {
		peers, hosts = peers.advisory(), hosts.excused("this node doesn't need gossip's names")
		if !s.kubeletRan() && s.Logged.NodeupRan || s.isStarting(peers.Cause) {
			peers = peers.excused("the other nodes may still be starting")
		}
	}
	return worst(advertiseAddress(protokube.MemberlistListen), peers, hosts)
}

// advertiseAddress asks memberlist itself. Its transport only opens a free port; no member is created.
func advertiseAddress(listen string) outcome {
	host, _, _ := net.SplitHostPort(listen)
	switch {
	case listen == "":
		return pass("memberlist is off").rulingOut("", "gossip.no-private-ip")
	case host != "" && host != "0.0.0.0":
		return pass("memberlist advertises its listen address, %s", host).rulingOut("", "gossip.no-private-ip")
	}
	transport, err := memberlist.NewNetTransport(&memberlist.NetTransportConfig{BindAddrs: []string{"0.0.0.0"}, Logger: log.New(io.Discard, "", 0)})
	if err != nil {
		return skip("memberlist can't open a port: %v", err)
	}
	address, _, err := transport.FinalAdvertiseAddr("", 0)
	_ = transport.Shutdown() // it always returns nil
	seen := cmp.Or(strings.Join(node.Addresses(), ", "), "no interface")
	if err != nil {
		return fail("gossip.no-private-ip", "memberlist finds no private address: it sees %s, and wants a subnet within "+
			"10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, 198.18.0.0/15 or fc00::/7", seen)
	}
	private, _ := sockaddr.GetPrivateInterfaces() // memberlist has just made the same call
	if !slices.ContainsFunc(private, func(a sockaddr.IfAddr) bool { return !isContainerLink(a.Name) }) {
		return fail("gossip.no-private-ip", "only a container network's address, %s, lets memberlist start, and a new node won't have it: it sees %s", address, seen).advisory()
	}
	return pass("memberlist advertises %s", address).rulingOut("", "gossip.no-private-ip")
}

func isContainerLink(name string) bool {
	return slices.ContainsFunc([]string{"docker", "br-", "cni", "cbr", "flannel", "cali", "tunl", "vxlan", "cilium", "lxc", "weave", "veth", "kube-", "nodelocaldns"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (s *session) pingSeeds(ctx context.Context, protokube node.Protokube) outcome {
	// The control plane's addresses come first, since those are the peers that matter.
	var peers []netip.Addr
	own := strings.Join(node.Addresses(), " ") + " "
	for _, seed := range slices.Concat(s.resolver.kopsBlock, s.Seeds) {
		// On the control plane, nodeup itself puts 127.0.0.1 into the block.
		isSelf := strings.Contains(own, " "+seed.String()+"/") || s.Facts.Role == report.ControlPlane && seed.String() == "127.0.0.1"
		if !slices.Contains(peers, seed) && !isSelf && len(peers) < maxSeeds {
			peers = append(peers, seed)
		}
	}
	if len(peers) == 0 {
		return skip("the log names no other seed to ping")
	}
	type protocol struct {
		name, listen string
		ping         func(context.Context, string) error
	}
	protocols := slices.DeleteFunc([]protocol{{"mesh", protokube.MeshListen, pingMesh}, {"memberlist", protokube.MemberlistListen, pingMemberlist}},
		func(p protocol) bool { return p.listen == "" })
	if len(protocols) == 0 {
		return skip("no gossip protocol is on")
	}
	const silent = "gossip.peers-unreachable"
	outcomes := inParallel(protocols, func(p protocol) outcome {
		_, port, _ := net.SplitHostPort(p.listen)
		answers := slices.DeleteFunc(inParallel(peers, func(peer netip.Addr) error {
			return persistIn(ctx, func(ctx context.Context) error { return p.ping(ctx, net.JoinHostPort(peer.String(), port)) })
		}), func(err error) bool { return err != nil })
		if len(answers) == 0 {
			return fail(silent, "none of %v answers on the %s port, %s", peers, p.name, port)
		}
		return pass("%d of %d seeds answer on the %s port", len(answers), len(peers), p.name).rulingOut("", silent)
	})
	// Either protocol alone carries the names.
	if slices.ContainsFunc(outcomes, outcome.passed) {
		return worst(outcomes...).advisory()
	}
	return worst(outcomes...)
}

// expectReply sends a message, if there is one, and checks the start of what comes back.
func expectReply(ctx context.Context, network, address string, message []byte, isPeers func([]byte) bool) error {
	conn, err := dialUntil(ctx, network, address)
	if err != nil {
		return err
	}
	defer conn.Close()
	if message != nil {
		if _, err := conn.Write(message); err != nil {
			return err
		}
	}
	reply := make([]byte, 1500)
	if _, err = io.ReadAtLeast(conn, reply, 5); err == nil && !isPeers(reply) {
		return lastingError{errImpostor}
	}
	return err
}

// pingMesh reads the greeting that a Weave mesh peer sends unasked, and says nothing.
func pingMesh(ctx context.Context, address string) error {
	return expectReply(ctx, "tcp", address, nil, func(reply []byte) bool { return strings.HasPrefix(string(reply), "weave") })
}

// pingMemberlist sends the bare ping by hand: the library's own Ping carries an "alive" message along, which would join.
func pingMemberlist(ctx context.Context, address string) error {
	const ping, ack, compound, compressed, checksummed = "\x00\x82\xa5SeqNo\x01\xa4Node\xa0", 2, 7, 9, 12
	return expectReply(ctx, "udp", address, []byte(ping), func(reply []byte) bool {
		return slices.Contains([]byte{ack, compound, compressed, checksummed}, reply[0])
	})
}
