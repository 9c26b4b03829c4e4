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

	"github.com/hashicorp/go-sockaddr"
	"github.com/hashicorp/memberlist"

	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

// maxSeeds is enough to find one live peer; a large cluster lists every instance.
const maxSeeds = 16

func probeGossip(ctx context.Context, s *session) outcome {
	if s.Facts.DNS != report.Gossip {
		return skip("this node doesn't use gossip")
	}
	protokube := s.Config.Protokube
	if s.version.Within("", "1.15") {
		protokube.MemberlistListen = ""
	}
	hosts := pass("kOps's block in /etc/hosts has %d entries", len(s.resolver.kopsBlock))
	if len(s.resolver.kopsBlock) == 0 {
		hosts = fail("gossip.name-unresolved", "kOps's block in /etc/hosts is empty")
	}
	return worst(advertiseAddress(protokube.MemberlistListen), s.pingSeeds(ctx, protokube), hosts)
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
		if !slices.Contains(peers, seed) && !strings.Contains(own, " "+seed.String()+"/") && len(peers) < maxSeeds {
			peers = append(peers, seed)
		}
	}
	if len(peers) == 0 {
		return skip("the log names no other seed to ping")
	}
	type protocol struct {
		name, listen string
		ping         func(context.Context, string) bool
	}
	protocols := slices.DeleteFunc([]protocol{{"mesh", protokube.MeshListen, pingMesh}, {"memberlist", protokube.MemberlistListen, pingMemberlist}},
		func(p protocol) bool { return p.listen == "" })
	if len(protocols) == 0 {
		return skip("no gossip protocol is on")
	}
	const silent = "gossip.peers-unreachable"
	return anyOf(inParallel(protocols, func(p protocol) outcome {
		_, port, _ := net.SplitHostPort(p.listen)
		answers := slices.DeleteFunc(inParallel(peers, func(peer netip.Addr) outcome {
			if p.ping(ctx, net.JoinHostPort(peer.String(), port)) {
				return pass("")
			}
			return skip("")
		}), func(o outcome) bool { return o.Result != report.Pass })
		if len(answers) == 0 {
			return fail(silent, "none of %v answers on the %s port, %s", peers, p.name, port)
		}
		return pass("%d of %d seeds answer on the %s port", len(answers), len(peers), p.name).rulingOut("", silent)
	}), silent)
}

// firstReply sends a message, if there is one, and returns the start of what comes back.
func firstReply(ctx context.Context, network, address string, message []byte) []byte {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if message != nil {
		if _, err := conn.Write(message); err != nil {
			return nil
		}
	}
	reply := make([]byte, 1500)
	n, _ := io.ReadAtLeast(conn, reply, 5) // too little is no answer
	return reply[:n]
}

// pingMesh reads the greeting that a Weave mesh peer sends unasked, and says nothing.
func pingMesh(ctx context.Context, address string) bool {
	return strings.HasPrefix(string(firstReply(ctx, "tcp", address, nil)), "weave")
}

// pingMemberlist sends the bare ping by hand: the library's own Ping carries an "alive" message along, which would join.
func pingMemberlist(ctx context.Context, address string) bool {
	const ping, ack, compound, compressed, checksummed = "\x00\x82\xa5SeqNo\x01\xa4Node\xa0", 2, 7, 9, 12
	reply := firstReply(ctx, "udp", address, []byte(ping))
	return len(reply) > 0 && slices.Contains([]byte{ack, compound, compressed, checksummed}, reply[0])
}
