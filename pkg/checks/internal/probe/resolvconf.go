package probe

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/miekg/dns"

	"nodediag/pkg/checks/internal/node"
)

// resolver looks names up as nodeup does, but from the node's tree: its /etc/hosts, then its name servers.
type resolver struct {
	hosts map[string][]netip.Addr
	// kopsBlock has the addresses in kOps's own block of /etc/hosts.
	kopsBlock []netip.Addr
	// conf has the search list.
	conf    *dns.ClientConfig
	servers []string
	// upstream is what systemd-resolved's stub asks, if the node uses the stub.
	upstream []string

	mu    sync.Mutex
	found map[string][]netip.Addr
}

func newResolver(config *node.Config) *resolver {
	// Without a file Go asks the local host, and the node's config reports what can't be read.
	read := func(name string) string {
		text, _ := config.Root.ReadFile(name)
		return string(text)
	}
	r := &resolver{hosts: map[string][]netip.Addr{}, found: map[string][]netip.Addr{}}
	if r.conf, r.servers = parseResolvConf(read("etc/resolv.conf")); len(r.servers) == 0 {
		r.servers = []string{"127.0.0.1:53"}
	}
	if _, domain, _ := strings.Cut(config.Hostname, "."); len(r.conf.Search) == 0 && domain != "" {
		r.conf.Search = []string{domain}
	}
	r.conf.Search = slices.DeleteFunc(r.conf.Search, func(domain string) bool { return domain == "." })
	if strings.HasPrefix(r.servers[0], "127.0.0.53:") {
		_, r.upstream = parseResolvConf(read("run/systemd/resolve/resolv.conf"))
	}
	r.readHosts(read("etc/hosts"))
	return r
}

func parseResolvConf(text string) (conf *dns.ClientConfig, servers []string) {
	conf, err := dns.ClientConfigFromReader(strings.NewReader(text))
	if err != nil {
		return &dns.ClientConfig{Ndots: 1}, nil
	}
	for _, server := range conf.Servers {
		if address, err := netip.ParseAddr(server); err == nil {
			servers = append(servers, netip.AddrPortFrom(address, 53).String())
		} else if _, err := netip.ParseAddrPort(server); err == nil {
			servers = append(servers, server)
		}
	}
	return conf, servers[:min(len(servers), 3)]
}

func (r *resolver) readHosts(text string) {
	inBlock := false
	for line := range strings.Lines(text) {
		if strings.Contains(line, "host entries managed by kops") {
			inBlock = strings.Contains(line, "Begin")
		}
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		address, err := netip.ParseAddr(fields[0])
		if err != nil {
			continue
		}
		for _, name := range fields[1:] {
			r.hosts[hostKey(name)] = append(r.hosts[hostKey(name)], address)
		}
		if inBlock {
			r.kopsBlock = append(r.kopsBlock, address)
		}
	}
}

// inHosts returns a name's addresses in /etc/hosts, or nil.
func (r *resolver) inHosts(name string) []netip.Addr { return r.hosts[hostKey(name)] }

func hostKey(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }
