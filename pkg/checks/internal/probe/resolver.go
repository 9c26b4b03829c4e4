package probe

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/miekg/dns"

	"nodediag/internal/rootfs"
)

// resolver looks names up as nodeup does, but from the node's tree: its /etc/hosts, then its name servers.
type resolver struct {
	hosts map[string][]netip.Addr
	// kopsBlock has the addresses in kOps's own block of /etc/hosts.
	kopsBlock []netip.Addr
	servers   []string
	// upstream is what systemd-resolved's stub asks, if the node uses the stub.
	upstream []string
}

var (
	errNoRecord   = errors.New("no such host")
	errServerFail = errors.New("server misbehaving")
)

func newResolver(root rootfs.Root) *resolver {
	r := &resolver{hosts: map[string][]netip.Addr{}, servers: nameServers(root, "etc/resolv.conf")}
	if len(r.servers) == 0 {
		r.servers = []string{"127.0.0.1:53"}
	}
	if strings.HasPrefix(r.servers[0], "127.0.0.53:") {
		r.upstream = nameServers(root, "run/systemd/resolve/resolv.conf")
	}
	hosts, _ := root.ReadFile("etc/hosts") // the node's config reports what can't be read
	inBlock := false
	for line := range strings.Lines(string(hosts)) {
		if strings.Contains(line, "host entries managed by kops") {
			inBlock = strings.Contains(line, "Begin")
		}
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(strings.ToLower(line))
		if len(fields) < 2 {
			continue
		}
		address, err := netip.ParseAddr(fields[0])
		if err != nil {
			continue
		}
		for _, name := range fields[1:] {
			r.hosts[name] = append(r.hosts[name], address)
		}
		if inBlock {
			r.kopsBlock = append(r.kopsBlock, address)
		}
	}
	return r
}

func nameServers(root rootfs.Root, name string) []string {
	text, _ := root.ReadFile(name) // without the file, Go's resolver asks the local host
	var servers []string
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] != "nameserver" {
			continue
		}
		if address, err := netip.ParseAddr(fields[1]); err == nil {
			servers = append(servers, netip.AddrPortFrom(address, 53).String())
		} else if _, err := netip.ParseAddrPort(fields[1]); err == nil {
			servers = append(servers, fields[1])
		}
	}
	return servers[:min(len(servers), 3)]
}

func (r *resolver) lookup(ctx context.Context, name string) ([]netip.Addr, error) {
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	if address, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{address}, nil
	}
	if addresses := r.hosts[name]; addresses != nil {
		return addresses, nil
	}
	if name == "localhost" {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	return ask(ctx, name, r.servers)
}

// ask tries the servers in turn, until one gives a record or says that there is none.
func ask(ctx context.Context, name string, servers []string) (addresses []netip.Addr, err error) {
	for i, server := range servers {
		turn, cancel := within(ctx, 1/float64(len(servers)-i))
		addresses, err = query(turn, name, dns.TypeA, server)
		if errors.Is(err, errNoRecord) {
			if more, _ := query(turn, name, dns.TypeAAAA, server); len(more) > 0 {
				addresses, err = more, nil
			}
		}
		cancel()
		if err == nil {
			return addresses, nil
		}
		if err = fmt.Errorf("lookup %s on %s: %w", name, server, err); errors.Is(err, errNoRecord) {
			break
		}
	}
	return nil, err
}

func query(ctx context.Context, name string, kind uint16, server string) ([]netip.Addr, error) {
	question := new(dns.Msg).SetQuestion(dns.Fqdn(name), kind).SetEdns0(1232, false)
	reply, _, err := new(dns.Client).ExchangeContext(ctx, question, server)
	if err == nil && reply.Truncated {
		reply, _, err = (&dns.Client{Net: "tcp"}).ExchangeContext(ctx, question, server)
	}
	if err != nil {
		return nil, fmt.Errorf("the resolver doesn't answer (%w)", err)
	}
	if reply.Rcode != dns.RcodeSuccess && reply.Rcode != dns.RcodeNameError {
		return nil, fmt.Errorf("%w (%s)", errServerFail, dns.RcodeToString[reply.Rcode])
	}
	var addresses []netip.Addr
	for _, record := range reply.Answer {
		var ip net.IP
		switch record := record.(type) {
		case *dns.A:
			ip = record.A
		case *dns.AAAA:
			ip = record.AAAA
		}
		if address, ok := netip.AddrFromSlice(ip); ok {
			addresses = append(addresses, address.Unmap())
		}
	}
	if len(addresses) == 0 {
		return nil, errNoRecord
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return addresses, nil
}

// dial connects to a host and port by way of the node's resolver.
func (r *resolver) dial(ctx context.Context, network, hostPort string) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := r.lookup(ctx, host)
	if err != nil {
		return nil, fmt.Errorf("dial tcp: %w", err)
	}
	for _, address := range addresses {
		if conn, err = new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(address.String(), port)); err == nil {
			break
		}
	}
	return conn, err
}

func isPlaceholder(address netip.Addr) bool {
	return address.String() == "203.0.113.123" || address.String() == "fd00:dead:add::"
}
